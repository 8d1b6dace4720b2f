import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sourceOf } from '../../../src/kernel/diagnostic.ts';
import { advise } from '../../../src/languages/approval/check/advise.ts';
import { compileFlow } from '../../../src/languages/approval/compile.ts';
import { approvalMachine } from '../../../src/languages/approval/machine.ts';
import { previewOf } from '../../../src/languages/approval/run/policy.ts';
import { effectsOfEnd } from '../../../src/languages/approval/run/undo.ts';
import { decision, model, table } from '../dmn/models.ts';
import { as, flowFile, flowOf, HOUR, MONDAY, Office, open, refusalOf, stepBy, TestCase } from './office.ts';

const [number, text] = [{ type: 'number' }, { type: 'string' }];
const day = { ...text, format: 'date' };
const lines = { type: 'array', items: { type: 'object', required: ['price'], properties: { price: number } } };
const form = {
  properties: {
    amount: number,
    total: number,
    tax: number,
    note: text,
    secret: text,
    from: day,
    to: day,
    lines,
    results: { type: 'array' },
  },
};
const staff = () => new Office({ a: ['a'], b: ['b'], c: ['c'] });
const start = (office, steps, data = { amount: 1 }, more = {}) => open(office, steps, data, { form, ...more });
const one = (more = {}) => ({ one: stepBy('a', 'yes', more) });
const sceneOf = ({ context, flow, state }) => ({ ...context, flow, state });

