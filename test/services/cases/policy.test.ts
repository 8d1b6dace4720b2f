import { once } from 'node:events';
import http from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_MISSED_TICKS } from '../../../src/kernel/limits.ts';
import { TestKit } from '../../../src/sdk/testing/index.ts';
import { verifyDossier } from '../../../src/services/cases/verify.ts';
import { flowFile, stepBy } from '../../languages/approval/office.ts';
import { dialects } from '../../support/databases.ts';
import { TestServer } from '../../support/server.ts';
import { openDesk } from './desk.ts';

const one = (more = {}) => ({ one: stepBy('a', 'yes', more) });
const call = (flow, more = {}) => ({
  sub: { call: { flow, with: { amount: 'data.amount' } }, forward: { yes: 'yes' }, exits: { no: 'no' }, ...more },
});
const holding = (name) => ({ holds: [{ balance: `'${name}'`, amount: 'data.amount', spendOn: ['yes'] }] });

describe.each(dialects())('on %s', (dialect) => {
  const desk = openDesk(dialect);
  const admin = (...words) => desk.server.ok('admin', ...words);
  const statusOf = async (request) => (await desk.get('admin', request)).status;
  const childrenOf = async (request) =>
    (await desk.server.list('admin', `/instances?parent=${request.split('/')[2]}`)).reverse();
  const incidentsOf = (request) => desk.server.list('admin', `/incidents?instance=${request.split('/')[2]}`);
  const verified = async (request) =>
    verifyDossier(new Uint8Array(await (await desk.bytes('admin', `${request}/dossier`)).arrayBuffer())).problems;

  /** With PostgreSQL there are two. */
  let nodes: TestServer[];
  const seen = [];
  let answer = (_request, response) => response.end();
  const erp = http.createServer((request, response) => {
    seen.push({
      line: `${request.method} ${request.url}`,
      key: request.headers['idempotency-key'],
      secret: request.headers['x-key'],
    });
    answer(request, response);
  });
  beforeAll(async () => {
    nodes = [desk.server];
    if (dialect === 'postgres')
      nodes.push(Object.assign(await TestServer.start({ beside: desk.server }), { tokens: desk.server.tokens }));
    await once(erp.listen(0, '127.0.0.1'), 'listening');
    await admin('PUT', '/connections/erp', {
      url: `http://127.0.0.1:${erp.address().port}/v1/`,
      headers: { 'X-Key': 'tango' },
    });
  });
  afterAll(async () => {
    erp.close();
    await nodes[1]?.stop();
  });

  test('requests at once on every node neither overspend nor leave a gap', async () => {
    await admin('PUT', '/balances/budget:1', { amount: 1.5 });
    const process = await desk.deploy(one(), { ...holding('budget:1'), number: 'N{year}/{00}' });
    const start = (_, n) =>
      nodes[n % nodes.length].call('me', 'POST', '/instances', { process, data: { amount: 0.1 } });
    const answers = await Promise.all(Array.from({ length: 40 }, start));
    const year = new Date().getUTCFullYear();
    expect(answers.flatMap(({ body }) => body.number ?? []).sort()).toEqual(
      Array.from({ length: 15 }, (_, n) => `N${year}/${String(n + 1).padStart(2, '0')}`),
    );
    expect(new Set(answers.map(({ status, body }) => `${status} ${body.reason}`))).toEqual(
      new Set(['201 undefined', '422 balance-short']),
    );
    expect(await admin('GET', '/balances/budget:1')).toMatchObject({ held: 1.5, available: 0 });
    expect(await desk.status('admin', 'DELETE', '/balances/budget:1')).toBe(409);
  });

  test('an edit that ends the case cannot overspend, and a terminated case gives back', async () => {
    await admin('PUT', '/balances/budget:2', { amount: 10 });
    const process = await desk.deploy(one({ edit: ['amount'] }), holding('budget:2'));
    const [first, second] = [await desk.start(process, { amount: 4 }), await desk.start(process, { amount: 4 })];
    await expect(desk.act('a', first, 'approve', { data: { amount: 7 } })).rejects.toThrow(/422.*cannot cover/);
    await admin('POST', `${second}/terminate`);
    await desk.act('a', first, 'approve', { data: { amount: 7 } });
    expect(await admin('GET', '/balances/budget:2')).toMatchObject({ held: 0, spent: 7, available: 3 });
  });

  test('children that end at once on every node finish their parent once, and its dossier verifies', async () => {
    const flow = await desk.deploy(one({ hide: ['secret'] }), { startBy: ['c'] });
    const sub = {
      call: { flow, each: '[1, 2, 3, 4, 5, 6]', with: { amount: 'item', secret: "'hush'" }, into: 'results' },
      forward: { done: 'yes' },
    };
    const parent = await desk.start(
      await desk.deploy({ sub }, { outcomes: ['yes'], form: { properties: { results: { type: 'array' } } } }),
      {},
    );
    await expect.poll(() => childrenOf(parent)).toHaveLength(6);
    const children = await childrenOf(parent);
    expect(await desk.status('me', 'POST', `/instances/${children[0].id}/withdraw`, {})).toBe(409);
    await Promise.all(
      children.map(({ tasks }, n) =>
        nodes[n % nodes.length].ok('a', 'POST', `/tasks/${tasks[0].id}/complete`, { action: 'approve' }),
      ),
    );
    await expect.poll(() => statusOf(parent)).toBe('completed');
    expect((await desk.get('me', parent)).data.results).toEqual(
      [1, 2, 3, 4, 5, 6].map((amount) => ({ outcome: 'yes', data: { amount } })),
    );
    expect(await verified(parent)).toEqual([]);
    expect(await desk.server.services.engine.database.all('SELECT * FROM children')).toEqual([]);
  });

  test('a child that cannot start is an incident, and a suspended grandchild ends with the case', async () => {
    const leaf = await desk.deploy(one(), holding('budget:3'));
    const top = await desk.start(await desk.deploy(call(await desk.deploy(call(leaf)))));
    await expect.poll(() => childrenOf(top)).toHaveLength(1);
    const middle = `/instances/${(await childrenOf(top))[0].id}`;
    await expect
      .poll(() => incidentsOf(middle))
      .toMatchObject([{ message: expect.stringContaining('no balance "budget:3"') }]);
    await admin('PUT', '/balances/budget:3', { amount: 1 });
    await admin('POST', `${middle}/retry`);
    await expect.poll(() => childrenOf(middle)).toHaveLength(1);
    const bottom = `/instances/${(await childrenOf(middle))[0].id}`;
    await admin('POST', `${bottom}/suspend`);
    await desk.server.ok('me', 'POST', `${top}/withdraw`, {});
    await expect.poll(() => statusOf(bottom)).toBe('terminated');
    expect((await admin('GET', '/balances/budget:3')).available).toBe(1);
  });

  test('a refusal names no balance that a hidden field chose', async () => {
    await admin('PUT', '/balances/project:merger', { amount: 10 });
    const holds = [{ balance: "'project:' + data.secret", amount: 'data.amount', spendOn: ['yes'] }];
    const process = await desk.deploy(one({ edit: ['amount'], hide: ['secret'] }), { holds });
    const request = await desk.start(process, { amount: 4, secret: 'merger' });
    const refusal = await desk.act('a', request, 'approve', { data: { amount: 11 } }).catch(String);
    expect(refusal).toMatch(/422.*cannot cover/);
    expect(refusal).not.toContain('merger');
    await expect(desk.start(process, { amount: 7, secret: 'merger' })).rejects.toThrow(/merger.*6 is left/);
  });

  test("a child gets what is hidden from the initiator only if it hides that too, and a task has its case's number", async () => {
    const flow = await desk.deploy(one());
    const steps = {
      one: stepBy('b', 'sub', { edit: ['secret'] }),
      ...call(flow, { call: { flow, with: { note: 'data.secret' } } }),
    };
    const parent = await desk.start(await desk.deploy(steps, { hideFromInitiator: ['secret'] }));
    await desk.act('b', parent, 'approve', { data: { secret: 'doubtful' } });
    await expect.poll(() => incidentsOf(parent)).toMatchObject([{ message: expect.stringContaining('would show') }]);
    await desk.deploy(one(), { flow, hideFromInitiator: ['note'], number: 'C-{0}' });
    await admin('POST', `${parent}/retry`);
    await expect.poll(() => childrenOf(parent)).toMatchObject([{ data: { note: 'doubtful' } }]);
    const [{ id, tasks }] = await childrenOf(parent);
    expect((await desk.get('me', `/instances/${id}`)).data).toEqual({});
    expect((await desk.get('a', `/tasks/${tasks[0].id}`)).number).toBe('C-1');
  });

  test('whoever has taken over a request follows its later children, and cannot approve them', async () => {
    for (const id of ['leaver', 'heir']) await desk.server.user(id);
    await desk.server.role('peers', ['heir', 'c']);
    const flow = await desk.deploy({ one: stepBy('peers') });
    const parent = await desk.start(await desk.deploy({ one: stepBy('a', 'sub'), ...call(flow) }), undefined, 'leaver');
    await admin('POST', '/users/leaver/hand-over', { to: 'heir', deactivate: true, dryRun: false });
    await desk.act('a', parent);
    await expect.poll(() => childrenOf(parent)).toHaveLength(1);
    const [{ id, tasks }] = await childrenOf(parent);
    expect(await desk.status('heir', 'POST', `/tasks/${tasks[0].id}/complete`, { action: 'approve' })).toBe(404);
    expect(await desk.status('heir', 'GET', `/instances/${id}`)).toBe(200);
  });

  test.each([
    ['is rejected afterwards', 2, 'reject', ['2', '1']],
    ['is withdrawn before all have ended', 1, undefined, ['1']],
    ['is approved', 2, 'approve', []],
  ])('approved children are undone only if their parent fails: it %s', async (_, approved, action, undone) => {
    const undo = { http: { connection: 'erp', method: 'DELETE', path: '/{data.amount}' } };
    const flow = await desk.deploy(one({ undo }));
    const sub = { call: { flow, each: '[1, 2]', with: { amount: 'item' }, into: 'results' }, forward: { done: 'one' } };
    const form = { properties: { results: { type: 'array' } } };
    const parent = await desk.start(await desk.deploy({ sub, ...one() }, { form }), {});
    await expect.poll(() => childrenOf(parent)).toHaveLength(2);
    const children = (await childrenOf(parent)).map(({ id }) => `/instances/${id}`);
    for (const child of children.slice(0, approved)) await desk.act('a', child);
    if (action) await expect.poll(() => desk.owners(parent)).toEqual(['a']);
    await (action ? desk.act('a', parent, action) : desk.server.ok('me', 'POST', `${parent}/withdraw`, {}));
    await expect.poll(() => statusOf(children[1])).not.toBe('running');
    const undoings = async () => [...(await childrenOf(parent)).slice(2), ...(await childrenOf(children[0]))];
    await expect.poll(undoings).toMatchObject(undone.slice(0, 1).map(() => ({ status: 'completed' })));
    expect(seen.splice(0).map(({ line }) => line)).toEqual(undone.map((n) => `DELETE /v1/${n}`));
  });

  test('a child that was approved while its parent was suspended is undone when that is terminated', async () => {
    const flow = await desk.deploy(one({ undo: { http: { connection: 'erp', method: 'DELETE', path: '/late' } } }));
    const parent = await desk.start(await desk.deploy(call(flow)));
    await expect.poll(() => childrenOf(parent)).toHaveLength(1);
    await admin('POST', `${parent}/suspend`);
    await desk.act('a', `/instances/${(await childrenOf(parent))[0].id}`);
    const { database } = desk.server.services.engine;
    await expect.poll(() => database.all('SELECT * FROM children WHERE parent = ?', parent.split('/')[2])).toEqual([]);
    await admin('POST', `${parent}/terminate`);
    await expect.poll(() => childrenOf(parent)).toMatchObject([{}, { status: 'completed' }]);
    expect(seen.splice(0).map(({ line }) => line)).toEqual(['DELETE /v1/late']);
  });

  test.each([
    ['rejected', (parent) => desk.act('b', parent, 'reject'), 0],
    ['withdrawn', (parent) => desk.server.ok('me', 'POST', `${parent}/withdraw`, {}), 0],
    ['terminated', (parent) => admin('POST', `${parent}/terminate`), 0],
    ['approved', (parent) => desk.act('b', parent), 0.3],
  ])('what a grandchild spent stands or falls with a case that is %s', async (name, end, spent) => {
    await admin('PUT', `/balances/${name}`, { amount: 1 });
    const child = await desk.deploy(call(await desk.deploy(one(), holding(name))));
    const steps = { ...call(child, { forward: { yes: 'last' } }), last: stepBy('b') };
    const parent = await desk.start(await desk.deploy(steps), { amount: 0.3 });
    const below = async (request) => {
      await expect.poll(() => childrenOf(request)).toHaveLength(1);
      return `/instances/${(await childrenOf(request))[0].id}`;
    };
    await desk.act('a', await below(await below(parent)));
    await expect.poll(() => desk.owners(parent)).toEqual(['b']);
    expect(await admin('GET', `/balances/${name}`)).toMatchObject({ held: 0, spent: 0.3 });
    await end(parent);
    expect(await admin('GET', `/balances/${name}`)).toMatchObject({ held: 0, spent });
    expect([(await childrenOf(parent)).length, await verified(parent)]).toEqual([1, []]);
  });

  test.each([
    ['an edit', { edit: ['amount'] }, 'approve', { amount: 4 }, 4],
    ['a return', { exits: { reject: 'no', return: 'sub' } }, 'return', undefined, 3],
    [
      'a loop of its own',
      { forward: { approve: [{ when: 'true', to: 'sub' }, { to: 'yes' }] } },
      'approve',
      undefined,
      6,
    ],
  ])(
    'a child that is asked again replaces the earlier one, or not, after %s',
    async (name, more, action, data, spent) => {
      const balance = name.replaceAll(' ', '-');
      await admin('PUT', `/balances/${balance}`, { amount: 6 });
      const child = await desk.deploy(one(), holding(balance));
      const steps = { ...call(child, { forward: { yes: 'last' } }), last: stepBy('b', 'yes', more) };
      const parent = await desk.start(await desk.deploy(steps), { amount: 3 });
      for (const round of [0, 1]) {
        await expect.poll(() => childrenOf(parent)).toHaveLength(round + 1);
        await desk.act('a', `/instances/${(await childrenOf(parent))[round].id}`);
        await expect.poll(() => desk.owners(parent)).toEqual(['b']);
        if (round === 0) await desk.act('b', parent, action, { data });
      }
      expect(await admin('GET', `/balances/${balance}`)).toMatchObject({ spent });
      await desk.act('b', parent, 'reject');
      expect(await admin('GET', `/balances/${balance}`)).toMatchObject({ spent: 0 });
    },
  );

  test('a child gives back what it spent when its parent ends before its sibling does', async () => {
    await admin('PUT', '/balances/shared', { amount: 5 });
    const flow = await desk.deploy(one(), holding('shared'));
    const sub = { call: { flow, each: '[1, 2]', with: { amount: 'item' }, into: 'all' }, forward: { done: 'yes' } };
    const form = { properties: { all: { type: 'array' } } };
    const parent = await desk.start(await desk.deploy({ sub }, { form, outcomes: ['yes'] }), {});
    await expect.poll(() => childrenOf(parent)).toHaveLength(2);
    const first = `/instances/${(await childrenOf(parent))[0].id}`;
    await desk.act('a', first);
    const { updatedAt } = await admin('GET', first);
    await admin('POST', `${parent}/terminate`);
    await expect.poll(() => admin('GET', '/balances/shared')).toMatchObject({ held: 0, spent: 0 });
    expect((await desk.server.list('admin', `${first}/history`)).at(-1).type).toBe('spending.undone');
    expect([(await admin('GET', first)).updatedAt, await verified(first)]).toEqual([updatedAt, []]);
  });

  test('a child gives back what it spent when an edit takes its parent another way', async () => {
    await admin('PUT', '/balances/rerouted', { amount: 10 });
    const { sub } = call(await desk.deploy(one(), holding('rerouted')), { forward: { yes: 'last' } });
    const steps = {
      first: stepBy('a', 'small', {
        keepVotes: true,
        forward: { approve: [{ when: 'data.amount > 3', to: 'big' }, { to: 'small' }] },
      }),
      small: sub,
      big: sub,
      last: stepBy('b', 'yes', { edit: ['amount'] }),
    };
    const parent = await desk.start(await desk.deploy(steps), { amount: 3 });
    await desk.act('a', parent);
    for (const [round, data] of [{ amount: 4 }, undefined].entries()) {
      await expect.poll(() => childrenOf(parent)).toHaveLength(round + 1);
      await desk.act('a', `/instances/${(await childrenOf(parent))[round].id}`);
      await expect.poll(() => desk.owners(parent)).toEqual(['b']);
      await desk.act('b', parent, 'approve', { data });
    }
    expect([await statusOf(parent), (await admin('GET', '/balances/rerouted')).spent]).toEqual(['completed', 4]);
  });

  test('a child whose outcome its step cannot take gives back what it spent before a retry spends again', async () => {
    await admin('PUT', '/balances/stray', { amount: 10 });
    const child = await desk.deploy(one(), holding('stray'));
    const sub = { ...call(child).sub, forward: { other: 'yes' } };
    const parent = await desk.start(await desk.deploy({ sub }), { amount: 3 });
    await expect.poll(() => childrenOf(parent)).toHaveLength(1);
    await desk.act('a', `/instances/${(await childrenOf(parent))[0].id}`);
    await expect.poll(() => incidentsOf(parent)).toHaveLength(1);
    expect(await admin('GET', '/balances/stray')).toMatchObject({ spent: 0 });
  });

  test('flows that would call each other are refused, across packages', async () => {
    await desk.deploy(call('loop-b'), { flow: 'loop-a' });
    await expect(desk.deploy(call('loop-a'), { flow: 'loop-b' })).rejects.toThrow('loop-b → loop-a → loop-b');
  });

  test('a message finds its case by number, only while it waits, and sets only what it may', async () => {
    const steps = {
      one: stepBy('a', 'paid'),
      paid: { wait: { message: 'paid' }, edit: ['note'], forward: { go: 'yes' } },
    };
    const request = await desk.start(await desk.deploy(steps, { number: 'M-{0}' }));
    const send = (data) => desk.status('admin', 'POST', '/messages', { name: 'paid', key: 'M-1', data });
    expect(await send({})).toBe(409);
    await desk.act('a', request);
    expect([await send({ amount: 9 }), await send({ note: 'X' }), await send({})]).toEqual([422, 200, 409]);
    expect(await verified(request)).toEqual([]);
  });

  test('a call keeps to its origin, a retry keeps its key, and a rejection undoes it', async () => {
    const undo = { http: { connection: 'erp', method: 'DELETE', path: '/orders/{data.note}' } };
    const send = {
      http: { connection: 'erp', method: 'POST', path: '/orders', set: { note: 'response.body.id' } },
      forward: { sent: 'one' },
      undo,
    };
    answer = (_, response) =>
      response.writeHead(307, { location: `http://localhost:${erp.address().port}/elsewhere` }).end();
    const request = await desk.start(await desk.deploy({ send, ...one() }));
    await expect
      .poll(() => incidentsOf(request))
      .toMatchObject([{ message: expect.stringContaining('another origin') }]);
    answer = ({ url }, response) =>
      url === '/v1/orders'
        ? response.writeHead(308, { location: '/v2/orders' }).end()
        : response.end('{"id": 12345678901234567890}');
    await admin('POST', `${request}/retry`);
    await expect.poll(() => desk.owners(request)).toEqual(['a']);
    await desk.act('a', request, 'reject');
    await expect.poll(async () => (await childrenOf(request)).map(({ status }) => status)).toEqual(['completed']);
    expect(seen.map(({ line }) => line)).toEqual([
      'POST /v1/orders',
      'POST /v1/orders',
      'POST /v2/orders',
      'DELETE /v1/orders/12345678901234567890',
    ]);
    expect([new Set(seen.map(({ key }) => key)).size, seen.every(({ secret }) => secret === 'tango')]).toEqual([
      2,
      true,
    ]);
    expect(await verified(request)).toEqual([]);
    expect(await desk.status('admin', 'PUT', '/connections/erp', { url: 'https://other.test' })).toBe(422);
    expect(JSON.stringify(await desk.server.services.engine.database.all('SELECT * FROM catalog'))).not.toContain(
      'tango',
    );
  });

  test('a change of a table moves the open task, and a form sees only keys and labels', async () => {
    const rows = (owner) => ({ key: 'code', rows: [{ code: '007', name: 'Büro', owner }] });
    await admin('PUT', '/tables/centres', rows('b'));
    const form = { required: ['note'], properties: { note: { type: 'string', table: 'centres', label: 'name' } } };
    const flow = await desk.deploy(one({ by: { peopleFrom: "lookup('centres', data.note).owner" } }), { form });
    const request = await desk.start(flow, { note: '007' });
    await admin('PUT', '/tables/centres', rows('c'));
    await expect.poll(() => desk.owners(request)).toEqual(['c']);
    const choices = `/form-choices?flow=${flow}&table=centres&search=buro&label=`;
    expect((await desk.get('me', `${choices}name`)).items).toEqual([{ value: '007', label: 'Büro' }]);
    expect(await desk.status('me', 'GET', `${choices}owner`)).toBe(404);
    expect(
      await desk.status('admin', 'PUT', '/tables/twins', { key: 'code', rows: [{ code: 1 }, { code: '1' }] }),
    ).toBe(422);
  });

  test('each tick starts one case for each member, however many nodes there are', async () => {
    await desk.server.role('crew', ['d', 'e']);
    const flow = await desk.deploy(one(), {
      schedule: { cron: '* * * * * *', timeZone: 'UTC', for: { role: 'crew' } },
    });
    const [{ deployedAt }] = (await admin('GET', `/deployments/${flow}`)).versions;
    const cases = () => desk.server.list('admin', `/instances?process=${flow}`);
    await expect.poll(async () => (await cases()).length).toBeGreaterThanOrEqual(4);
    await admin('POST', `/deployments/${flow}/versions/1/retire`);
    const ticks = Math.floor(Date.now() / 1000) - Math.floor(Date.parse(deployedAt) / 1000);
    const [ofD, ofE] = await Promise.all(
      ['d', 'e'].map(async (id) => (await cases()).filter(({ initiator }) => initiator === id).length),
    );
    expect(ofD).toBe(ofE);
    expect(ofD).toBeLessThanOrEqual(ticks);
  });
});

