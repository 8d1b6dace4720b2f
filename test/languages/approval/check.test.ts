import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sourceOf } from '../../../src/kernel/diagnostic.ts';
import { advise } from '../../../src/languages/approval/check/advise.ts';
import { compileFlow } from '../../../src/languages/approval/compile.ts';
import { flowFileSchema } from '../../../src/languages/approval/file/schema.ts';
import { approvalMachine } from '../../../src/languages/approval/machine.ts';
import { flowFile, flowOf, Office, stepBy } from './office.ts';

const GOOD = `flow: expense
form:
  type: object
  properties:
    amount: {type: number}
    lines: {type: array, items: {type: object, required: [price], properties: {price: {type: number}}}}
start: review
outcomes: [paid, refused]
steps:
  review:
    by: {role: clerk}
    mode: any
    edit: [amount]
    forward:
      approve:
        - {when: "has(data.amount) && data.amount > 10", to: refused}
        - {to: paid}
    exits: {refuse: refused}
`;

const findings = (text: string) => compileFlow('a.flow.yaml', text).diagnostics;
const codes = (steps: object, more?: object) => findings(JSON.stringify(flowFile(steps, more))).map(({ code }) => code);

describe('a mistake gets its line, its cause and the nearest right name', () => {
  test.each([
    ['mode: any', 'mdoe: any', 12, 'Unknown key "mdoe". Did you mean "mode"?'],
    ['mode: any', 'mode: in order', 12, 'Did you mean "in-order"?'],
    ['mode: any', 'mode: {quorum: "160%"}', 12, 'percentage above 0'],
    ['mode: any', 'notBy: [reveiw]', 12, 'There is no step "reveiw". Did you mean "review"?'],
    ['mode: any', 'keepVotes: yes', 12, 'Expected true or false'],
    ['mode: any', 'due: {in: soon}', 12, 'length of time'],
    ['mode: any', 'due: {in: 1h, exit: approve}', 12, 'autoForward'],
    ['mode: any', 'edit: all', 13, '"edit" is given twice'],
    ['mode: any', 'hide: [amount]', 13, 'hidden here'],
    ['{role: clerk}', '{rol: clerk}', 11, 'Did you mean "role"?'],
    ['{role: clerk}', 'clerk', 11, 'Expected initiator, {role: NAME}'],
    ['{role: clerk}', '{field: amount}', 11, 'must be a string'],
    ['[amount]', '[amuont]', 13, 'Did you mean "amount"?'],
    ['{to: paid}', '{to: payd}', 17, 'Did you mean "paid"?'],
    ['{to: paid}', '{when: "true", to: paid}', 17, 'no "when"'],
    ['data.amount > 10', 'data.amont > 10', 16, 'There is no field "amont". Did you mean "amount"?'],
    ['data.amount > 10', 'has(data.amont)', 16, 'Did you mean "amount"?'],
    ['data.amount > 10', 'data.lines.exists(l, l.prize > 1)', 16, 'Did you mean "price"?'],
    ['data.amount > 10', "data.lines.exists(l, l.price == 'x')", 16, 'do not go together'],
    ['data.amount > 10', "data.amount > 'x'", 16, 'do not go together'],
    ['data.amount > 10', "(true ? 1 : data.amount) > 'x'", 16, 'do not go together'],
    ['data.amount > 10', "(true ? 'x' : data.amount) > 1", 16, 'do not go together'],
    ['data.amount > 10', "data.lines[data.amount].price == 'x'", 16, 'do not go together'],
    ['has(data.amount) && data.amount > 10', 'data.amount + 1', 16, 'not true or false'],
    ['data.amount > 10', 'amount > 10', 16, 'amount'],
    ['data.amount > 10', 'data.amount >', 16, 'In the condition'],
    ['{type: number}\n', '{type: numbr}\n', 5, 'Did you mean "number"?'],
    ['{type: number}\n', '{minimun: 1}\n', 5, 'Did you mean "minimum"?'],
    ['{type: number}\n', '{$ref: "https://example.com/a.json"}\n', 5, 'names no part of this form'],
    ['{type: number}\n', '{$ref: "#/properties/amount"}\n', 5, 'refers to itself'],
    ['{type: number}\n', '{pattern: "(?=a)"}\n', 5, 'pattern cannot be used'],
    ['start: review', 'start: review\ntitleField: lines\nhideFromInitiator: [lines]', 8, 'cannot be the title'],
    ['start: review', 'start:', 7, 'start: It is empty.'],
    ['start: review', 'start:\u00a0review', 7, 'no-break spaces'],
    ['start: review\n', '', 1, 'start: This key is missing.'],
    ['  review:', '  __proto__:', 10, 'reserved'],
    ['    mode: any', '\tmode: any', 12, 'Tab'],
  ])('%j as %j', (right, wrong, line, cause) => {
    const { flow, diagnostics } = compileFlow(
      'a.flow.yaml',
      GOOD.replace(right, () => wrong),
    );
    expect(flow).toBeUndefined();
    expect(diagnostics[0]).toMatchObject({ severity: 'error', line, message: expect.stringContaining(cause) });
  });

  test('and the step that it concerns', () => {
    expect(findings(GOOD.replace('[amount]', '[x]'))).toMatchObject([{ step: 'review', column: 12 }]);
  });
});