describe('computed fields, rules and holds', () => {
  const computed = { total: 'data.amount + data.tax', tax: 'round(data.amount * 0.19, 2)' };

  test('fields are worked out in order of need, rounded half up, and follow an edit into the history', () => {
    const order = start(staff(), one({ edit: ['amount'] }), { amount: 1.5 }, { computed });
    expect(order.state.data).toEqual({ amount: 1.5, tax: 0.29, total: 1.79 });
    order.approve('a', { data: { amount: 100, tax: 0.29, total: 119 } });
    expect(order.events('task.completed')[0].changes).toEqual({ amount: 100, tax: 19, total: 119 });
  });

  test('a forged value is refused, at the start and in an edit', () => {
    expect(refusalOf(() => start(staff(), one(), { amount: 1, total: 0 }, { computed }))).toMatch(
      /"total" is worked out/,
    );
    const order = start(staff(), one({ edit: 'all' }), { amount: 1 }, { computed });
    expect(refusalOf(() => order.approve('a', { data: { total: 0 } }))).toMatch(/"total" is worked out/);
  });

  test('a field stays empty while its input is, and a result that cannot be kept is refused', () => {
    expect(start(staff(), one(), {}, { computed }).state.data).toEqual({});
    expect(refusalOf(() => start(staff(), one(), { amount: 1 }, { computed: { tax: 'data.amount / 3' } }))).toMatch(
      /Use round/,
    );
  });

  test('a sum is exact', () => {
    const flow = flowOf(one(), { form, computed: { total: 'data.lines.map(l, l.price).sum()' } });
    fc.assert(
      fc.property(fc.array(fc.integer({ min: -1e9, max: 1e9 }), { maxLength: 30 }), (cents) => {
        const data = { lines: cents.map((each) => ({ price: each / 100 })) };
        const { total } = new TestCase(flow, staff(), { by: 'me', data, now: MONDAY }).state.data;
        expect(total).toBe(cents.reduce((sum, each) => sum + each, 0) / 100);
      }),
      { seed: 19, numRuns: 60 },
    );
  });

  test('a field is hidden wherever one that it comes from is, unless the flow reveals it', () => {
    const seen = (more, hide = ['amount']) => {
      const order = start(staff(), one({ hide }), { amount: 100 }, { computed, ...more });
      const [task] = approvalMachine.waits(order.flow, order.state).filter(({ kind }) => kind === 'task');
      expect(task.data).toEqual(order.view('a').data);
      return task.data;
    };
    expect([seen({}), seen({}, ['tax'])]).toEqual([{}, { amount: 100 }]);
    expect([seen({ reveal: ['total'] }), seen({ reveal: ['tax'] })]).toEqual([{ total: 119 }, { tax: 19 }]);
    const steps = { one: stepBy('a', 'two', { edit: ['amount'] }), two: stepBy('b') };
    const order = start(staff(), steps, {}, { computed, hideFromInitiator: ['amount'] });
    order.approve('a', { data: { amount: 100 } });
    expect([order.view('me').data, order.view('b').data]).toEqual([{}, { amount: 100, tax: 19, total: 119 }]);
  });

  test('a change of a computed field sends the case back to a route that read it', () => {
    const steps = { first: stepBy('a', 'yes', { edit: ['amount'] }), large: stepBy('b') };
    const more = { computed, start: [{ when: 'has(data.total) && data.total > 100', to: 'large' }, { to: 'first' }] };
    start(staff(), steps, { amount: 1 }, more)
      .approve('a', { data: { amount: 90 } })
      .isAt('large:b');
  });

  test("a rule with no answer refuses too, in its reader's language", () => {
    const rules = [{ check: 'data.amount < 10 || data.note != ""', message: 'Say why.', field: 'note' }];
    const more = { rules, translations: { zh: { 'Say why.': '请说明原因。' } } };
    expect(refusalOf(() => start(staff(), one(), { amount: 10 }, more))).toBe('invalid: Say why.');
    expect(refusalOf(() => start(staff().set('me', { language: 'zh' }), one(), { amount: 10 }, more))).toContain(
      '请说明',
    );
    start(staff(), one(), { amount: 9 }, more).isAt('one:a');
  });

  test('a preview shows nothing that rests on a hidden field', () => {
    const order = start(
      staff(),
      one(),
      { amount: 1, secret: 'abc' },
      { computed: { tax: 'size(data.secret)', total: 'data.amount * 2' } },
    );
    expect(previewOf(sceneOf(order), { amount: 4, secret: 'abc' }, ['secret']).computed).toEqual({ total: 8 });
  });

  test('working days leave out weekends and holidays, and what is held follows an edit', () => {
    const office = staff();
    const weekdays = ['mon', 'tue', 'wed', 'thu', 'fri'];
    office.calendars.set('hq', {
      timeZone: 'UTC',
      hours: [],
      weekdays,
      holidays: ['2026-01-06'],
      makeUpDays: ['2026-01-10'],
    });
    const holds = [
      { balance: "'leave:' + initiator.id", amount: "workingDays(data.from, data.to, 'hq')", spendOn: ['yes'] },
    ];
    const order = start(office, one({ edit: ['to'] }), { from: '2026-01-05', to: '2026-01-12' }, { holds });
    expect(order.waits('hold')).toEqual([{ kind: 'hold', balance: 'leave:me', amount: '6' }]);
    order.approve('a', { data: { to: '2026-01-05' } });
    expect(effectsOfEnd(sceneOf(order))).toEqual([{ type: 'spend', balance: 'leave:me', amount: '1' }]);
  });

  test("a choice must be a table's key, but one that a case holds outlasts its row", () => {
    const office = Object.assign(staff(), { tables: { centres: { R1: { code: 'R1' } } } });
    const choice = {
      properties: {
        note: text,
        lines: { type: 'array', items: { properties: { centre: { ...text, table: 'centres' } } } },
      },
    };
    const begin = (centre) => start(office, one({ edit: 'all' }), { lines: [{ centre }] }, { form: choice });
    expect(refusalOf(() => begin('R2'))).toMatch(/"R2", which is not in the table/);
    const order = begin('R1');
    office.tables.centres = {};
    order.approve('a', { data: { note: 'late' } }).isAt('yes');
  });

  test('a move to a new version applies its computed fields and rules', () => {
    const order = start(staff(), one(), { amount: 100 });
    const move = (more) =>
      approvalMachine.migrate(order.flow, flowOf(one(), { form, ...more }), order.state, order.context);
    expect(move({ computed }).state.data.total).toBe(119);
    expect(refusalOf(() => move({ rules: [{ check: 'data.amount < 5', message: 'Too much.' }] }))).toMatch(/Too much/);
    const routed = move({ start: [{ when: 'data.amount > 500', to: 'no' }, { to: 'one' }] });
    expect(routed.state.path.map(([step]) => step)).toEqual(['(start)', 'one']);
  });
});

