import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { noticesOf } from '../../../src/services/notify/notices.ts';
import { dialects } from '../../support/databases.ts';
import { offer, startPuppetServer } from '../../support/puppet.ts';
import { storePeople } from '../../support/stored-people.ts';

describe.each(dialects())('the task manager on %s', (dialect) => {
  let server: Awaited<ReturnType<typeof startPuppetServer>>;
  beforeAll(async () => {
    server = await startPuppetServer(dialect);
    await server.role('clerks', ['ann', 'bob', 'cat']);
    await server.user('dan');
  });
  afterAll(() => server.stop());

  const create = async (candidates, more = {}) => `${await server.begin({ waits: [offer('k', candidates, more)] })}-k`;
  const act = async (who, id, operation, body = {}) =>
    (await server.call(who, 'POST', `/tasks/${id}/${operation}`, body)).status;
  const read = (id) => server.ok('admin', 'GET', `/tasks/${id}`);
  const isListed = async (who, list, id) =>
    (await server.list(who, `/tasks?list=${list}`)).some((task) => task.id === id);

  test('a task moves from claimable to to-do to done', async () => {
    const id = await create({ roles: ['clerks'] });
    const lists = (who) => Promise.all(['claimable', 'todo', 'done'].map((list) => isListed(who, list, id)));
    expect(await lists('ann')).toEqual([true, false, false]);
    await act('ann', id, 'claim');
    expect([await lists('ann'), await lists('bob')]).toEqual([
      [false, true, false],
      [false, false, false],
    ]);
    await act('ann', id, 'complete', { action: 'reject' });
    expect(await lists('ann')).toEqual([false, false, true]);
    expect(await read(id)).toMatchObject({ state: 'COMPLETED', owner: 'ann', action: 'reject' });
    expect(await act('ann', id, 'complete', { action: 'approve' })).toBe(409);
  });

  test.each([
    ['saves', 'PUT', { data: { note: 'Theirs' } }],
    ['discards', 'DELETE', undefined],
  ])("a substitute who %s output leaves the owner's as it was", async (name, method, body) => {
    await server.user(name);
    const id = await create({ users: [name] });
    const absences = (items) => server.ok('admin', 'PUT', `/users/${name}/absences`, { absences: items });
    const away = [{ substitute: 'dan', from: '2000-01-01T00:00:00Z', until: '2100-01-01T00:00:00Z' }];
    await server.ok(name, 'PUT', `/tasks/${id}/output`, { data: { note: 'Mine' } });
    await absences(away);
    await server.ok('dan', method, `/tasks/${id}/output`, body);
    expect((await read(id)).saved).toEqual(body?.data);
    await absences([]);
    await expect.poll(() => read(id)).toMatchObject({ owner: name, saved: { note: 'Mine' } });
    await absences(away);
    await expect.poll(() => read(id)).toMatchObject({ owner: 'dan', saved: body?.data ?? { note: 'Mine' } });
  });

  test('twin accounts get round no exclusion, and share no tasks of one step', async () => {
    await storePeople(server, { kim: {}, KIM: {} });
    for (const id of ['kim', 'KIM']) await server.user(id);
    const approve = (who, id) => act(who, id, 'complete', { action: 'approve' });
    expect(await approve('KIM', await create({ users: ['KIM'] }, { excluded: ['kim'] }))).toBe(409);
    const seat = (key, user, other) => offer(key, { users: [user] }, { excluded: [other], step: 'vote' });
    const instance = await server.begin({ waits: [seat('k', 'kim', 'KIM'), seat('l', 'KIM', 'kim')] });
    expect([await approve('kim', `${instance}-k`), await approve('KIM', `${instance}-l`)]).toEqual([200, 409]);
  });

  test('of simultaneous completions one counts', async () => {
    const id = await create({ roles: ['clerks'] });
    const statuses = await Promise.all(
      ['ann', 'bob', 'cat', 'ann'].map((who) => act(who, id, 'complete', { action: 'approve' })),
    );
    expect(statuses.sort()).toEqual([200, 409, 409, 409]);
  });

  test('strangers, excluded people and administrators cannot decide', async () => {
    const id = await create({ roles: ['clerks'] }, { excluded: ['cat'] });
    const decide = (who) => act(who, id, 'complete', { action: 'approve' });
    expect([await decide('dan'), await decide('cat'), await decide('admin')]).toEqual([404, 404, 403]);
    expect(await isListed('cat', 'claimable', id)).toBe(false);
    expect(await act('admin', id, 'delegate', { to: 'cat' })).toBe(422);
    expect(await act('ann', id, 'cancel')).toBe(403);
    expect(await read(id)).toMatchObject({ state: 'READY', owner: null });
  });

  test('an owner who leaves the role loses the task, but a delegate keeps it', async () => {
    await server.role('pair', ['ann', 'bob', 'cat']);
    const [claimed, delegated] = [await create({ roles: ['pair'] }), await create({ roles: ['pair'] })];
    for (const id of [claimed, delegated]) await act('ann', id, 'claim');
    await act('ann', delegated, 'delegate', { to: 'dan' });
    await server.role('pair', ['bob', 'cat']);
    expect(await act('ann', claimed, 'complete', { action: 'approve' })).toBe(404);
    await expect.poll(() => read(claimed)).toMatchObject({ state: 'READY', owner: null });
    expect(await act('dan', delegated, 'complete', { action: 'approve' })).toBe(200);
  });

  test('a task that nobody may take is an incident until somebody may', async () => {
    const id = await create({ roles: ['vacant'] });
    const incidents = () => server.list('admin', `/incidents?instance=${id.split('-')[0]}`);
    expect(await incidents()).toMatchObject([{ code: 'nobody' }]);
    await server.role('vacant', ['dan']);
    await expect.poll(incidents).toEqual([]);
    expect(await isListed('dan', 'claimable', id)).toBe(true);
  });

  test("a sole candidate's task follows their absence, unless the substitute is excluded", async () => {
    await server.user('eve');
    const [open, guarded] = [await create({ users: ['eve'] }), await create({ users: ['eve'] }, { excluded: ['dan'] })];
    expect(await read(open)).toMatchObject({ state: 'RESERVED', owner: 'eve' });
    const away = { substitute: 'dan', from: new Date().toISOString(), until: new Date(Date.now() + 1e6).toISOString() };
    await server.ok('eve', 'PUT', '/users/eve/absences', { absences: [away] });
    await expect.poll(() => read(open)).toMatchObject({ owner: 'dan' });
    expect(await read(guarded)).toMatchObject({ owner: 'eve' });
    await server.ok('eve', 'PUT', '/users/eve/absences', { absences: [] });
    await expect.poll(() => read(open)).toMatchObject({ owner: 'eve' });
  });

  const sendAway = (who, substitute) => {
    const away = { substitute, from: new Date().toISOString(), until: new Date(Date.now() + 1e6).toISOString() };
    return server.ok(who, 'PUT', `/users/${who}/absences`, { absences: substitute ? [away] : [] });
  };

  test('a claimed task follows a chain of absences and comes back, unless it was claimed during one', async () => {
    await server.role('buyers', ['gil', 'hal']);
    await server.user('ida');
    const [before, during] = [await create({ roles: ['buyers'] }), await create({ roles: ['buyers'] })];
    await act('gil', before, 'start');
    await sendAway('ida', 'dan');
    await sendAway('gil', 'ida');
    await expect.poll(() => read(before)).toMatchObject({ owner: 'dan', state: 'RESERVED' });
    await act('gil', during, 'claim');
    expect(await read(during)).toMatchObject({ owner: 'gil' });
    await sendAway('gil');
    await expect.poll(() => read(before)).toMatchObject({ owner: 'gil' });
    expect(await act('dan', before, 'complete', { action: 'approve' })).toBe(404);
  });

  test('while all of a role are away, those of their substitutes who are not excluded may claim its tasks', async () => {
    await server.role('guards', ['jo', 'kim']);
    await server.user('lee');
    const [taken, left] = [
      await create({ roles: ['guards'] }, { excluded: ['lee'] }),
      await create({ roles: ['guards'] }),
    ];
    await sendAway('jo', 'dan');
    expect(await act('dan', taken, 'claim')).toBe(404);
    await sendAway('kim', 'lee');
    await expect.poll(() => isListed('dan', 'claimable', taken)).toBe(true);
    await expect.poll(() => isListed('lee', 'claimable', left)).toBe(true);
    expect(await act('lee', taken, 'claim')).toBe(404);
    expect(await act('dan', taken, 'claim')).toBe(200);
    await sendAway('kim');
    await expect.poll(() => isListed('lee', 'claimable', left)).toBe(false);
    expect(await act('lee', left, 'claim')).toBe(404);
    expect(await act('dan', taken, 'complete', { action: 'approve' })).toBe(200);
  });

  test('a substitute who was only offered a task reads neither it nor its instance after the absence', async () => {
    await server.role('porters', ['max', 'ned']);
    await server.user('oli');
    await sendAway('max', 'dan');
    await sendAway('ned', 'oli');
    const id = await create({ roles: ['porters'] });
    expect(await isListed('oli', 'claimable', id)).toBe(true);
    expect(await act('dan', id, 'complete', { action: 'approve' })).toBe(200);
    await sendAway('ned');
    const statuses = (who) =>
      Promise.all(
        [`/tasks/${id}`, `/instances/${id.split('-')[0]}`].map(
          async (path) => (await server.call(who, 'GET', path)).status,
        ),
      );
    expect([await statuses('oli'), await statuses('dan')]).toEqual([
      [404, 404],
      [200, 200],
    ]);
  });

  test('those who stand in for a whole role are told of its new task', async () => {
    await server.role('cooks', ['pam', 'quin']);
    await server.user('rex', { email: 'rex@example.org' });
    for (const cook of ['pam', 'quin']) await sendAway(cook, 'rex');
    const { observers } = server.services.engine;
    const told = [];
    observers.push((run, events) => void told.push(...noticesOf(run, events)));
    const id = await create({ roles: ['cooks'] });
    observers.pop();
    expect(told).toMatchObject(['pam', 'quin', 'rex'].map((who) => ({ person: { id: who }, notice: { task: id } })));
  });

  test('pages merge the lists of several roles, and skip excluded tasks without coming up short', async () => {
    await server.role('left', ['fay', 'ann']);
    await server.role('right', ['fay', 'ann']);
    const expected = [];
    for (let n = 0; n < 20; n++) {
      const isExcluded = n > 4 && n < 13;
      const id = await create(
        { roles: [['left'], ['right'], ['left', 'right']][n % 3] },
        { excluded: isExcluded ? ['fay'] : [] },
      );
      if (!isExcluded) expected.unshift(id);
    }
    expect((await server.list('fay', '/tasks?list=claimable', 3)).map(({ id }) => id)).toEqual(expected);
  });

  test('search takes words literally, in any case, from title and data', async () => {
    await server.user('gus');
    const wanted = await create({ users: ['gus'] }, { title: 'Ärger', data: { note: '100% 报销\0' } });
    await create({ users: ['gus'] }, { title: 'Ärger', data: { note: '1000' } });
    const found = await server.list('gus', `/tasks?search=${encodeURIComponent('äRGER 100% 报销')}`);
    expect(found.map(({ id }) => id)).toEqual([wanted]);
    expect(await server.list('gus', '/tasks?search=note')).toEqual([]);
  });

  test.each([
    ['short', ''],
    ['long', '长'.repeat(2000)],
  ])('search finds a %s task by its present words, on every list that it passes through', async (who, padding) => {
    await server.user(who);
    const waits = (fruit) => [offer('k', { users: [who, 'dan'] }, { data: { padding, fruit } })];
    const id = await server.begin({ waits: waits('quince') });
    const matches = async (list) => {
      const found = (word) => server.list(who, `/tasks?list=${list}&search=${word}`);
      return [(await found('quince')).length, (await found('medlar')).length];
    };
    expect(await matches('claimable')).toEqual([1, 0]);
    await server.order(id, { waits: waits('medlar') });
    expect(await matches('claimable')).toEqual([0, 1]);
    await act(who, `${id}-k`, 'claim');
    expect(await matches('todo')).toEqual([0, 1]);
    await act(who, `${id}-k`, 'complete', { action: 'approve' });
    expect(await matches('done')).toEqual([0, 1]);
  });

  test('a search of too many words is refused, not cut short', async () => {
    expect((await server.call('dan', 'GET', `/tasks?search=${'a+'.repeat(21)}`)).status).toBe(422);
  });

  test('an open page hears of a change to its own list', async () => {
    const stop = new AbortController();
    const headers = { authorization: `Bearer ${server.tokens.get('dan')}` };
    const response = await fetch(`${server.url}/api/events`, { headers, signal: stop.signal });
    const heard = [];
    response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void heard.push(text) }))
      .catch(() => {});
    const [other] = (await create({ users: ['ann'] })).split('-');
    await create({ users: ['dan'] });
    await expect.poll(() => heard.join('')).toContain('event: change');
    expect(heard.join('')).not.toContain(other);
    stop.abort();
  });
});
