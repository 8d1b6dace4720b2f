import { describe, expect, test } from 'vitest';
import { sourceOf } from '../../../src/kernel/diagnostic.ts';
import { bpmnMachine as machine } from '../../../src/languages/bpmn/machine.ts';
import { APPROVER } from '../dmn/models.ts';
import { boundary, counter, el, extension, flows, instances, model, tasks, timer } from './models.ts';

const ADMIN = { id: 'root', admin: true };
const BOB = { id: 'bob', admin: false };
const directory = {
  rolesOf: () => [],
  members: (role) => ({ few: ['bob', 'gone'], many: Array.from({ length: 30 }, (_, n) => `p${n}`) })[role],
  person: (id) => ({ active: id !== 'gone' }),
};
const HOUR = 3_600_000;

/** Steps the machine alone, and stores the state as JSON after every step. */
function play(fuel: number, body: string, data = {}, files = {}) {
  const { diagnostics, processes } = machine.compile(sourceOf({ 'p.bpmn': model(body), ...files }));
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const { definition } = processes[0];
  const context = { instance: 'i', deployment: 'd', baseUrl: '', now: 0, fuel, directory };
  let state: unknown;
  const waits = (kind) => (run.ending ? [] : machine.waits(definition, state).filter((wait) => wait.kind === kind));
  function take(step) {
    for (; ; step = machine.step(definition, state, { type: 'turn' }, context)) {
      state = JSON.parse(JSON.stringify(step.state));
      run.ending = step.ending?.status;
      if (step.taskDetail) run.detail = step.taskDetail;
      run.effects.push(...step.effects);
      run.done.push(...step.events.filter(({ type }) => type === 'activity.completed').map((event) => event.step));
      if (waits('turn').length === 0) return run;
    }
  }
  const run = {
    ending: undefined,
    done: [],
    detail: undefined,
    effects: [],
    waits,
    open: () =>
      waits('task')
        .map(({ step }) => step)
        .sort(),
    data: () => machine.view(definition, state, ADMIN).data,
    feed: (input) => take(machine.step(definition, state, { actor: ADMIN, ...input }, context)),
    complete: (step, given = {}, actor = ADMIN) =>
      run.feed({
        type: 'task',
        operation: 'complete',
        key: waits('task').find((task) => task.step === step).key,
        data: given,
        actor,
      }),
    finish: (answer = {}) => run.feed({ type: 'job', key: waits('job')[0].key, worker: 'w', ...answer }),
    command: (name, args) => run.feed({ type: 'command', name, args }),
    advance(ms) {
      const until = context.now + ms;
      while (waits('timer')[0]?.at <= until) {
        context.now = waits('timer')[0].at;
        run.feed({ type: 'timer', key: '' });
      }
      context.now = until;
      return run;
    },
  };
  return take(machine.start(definition, { type: 'start', actor: ADMIN, data, salt: '' }, context));
}