describe('authority', () => {
  const chain = () =>
    staff()
      .set('me', { manager: 'a' })
      .set('a', { manager: 'b' })
      .set('b', { manager: 'c', attributes: { limit: 100 } })
      .set('c', { attributes: { limit: 1000 } });
  const by = { managersUntil: 'person.attributes.limit >= data.amount' };
  const up = (more = {}, to = 'yes') => ({ up: stepBy('', to, { by, ...more }) });
  const away = (substitute) => ({ absences: [{ substitute, from: 0, until: MONDAY + HOUR }] });

  test.each([
    ['is deactivated', (office) => office.set('b', { active: false })],
    ['loses the limit', (office) => office.set('b', { attributes: {} })],
    ['has it as text', (office) => office.set('b', { attributes: { limit: '100' } })],
    ['leaves the case', (_, order) => order.command('b', 'leave', { role: 'step:up', user: 'b' })],
    ['hands over to someone without it', (_, order) => order.command('admin', 'hand-over', { from: 'b', to: 'd' })],
  ])('the case climbs on when the one with the authority %s', (_, change) => {
    const office = chain();
    const order = start(office, up(), { amount: 100 }).approve('a');
    change(office, order);
    order.refresh();
    for (const lacking of ['b', 'd']) if (order.position[0] === `up:${lacking}`) order.approve(lacking);
    order.isAt('up:c').approve('c').isAt('yes');
  });

  test('with no authority above, it waits with an incident, until someone gets it', () => {
    const office = chain();
    const order = start(office, up(), { amount: 5000 }).approve('a').approve('b').approve('c').isAt('up!nobody');
    office.set('c', { manager: 'd' }).set('d', { attributes: { limit: 5000 } });
    order.refresh().isAt('up:d');
  });

  test('only the last needs a substitute with the authority', () => {
    start(chain().set('a', away('d')).set('b', away('e')), up(), { amount: 100 })
      .approve('d')
      .isAt('up:b');
    const office = chain()
      .set('b', away('e'))
      .set('e', { attributes: { limit: 100 } });
    start(office, up(), { amount: 100 }).approve('a').approve('e').isAt('yes');
  });

  test('a larger amount comes back to the chain, even with keepVotes', () => {
    const steps = { ...up({ keepVotes: true }, 'book'), book: stepBy('book', 'yes', { edit: ['amount'] }) };
    const office = chain();
    office.roles.set('book', ['d']);
    const order = start(office, steps, { amount: 1 }).approve('a').approve('b');
    order
      .approve('d', { data: { amount: 500 } })
      .approve('a')
      .approve('b')
      .isAt('up:c');
  });

  test('whatever happens to the staff, nobody without the authority ends the case', () => {
    const person = fc.constantFrom(...'abcde');
    const move = fc.tuple(
      fc.constantFrom('approve', 'approve', 'approve', 'delegate', 'limit', 'leave', 'away', 'gone'),
      person,
      person,
    );
    let approved = 0;
    fc.assert(
      fc.property(fc.array(move, { minLength: 10, maxLength: 30 }), (moves) => {
        const office = chain();
        const order = start(office, up(), { amount: 100 });
        const hasLimit = (id) => office.person(id).attributes?.limit >= 100;
        for (const [kind, who, other] of moves) {
          try {
            const holder = order.waits('task')[0]?.owner ?? who;
            if (kind === 'approve') order.approve(holder);
            if (kind === 'delegate') order.delegate(holder, other);
            if (kind === 'leave') order.command(who, 'leave', { role: 'step:up', user: who });
            if (kind === 'limit') office.set(who, { attributes: { limit: hasLimit(who) ? 0 : 100 } });
            if (kind === 'away' || kind === 'gone') office.set(who, kind === 'away' ? away(other) : { active: false });
            if (order.state.visit) order.refresh();
          } catch (error) {
            if (error.name !== 'Refusal') throw error;
          }
          if (order.state.visit) continue;
          approved++;
          expect(order.events('task.completed').some(({ actor }) => hasLimit(actor))).toBe(true);
          return;
        }
      }),
      { seed: 19, numRuns: 200 },
    );
    expect(approved).toBeGreaterThan(50);
  });
});

