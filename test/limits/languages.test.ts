// The limits that pure code enforces, tried on that code.
import { evaluate } from '../../src/languages/approval/cel/evaluate.ts';
import { parse } from '../../src/languages/approval/cel/syntax.ts';
import { compileFlow } from '../../src/languages/approval/compile.ts';
import { parseTemplate } from '../../src/languages/bpmn/el/parse.ts';
import { joined } from '../../src/languages/bpmn/el/values.ts';
import { parseFormFile } from '../../src/languages/bpmn/read/forms.ts';
import { nested as nestedCall, spend, withBudget } from '../../src/languages/shared/feel/evaluation.ts';
import { compileFeel } from '../../src/languages/shared/feel/index.ts';
import { coverFor } from '../../src/languages/shared/people/substitutes.ts';
import { parseXml } from '../../src/languages/shared/xml/parse.ts';
import { solve } from '../../src/placement/index.ts';
import { checkProblem, checkSettings, checkSize } from '../../src/placement/validate.ts';
import { retryAfterMs } from '../../src/services/notify/deliveries.ts';
import { readHeaders } from '../../src/services/soap/envelope.ts';
import { unpack } from '../../src/services/soap/mtom.ts';
import { flowFile, flowOf, Office, open, stepBy, vote } from '../languages/approval/office.ts';
import * as shop from '../languages/bpel/run/shop.ts';
import { compile } from '../languages/bpel/run/world.ts';
import * as dmn from '../languages/dmn/models.ts';
import { caps, equals, fields, holds, names, times, untilRefused, x } from './support.ts';

// Flows

const one = { one: stepBy('r') };
const withField = (a: object, more = {}) => ({ form: { type: 'object', properties: { a } }, ...more });
const valuesIn = (json: unknown): number =>
  1 + (typeof json === 'object' ? Object.values(json).reduce((all, value) => all + valuesIn(value), 0) : 0);
const when = (condition: string) => ({ one: stepBy('r', [{ when: condition, to: 'no' }, { to: 'yes' }]) });

