import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_OFFERED_BY_NAME } from '../../../src/kernel/limits.ts';
import { flowFile, stepBy } from '../../languages/approval/office.ts';
import { dialects } from '../../support/databases.ts';
import { TestServer } from '../../support/server.ts';

const crowd = Array.from({ length: MAX_OFFERED_BY_NAME }, (_, n) => `crowd${n}`);

describe.each(dialects())('a task for a large role on %s', (dialect) => {
  let server: TestServer;
  let flows = 0;
  beforeAll(async () => {
    server = await TestServer.start({ dialect });
    const csv = ['id,name', ...crowd.map((id) => `${id},${id}`)].join('\n');
    await server.ok('admin', 'POST', '/people-import', { csv, apply: true });
    for (const id of ['pat', 'ann', 'bob', 'new', 'away', 'sub']) await server.user(id);
    const absence = { substitute: 'sub', from: '2020-01-01T00:00:00Z', until: '2099-01-01T00:00:00Z' };
    await server.ok('admin', 'POST', '/users/away/absences', absence);
  });
  afterAll(() => server.stop());

  async function open(first = [...crowd, 'pat', 'ann', 'bob']) {
    const name = `role${++flows}`;
    const staff = (members: string[]) => server.ok('admin', 'PUT', `/roles/${name}`, { members });
    await staff(first);
    const flow = flowFile({ one: stepBy(name, 'yes', { mode: 'any' }) }, { flow: name });
    await server.deploy(name, { 'a.flow.yaml': JSON.stringify(flow) });
    const { id, tasks } = await server.ok('pat', 'POST', '/instances', { process: name });
    const { database } = server.services.engine;
    return {
      id,
      staff,
      row: async () => (await database.all('SELECT * FROM instances WHERE id = ?', id))[0],
      has: async (who: string, list = 'claimable') =>
        (await server.list(who, `/tasks?list=${list}&instance=${id}`)).length === 1,
      reads: async (who: string) => (await server.call(who, 'GET', `/instances/${id}`)).status === 200,
      act: async (who: string, operation: string, body = {}) =>
        (await server.call(who, 'POST', `/tasks/${tasks[0].id}/${operation}`, body)).status,
      settled: () => expect.poll(() => database.all('SELECT * FROM touched_topics'), { timeout: 10_000 }).toEqual([]),
    };
  }
  const APPROVE = { action: 'approve' };

  test('is stored once, and a newcomer can decide it though the case was not touched', async () => {
    const { id, staff, row, has, reads, act, settled } = await open();
    await settled();
    const before = await row();
    expect(JSON.stringify(before)).not.toContain('crowd');
    expect([await has('ann'), await reads('ann'), await has('new'), await reads('new')]).toEqual([
      true,
      true,
      false,
      false,
    ]);
    await staff([...crowd, 'pat', 'ann', 'bob', 'new']);
    await settled();
    expect(await row()).toEqual(before);
    expect([await has('new'), await reads('new')]).toEqual([true, true]);
    expect(await act('new', 'complete', APPROVE)).toBe(200);
    expect([await reads('new'), await reads('ann')]).toEqual([true, false]);
    expect((await server.list('ann', '/instances')).map((one) => one.id)).not.toContain(id);
  });

  test("is never the initiator's, and has one claimant", async () => {
    const { has, act } = await open();
    expect(await has('pat')).toBe(false);
    expect([403, 404]).toContain(await act('pat', 'complete', APPROVE));
    expect(await act('ann', 'claim')).toBe(200);
    expect([403, 409]).toContain(await act('bob', 'complete', APPROVE));
    expect(await act('ann', 'delegate', { to: 'pat' })).toBe(422);
    expect(await act('ann', 'delegate', { to: 'sub' })).toBe(200);
    expect(await act('sub', 'complete', APPROVE)).toBe(200);
  });

  test('is offered again when its claimant leaves the role, and goes to the last who is left', async () => {
    const { staff, has, act, settled } = await open();
    await act('ann', 'claim');
    await staff([...crowd, 'bob']);
    await settled();
    expect([await has('ann', 'todo'), await has('bob')]).toEqual([false, true]);
    expect([403, 404]).toContain(await act('ann', 'complete', APPROVE));
    await staff(['bob']);
    await settled();
    expect(await has('bob', 'todo')).toBe(true);
  });

  test('goes to the substitute of a newcomer who is away', async () => {
    const { staff, has, act, settled } = await open();
    await staff([...crowd, 'pat', 'ann', 'bob', 'away']);
    await settled();
    expect([await has('away'), await has('sub'), await has('ann')]).toEqual([false, true, true]);
    expect([403, 404]).toContain(await act('away', 'complete', APPROVE));
    expect(await act('sub', 'complete', APPROVE)).toBe(200);
  });

  test('takes over from an offer by name, whose people can still read the case afterwards', async () => {
    const { staff, row, has, reads, act, settled } = await open(['ann', 'bob']);
    await staff([...crowd, 'ann', 'bob', 'new']);
    await settled();
    expect((await row()).state).not.toContain('ann');
    expect([await has('ann'), await has('new')]).toEqual([true, true]);
    expect(await act('bob', 'complete', APPROVE)).toBe(200);
    expect([await has('ann'), await reads('ann'), await reads('new')]).toEqual([false, true, false]);
  });

  let leavers = 0;
  async function openWithLeaver() {
    const leaver = `leaver${++leavers}`;
    await server.user(leaver);
    const handOver = (to: string) => server.ok('admin', 'POST', `/users/${leaver}/hand-over`, { to });
    return { ...(await open([...crowd, 'ann', 'bob', leaver])), leaver, handOver };
  }

  test('is offered to the successor of a member, and no longer to that member', async () => {
    const { leaver, handOver, has, reads, act, settled } = await openWithLeaver();
    await handOver('new');
    await settled();
    expect([await has(leaver), await reads(leaver), await has('new')]).toEqual([false, false, true]);
    expect(await act(leaver, 'complete', APPROVE)).toBe(404);
    expect(await act('new', 'complete', APPROVE)).toBe(200);
  });

  test("goes to its claimant's successor, unless that is the initiator", async () => {
    for (const to of ['new', 'pat']) {
      const { id, leaver, handOver, has, act, settled } = await openWithLeaver();
      await act(leaver, 'claim');
      expect((await handOver(to)).cases).toEqual([id]);
      await settled();
      expect([await has(leaver, 'todo'), await has(to, 'todo'), await has('ann')]).toEqual([
        false,
        to === 'new',
        to === 'pat',
      ]);
      for (const who of [leaver, 'pat']) expect([403, 404]).toContain(await act(who, 'complete', APPROVE));
    }
  });

  test('stays with its claimant when another is deactivated, and is offered again when the claimant is', async () => {
    for (const isClaimant of [false, true]) {
      const { leaver, has, act, settled } = await openWithLeaver();
      await act(isClaimant ? leaver : 'ann', 'claim');
      await server.ok('admin', 'PUT', `/users/${leaver}`, { name: leaver, active: false });
      await settled();
      expect([await has('ann', 'todo'), await has('bob')]).toEqual([!isClaimant, isClaimant]);
    }
  });

  test('is not for a member who has left the case', async () => {
    const { id, has } = await open();
    await server.ok('admin', 'DELETE', `/instances/${id}/participants/role${flows}/bob`);
    expect([await has('bob'), await has('ann')]).toEqual([false, true]);
  });

  test('under `all`, a voter whose task is stored in a page is found by a hand-over, and votes once', async () => {
    const voters = Array.from({ length: 1400 }, (_, n) => `voter${n}`);
    const csv = ['id,name', ...voters.map((id) => `${id},${id}`)].join('\n');
    await server.ok('admin', 'POST', '/people-import', { csv, apply: true });
    await server.user('goer');
    await server.ok('admin', 'PUT', '/roles/voters', { members: [...voters, 'pat', 'goer', 'ann'] });
    const flow = flowFile({ one: stepBy('voters', 'yes', { mode: 'all' }) }, { flow: 'poll' });
    await server.deploy('poll', { 'a.flow.yaml': JSON.stringify(flow) });
    const { id, tasks } = await server.ok('pat', 'POST', '/instances', { process: 'poll' });
    const vote = async (who: string, open) =>
      server.call(who, 'POST', `/tasks/${open.find(({ owner }) => owner === who).id}/complete`, APPROVE);
    const [{ state }] = await server.services.engine.database.all('SELECT state FROM instances WHERE id = ?', id);
    expect(state).not.toContain('goer');
    expect(tasks.map(({ owner }) => owner)).toEqual([...voters, 'goer', 'ann']);

    expect([(await vote('ann', tasks)).status, (await vote('ann', tasks)).status]).toEqual([200, 409]);
    expect((await server.ok('admin', 'POST', '/users/goer/hand-over', { to: 'bob' })).cases).toEqual([id]);
    await server.ok('admin', 'PUT', '/users/voter3', { name: 'voter3', active: false });
    const { body } = await vote('bob', (await server.ok('ann', 'GET', `/instances/${id}`)).tasks);
    expect(body.instance.tasks.map(({ owner }) => owner)).toEqual(voters.filter((one) => one !== 'voter3'));
  });
});
