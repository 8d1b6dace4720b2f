import { once } from 'node:events';
import { BasicAuthInterceptor, Client, Variables } from 'camunda-external-task-client-js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { verifyDossier } from '../../../src/services/cases/verify.ts';
import { flowFile, stepBy } from '../../languages/approval/office.ts';
import { boundary, el, extension, flows, model, ORDER, tasks, timer } from '../../languages/bpmn/models.ts';
import { ADMIN_TOKEN } from '../../support/client.ts';
import { dialects, newStorage } from '../../support/databases.ts';
import { ServerProcess } from '../../support/program.ts';
import { TestServer } from '../../support/server.ts';

const PATIENTLY = { timeout: 20_000 };

describe.each(dialects())('BPMN on %s', (dialect) => {
  let server: TestServer;
  beforeAll(async () => {
    server = await TestServer.start({ dialect });
    await server.role('staff', ['ann']);
    await server.role('clerks', ['bob', 'cy']);
    await server.user('ada', { admin: true });
  });
  afterAll(() => server.stop());
  const deploy = (id, body, attributes = '', files = {}) =>
    server.deploy(id, { 'p.bpmn': model(body, { id, attributes }), ...files });
  const start = (process, data = {}, key?, who = 'ann') => server.ok(who, 'POST', '/instances', { process, data, key });
  const read = (id, who = 'admin') => server.ok(who, 'GET', `/instances/${id}`);
  const status = async (...call) => (await server.call(...call)).status;

  test("Camunda's own client fetches, extends, unlocks, fails, throws and completes", async () => {
    await deploy(
      'pay',
      `<serviceTask id="charge" c:type="external" c:topic="charge"/>${tasks('mend')}
      ${boundary('no', 'charge', '<errorEventDefinition errorRef="ex"/>')}${flows('start charge end', 'no mend')}`,
    );
    const [good, refused, broken] = await Promise.all(
      ['good', 'refused', 'broken'].map((key) => start('pay', { order: { total: 1.5 } }, key)),
    );
    const interceptors = new BasicAuthInterceptor({ username: 'worker', password: ADMIN_TOKEN });
    const client = new Client({
      baseUrl: `${server.url}/engine-rest`,
      interceptors,
      interval: 10,
      asyncResponseTimeout: 200,
    });
    const [seen, errors] = [[], []];
    for (const call of ['poll', 'complete', 'handleFailure', 'handleBpmnError', 'extendLock', 'lock', 'unlock'])
      client.on(`${call}:error`, (...details) => errors.push(details));
    client.subscribe('charge', async ({ task, taskService }) => {
      if (task.businessKey === 'refused')
        return taskService.handleBpmnError(task, 'x', 'No funds', new Variables().set('code', 51));
      if (task.businessKey === 'broken')
        return taskService.handleFailure(task, { errorMessage: 'Down', retries: (task.retries ?? 5) - 1 });
      if (seen.push(task.variables.get('order')) === 1) return taskService.unlock(task);
      await taskService.extendLock(task, 60_000);
      await taskService.lock(task, 60_000);
      await taskService.complete(
        task,
        new Variables().setAll({ receipt: { id: 7 }, at: new Date(0) }),
        new Variables().set('own', 1),
      );
    });
    await expect
      .poll(
        async () => [(await read(good.id)).status, (await read(refused.id)).steps, (await read(broken.id)).hasIncident],
        PATIENTLY,
      )
      .toEqual(['completed', ['mend'], true]);
    await once(client, 'poll:success');
    client.stop();
    expect([errors, seen]).toEqual([[], [{ total: 1.5 }, { total: 1.5 }]]);
    expect((await read(good.id)).data).toEqual({
      order: { total: 1.5 },
      receipt: { id: 7 },
      at: '1970-01-01T00:00:00.000Z',
    });
    expect((await read(refused.id)).data.code).toBe(51);
    expect(
      (await server.list('admin', `/instances/${broken.id}/history`)).filter(({ type }) => type === 'job.failed'),
    ).toHaveLength(5);
  });

  test('only the worker that locked a job can answer it, and a person can fetch none', async () => {
    await deploy('ship', `<serviceTask id="x" c:class="Ship"/>${flows('start x end')}`);
    await Promise.all(['one', 'two'].map((key) => start('ship', {}, key)));
    const post = (who, route, body) => server.call(who, 'POST', `/../engine-rest/external-task/${route}`, body);
    const fetching = {
      workerId: 'w',
      maxTasks: 5,
      topics: [{ topicName: 'Ship', lockDuration: 60_000, businessKey: 'two' }],
    };
    expect((await post('ann', 'fetchAndLock', fetching)).status).toBe(403);
    const locked = (await Promise.all([1, 2].map(() => post('admin', 'fetchAndLock', fetching)))).flatMap(
      ({ body }) => body,
    );
    expect(locked).toMatchObject([{ businessKey: 'two' }]);
    const statuses = [];
    for (const workerId of ['other', 'w', 'w'])
      statuses.push((await post('admin', `${locked[0].id}/complete`, { workerId })).status);
    expect(statuses).toEqual([409, 204, 404]);
  });

  test('starters are honoured, and a form is all that its people read or write', async () => {
    const components = [
      { type: 'number', key: 'amount', readonly: true },
      { type: 'radio', key: 'verdict', values: [{ label: 'Yes', value: 'yes' }], validate: { required: true } },
    ];
    await deploy(
      'claim',
      `<startEvent id="start" c:initiator="by"/><userTask id="judge" c:assignee="bob" c:formRef="judge"/>${tasks('rest')}${flows('start judge rest')}`,
      'c:candidateStarterGroups="staff"',
      { 'judge.form': JSON.stringify({ id: 'judge', components }) },
    );
    expect(await status('bob', 'POST', '/instances', { process: 'claim' })).toBe(403);
    expect((await server.ok('bob', 'GET', '/processes')).items.map(({ name }) => name)).not.toContain('claim');
    const {
      id,
      tasks: [task],
    } = await start('claim', { amount: 5, by: 'ada' });
    expect(await status('ann', 'POST', `/instances/${id}/data`, { data: { amount: 1 } })).toBe(403);
    await server.ok('admin', 'POST', `/instances/${id}/data`, { data: { salary: 'SECRET' } });
    for (const route of [
      `/instances/${id}`,
      `/instances/${id}/history`,
      `/instances/${id}/dossier`,
      `/tasks/${task.id}`,
      `/tasks/${task.id}/form`,
    ])
      for (const who of ['ann', 'bob']) expect((await server.call(who, 'GET', route)).text).not.toContain('SECRET');
    expect(await status('bob', 'GET', `/instances/${id}/dossier`)).toBe(403);
    const offers = async (who) => (await read(id, who)).capabilities.includes('dossier');
    expect([await offers('bob'), await offers('ada')]).toEqual([false, true]);
    const report = await server.call('ann', 'GET', '/reports/cases?process=claim');
    expect([report.text.includes(id), report.text.includes('SECRET')]).toEqual([true, false]);
    expect((await server.ok('admin', 'GET', '/reports/summary?process=claim&groupBy=case.status')).groups).toHaveLength(
      1,
    );
    expect(await server.list('admin', '/statistics/steps')).toContainEqual(
      expect.objectContaining({ process: 'claim', step: 'judge', open: 1 }),
    );
    for (const data of [{}, { verdict: 'no' }, { verdict: 'yes', amount: 6 }, { verdict: 'yes', salary: 'SECRET' }])
      expect(await status('bob', 'POST', `/tasks/${task.id}/complete`, { data })).toBe(422);
    await server.ok('bob', 'POST', `/tasks/${task.id}/complete`, { data: { verdict: 'yes', amount: 5 } });
    const after = await read(id);
    expect(after.data).toEqual({ amount: 5, by: 'ann', salary: 'SECRET', verdict: 'yes' });

    expect(await status('bob', 'POST', `/tasks/${after.tasks[0].id}/complete`, {})).toBe(404);
    expect((await server.list('ada', '/tasks?list=claimable')).map((one) => one.id)).toContain(after.tasks[0].id);
    expect((await server.ok('ada', 'POST', `/tasks/${after.tasks[0].id}/complete`, {})).instance.status).toBe(
      'completed',
    );
  });

  test('a message starts an instance under its key, and finds it again by that', async () => {
    await deploy(
      'post',
      `<startEvent id="start"><messageEventDefinition messageRef="ma"/></startEvent><receiveTask id="wait" messageRef="mb"/>${flows('start wait end')}`,
    );
    const send = (name, key) => server.ok('admin', 'POST', '/messages', { name, key });
    expect(await status('ann', 'POST', '/instances', { process: 'post' })).toBe(403);
    const [one, two] = [await send('a', '1'), await send('a', '2')];
    expect((await server.ok('admin', 'GET', `/instances/${one.id}/explain`)).summary).toBe(
      '"wait" waits for a message.',
    );
    expect(await send('b', '2')).toMatchObject({ id: two.id, status: 'completed' });
    expect((await read(one.id)).status).toBe('running');
  });

  test('instances migrate after a dry run, keep their tasks, and give a dossier that verifies', async () => {
    await deploy(
      'grow',
      `<exclusiveGateway id="or"/><userTask id="kept" c:candidateGroups="clerks"/>${tasks('gone')}${flows('start or kept?ok', 'or gone?!ok')}`,
    );
    const [stays, strands] = [await start('grow', { ok: true }), await start('grow', { ok: false })];
    await deploy(
      'grow',
      `${tasks('kept', 'added')}${boundary('late', 'kept', timer('Duration', 'P1D'))}${flows('start kept added', 'late end')}`,
    );
    const migrate = (dryRun) => server.ok('admin', 'POST', '/flows/grow/migrate', { dryRun });
    expect(await migrate(true)).toMatchObject({ moved: [stays.id], refused: [{ id: strands.id }] });
    expect((await read(stays.id)).version).toBe(1);
    await migrate(false);
    expect((await server.ok('admin', 'GET', `/instances/${stays.id}/explain`)).waiting.map(({ kind }) => kind)).toEqual(
      ['people', 'timer'],
    );
    await server.ok('bob', 'POST', `/tasks/${stays.tasks[0].id}/complete`, { data: { ok: null } });
    const { elements } = await server.ok('admin', 'GET', `/instances/${stays.id}/diagram`);
    expect(elements.filter(({ active }) => active).map(({ id }) => id)).toEqual(['added']);
    const zip = await fetch(`${server.url}/api/instances/${stays.id}/dossier`, {
      headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
    });
    expect(verifyDossier(new Uint8Array(await zip.arrayBuffer()))).toMatchObject({
      version: 2,
      problems: [],
      decisions: [{ by: 'bob', role: 'clerks', members: ['bob', 'cy'] }],
    });
  });

  test("a child's error reaches its caller, and what a caller's forms hide stays hidden in the child", async () => {
    const child = model(`<endEvent id="bad"><errorEventDefinition errorRef="ex"/></endEvent>${flows('start bad')}`, {
      id: 'inner',
    });
    await deploy(
      'outer',
      `<callActivity id="call" calledElement="inner">${extension(`<c:in sourceExpression="${el("'SECRET'")}" target="s"/>`)}</callActivity>
      <userTask id="mend">${extension('<c:formData><c:formField id="note" type="string"/></c:formData>')}</userTask>
      ${boundary('no', 'call', '<errorEventDefinition/>')}${flows('start call end', 'no mend')}`,
      '',
      { 'c.bpmn': child },
    );
    const { id } = await start('outer');
    await expect.poll(async () => (await read(id)).steps, PATIENTLY).toEqual(['mend']);
    expect(await server.list('ann', `/instances?parent=${id}`)).toMatchObject([{ status: 'faulted', outcome: 'x' }]);
    expect(JSON.stringify(await server.list('ann', `/instances?parent=${id}`))).not.toContain('SECRET');
  });

  const READS_AMOUNT = extension(
    `<c:formData><c:formField id="amount" type="long"><c:validation><c:constraint name="readonly"/></c:validation></c:formField>
    <c:formField id="note" type="string"/></c:formData>`,
  );

  test('a task whose values have changed is reissued with all that it had, and its old id decides nothing', async () => {
    await deploy(
      'judge',
      `<userTask id="judge" c:candidateGroups="clerks">${READS_AMOUNT}</userTask>${flows('start judge end')}`,
    );
    const { id, tasks: open } = await start('judge', { amount: 5 });
    const first = `/tasks/${open[0].id}`;
    const set = async (data) => (await server.ok('admin', 'POST', `/instances/${id}/data`, { data })).tasks[0].id;
    await server.ok('bob', 'POST', `${first}/claim`, {});
    await server.ok('bob', 'POST', `${first}/delegate`, { to: 'ada' });
    const comment = await server.ok('ada', 'POST', `${first}/comments`, { text: 'Asked' });
    await server.ok('ada', 'PUT', `${first}/output`, { data: { amount: 5, note: 'Fine' } });
    expect(await set({ amount: 5, unshown: 1 })).toBe(open[0].id);

    const second = await set({ amount: 50 });
    expect(await status('ada', 'POST', `${first}/complete`, {})).toBe(409);
    expect(await server.ok('ada', 'GET', first)).toMatchObject({ reissuedAs: second, data: { amount: 5 } });
    const last = `/tasks/${await set({ amount: 500 })}`;
    expect(await server.ok('ada', 'GET', last)).toMatchObject({ owner: 'ada', firstId: open[0].id });
    await server.ok('ada', 'PUT', `${last}/comments/${comment.id}`, { text: 'Answered' });
    expect(await server.list('ada', `${last}/comments`)).toMatchObject([{ text: 'Answered' }]);
    await server.ok('ada', 'POST', `${last}/complete`, {});
    expect((await read(id)).data).toMatchObject({ amount: 500, note: 'Fine' });
  });

  test.each([
    ['its end', 'start look end'],
    ['an error', 'start look bad'],
  ])("what a child's forms hide stays hidden in a caller that takes it back at %s", async (_, path) => {
    const child = `<userTask id="look" c:assignee="bob">${READS_AMOUNT}</userTask>
      <endEvent id="bad"><errorEventDefinition errorRef="ex"/></endEvent>${flows(path)}`;
    await deploy(
      'open',
      `<callActivity id="call" calledElement="closed">${extension('<c:out source="note" target="said"/>')}</callActivity>
      ${tasks('next')}${boundary('no', 'call', '<errorEventDefinition/>')}${flows('start call next', 'no next')}`,
      '',
      { 'c.bpmn': model(child, { id: 'closed' }) },
    );
    const { id } = await start('open', { own: 1 });
    await expect.poll(() => server.list('bob', '/tasks?process=closed'), PATIENTLY).toHaveLength(1);
    const [task] = await server.list('bob', '/tasks?process=closed');
    await server.ok('bob', 'POST', `/tasks/${task.id}/complete`, { data: { note: 'SECRET' } });
    await expect.poll(async () => (await read(id)).data.said, PATIENTLY).toBe('SECRET');
    expect((await read(id, 'ann')).data).toEqual({ own: 1 });
    for (const route of ['history', 'dossier'])
      expect((await server.call('ann', 'GET', `/instances/${id}/${route}`)).text).not.toContain('SECRET');
  });

  test('a flow gives back nothing that it hides, and is undone when its caller is terminated, however far up', async () => {
    await server.ok('admin', 'PUT', '/balances/pot', { amount: 10 });
    const flow = flowFile(
      { one: stepBy('clerks', 'yes', { mode: 'any', edit: ['secret'], undo: { service: { type: 'cancel' } } }) },
      { flow: 'spend', hideFromInitiator: ['secret'], holds: [{ balance: "'pot'", amount: '3', spendOn: ['yes'] }] },
    );
    const calling = (process, then) =>
      `<callActivity id="call" calledElement="${process}">${extension('<c:out variables="all"/>')}</callActivity>
      ${tasks('next')}${flows(`start call ${then}`)}`;
    await deploy('top', calling('middle', 'next end'), '', {
      'm.bpmn': model(calling('spend', 'end'), { id: 'middle' }),
      's.flow.yaml': JSON.stringify(flow),
    });
    const spent = async () => (await server.ok('admin', 'GET', '/balances/pot')).spent;
    async function approved() {
      const { id } = await start('top');
      await expect.poll(() => server.list('bob', '/tasks?list=claimable&process=spend'), PATIENTLY).toHaveLength(1);
      const [task] = await server.list('bob', '/tasks?list=claimable&process=spend');
      await server.ok('bob', 'POST', `/tasks/${task.id}/complete`, { action: 'approve', data: { secret: 'SECRET' } });
      await expect.poll(async () => (await read(id)).steps, PATIENTLY).toEqual(['next']);
      return read(id);
    }
    const [kept, dropped] = [await approved(), await approved()];
    expect([kept.data, await spent()]).toEqual([{ outcome: 'yes' }, 6]);
    await server.ok('ada', 'POST', `/tasks/${kept.tasks[0].id}/complete`, {});
    await server.ok('admin', 'POST', `/instances/${dropped.id}/terminate`, {});
    const undoing = async ({ id }) =>
      (await server.list('admin', `/instances?parent=${id}`)).flatMap(({ steps }) => steps);
    expect([await undoing(kept), await undoing(dropped), await spent()]).toEqual([[], ['one'], 3]);
  });

  test('a flow starts no BPMN process, which would keep neither its secrets nor its exclusions', async () => {
    const sub = { call: { flow: 'loose', with: { amount: 'data.amount' } }, forward: { yes: 'yes' } };
    await deploy('loose', `<userTask id="judge" c:assignee="ann"/>${flows('start judge end')}`, '', {
      'f.flow.yaml': JSON.stringify(flowFile({ sub }, { flow: 'strict', outcomes: ['yes'] })),
    });
    const { id } = await start('strict', { amount: 1 });
    await expect
      .poll(() => server.list('admin', `/incidents?instance=${id}`), { timeout: 5000 })
      .toMatchObject([{ message: expect.stringContaining('is in another language') }]);
    expect(await server.list('admin', `/instances?parent=${id}`)).toEqual([]);
  });

  test('nothing is lost or doubled when the server is killed in mid-work', { timeout: 90_000 }, async () => {
    const storage = await newStorage(dialect);
    const victim = await new ServerProcess().start(storage);
    try {
      await victim.role('clerks', ['bob']);
      await victim.deploy('parcel', ORDER);
      const startAll = () =>
        Array.from({ length: 12 }, (_, n) =>
          victim.ok('bob', 'POST', '/instances', { process: 'parcel', data: { n: 0 } }, { 'idempotency-key': `${n}` }),
        );
      const completeAll = async () =>
        (await victim.list('bob', '/tasks?list=todo')).map(({ id }) =>
          victim.ok('bob', 'POST', `/tasks/${id}/complete`, {}),
        );
      async function killDuring(calls) {
        const settled = Promise.allSettled(calls);
        await Promise.any(calls);
        await victim.kill();
        await settled;
        await victim.start(storage);
      }
      await killDuring(startAll());
      await Promise.all(startAll());
      await expect.poll(async () => (await victim.list('bob', '/tasks?list=todo')).length, PATIENTLY).toBe(12);
      await killDuring(await completeAll());
      await Promise.all(await completeAll());
      const outcomes = async () =>
        (await victim.list('admin', '/instances?process=parcel')).map((one) => [one.status, one.data.n]);
      await expect.poll(outcomes, PATIENTLY).toEqual(Array(12).fill(['completed', 3]));
    } finally {
      await victim.kill();
      await storage.remove();
    }
  });
});
