// How long approvals wait beside a large import or deployment: npx tsx bench/catalog.ts [sqlite|postgres] [FILTER]
import { MAX_PACKAGE_BYTES, MAX_SHEET_ROWS, MAX_STEPS } from '../src/kernel/limits.ts';
import * as shop from '../test/languages/bpel/run/shop-files.ts';
import * as bpmn from '../test/languages/bpmn/models.ts';
import * as dmn from '../test/languages/dmn/models.ts';
import { type Dialect, newStorage } from '../test/support/databases.ts';
import { Approvals } from './support/approvals.ts';
import { BenchServer } from './support/server.ts';

const TARGET_MS = 150;
const [dialect = 'sqlite', filter = ''] = process.argv.slice(2);
const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** About 200 bytes a row, so that the most rows are also the largest file. */
function people(rows: number, prefix: string, domain: string): string {
  const row = (n: number): string =>
    `${prefix}${n},Person ${n},${prefix}${n}@${domain},${n > 0 ? prefix + Math.floor((n - 1) / 10) : ''},Unit ${n % 300},${prefix}-team-${n % 500},${'Clerk'.padEnd(115, '.')}`;
  return ['id,name,email,manager,department,roles,title', ...times(rows, row)].join('\n');
}

const FILES: Record<string, (n: number) => [string, string]> = {
  flows: (n) => {
    const step = (at: number): string =>
      `  s${at}:\n    by: { role: requester }\n    forward: { approve: ${at + 1 < MAX_STEPS ? `s${at + 1}` : 'done'} }\n`;
    const head = `flow: f${n}\nform: { type: object, properties: { ref: { type: string } } }\nstart: s0\noutcomes: [done]\nsteps:\n`;
    return [`${n}.flow.yaml`, head + times(MAX_STEPS, step).join('')];
  },
  BPMN: (n) => {
    const ids = times(300, (at) => `t${at}`);
    return [`${n}.bpmn`, bpmn.model(bpmn.tasks(...ids) + bpmn.flows(`start ${ids.join(' ')} end`), { id: `p${n}` })];
  },
  DMN: (n) => {
    const rules = times(1000, (at) => [String(at), `"row ${at}"`]);
    return [
      `${n}.dmn`,
      dmn.model(dmn.decision(`d${n}`, dmn.table('', ['x:number'], rules)), { namespace: `urn:d${n}` }),
    ];
  },
  BPEL: () => ['shop.bpel', shop.processXml(shop.say('x').repeat(10_000))],
};

function packageOf(language: string, bytes: number): Record<string, string> {
  const make = FILES[language]!;
  const count = language === 'BPEL' ? 1 : Math.floor(bytes / make(1000)[1].length);
  return { ...Object.fromEntries(times(count, make)), ...(language === 'BPEL' && { 'shop.wsdl': shop.SHOP_WSDL }) };
}

const importing =
  (rows: number, prefix: string, apply: boolean, domain = 'example.org') =>
  () =>
    ['/people-import', { csv: people(rows, prefix, domain), apply }] as const;
const deploying = (name: string, bytes: number) => () =>
  ['/deployments', { name, files: packageOf(name, bytes) }] as const;
const CHANGES: Record<string, () => readonly [route: string, body: object]> = {
  'Import 2,000 people': importing(2000, 'a', true),
  'Preview 50,000 people': importing(MAX_SHEET_ROWS, 'b', false),
  'Import 50,000 people': importing(MAX_SHEET_ROWS, 'b', true),
  'Import the same 50,000 again': importing(MAX_SHEET_ROWS, 'b', true),
  'Import new addresses for all 50,000': importing(MAX_SHEET_ROWS, 'b', true, 'example.com'),
  ...Object.fromEntries(Object.keys(FILES).map((name) => [`Deploy 1 MB of ${name}`, deploying(name, 2 ** 20)])),
  'Deploy 20 MB of BPMN': deploying('BPMN', MAX_PACKAGE_BYTES),
};

const storage = await newStorage(dialect as Dialect);
const server = await new BenchServer().start(storage);
try {
  const approvals = await new Approvals().setUp(server);
  await approvals.beside(server, () => new Promise((resolve) => setTimeout(resolve, 500)));
  console.log('| Change | Its time | The longest approval request beside it |\n| --- | --- | --- |');
  for (const [what, make] of Object.entries(CHANGES).filter(([what]) => new RegExp(filter).test(what))) {
    const [route, json] = make();
    const body = JSON.stringify(json);
    const send = (): Promise<string> => server.send(server.admin, 'POST', `${server.url}/api${route}`, body);
    const [longest, total] = await approvals.beside(server, send);
    console.log(`| ${what} | ${total.toFixed(0)} ms | ${longest.toFixed(0)} ms |`);
    if (longest > TARGET_MS) process.exitCode = 1;
  }
} finally {
  await server.stop();
  await storage.remove();
}