test.each([
  ['as it is', GOOD],
  ['with CR alone', GOOD.replaceAll('\n', '\r')],
  ['with a BOM and CRLF', `\uFEFF${GOOD.replaceAll('\n', '\r\n')}`],
  [
    'with a condition over a list of records',
    GOOD.replace('data.amount > 10', 'has(data.lines) && data.lines.exists(l, l.price * 2 > 10)'),
  ],
  [
    'with a reference',
    GOOD.replace('{type: number}\n', '{$ref: "#/$defs/money"}\n').replace(
      '  type: object\n',
      '  $defs: {money: {type: number}}\n',
    ),
  ],
])('a good flow passes %s', (_, text) => {
  expect(findings(text)).toEqual([]);
});

describe('the graph', () => {
  const split = (steps = ['left']) => ({ parallel: [{ steps }, { steps: ['right'] }], forward: { done: 'yes' } });
  const right = stepBy('r', 'join');

  test.each([
    ['unreachable-step', { one: stepBy('r'), two: stepBy('r') }],
    [
      'no-outcome',
      { one: stepBy('r', 'yes', { exits: { a: 'two', b: 'no' } }), two: stepBy('r', 'two', { exits: {} }) },
    ],
    ['unreachable-outcome', { one: stepBy('r', 'yes', { exits: {} }) }],
    ['invalid-branch', { split: split(), left: stepBy('r', 'yes'), right }],
    ['invalid-branch', { split: split(), left: stepBy('r', 'join', { exits: { over: 'right' } }), right }],
    ['invalid-branch', { split: split(['left', 'right']), left: right, right }],
    [
      'invalid-step',
      { job: { service: { type: 't' }, forward: { done: 'one' } }, one: stepBy('r', 'yes', { notBy: ['job'] }) },
    ],
    ['no-join', { split: split(), left: stepBy('r', 'left'), right }],
  ])('is checked for %s', (code, steps) => {
    expect(codes(steps)).toEqual([code]);
  });

  test.each(['research-project', 'leave', 'purchasing'])('of the example %s is clean', (name) => {
    expect(findings(readFileSync(`examples/${name}/${name}.flow.yaml`, 'utf8'))).toEqual([]);
  });
});