describe('in the test kit', () => {
  const DAY = 86_400_000;
  const kitWith = (steps, more, options = {}) =>
    TestKit.create({
      package: { 'a.flow.yaml': JSON.stringify(flowFile(steps, more)) },
      roles: { a: ['a'] },
      now: new Date('2026-03-27T12:00Z'),
      ...options,
    });

  test("a schedule keeps its zone's hour across a change of the clocks, and reaches a large role", async () => {
    const crew = Array.from({ length: 60 }, (_, n) => `p${n}`);
    const kit = await kitWith(
      one(),
      { schedule: { cron: '0 9 * * *', timeZone: 'Europe/Berlin', for: { role: 'crew' } } },
      { roles: { crew } },
    );
    await kit.advance(2 * DAY);
    const started = (await kit.instances()).map(({ initiator, startedAt }) => `${initiator} ${startedAt.slice(8, 16)}`);
    expect(started.sort()).toEqual(crew.flatMap((id) => [`${id} 28T08:00`, `${id} 29T07:00`]).sort());
  });

  test('tables, balances, connections and messages can be stood in for', async () => {
    const steps = {
      send: {
        http: { connection: 'erp', path: "/{lookup('t', 'k').v}", set: { note: 'response.body' } },
        forward: { sent: 'paid' },
      },
      paid: { wait: { message: 'paid' }, forward: { go: 'yes' } },
    };
    const options = {
      tables: { t: { key: 'id', rows: [{ id: 'k', v: 'found' }] } },
      balances: { b: 5 },
      connections: { erp: ({ path }) => path },
    };
    const kit = await kitWith(steps, holding('b'), options);
    await kit.start('test', 'a', { amount: 2 });
    expect(await kit.message('paid')).toMatchObject({ outcome: 'yes', data: { note: '/found' } });
    expect(await kit.balance('b')).toMatchObject({ spent: 2, available: 3 });
  });
});

test('the ticks that an outage missed are made up for, up to a limit', async () => {
  const server = await TestServer.start();
  await server.role('a', ['a']);
  const schedule = { cron: '0 * * * *', timeZone: 'UTC', for: { role: 'a' } };
  await server.deploy('hourly', { 'a.flow.yaml': JSON.stringify(flowFile(one(), { schedule })) });
  const { database } = server.services.engine;
  const later = Date.now() + (MAX_MISSED_TICKS + 30) * 3_600_000;
  database.now = () => later;
  await expect.poll(async () => (await server.list('admin', '/instances')).length).toBe(30);
  expect((await server.list('admin', '/audit')).filter(({ action }) => action === 'schedule.skipped')).toHaveLength(1);
  await server.stop();
});