describe.each([1, 10_000])('with fuel %i', (fuel) => {
  test('an inclusive join waits for a token that can reach it, and no longer once that turns away', () => {
    const run = play(
      fuel,
      `<inclusiveGateway id="split"/><inclusiveGateway id="join"/><exclusiveGateway id="or"/>${tasks('a', 'b', 'c', 'after')}
      ${flows('start split a?true join after', 'split b?true or join?stay', 'split c?false join', 'or end?!stay')}`,
    );
    expect(run.complete('a').open()).toEqual(['b']);
    expect(run.complete('b', { stay: false }).open()).toEqual(['after']);
  });

  test('a failed condition is an incident, which a variable and a retry mend', () => {
    const run = play(
      fuel,
      `<exclusiveGateway id="or"/>${tasks('big')}${flows('start or big?amount>10', 'or end?amount<=10')}`,
    );
    expect(run.waits('alert')).toMatchObject([
      { step: 'or', message: expect.stringContaining('no variable "amount"') },
    ]);
    expect(
      run
        .command('setData', { data: { amount: 11 } })
        .feed({ type: 'retry' })
        .open(),
    ).toEqual(['big']);
  });

  test('a cycle fires its count, and an interrupting timer ends all instances of a task', () => {
    const run = play(
      fuel,
      `<userTask id="vote">${instances(3)}</userTask>${counter('nag', 'n')}${tasks('late')}
      ${boundary('often', 'vote', timer('Cycle', 'R2/PT1H'), false)}${boundary('over', 'vote', timer('Duration', 'P1D'))}
      ${flows('start vote end', 'often nag', 'over late')}`,
      { n: 0 },
    );
    expect(
      run
        .complete('vote')
        .advance(5 * HOUR)
        .data(),
    ).toEqual({ n: 2 });
    expect(run.advance(19 * HOUR).open()).toEqual(['late']);
    expect(run.done).toEqual(['vote', 'nag', 'nag']);
  });

  test('a completion condition cancels the rest, and nobody can fake its counters', () => {
    const until = `<completionCondition>${el('nrOfCompletedInstances == 2')}</completionCondition>`;
    const run = play(fuel, `<userTask id="vote">${instances(4, until)}</userTask>${flows('start vote end')}`);
    expect(run.complete('vote', { nrOfCompletedInstances: 2 }).open()).toHaveLength(3);
    expect(run.complete('vote').ending).toBe('completed');
  });

  test.each([
    ['', 1, 3],
    ['', 5, 6],
    ['testBefore="true"', 5, 5],
    ['loopMaximum="4"', -10, -6],
  ])('a standard loop with %j counts from %i to %i', (attributes, n, expected) => {
    const loop = `<standardLoopCharacteristics ${attributes}><loopCondition>${el('n lt 3')}</loopCondition></standardLoopCharacteristics>`;
    expect(play(fuel, counter('add', 'n', loop) + flows('start add end'), { n }).data()).toEqual({ n: expected });
  });

  test('a cancelled transaction undoes each instance, latest first, with its variables as they were', () => {
    const run = play(
      fuel,
      `<transaction id="trip"><startEvent id="s"/><task id="book">${instances(3, '', true)}</task>
        ${boundary('undo', 'book', '<compensateEventDefinition/>')}<association sourceRef="undo" targetRef="refund"/>
        <serviceTask id="refund" isForCompensation="true" c:expression="${el('log')}${el('loopCounter')}" c:resultVariable="log"/>
        <endEvent id="no"><cancelEventDefinition/></endEvent>${flows('s book no')}</transaction>
      ${boundary('off', 'trip', '<cancelEventDefinition/>')}${tasks('sorry')}${flows('start trip end', 'off sorry')}`,
      { log: '' },
    );
    expect([run.open(), run.data()]).toEqual([['sorry'], { log: '210' }]);
  });

  test('an event-based gateway takes the first event, and forgets the others', () => {
    const run = play(
      fuel,
      `<eventBasedGateway id="or"/>${tasks('paid', 'late')}
      <intermediateCatchEvent id="m"><messageEventDefinition messageRef="ma"/></intermediateCatchEvent>
      <intermediateCatchEvent id="t">${timer('Duration', 'PT1H')}</intermediateCatchEvent>${flows('start or m paid', 'or t late')}`,
    );
    expect(
      run
        .feed({ type: 'event', name: 'a', data: { sum: 5 } })
        .advance(2 * HOUR)
        .open(),
    ).toEqual(['paid']);
    expect(run.data()).toEqual({ sum: 5 });
  });

  test('conditional events react to their own variable, and an interrupting event sub-process ends its scope', () => {
    const when = (test, more = '') =>
      `<conditionalEventDefinition ${more}><condition>${el(test)}</condition></conditionalEventDefinition>`;
    const run = play(
      fuel,
      `${tasks('work', 'look')}${boundary('high', 'work', when('level gt 1', 'c:variableName="level"'), false)}
      <subProcess id="abort" triggeredByEvent="true"><startEvent id="stop">${when('stop')}</startEvent>${tasks('tidy')}${flows('stop tidy')}</subProcess>
      ${flows('start work end', 'high look')}`,
    );
    expect(
      run
        .command('setData', { data: { level: 2 } })
        .command('setData', { data: { other: 1 } })
        .open(),
    ).toEqual(['look', 'work']);
    expect(run.complete('look', { stop: true }).open()).toEqual(['tidy']);
    expect(run.complete('tidy').ending).toBe('completed');
  });

  test('a signal reaches its own instance at once, and not a later wait', () => {
    const catcher = (id) =>
      `<intermediateCatchEvent id="${id}"><signalEventDefinition signalRef="sa"/></intermediateCatchEvent>`;
    const run = play(
      fuel,
      `<parallelGateway id="fork"/>${catcher('early')}${catcher('later')}${tasks('heard', 'wrong')}
      <intermediateThrowEvent id="shout"><signalEventDefinition signalRef="sa"/></intermediateThrowEvent>
      ${flows('start fork early heard', 'fork shout later wrong')}`,
    );
    expect(run.open()).toEqual(['heard']);
  });

  test('classes, beans, scripts and listeners become jobs, in order', () => {
    const run = play(
      fuel,
      `<serviceTask id="a" f:class="org.Pay">${extension(`<f:executionListener event="start" delegateExpression="${el('audit')}"/><f:field name="to" stringValue="bank"/>`)}</serviceTask>
      <serviceTask id="b" c:expression="${el('mailer.send(execution)')}"/>
      <scriptTask id="c" scriptFormat="groovy"><script>x = 1</script></scriptTask>${flows('start a b c end')}`,
    );
    const seen = [];
    for (; !run.ending; run.finish()) seen.push([run.waits('job')[0].type, run.waits('job')[0].about.headers]);
    expect(seen).toEqual([
      ['audit', undefined],
      ['org.Pay', { to: 'bank' }],
      ['mailer.send', { expression: el('mailer.send(execution)') }],
      ['c', { scriptFormat: 'groovy', script: 'x = 1' }],
    ]);
  });

  test("a worker's error is caught by its code, and one that nothing catches is an incident", () => {
    const run = play(
      fuel,
      `<serviceTask id="pay" c:type="external" c:topic="pay"/>${tasks('mend')}
      ${boundary('no', 'pay', '<errorEventDefinition errorRef="ex" c:errorMessageVariable="why"/>')}${flows('start pay end', 'no mend')}`,
    );
    expect(run.finish({ error: { code: 'y' } }).waits('alert')).toHaveLength(1);
    run.feed({ type: 'retry' }).finish({ error: { code: 'x', message: 'broke' } });
    expect([run.open(), run.data(), run.done]).toEqual([['mend'], { why: 'broke' }, []]);
  });

  test('a Camunda 8 model maps, gathers and branches in FEEL', () => {
    const run = play(
      fuel,
      `<serviceTask id="price">${extension('<z:taskDefinition type="price"/>')}
        <multiInstanceLoopCharacteristics>${extension('<z:loopCharacteristics inputCollection="=items" inputElement="item" outputCollection="prices" outputElement="=price"/>')}</multiInstanceLoopCharacteristics></serviceTask>
      <serviceTask id="tax">${extension('<z:taskDefinition type="tax"/><z:ioMapping><z:output source="=rate * sum(prices)" target="bill.tax"/></z:ioMapping>')}</serviceTask>
      <exclusiveGateway id="or"/>${tasks('high')}${flows('start price tax or high?=bill.tax=0.3', 'or end?=bill.tax!=0.3')}`,
      { items: ['a', 'b'] },
    );
    expect(run.waits('job').map(({ data }) => [data.item, data.loopCounter])).toEqual([
      ['a', 1],
      ['b', 2],
    ]);
    run
      .finish({ data: { price: 1 } })
      .finish({ data: { price: 2 } })
      .finish({ data: { rate: 0.1 } });
    expect([run.open(), run.data()]).toEqual([['high'], { items: ['a', 'b'], prices: [1, 2], bill: { tax: 0.3 } }]);
  });

  test.each([
    ['singleEntry', 'manager'],
    ['singleResult', { role: 'manager' }],
    ['collectEntries', ['manager']],
    ['resultList', [{ role: 'manager' }]],
  ])('a decision gives its %s', (shape, expected) => {
    const body = `<businessRuleTask id="d" c:decisionRef="approver" c:mapDecisionResult="${shape}" c:resultVariable="who"/>${flows('start d end')}`;
    expect(play(fuel, body, { amount: 5, category: 'x' }, { 'a.dmn': APPROVER }).data().who).toEqual(expected);
  });

  test('a token moves into a sub-process, whose boundary event then waits, and out again', () => {
    const run = play(
      fuel,
      `${tasks('first', 'last')}<subProcess id="sub"><startEvent id="s"/>${tasks('a', 'b')}${flows('s a b')}</subProcess>
      ${boundary('over', 'sub', timer('Duration', 'PT1H'))}${flows('start first sub last', 'over end')}`,
    );
    expect(run.command('move', { from: 'first', to: 'b' }).open()).toEqual(['b']);
    expect(run.waits('timer')).toHaveLength(1);
    expect(() => run.command('move', { from: 'first' })).toThrow('No token is at "first"');
    expect([run.command('move', { from: 'b', to: 'last' }).open(), run.waits('timer')]).toEqual([['last'], []]);
  });
});