describe('hostile files are refused', () => {
  const doubling = (line: (n: number) => string) => Array.from({ length: 25 }, (_, n) => line(n)).join('\n');

  test.each([
    ['aliases that multiply', `a0: &a0 [x]\n${doubling((n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`],
    ['an alias inside itself', 'flow: &a [*a]'],
    ['deep nesting', `flow: ${'['.repeat(50_000)}${']'.repeat(50_000)}`],
    ['sheer length', `${GOOD}#${'x'.repeat(500_000)}`],
    [
      'references that multiply',
      GOOD.replace(
        '  type: object\n',
        () =>
          `  $ref: "#/$defs/d12"\n  $defs:\n    d0: {}\n${doubling((n) => `    d${n + 1}: {allOf: [{$ref: "#/$defs/d${n}"}, {$ref: "#/$defs/d${n}"}]}`)}\n`,
      ).replace('d12"\n', 'd25"\n'),
    ],
    ['nothing', ''],
  ])('%s', (_, text) => {
    expect(findings(text)[0]?.severity).toBe('error');
  });

  test('parallel steps nest ten deep, and many ways to a join cost no more than one', () => {
    const ways = [...Array(20).fill({ when: 'true', to: 'join' }), { to: 'join' }];
    const nested = (depth: number) => {
      const level = (n: number) => ({ parallel: [{ steps: [`s${n + 1}`] }], forward: { done: n ? ways : 'yes' } });
      const levels = Array.from({ length: depth }, (_, n) => [`s${n}`, level(n)]);
      return { ...Object.fromEntries(levels), [`s${depth}`]: stepBy('r', 'join') };
    };
    expect([codes(nested(10)), codes(nested(150))]).toEqual([[], ['too-large']]);
  });

  test('a pattern that backtracks cannot hang validation', () => {
    const { form } = flowOf(
      { one: stepBy('r') },
      { form: { properties: { a: { pattern: '^(a+)+$' }, b: { pattern: '^b$' } } } },
    );
    expect(form.validate({ a: `${'a'.repeat(100_000)}!`, b: 'b' })).toMatchObject([{ field: 'a' }]);
  });
});

describe('against the directory', () => {
  const office = new Office({ two: ['a', 'b'], empty: [] });

  test.each([
    [{}, []],
    [{ by: { role: 'missing' }, ifNobody: 'skip' }, ['empty-role']],
    [{ mode: { quorum: 3 } }, ['quorum-too-large']],
    [{ due: { in: '1h', calendar: 'office' } }, ['unknown-calendar']],
    [{ by: { role: 'empty' }, ifNobody: 'skip' }, ['empty-role', 'initiator-only-path']],
    [{ by: 'initiator' }, ['initiator-only-path']],
    [{ initiatorMayAct: true, mode: 'any' }, ['initiator-only-path']],
    [{ initiatorMayAct: true, mode: 'all' }, []],
    [{ due: { in: '1h', autoForward: true } }, ['initiator-only-path']],
  ])('%j warns of %j', (step, expected) => {
    expect(advise(flowOf({ one: stepBy('two', 'yes', step) }), office).map(({ code }) => code)).toEqual(expected);
  });
});

test('the reference describes every key', () => {
  const reference = ['flow-reference', 'policies', 'departments']
    .map((page) => readFileSync(`docs/office/${page}.md`, 'utf8'))
    .join();
  const keys = new Set<string>();
  JSON.stringify(flowFileSchema.toJSONSchema(), (key, value) => {
    if (key === 'properties') for (const name of Object.keys(value)) keys.add(name);
    return value;
  });
  expect(keys.size).toBeGreaterThan(40);
  expect([...keys].filter((key) => !new RegExp(`[\`{. ]${key}[\`:,}]`).test(reference))).toEqual([]);
});

describe('a choice is compared only with its options', () => {
  const by = { type: 'string', enum: ['Flight', 'Train'] };
  const properties = {
    by,
    extras: { type: 'array', items: by },
    seat: { oneOf: [{ const: 'Aisle' }, { const: 'Window' }] },
  };
  const fileWith = (when) =>
    JSON.stringify(
      flowFile(
        { one: { by: { role: 'r' }, forward: { approve: [{ when, to: 'no' }, { to: 'yes' }] } } },
        { form: { type: 'object', properties, required: Object.keys(properties) } },
      ),
    );

  test.each([
    "data.by == '%'",
    "'%' != data.by",
    "data.by in ['Train', '%']",
    "'%' in data.extras",
    "data.extras.exists(x, x == '%')",
  ])('%s', (rule) => {
    const misspelt = fileWith(rule.replace('%', 'Fligt'));
    expect(findings(misspelt)).toMatchObject([{ severity: 'error', message: expect.stringContaining('"Flight"?') }]);
    expect(compileFlow('a.flow.yaml', misspelt, true).flow).toBeDefined();
    expect(findings(fileWith(rule.replace('%', 'Flight')))).toEqual([]);
  });

  test('also where the options have titles, but not once the value is changed', () => {
    expect(findings(fileWith("data.seat == 'Middle'"))).toHaveLength(1);
    expect(findings(fileWith("data.by.lowerAscii() == 'flight' || data.by + data.by == 'TrainTrain'"))).toEqual([]);
  });
});

