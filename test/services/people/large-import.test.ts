import { expect, onTestFinished, test, vi } from 'vitest';
import { dialects, hasPostgres } from '../../support/databases.ts';
import { TestServer } from '../../support/server.ts';

const FILLER = Array.from({ length: 600 }, (_, n) => `p${n},${'Person'.padEnd(90, '.')},,ann,clerks,yes`);
const ASK = `flow: ask
form: { type: object, properties: { note: { type: string } } }
start: check
outcomes: [done]
steps:
  check:
    by: { role: clerks }
    forward: { approve: done }
`;
const csvWith = (...rows: string[]) => ['id,name,email,manager,roles,active', ...rows, ...FILLER].join('\n');

test('a large import is planned on a thread against the directory, and again if that changes meanwhile', async () => {
  const server = await TestServer.start();
  onTestFinished(() => server.stop());
  await server.role('clerks', ['ann', 'bob']);
  await server.user('cy', { manager: 'bob' });
  const send = (csv: string, apply: boolean) => server.call('admin', 'POST', '/people-import', { csv, apply });

  const { body } = await send(csvWith('bob,bob,,,,no'), false);
  expect(body).toMatchObject({
    problems: [],
    roles: [{ removed: ['bob'] }],
    leavers: [{ id: 'bob', reports: ['cy'] }],
  });

  const { threads, directory } = server.services;
  const run = threads.run.bind(threads);
  const meanwhile = (change: () => Promise<unknown>) =>
    vi.spyOn(threads, 'run').mockImplementationOnce((...job) => run(...job).finally(change));
  meanwhile(() => server.user('di', { email: 'eve@example.org' }));
  expect((await send(csvWith('eve,Eve,eve@example.org,,,yes'), true)).status).toBe(422);
  expect(directory.person('p0')).toBeUndefined();

  meanwhile(() => server.role('clerks', ['ann']));
  expect((await send(csvWith(), true)).body.people).toHaveLength(FILLER.length);
  expect(directory.members('clerks').slice(0, 2)).toEqual(['ann', 'p0']);
});

test('a staged import reaches other nodes, running cases, the audit log, the export and a repeat of its key', async () => {
  const server = await TestServer.start({ dialect: dialects().at(-1) });
  const other = hasPostgres() ? await TestServer.start({ beside: server }) : undefined;
  onTestFinished(async () => {
    await other?.stop();
    await server.stop();
  });
  await server.role('clerks', ['ann']);
  await server.user('cy');
  await server.deploy('ask', { 'ask.flow.yaml': ASK });
  const { id } = await server.ok('cy', 'POST', '/instances', { process: 'ask', data: {} });
  const rows = Array.from({ length: 5001 }, (_, n) => `p${n},Person ${n},${n === 7 ? 'clerks' : ''},yes`);
  const csv = ['id,name,roles,active', 'ann,ann,,no', ...rows].join('\n');
  const send = () => server.ok('admin', 'POST', '/people-import', { csv, apply: true }, { 'idempotency-key': 'one' });

  const answer = await send();
  expect(answer.people).toHaveLength(5002);
  expect(await send()).toEqual(answer);
  expect((await server.call('ann', 'GET', '/tasks')).status).toBe(401);
  expect((await server.ok('admin', 'GET', '/audit?about=p5000')).items).toMatchObject([{ action: 'user.saved' }]);
  await expect
    .poll(async () => (await server.ok('cy', 'GET', `/instances/${id}`)).tasks, { timeout: 10_000 })
    .toMatchObject([{ owner: 'p7' }]);
  await expect
    .poll(() => server.services.engine.database.all('SELECT topic FROM touched_topics LIMIT 1'), { timeout: 10_000 })
    .toEqual([]);
  expect((await (other ?? server).call('admin', 'GET', '/people-export')).text).toMatch(/^p7,Person 7,.*clerks/m);
});