test('a value that doubles in a loop ends as an incident', () => {
  const run = play(
    10_000,
    `<serviceTask id="grow" c:expression="${el('[v, v]')}" c:resultVariable="v"/>${flows('start grow grow')}`,
    { v: 'x'.repeat(10_000) },
  );
  expect(run.waits('alert')[0].message).toContain('A value may have');
});

test('a long list of jobs is offered a part at a time, and all are done', () => {
  const run = play(
    10_000,
    `<serviceTask id="send" c:class="Send">${instances(120)}</serviceTask>${flows('start send end')}`,
  );
  expect(run.waits('job')).toHaveLength(100);
  while (!run.ending) run.finish();
  expect(run.done).toHaveLength(121);
});

describe('what a person reads and sets', () => {
  const withForm = (components, data, attribute = 'c:formRef="ask"') =>
    play(100, `<userTask id="ask" ${attribute}/>${tasks('rest')}${flows('start ask rest')}`, data, {
      'ask.form': JSON.stringify({ components }),
    });
  const shown = (run) => JSON.parse(JSON.stringify(run.waits('task')[0].data));
  const text = (key, more = {}) => ({ type: 'textfield', key, ...more });
  const hide = (condition) => ({ conditional: { hide: `=${condition}` } });

  test.each([
    '<userTask id="ask" c:formKey="embedded:app:forms/other.html"/>',
    '<userTask id="ask" f:formKey="other"/>',
    `<userTask id="ask">${extension('<z:formDefinition externalReference="https://example.org/other"/>')}</userTask>`,
    `<userTask id="ask">${extension('<f:formProperty id="salary" readable="false"/>')}</userTask>`,
  ])('a form that cannot be shown opens nothing: %s', (xml) => {
    const run = play(100, xml + flows('start ask end'), { salary: 1 });
    expect(shown(run)).toEqual({});
    expect(() => run.complete('ask', { salary: 2 }, BOB)).toThrow('"salary" is not a field');
    expect(run.complete('ask', {}, BOB).ending).toBe('completed');
  });

  test('a form file stands in for an embedded form of its name', () =>
    expect(shown(withForm([text('a')], { a: 'x', b: 'y' }, 'c:formKey="embedded:app:forms/ask.html"'))).toEqual({
      a: 'x',
    }));

  test('a field that the variables hide, by itself or by its group, is neither shown, nor set, nor required', () => {
    const group = {
      type: 'group',
      ...hide('not(isHr)'),
      components: [text('salary', { ...hide('false'), validate: { required: true } })],
    };
    const run = withForm([text('note'), group], { isHr: false, salary: 'SECRET', note: 'n' });
    expect(shown(run)).toEqual({ note: 'n' });
    expect(() => run.complete('ask', { salary: '0' }, BOB)).toThrow('"salary" is not a field');
    expect(run.complete('ask', {}, BOB).data().salary).toBe('SECRET');
    expect(shown(withForm([group], { isHr: true, salary: 'SECRET' }))).toEqual({ salary: 'SECRET' });
  });

  test('of two fields for one variable, only the one that is shown counts', () => {
    const form = [text('price', hide('not(isBoss)')), text('price', { readonly: true, ...hide('isBoss') })];
    const run = withForm(form, { isBoss: false, price: '5' });
    expect(shown(run)).toEqual({ price: '5' });
    expect(() => run.complete('ask', { price: '1' }, BOB)).toThrow('"price" is not a field');
    expect(withForm(form, { isBoss: true }).complete('ask', { price: '1' }, BOB).data().price).toBe('1');
  });

  test('a condition sees both the answer and the other variables', () => {
    const reason = text('reason', { ...hide('verdict = "yes" or kind != "big"'), validate: { required: true } });
    const run = withForm([text('verdict'), reason], { kind: 'big' });
    expect(() => run.complete('ask', { verdict: 'no' }, BOB)).toThrow('"reason" is required');
    expect(run.complete('ask', { verdict: 'yes' }, BOB).open()).toEqual(['rest']);
  });

  test('members for which a group or a list has no field are not shown, and are kept', () => {
    const components = [text('name')];
    const form = [
      { type: 'group', path: 'who', components },
      { type: 'dynamiclist', path: 'rows', components },
    ];
    const [a, b, c] = ['a', 'b', 'c'].map((name, pay) => ({ name, pay }));
    const begin = () => withForm(form, { who: a, rows: [a, b, c] });
    const rows = (names) => [...names].map((name) => ({ name }));
    expect(shown(begin())).toEqual({ who: { name: 'a' }, rows: rows('abc') });
    expect(() => begin().complete('ask', { who: { name: 'a', pay: 9 } }, BOB)).toThrow('"who"');
    expect(
      begin()
        .complete('ask', { who: { name: 'z' }, rows: rows('cza') }, BOB)
        .data(),
    ).toEqual({
      who: { name: 'z', pay: 0 },
      rows: [c, { name: 'z', pay: 1 }, a],
    });
    expect(
      begin()
        .complete('ask', { rows: rows('zc') }, BOB)
        .data(),
    ).toEqual({ who: a, rows: [{ name: 'z' }, c] });
  });

  test('a box that one person ticks is not ticked for another, who sends their form as it opened', () => {
    const form = extension('<c:formData><c:formField id="ok" type="boolean"/></c:formData>');
    const votes = instances(3, `<completionCondition>${el('!ok')}</completionCondition>`);
    const begin = () =>
      play(100, `<userTask id="vote">${form}${votes}</userTask>${flows('start vote end')}`).complete(
        'vote',
        { ok: true },
        BOB,
      );
    const run = begin();
    expect(shown(run)).toEqual({ ok: false });
    expect([run.complete('vote', {}, BOB).ending, run.data()]).toEqual(['completed', { ok: false }]);
    expect(shown(begin().command('setData', { data: { ok: true } }))).toEqual({ ok: true });
  });

  test("a task with no form changes no form's variable, nor the initiator, nor its loop's list", () => {
    const run = play(
      100,
      `<startEvent id="start" c:initiator="by"/>
      <userTask id="judge">${extension('<c:formData><c:formField id="ok" type="boolean"/></c:formData>')}</userTask>
      <userTask id="ship"><multiInstanceLoopCharacteristics isSequential="true" c:collection="who"/></userTask>
      <callActivity id="call" calledElement="q">${extension('<c:out variables="all"/>')}</callActivity>
      ${flows('start judge ship call')}`,
      { who: ['bob'] },
    ).complete('judge', { ok: false }, BOB);
    for (const data of [{ ok: true }, { by: 'bob' }, { who: [] }])
      expect(() => run.complete('ship', data, BOB)).toThrow('cannot be changed in this task');
    expect(run.complete('ship', { ok: false, parcel: 7 }, BOB).data()).toMatchObject({ ok: false, parcel: 7 });
    expect(run.effects[0].each[0].fromParent.guarded).toEqual(['by', 'ok']);
  });
});