describe('people by expression, stand-ins and carried votes', () => {
  const centres = (rows) => Object.assign(staff(), { tables: { centres: rows } });
  const owner = (more = {}) => one({ by: { peopleFrom: "lookup('centres', data.note).owner" }, ...more });

  test('a missing row is an incident, even where nobody may be skipped, and the case goes on when the row comes', () => {
    const office = centres({});
    const order = start(office, owner({ ifNobody: 'skip' }), { note: 'R1' }).isAt('one!condition-failed');
    expect(order.waits('watch')).toContainEqual({ kind: 'watch', topic: 'table:centres' });
    office.tables.centres.R1 = { owner: 'b', secret: 'pay' };
    order.refresh().refresh().isAt('one:b');
    expect(order.events('table.read').map(({ rows }) => rows)).toEqual([
      [{ table: 'centres', key: 'R1', row: { owner: 'b' } }],
    ]);
  });

  test('the first votes do not pass for all when the list breaks, and an id that is nobody takes no approver away', () => {
    const office = centres({ R1: { owner: 'a,b' }, R2: { owner: 'a,ghost' } });
    const steps = one({ by: { peopleFrom: "lookup('centres', data.note).owner.split(',')" } });
    start(office, steps, { note: 'R2' }).isAt('one!condition-failed');
    const order = start(office, steps, { note: 'R1' }).approve('a');
    office.tables.centres = {};
    order.refresh().isAt('one!condition-failed');
  });

  test('roleFrom follows its role', () => {
    const order = start(staff(), one({ by: { roleFrom: 'data.note' } }), { note: 'c' }).isAt('one:c');
    expect(order.waits('watch')).toContainEqual({ kind: 'watch', topic: 'role:c' });
  });

  test.each([['nobody'], [{ role: 'b' }], [{ when: 'person.attributes.grade > 3' }]])(
    'standIns %j hold for every way in',
    (standIns) => {
      const office = staff().set('a', {
        manager: 'c',
        absences: [{ substitute: 'c', from: 0, until: MONDAY + 9 * HOUR }],
      });
      const order = start(office, one({ standIns, due: { in: '1 hour', escalateTo: 'manager' } })).isAt('one:a');
      expect(refusalOf(() => order.delegate('a', 'c'))).toMatch(/may not stand in/);
      order.wait();
      order.isAt('one:a');
      office.set('b', { attributes: { grade: 4 } });
      if (standIns === 'nobody') return;
      order.delegate('a', 'b');
      order.isAt('one:b');
    },
  );

  test('askOnce carries no vote past a hidden field, a bar, or a field that is still required', () => {
    const run = (first, second) =>
      start(staff(), {
        first: stepBy('a', 'second', first),
        second: stepBy('a', 'yes', { askOnce: true, ...second }),
      }).approve('a');
    expect(run({}, {}).isAt('yes').events('vote.carried')).toMatchObject([
      { user: 'a', from: 'first', step: 'second' },
    ]);
    run({ hide: ['secret'] }, {}).isAt('second:a');
    run({}, { notBy: ['first'] }).isAt('second!nobody');
    run({}, { require: ['note'], edit: ['note'] }).isAt('second:a');
  });

  test('askOnce carries no vote that was given before a new version showed a field', () => {
    const steps = (hide) => ({
      first: stepBy('a', 'between', { hide }),
      between: stepBy('b', 'last'),
      last: stepBy('a', 'yes', { askOnce: true }),
    });
    const standing = (hide) => {
      const { flow, state, context } = open(staff(), steps(hide)).approve('a');
      return approvalMachine.migrate(flow, flowOf(steps([])), state, context).state.given.length;
    };
    expect([standing([]), standing(['secret'])]).toEqual([1, 0]);
  });

  test('a required field stops blanks and deadlines, but no exit', () => {
    const order = start(staff(), one({ require: ['note'], edit: ['note'], due: { in: '1 hour', autoForward: true } }));
    expect(refusalOf(() => order.approve('a', { data: { note: '  ' } }))).toBe('invalid: "note" is required.');
    order.wait();
    order.isAt('one:a').approve('a', { action: 'reject' }).isAt('no');
  });
});