test('a return after which the initiator can approve their own request is reported', () => {
  const review = stepBy('r', 'yes', { exits: { return: 'rework', reject: 'no' } });
  const rework = (forward) => ({ by: 'initiator', edit: 'all', forward, exits: { giveUp: 'no' } });
  const order = { service: { type: 't' }, forward: { done: 'yes' } };
  expect(codes({ review, rework: rework({ approve: 'yes' }) })).toEqual(['initiator-overrules']);
  expect(codes({ review, rework: rework({ approve: 'order' }), order })).toEqual(['initiator-overrules']);
  expect(codes({ review, rework: rework({ resubmit: 'review' }) })).toEqual([]);
  expect(codes({ review, rework: rework({ accept: 'no' }) })).toEqual([]);

  const sometimes = { parallel: [{ when: 'has(data.note)', steps: ['legal'] }], forward: { done: 'yes' } };
  const always = { ...sometimes, parallel: [{ steps: ['legal'] }] };
  const legal = stepBy('r', 'join');
  expect(codes({ review, rework: rework({ go: 'split' }), split: sometimes, legal })).toEqual(['initiator-overrules']);
  expect(codes({ review, rework: rework({ go: 'split' }), split: always, legal })).toEqual([]);
  const inBranch = { ...always, parallel: [{ steps: ['legal', 'rework'] }] };
  const returning = { ...legal, exits: { return: 'rework' } };
  expect(codes({ split: inBranch, legal: returning, rework: rework({ go: 'join' }) })).toEqual(['initiator-overrules']);
  // What an earlier approver grants is no more the initiator's to take.
  const first = stepBy('r', [{ when: 'has(data.note)', to: 'review' }, { to: 'small' }]);
  const outcomes = ['yes', 'no', 'small'];
  expect(codes({ first, review, rework: rework({ go: 'small' }) }, { outcomes })).toEqual(['initiator-overrules']);
  expect(codes({ review, rework: { by: 'initiator', forward: { resubmit: 'review' } } })).toEqual([
    'nothing-to-rework',
  ]);
});

describe('a read that may have no value', () => {
  const number = { type: 'number' };
  const form = {
    required: ['sure', 'rows', 'nullable'],
    properties: {
      sure: number,
      amount: number,
      nullable: { type: ['number', 'null'] },
      trip: { properties: { days: number } },
      rows: { type: 'array', items: { properties: { price: number } } },
    },
  };
  const unguarded = (...whens: string[]) => {
    const routes = [...whens.map((when) => ({ when, to: 'no' })), { to: 'yes' }];
    return findings(JSON.stringify(flowFile({ one: stepBy('r', routes) }, { form }))).map(({ code, message }) =>
      code === 'may-be-empty' ? message.split('"')[1] : message,
    );
  };

  test.each([
    ['data.amount > 1', ['data.amount']],
    ["data['amount'] > data.sure", ['data.amount']],
    ['has(data.amount) || data.amount > 1', ['data.amount']],
    ['(has(data.amount) || data.sure > 1) && data.amount > 1', ['data.amount']],
    ['has(data.amount) ? true : data.amount > 1', ['data.amount']],
    ['has(data.trip.days) && data.trip.days > 1', ['data.trip']],
    ['data.rows.exists(row, row.price > 1)', ['row.price']],
    ['data.nullable > 1', ['data.nullable']],
    ["initiator.department == 'board' && initiator.id != ''", ['initiator.department']],
    ['data.amount > 1 && has(data.amount)', []],
    ['!has(data.amount) || data.amount > 1', []],
    ["'amount' in data ? data.amount > 1 : false", []],
    ['data.?trip.days.orValue(0) > 1', []],
    ['data.nullable != null && data.nullable > 1', []],
    ['data.rows.filter(r, has(r.price)).exists(r, r.price > 1)', []],
  ])('%s', (when, expected) => expect(unguarded(when)).toEqual(expected));

  test('is guarded by an earlier entry that takes the empty case away', () => {
    expect(unguarded('!has(data.amount)', 'data.amount > 1')).toEqual([]);
    expect(unguarded('has(data.amount)', 'data.amount > 1')).toEqual(['data.amount']);
  });
});