holds('MAX_FORM_VALUES', 'a form', (n) => flowOf(one, withField({ enum: names(n - 5) })));
holds('MAX_FLOW_VALUES', 'a flow', (n) => {
  const more = (count: number) => withField({ type: 'string', 'x-notes': times(count, () => 0) });
  return flowOf(one, more(n - valuesIn(flowFile(one, more(0)))));
});
holds('MAX_YAML_ALIASES', 'a flow', (n) => {
  const text = JSON.stringify(flowFile(one, withField({ type: 'string', 'x-notes': 'HERE' })));
  return !!compileFlow('a.flow.yaml', text.replace('"HERE"', `[&a 1, ${Array(n).fill('*a ')}]`)).flow;
});
holds('MAX_BRANCH_DEPTH', 'a flow', (n) => {
  const level = (at: number) => [
    `s${at}`,
    { parallel: [{ steps: [`s${at + 1}`] }], forward: { done: at ? 'join' : 'yes' } },
  ];
  return flowOf({ ...Object.fromEntries(times(n, level)), [`s${n}`]: stepBy('r', 'join') });
});
holds('MAX_CONDITION_LOOPS', 'a flow', (n) =>
  flowOf(
    when(
      `${names(n, 'v')
        .map((name) => `[1].all(${name}, `)
        .join('')}true${')'.repeat(n)}`,
    ),
  ),
);
holds('MAX_PATTERN_LENGTH', 'a form', (n) => flowOf(one, withField({ type: 'string', pattern: x(n) })));
holds('MAX_FORMATTED_LENGTH', 'a start', (n) =>
  open(new Office({ r: ['a'] }), one, { a: 'urn:a:'.padEnd(n, 'x') }, withField({ type: 'string', format: 'uri' })),
);
caps('MAX_DIAGNOSTICS', 'the findings of a flow', (n) => {
  const exits = Object.fromEntries(names(n).map((name) => [name, 'nowhere']));
  return compileFlow(
    'a.flow.yaml',
    JSON.stringify(flowFile({ one: stepBy('r', 'yes', { exits }) }, { outcomes: ['yes'] })),
  ).diagnostics.length;
});
holds('MAX_COUNTED_DAYS', 'workingDays', (n) => {
  const directory = { calendar: () => ({ timeZone: 'UTC', hours: [], weekdays: [], holidays: [], makeUpDays: [] }) };
  const day = (index: number) => new Date(Date.UTC(2030, 0, 1 + index)).toISOString().slice(0, 10);
  return evaluate(parse(`workingDays("${day(0)}", "${day(n)}", "c")`), new Map(), { now: 0, directory });
});
equals('MAX_COMMENTS', 'the comments that a case takes', (limit) => {
  const ballot = vote(['a']);
  return untilRefused(limit, () => ballot.command('a', 'comment', { comment: 'Hm.' }));
});
equals('MAX_JOINERS', 'the people who can be added', (limit) => {
  const ballot = vote(['a'], { mode: 'any' });
  for (const id of names(limit + 1)) ballot.office.set(id, {});
  return untilRefused(limit, (n) => ballot.command('admin', 'join', { role: 'vote', user: `u${n}` }));
});
holds('MAX_OFFERED_BY_NAME', 'a shared task', (n) => {
  const office = new Office({ r: names(n) });
  for (const id of names(n)) office.set(id, {});
  return open(office, { one: stepBy('r', 'yes', { mode: 'any' }) }).waits('task')[0].candidates.users.length === n;
});
caps('MAX_SUBSTITUTE_CHAIN', 'the substitutes that are followed', (n) => {
  const directory = new Office();
  for (let at = 0; at < n; at++) directory.set(`${at}`, { absences: [{ substitute: `${at + 1}`, from: 0, until: 2 }] });
  return Number(coverFor('0', { directory, now: 1 }, () => true).holder);
});

// XML, SOAP and deliveries

holds('MAX_XML_ATTRIBUTES', 'a document', (n) =>
  parseXml(
    `<a ${names(n)
      .map((name) => `${name}=""`)
      .join(' ')}/>`,
  ),
);
holds('MAX_MTOM_ATTACHMENTS', 'a message', (n) => {
  const parts = names(n + 1).map((id) => `--b\r\nContent-ID: <${id}>\r\n\r\n<a/>\r\n`);
  return unpack(Buffer.from(`${parts.join('')}--b--`), 'multipart/related; boundary=b');
});
holds('MAX_CREDENTIALS_OFFSET', 'a message', (n) => {
  const [head, tail] = [
    '<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Header>',
    '<Token>secret</Token>',
  ];
  return (
    readHeaders(`${head.padEnd(n - tail.length)}${tail}</Header><Body/></Envelope>`).headers[0]?.textContent ===
    'secret'
  );
});
caps('MAX_RETRY_AFTER_MS', "a receiver's pause", (ms) => retryAfterMs(String(Math.ceil(ms / 1000))));

// BPEL

holds('MAX_CORRELATIONS', 'a receive', (n) => {
  const each = (make: (name: string) => string) => names(n).map(make).join('');
  const sets = each((name) => `<correlationSet name="${name}" properties="s:id"/>`);
  const used = `<correlations>${each((name) => `<correlation set="${name}" initiate="yes"/>`)}</correlations>`;
  const body = shop.sequence(shop.receive('start', used, 'createInstance="yes"'), shop.reply('start'));
  const process = shop.processXml(body, { bare: true }).replace('<correlationSets>', `$&${sets}`);
  return compile({ 'shop.bpel': process, 'shop.wsdl': shop.SHOP_WSDL });
});
caps('MAX_REPEATED_EVENTS', "the faults in an activity's history", (n) => {
  const body = shop.forEach(n, shop.scope(shop.catchAll('<empty/>'), shop.fail()));
  const world = new shop.Shop(compile({ 'shop.bpel': shop.processXml(body), 'shop.wsdl': shop.SHOP_WSDL }), 500);
  world.result();
  const types = world.instance.events.map(({ type }) => type);
  return Math.max(...types.map((type) => types.filter((other) => other === type).length));
});

// BPMN, FEEL and DMN

const feel = (text: string) => compileFeel(text).evaluate({}, { now: 0 });
const loadTable = (columns: string[], rules: string[][]) =>
  dmn.load(dmn.model(dmn.decision('d', dmn.table('', columns, rules))));
const isSound = ({ diagnostics }) => diagnostics.every(({ severity }) => severity !== 'error');

holds('MAX_BPMN_VALUE_CHARACTERS', 'a text that is joined', (n) => joined([x(n - 1), 'x']));
holds('MAX_EL_DEPTH', 'brackets', (n) => parseTemplate(`\${${'('.repeat(n - 1)}1${')'.repeat(n - 1)}}`));
holds('MAX_BPMN_FORM_DEPTH', 'a form', (n) =>
  parseFormFile(`{"components":[${'{"type":"group","components":['.repeat(n)}${']}'.repeat(n)}]}`),
);
holds('MAX_FEEL_STEPS', 'a budget', (n) => withBudget(undefined, () => spend(n)));
holds('MAX_FEEL_CHARACTERS', 'an expression', (n) => feel(`"${x(n - 2)}"`));
holds('MAX_FEEL_NESTING', 'brackets', (n) => feel(`${'('.repeat(n - 1)}1${')'.repeat(n - 1)}`));
holds('MAX_FEEL_CALL_DEPTH', 'calls', (n) => {
  const call = (left: number): unknown => left === 0 || nestedCall(() => call(left - 1));
  return withBudget(undefined, () => call(n));
});
holds('MAX_FEEL_PATTERN_SIZE', 'matches', (n) => !feel(`matches("a", "${x(n)}")`).error);
caps('MAX_FEEL_FINDINGS', 'the warnings of an expression', (n) => feel(`[${names(n)}]`).warnings.length);
holds('MAX_TABLE_COLUMNS', 'a model', (n) => isSound(loadTable(names(n - 1), [[...times(n - 1, () => '-'), '1']])));
caps(
  'MAX_TABLE_FINDINGS',
  'the overlaps of a table',
  (n) =>
    loadTable(
      ['a'],
      times(n + 1, () => ['-', '1']),
    ).codes.filter((code) => code === 'table-overlap').length,
);

// Placement

const place = (node: object, task = {}) => solve({ nodes: [{ id: 'n', ...node }], tasks: [{ id: 't', ...task }] });
const withIds = (count: number) => names(count).map((id) => ({ id }));
holds('MAX_PLACEMENT_TASKS', 'a problem', (n) => checkProblem({ nodes: [], tasks: withIds(n) }));
holds('MAX_PLACEMENT_NODES', 'a problem', (n) => checkProblem({ nodes: withIds(n), tasks: [] }));
// One more than five million is 3 × 47 × 35,461.
holds('MAX_PAIRS', 'a problem', (n) => (n % 1000 === 0 ? checkSize(n / 1000, 1000) : checkSize(n / 141, 141)));
holds('MAX_TRAFFIC_ENTRIES', 'a problem', (n) => checkSize(1, 1, n));
holds('MAX_PLACEMENT_RESOURCES', 'a problem', (n) => place({ resources: fields(n) }, { resources: fields(n) }));
holds('MAX_ID_LENGTH', 'an id', (n) => place({ id: x(n) }));
holds('MAX_ID_LENGTH', "a resource's name", (n) => place({ resources: { [x(n)]: 1 } }));
holds('MAX_AMOUNT', 'a problem', (work) => place({}, { work }));
holds(
  'MIN_SPEED',
  'a problem',
  (speed) => place({ speed }),
  (speed) => speed * 0.999,
);
holds('MAX_ITERATIONS', 'the settings', (iterations) => checkSettings({ iterations }));
holds('MAX_TIME_MS', 'the settings', (timeMs) => checkSettings({ timeMs }));
holds('MAX_ANTS', 'the settings', (ants) => checkSettings({ colony: { ants } }));
holds('MAX_EXPONENT', 'the settings', (alpha) => checkSettings({ colony: { alpha } }));