describe('steps in which nobody acts', () => {
  const call = (more = {}, to = 'yes') => ({
    call: { flow: 'child', with: { amount: 'data.amount' } },
    forward: { yes: to },
    exits: { no: 'no' },
    ...more,
  });
  const http = (more = {}, to = 'yes') => ({
    http: { connection: 'erp', path: '/orders/{data.note}', ...more },
    forward: { sent: to },
  });
  const retry = (order) => order.feed({ type: 'retry' });

  test('an edit of what a child decided on starts it again', () => {
    const order = start(staff(), { sub: call({}, 'one'), ...one({ edit: ['amount'] }) });
    order.endChildren('sub', [{ outcome: 'yes' }]);
    order.approve('a', { data: { amount: 900 } });
    expect(order.underWay).toMatchObject([{ step: 'sub', effect: { each: [{ data: { amount: 900 } }] } }]);
  });

  test('a child that was ended early decides nothing, and only it is started again', () => {
    const sub = {
      call: { flow: 'child', each: 'data.lines', with: { amount: 'item.price' }, into: 'results' },
      forward: { done: 'yes' },
    };
    const order = start(staff(), { sub }, { lines: [{ price: 1 }, { price: 2 }] });
    order.endChildren('sub', [{ outcome: 'no' }, { outcome: null }]);
    retry(order.isAt('sub!step-failed'));
    expect(order.underWay[0].effect.each).toEqual([{ data: { amount: 2 } }]);
    order.endChildren('sub', [{ outcome: 'yes' }]);
    expect(order.isAt('yes').state.data.results.map(({ outcome }) => outcome)).toEqual(['no', 'yes']);
    expect(start(staff(), { sub }, { lines: [] }).isAt('yes').state.data.results).toEqual([]);
    expect(refusalOf(() => start(staff(), { sub }, { lines: [], results: [{ outcome: 'yes' }] }))).toMatch(
      /filled in later/,
    );
    const twice = { ...sub, call: { ...sub.call, each: 'data.lines + data.lines' } };
    start(staff(), { sub: twice }, { lines: Array(501).fill({ price: 1 }) }).isAt('sub!condition-failed');
  });

  test("a field's text is one part of the path", () => {
    const flow = flowOf({ send: http() }, { form });
    const piece = fc.constantFrom('/', '.', '..', '?', '#', '%2e', '%2F', '\\', '@evil.test', '//', ' ', 'é', 'a');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
        const note = pieces.join('');
        const [sent] = new TestCase(flow, staff(), { by: 'me', data: { note }, now: MONDAY }).underWay;
        if (['', '.', '..'].includes(note)) return void expect(sent).toBeUndefined();
        const { host, pathname, search, hash } = new URL(`http://erp.test/v1${sent.effect.request.path}`);
        expect([host, search, hash, ...pathname.split('/').map(decodeURIComponent)]).toEqual([
          'erp.test',
          '',
          '',
          '',
          'v1',
          'orders',
          note,
        ]);
      }),
      { seed: 19, numRuns: 300 },
    );
  });

  test('an answer that does not fit the form is an incident, and the retry has the same key', () => {
    const order = start(staff(), { send: http({ set: { total: 'response.body.total' } }) }, { note: 'x' });
    const { key } = order.underWay[0].effect.request;
    order.answer('send', { total: 'many' });
    order.refresh().isAt('send!step-failed');
    retry(order);
    expect(order.underWay[0].effect.request.key).toBe(key);
    order.answer('send', { total: 3 });
    expect(order.isAt('yes').state.data.total).toBe(3);
  });

  test('steps are undone last first, with the data that they had, and only when the case ends badly', () => {
    const undo = { http: { connection: 'erp', method: 'DELETE', path: '/orders/{data.secret}' } };
    const steps = {
      book: { service: { type: 'book' }, forward: { done: 'send' }, undo: { service: { type: 'unbook' } } },
      send: { ...http({ set: { secret: 'response.body.id' } }, 'one'), undo },
      ...one({ edit: ['secret'] }),
    };
    const undone = (end) => {
      const order = start(staff(), steps, { note: 'x' });
      order.finishJob({});
      end(order, () => order.answer('send', { id: 'E-9' }));
      return effectsOfEnd(sceneOf(order)).flatMap(({ work }) =>
        work.map(({ job, request, problem }) => job?.type ?? request?.path ?? problem),
      );
    };
    expect(undone((order, answer) => [answer(), order.approve('a')])).toEqual([]);
    expect(
      undone((order, answer) => [answer(), order.approve('a', { action: 'reject', data: { secret: 'E-1' } })]),
    ).toEqual(['/orders/E-9', 'unbook']);
    expect(undone((order) => order.command('me', 'withdraw'))).toEqual([
      expect.stringMatching(/may have taken effect/),
      'unbook',
    ]);
  });

  test('a wait follows an edit of its date', () => {
    const steps = {
      both: { parallel: [{ steps: ['pause'] }, { steps: ['one'] }], forward: { done: 'yes' } },
      pause: { wait: { until: 'data.to' }, forward: { due: 'join' } },
      one: stepBy('a', 'join', { edit: ['to'] }),
    };
    const order = start(staff(), steps, { to: '2026-02-01' }).approve('a', { data: { to: '2026-03-01' } });
    expect(order.waits('timer')).toMatchObject([{ at: Date.parse('2026-03-01') }]);
    order.wait();
    order.isAt('yes');
  });

  test('a decision sets its fields, keeps the rules that fired, and is asked again when it would differ', () => {
    const matrix = model(
      decision(
        'Role',
        table(
          'hitPolicy="FIRST"',
          ['Amount:number'],
          [
            ['[0..100]', '"a"'],
            ['(100..999]', '"b"'],
          ],
        ),
      ),
    );
    const steps = {
      pick: {
        decide: { decision: 'Role', with: { Amount: 'data.amount' }, set: { note: 'result' } },
        forward: { next: 'one' },
      },
      ...one({ by: { roleFrom: 'data.note' }, edit: ['amount'] }),
    };
    const { processes, diagnostics } = approvalMachine.compile(
      sourceOf({ 'a.dmn': matrix, 'a.flow.yaml': JSON.stringify(flowFile(steps, { form })) }),
    );
    expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
    const begin = (amount) =>
      new TestCase(processes[0].definition, staff(), { by: 'me', data: { amount }, now: MONDAY });
    expect(begin(5).events('decision.made')).toMatchObject([{ decision: 'Role', fired: [{ rules: [{ number: 1 }] }] }]);
    begin(5)
      .approve('a', { data: { amount: 6 } })
      .isAt('yes');
    begin(5)
      .approve('a', { data: { amount: 500 } })
      .isAt('one:b');
    begin(5000).isAt('pick!step-failed');
  });

  test('each explains itself', () => {
    const summaryOf = (step) => {
      const order = start(staff(), { it: step }, { note: 'x', amount: 1 });
      return approvalMachine.explain(order.flow, order.state, { ...order.context, viewer: as('me'), abandonedJobs: [] })
        .summary;
    };
    expect([call(), http(), { wait: { message: 'paid' }, forward: { go: 'yes' } }].map(summaryOf)).toEqual([
      '"it" waits for its case of "child".',
      '"it" waits for an answer from "erp".',
      '"it" waits for the message "paid".',
    ]);
  });
});

