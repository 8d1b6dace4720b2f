import path from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { joinPages, PageCutter } from '../../src/engine/pages.ts';
import { backUp } from '../../src/services/backup/backup.ts';
import { restore } from '../../src/services/backup/restore.ts';
import { dialects, newStorage } from '../support/databases.ts';
import { offer, startPuppetServer } from '../support/puppet.ts';

const itemOf = (n) => ({ n, text: 'x'.repeat(60), inner: { list: [n] } });
const itemsOf = (count) => Array.from({ length: count }, (_, n) => itemOf(n));

/** Saves a value again and again, as the engine does a state. */
function store() {
  let [pages, paged] = [new Map(), []];
  return (value) => {
    const cutter = new PageCutter(pages, new Map());
    const cut = cutter.split(value, paged);
    const written = [...cutter.pages.keys()].filter((name) => !pages.has(name)).length;
    [pages, paged] = [cutter.pages, cut.paged];
    return { written, count: pages.size, read: joinPages(JSON.stringify(cut.head), paged, pages) };
  };
}

describe('the pages of a value', () => {
  test('give back the same text, whatever is changed in place between saves', () => {
    const edit = fc.tuple(fc.nat(6), fc.nat(700), fc.nat(300), fc.jsonValue({ maxDepth: 2 }));
    const property = fc.property(fc.nat(700), fc.array(edit, { maxLength: 12 }), (size, edits) => {
      const save = store();
      let value = { deep: [{ list: itemsOf(size) }], table: { ...itemsOf(size) } };
      for (const [kind, at, count, json] of edits) {
        const { list } = value.deep[0];
        [
          () => list.splice(at, count),
          () => list.splice(at, 0, ...itemsOf(count)),
          () => list[at]?.inner?.list.push(json),
          () => list.push(json, undefined),
          () => Object.assign(value.table, { [at]: count % 2 ? json : undefined }),
          () => list[at]?.inner && list.splice(at, 1, { inner: list[at].inner, text: list[at].text, n: list[at].n }),
          () => Object.defineProperty(value.table, '__proto__', { value: json, enumerable: true, configurable: true }),
        ][kind]();
        const { read } = save(value);
        expect(JSON.stringify(read)).toBe(JSON.stringify(value));
        if (count % 3 > 0) value = read;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('are written again only where they have changed, and do not multiply', () => {
    const save = store();
    const list = itemsOf(3000);
    const { count } = save({ list });
    expect(count).toBeGreaterThan(20);
    expect(save({ list }).written).toBe(0);
    for (let n = 0; n < 150; n++) {
      list.splice((n * 997) % list.length, 1);
      list.push(itemOf(-n));
      const again = save({ list });
      expect(again.written).toBeLessThanOrEqual(3);
      expect(again.count).toBeLessThanOrEqual(count + 5);
    }
  });
});

describe.each(dialects())('an instance with many tasks on %s', (dialect) => {
  const COUNT = 450;
  let server: Awaited<ReturnType<typeof startPuppetServer>>;
  let other: typeof server;
  beforeAll(async () => {
    server = await startPuppetServer(dialect);
    other = dialect === 'postgres' ? await startPuppetServer(dialect, {}, server) : server;
    for (const id of ['ann', 'bob', 'sub']) await server.user(id);
  });
  afterAll(async () => {
    if (other !== server) await other.stop();
    await server.stop();
  });

  const offers = (candidates, more = {}) => Array.from({ length: COUNT }, (_, n) => offer(`t${n}`, candidates, more));
  const act = (on, who, id, n, operation = 'complete') =>
    on.call(who, 'POST', `/tasks/${id}-t${n}/${operation}`, operation === 'complete' ? { action: 'approve' } : {});
  const task = (id, n) => server.ok('admin', 'GET', `/tasks/${id}-t${n}`);
  const pagesOf = async (id) => (await server.rows('large_values', 'instance', id)).map(({ hash }) => hash);

  test('writes only what a step changed, on any node and after a restart, and keeps no page at its end', async () => {
    const id = await server.begin({ waits: offers({ users: ['ann'] }) });
    const before = await pagesOf(id);
    expect((await act(server, 'ann', id, 150)).status).toBe(200);
    expect(before.length).toBeGreaterThan(8);
    expect((await pagesOf(id)).filter((name) => !before.includes(name))).toHaveLength(2);
    const [{ state, ledger }] = await server.rows('instances', 'id', id);
    expect(state.length + ledger.length).toBeLessThan(2000);

    await server.restart();
    for (const [who, token] of server.tokens) other.tokens.set(who, token);
    const answers = await Promise.all(
      [0, 1, 299, 77, 77, 150].flatMap((n, at) => [act(at % 2 ? other : server, 'ann', id, n), other.instance(id)]),
    );
    expect(answers.flatMap(({ status }) => (status === 'running' ? [] : status)).sort()).toEqual([
      200, 200, 200, 200, 409, 409,
    ]);
    const left = offers({}).flatMap(({ key }, n) => ([0, 1, 77, 150, 299].includes(n) ? [] : `${id}-${key}`));
    expect((await server.instance(id)).tasks.map((one) => one.id)).toEqual(left);
    await server.order(id, { waits: [], end: 'completed' });
    expect(await pagesOf(id)).toEqual([]);
    expect((await task(id, 200)).state).toBe('EXITED');
  });

  test('is passed over by a list that read its row just before it was erased', async () => {
    const [row] = await server.rows('instances', 'id', await server.begin({ waits: offers({ users: ['ann'] }) }));
    expect(await server.services.engine.instanceOf({ ...row, id: 'erased' })).toBeUndefined();
  });

  test('comes back whole from a backup', async () => {
    const id = await server.begin({ waits: offers({ users: ['ann'] }) });
    const [folder, target] = [await newStorage(), await newStorage()];
    const file = path.join(folder.data, 'backup.db');
    await backUp(server.storage, file);
    await restore(file, target);
    const restored = await startPuppetServer('sqlite', {}, { storage: target });
    onTestFinished(async () => {
      await restored.stop();
      await Promise.all([folder.remove(), target.remove()]);
    });
    expect(await restored.instance(id)).toEqual(await server.instance(id));
  });

  test('is as it was after a command that failed once it had saved', async () => {
    const id = await server.begin({ waits: offers({ users: ['ann', 'bob'] }) });
    const { engine } = server.services;
    const failing = engine.submit({ instances: [id] }, async (work) => {
      const run = await engine.require(work, id);
      run.state.waits[5].title = 'Lost';
      run.state.waits.splice(100, 1);
      await run.save();
      expect((await engine.require(work, id)).openTasks.size).toBe(COUNT - 1);
      throw new Error('no');
    });
    await expect(failing).rejects.toThrow('no');
    expect((await act(server, 'ann', id, 5, 'claim')).status).toBe(200);
    expect((await act(server, 'bob', id, 5)).status).toBe(409);
    expect((await act(server, 'bob', id, 100)).status).toBe(200);
    expect(await task(id, 5)).toMatchObject({ title: 'Task t5', owner: 'ann' });
  });

  test('notices a spec that was changed in place, and a suspension', async () => {
    const id = await server.begin({ waits: offers({ users: ['ann', 'bob'] }, { data: { lines: [{ sum: 1 }] } }) });
    const { engine } = server.services;
    await engine.submit({ instances: [id] }, async (work) => {
      const run = await engine.require(work, id);
      await run.save();
      run.state.waits[7].data.lines[0].sum = 2;
      run.state.waits[8].excluded.push('bob');
      await run.save();
    });
    expect([(await task(id, 6)).data, (await task(id, 7)).data]).toEqual([
      { lines: [{ sum: 1 }] },
      { lines: [{ sum: 2 }] },
    ]);
    expect((await act(server, 'bob', id, 8)).status).toBe(404);
    await server.ok('admin', 'POST', `/instances/${id}/suspend`, {});
    expect((await task(id, 9)).state).toBe('SUSPENDED');
  });

  test('follows a change of people, and an absence that begins later', async () => {
    const staff = (members) => server.ok('admin', 'PUT', '/roles/clerks', { members });
    await staff(['bob']);
    const from = Date.now() + 1500;
    const absence = { substitute: 'sub', from: new Date(from).toISOString(), until: '2099-01-01T00:00:00Z' };
    await server.ok('admin', 'POST', '/users/bob/absences', absence);
    const id = await server.begin({ waits: offers({ roles: ['clerks'] }) });
    const owners = async () => [...new Set((await server.instance(id)).tasks.map(({ owner }) => owner))];
    await expect.poll(owners, { timeout: 10_000 }).toEqual(['sub']);
    await staff(['ann']);
    await expect.poll(owners, { timeout: 10_000 }).toEqual([null]);
    expect((await act(server, 'sub', id, 0)).status).toBe(404);
  });
});