test('settings that cannot be meant are reported', () => {
  const limited = (amount) => codes({ one: stepBy('r') }, { form: { properties: { amount } } });
  expect(limited({ minimum: 100, maximum: 10 })).toEqual(['impossible-limits']);
  expect(limited({ exclusiveMinimum: 10, maximum: 10 })).toEqual(['impossible-limits']);
  expect(limited({ items: { minLength: 3, maxLength: 2 } })).toEqual(['impossible-limits']);
  expect(limited({ minimum: 10, maximum: 10 })).toEqual([]);

  const reminded = (due) => ({ one: stepBy('r', 'yes', { due }) });
  expect(codes(reminded({ in: '2 days', remindAfter: ['47 hours', '3 days'] }))).toEqual(['late-reminder']);
  const working = reminded({ in: '1 day', calendar: 'office', remindAfter: ['7 hours', '9 hours'] });
  const office = new Office({ r: ['a'] });
  const hours = [{ from: '09:00', to: '17:00' }];
  office.calendars.set('office', { timeZone: 'UTC', hours, weekdays: ['mon'], holidays: [], makeUpDays: [] });
  expect(codes(working)).toEqual([]);
  expect(advise(flowOf(working), office).map(({ path }) => path?.join('.'))).toEqual(['steps.one.due.remindAfter.1']);

  const titled = (flow, title) => JSON.stringify(flowFile({ one: stepBy('r') }, { flow, title }));
  const { diagnostics } = approvalMachine.compile(
    sourceOf({ 'a.flow.yaml': titled('a', 'Trip'), 'b.flow.yaml': titled('b', 'trip') }),
  );
  expect(diagnostics).toMatchObject([{ code: 'duplicate-title', file: 'b.flow.yaml' }]);
});

test('one error does not hide the others', () => {
  const steps = {
    one: stepBy('', 'split', { exits: { back: 'gone', reject: 'no' }, due: { in: '0 days' } }),
    split: { parallel: [], forward: { done: 'yes' } },
    stray: stepBy('r', 'yes', { edit: ['missing'] }),
  };
  expect(codes(steps, { form: { properties: { by: { enum: [] } } } })).toEqual([
    ...['no-role', 'invalid-duration', 'no-branches', 'no-options'],
    ...['unknown-target', 'unknown-field', 'unreachable-step'],
  ]);
});

test('a date is compared only with a date', () => {
  const form = { required: ['day'], properties: { day: { type: 'string', format: 'date' } } };
  const codesOf = (when) => codes({ one: stepBy('r', [{ when, to: 'no' }, { to: 'yes' }]) }, { form });
  expect(["data.day > ''", "'31.12.2026' == data.day"].flatMap(codesOf)).toEqual(Array(2).fill('invalid-condition'));
  expect(codesOf("data.day > '2026-12-31'")).toEqual([]);
});

test('a form of many fields is checked as one', () => {
  const names = Array.from({ length: 130 }, (_, at) => `f${at}`);
  const properties = Object.fromEntries(names.map((name) => [name, { type: 'number' }]));
  const form = { type: 'object', properties, required: ['f129'], additionalProperties: false };
  const { validate } = flowOf({ review: stepBy('clerk') }, { form }).form;
  const all = (value) => Object.fromEntries(names.map((name) => [name, value]));
  expect(validate(all(1))).toEqual([]);
  expect(validate(all('text')).map(({ field }) => field)).toEqual(names);
  expect(validate({ f40: 'text', other: 1 }).map(({ field }) => field)).toEqual(['f129', 'other', 'f40']);
});