describe('check', () => {
  const found = (steps, more) =>
    compileFlow('a.flow.yaml', JSON.stringify(flowFile(steps, { form, ...more }), null, 1)).diagnostics;
  const schedule = (cron, timeZone = 'UTC') => ({ schedule: { cron, timeZone, for: { role: 'a' } } });

  test.each([
    [one(), { computed: { totl: '1' } }, /no field "totl". Did you mean "total"/],
    [one(), { computed: { total: 'data.tax', tax: 'data.total' } }, /in a circle/],
    [one(), { computed: { total: 'data.note' } }, /gives a string, not a number/],
    [one({ edit: ['total'] }), { computed: { total: '1' } }, /the flow works it out/],
    [
      one({ by: { peopleFrom: 'data.secret' }, edit: ['note'] }),
      { computed: { secret: 'data.note' } },
      /names this step's own people/,
    ],
    [one({ by: { managersUntil: 'true' }, mode: 'any' }), {}, /asked in order/],
    [one({ by: { peopleFrom: 'lookup(data.note, 1).a' } }), {}, /written out in quotes/],
    [one({ by: { peopleFrom: 'number' } }), {}, /no "number"/],
    [one(), { number: 'PO-{yaer}-{00}' }, /"{yaer}" means nothing/],
    [one(), { number: 'PO' }, /exactly one counter/],
    [one(), { holds: [{ balance: "'a'", amount: 1, spendOn: ['yess'] }] }, /Did you mean "yes"/],
    [one(), schedule('0 9 * *'), /gives the minute/],
    [one(), schedule('0 9 30 2 *'), /never comes/],
    [one(), schedule('0 9 * * *', 'Mars/Base'), /not a time zone/],
    [one(), { ...schedule('0 9 * * *'), form: { ...form, required: ['note'] } }, /starts with an empty form/],
    [{ it: { http: { connection: 'erp', path: '/a/../b' }, forward: { go: 'yes' } } }, {}, /A path starts with/],
    [{ it: { http: { connection: 'erp', path: '@evil.test/' }, forward: { go: 'yes' } } }, {}, /A path starts with/],
    [{ it: { route: [{ to: 'yes' }], exits: { a: 'no' } } }, {}, /route step cannot have "exits"/],
    [{ it: { route: [{ when: 'true', to: 'it' }, { to: 'it' }] } }, {}, /No outcome can be reached/],
    [one({ exits: { fast: 'yes' }, undo: { service: { type: 'x' } } }), {}, /List under "on"/],
  ])('refuses %j with %j', (steps, more, message) => {
    expect(found(steps, more).filter(({ severity }) => severity === 'error')).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(message) }),
    );
  });

  test('knows that a field is there after the step that fills it', () => {
    const steps = {
      one: stepBy('a', 'sort', { require: ['tax'], edit: ['tax'] }),
      sort: { route: [{ when: 'data.tax > 1', to: 'no' }, { to: 'yes' }] },
    };
    expect(found(steps)).toEqual([]);
    expect(found({ ...steps, one: { ...steps.one, exits: { skip: 'sort' } } })).toMatchObject([
      { code: 'may-be-empty' },
    ]);
  });

  test('says where a field or a child would tell of a hidden field', () => {
    const codes = (steps, more, child = {}) =>
      advise(flowOf(steps, more), staff(), new Map([['child', flowOf(one(), child)]])).map(({ code }) => code);
    const computed = { note: 'data.secret' };
    const warnings = (hide, more) => found(one({ hide }), { computed, ...more }).map(({ code }) => code);
    expect(warnings(['secret'])).toEqual(['hidden-with-source']);
    expect([warnings(['secret', 'note']), warnings(['secret'], { reveal: ['note'] })]).toEqual([[], []]);
    expect(warnings(['secret'], { titleField: 'note' })).toContain('hidden-title');
    expect(warnings([], { reveal: ['amount'] })).toEqual(['not-derived']);
    const sub = { call: { flow: 'child', with: computed }, forward: { yes: 'yes' }, exits: { no: 'no' } };
    const hiding = (field) => ({ hideFromInitiator: [field] });
    expect(codes({ sub }, hiding('secret'))).toEqual(['child-shows-hidden']);
    expect(codes({ sub }, hiding('secret'), hiding('note'))).toEqual([]);
    const passing = { sub: { ...sub, call: { flow: 'child', with: { note: 'data.note' } } } };
    expect(codes(passing, { ...hiding('secret'), computed })).toEqual(['child-shows-hidden']);
    expect(codes(passing, { ...hiding('secret'), computed, reveal: ['note'] })).toEqual([]);
    const http = { connection: 'erp', method: 'POST', path: '/net', body: "{'of': data.secret}" };
    const ask = { http: { ...http, set: { note: 'response.body.net' } }, forward: { done: 'one' } };
    expect(flowOf({ ask, ...one() }, hiding('secret')).hiddenFromInitiator).toEqual(['secret', 'note']);
  });

  test('follows a call into its child, to see who approves and whether they fit', () => {
    const parent = flowOf(
      { sub: { call: { flow: 'child', with: { amout: '1' } }, forward: { yes: 'yes' } } },
      { outcomes: ['yes'] },
    );
    const codes = (by) =>
      advise(parent, staff(), new Map([['child', flowOf(one({ by }), { flow: 'child' })]])).map(({ code }) => code);
    expect(codes({ role: 'a' })).toEqual(['unknown-input', 'unhandled-outcome']);
    expect(codes('initiator')).toContain('initiator-only-path');
  });
});