describe('a task is reissued', () => {
  const keysOf = (run) => run.waits('task').map(({ key }) => key);
  const beside = (task) =>
    `<parallelGateway id="fork"/>${task}<serviceTask id="price" c:class="Price"/>${flows('start fork judge', 'fork price')}`;
  const withField = `<userTask id="judge">${extension('<c:formData><c:formField id="amount" type="long"/></c:formData>')}</userTask>`;

  test.each([
    ['a field that it would set', withField, { amount: 1 }, { amount: 2 }, true],
    ['an empty field', withField, {}, { amount: 2 }, true],
    ['no field of its form', withField, { other: 1 }, { other: 2 }, false],
    ['a variable that it shows with no form', tasks('judge'), { amount: 1 }, { amount: 2 }, true],
    ['nothing that it showed with no form', tasks('judge'), { amount: 1 }, { amount: 1, other: 2 }, false],
  ])('or not, when a worker changes %s', (_, task, before, data, isReissued) => {
    const run = play(1, beside(task), before);
    const [key] = keysOf(run);
    expect(run.finish({ data }).waits('task')[0].firstKey).toBe(isReissued ? key : undefined);
  });

  test.each([
    ['a form', withField.replace('</userTask>', `${instances(3)}</userTask>`)],
    ['no form', `<userTask id="judge">${instances(3)}</userTask>`],
  ])('for no answer of another instance of it, with %s', (_, task) => {
    const run = play(1, `${task}${flows('start judge')}`, { amount: 1 });
    const keys = keysOf(run);
    expect(keysOf(run.complete('judge', { amount: 2 }))).toEqual(keys.slice(1));
  });

  test("with no form, for no other person's answer, and among many instances for no worker's either", () => {
    const forked = `<parallelGateway id="fork"/>${tasks('legal', 'finance')}${flows('start fork legal', 'fork finance')}`;
    const two = play(1, forked, { approved: false });
    expect(two.complete('legal', { approved: true }).waits('task')).toMatchObject([{ firstKey: undefined }]);
    const many = play(1, beside(`<userTask id="judge">${instances(3)}</userTask>`), { amount: 1 });
    const keys = keysOf(many);
    expect(keysOf(many.finish({ data: { amount: 2 } }))).toEqual(keys);
  });
});

