import { expect, onTestFinished, test, vi } from 'vitest';
import { TestServer } from '../../support/server.ts';

const FILLER = Array.from({ length: 600 }, (_, n) => `p${n},${'Person'.padEnd(90, '.')},,ann,clerks,yes`);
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