test('a completion records who was in the candidate groups, and a long list only once', () => {
  const run = play(
    100,
    `<userTask id="a" c:candidateGroups="few"/><userTask id="b" c:candidateGroups="few,many">${instances(2)}</userTask>${flows('start a b end')}`,
  );
  expect(run.complete('a').detail).toEqual({ role: 'few', members: ['bob'] });
  expect(run.complete('b').detail.members).toHaveLength(31);
  expect(run.complete('b').detail).toEqual({ role: 'few, many' });
});

test.each([
  `<c:inputOutput><c:outputParameter name="net">${el('5')}</c:outputParameter><c:outputParameter name="gross">${el('net * 2')}</c:outputParameter></c:inputOutput>`,
  '<z:ioMapping><z:output source="=5" target="net"/><z:output source="=net * 2" target="gross"/></z:ioMapping>',
])('an output sees the one before it, and not the old value: %s', (xml) => {
  const run = play(100, `<task id="a">${extension(xml)}</task>${flows('start a end')}`, { net: 1 });
  expect(run.data()).toEqual({ net: 5, gross: 10 });
});

test("Flowable's data objects are first values, which the start may replace", () => {
  const object = (name, type, value) =>
    `<dataObject id="${name}" name="${name}" itemSubjectRef="xsd:${type}">${extension(`<f:value>${value}</f:value>`)}</dataObject>`;
  const body = object('limit', 'int', 5) + object('code', 'string', 7) + object('rush', 'boolean', true);
  expect(play(100, body + flows('start end'), { rush: false }).data()).toEqual({ limit: 5, code: '7', rush: false });
});

test("Flowable's decision task keeps every row of a table that gives several, and can insist on one", () => {
  const rule = (test, name) =>
    `<rule><inputEntry><text>${test}</text></inputEntry><outputEntry><text>"${name}"</text></outputEntry></rule>`;
  const table = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" name="d" namespace="d"><decision id="signers" name="Signers">
    <decisionTable hitPolicy="RULE ORDER"><input><inputExpression><text>n</text></inputExpression></input><output name="who"/>
    ${rule('> 0', 'ann')}${rule('> 5', 'bob')}</decisionTable></decision></definitions>`;
  const fields =
    '<f:field name="decisionTableReferenceKey" stringValue="signers"/><f:field name="decisionTaskThrowErrorOnNoHits" stringValue="true"/>';
  const ask = (n) =>
    play(
      100,
      `<serviceTask id="a" f:type="dmn">${extension(fields)}</serviceTask>${flows('start a end')}`,
      { n },
      { 'd.dmn': table },
    );
  expect(ask(9).data()).toEqual({ n: 9, signers: [{ who: 'ann' }, { who: 'bob' }] });
  expect(ask(0).waits('alert')).toMatchObject([{ message: expect.stringContaining('No rule of "Signers"') }]);
});
