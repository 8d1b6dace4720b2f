import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { withPauses } from '../../src/engine/pauses.ts';
import { compileInSteps, recursionsAmong } from '../../src/kernel/compile.ts';
import { sourceOf } from '../../src/kernel/diagnostic.ts';
import { giveUp, msLeft } from '../../src/kernel/effort.ts';
import { LARGE_VALUE_CHARACTERS } from '../../src/kernel/limits.ts';
import { withoutPause } from '../../src/kernel/steps.ts';
import { machines } from '../../src/services/languages.ts';
import { dialects } from '../support/databases.ts';
import { LARGE_PACKAGES } from '../support/large-packages.ts';
import { TestServer } from '../support/server.ts';

/** A version whose file says `slow` compiles for as long as `isHeld` is set, and one that says `broken` fails while `isBroken` is. */
const compiler = { isHeld: false, isBroken: false, begun: 0 };

function* compile({ paths, read }) {
  const [text] = paths.map(read);
  if (text === 'heavy' && msLeft() < Number.POSITIVE_INFINITY) giveUp();
  if (text === 'slow') compiler.begun++;
  while (text === 'slow' && compiler.isHeld) yield;
  const error = { severity: 'error', code: 'x', message: 'It is broken.', file: '', line: 1, column: 1 };
  return {
    diagnostics: text === 'broken' && compiler.isBroken ? [error] : [],
    processes: paths.map((file) => ({ name: file, file, startable: true, definition: {} })),
  };
}

/** It waits until the time in its data, or else for ever. */
const machine = {
  language: 'waiter',
  compile: (source) => withoutPause(compile(source)),
  compileInSteps: compile,
  start: (_, { data }) => ({ state: data, effects: [], events: [] }),
  step: (_, state, { type }) => ({
    state,
    effects: [],
    events: [],
    ending: { status: type === 'timer' ? 'completed' : 'terminated' },
  }),
  waits: (_, { at }) => (at ? [{ kind: 'timer', key: 't', at }] : []),
  view: () => ({ data: {}, steps: [] }),
};

describe.each(dialects())('a version that a node has not compiled, on %s', (dialect) => {
  let server: TestServer;
  beforeAll(async () => {
    server = await TestServer.start({ dialect, settings: { logLevel: 'silent' }, overrides: { machines: [machine] } });
    await server.deploy('quick', { quick: '' });
  });

  test('is not taken for one that had its number before a failover', async () => {
    const { engine } = server.services;
    await server.deploy('lost', { first: '' });
    // As the new primary has it, from another node.
    await engine.configure({ actor: { id: '@admin', admin: true }, action: 'failed over', target: '' }, (work) => {
      const [version] = engine.deployments.require('lost').versions;
      engine.deployments.collection.set(work, 'lost', { name: 'lost', versions: [{ ...version, deployedAt: 1 }] });
      work.changes.run("UPDATE packages SET files = ? WHERE deployment = 'lost'", '{"second":""}');
    });
    expect(await engine.deployments.processes(engine.database, 'lost', 1)).toMatchObject([{ process: 'second' }]);
  });

  afterEach(() => {
    Object.assign(compiler, { isHeld: false, isBroken: false });
    vi.restoreAllMocks();
  });
  afterAll(() => server.stop());

  const begin = async (process, data = {}) => (await server.ok('admin', 'POST', '/instances', { process, data })).id;
  const rowOf = async (id) =>
    (await server.services.engine.database.all('SELECT * FROM instances WHERE id = ?', id))[0];
  const terminate = (id) => server.ok('admin', 'POST', `/instances/${id}/terminate`, {});

  /** Instances of a version that is no longer the current one, so that a restart does not compile it. */
  async function leftBehind(name, text, count) {
    await server.deploy(name, { [name]: text });
    const ids = [];
    while (ids.length < count) ids.push(await begin(name));
    await server.deploy(name, { [name]: '' });
    await server.restart();
    compiler.begun = 0;
    return ids;
  }

  test('is compiled once for all who ask, while no transaction is open and other requests are answered', async () => {
    const ids = await leftBehind('a', 'slow', 3);
    compiler.isHeld = true;
    const answers = Promise.all([
      terminate(ids[0]),
      terminate(ids[1]),
      server.ok('admin', 'GET', `/instances/${ids[2]}`),
    ]);
    await vi.waitFor(() => expect(compiler.begun).toBe(1));

    await terminate(await begin('quick'));
    // A change of the catalog runs alone, so it would wait for any transaction that was left open.
    await server.ok('admin', 'PUT', '/users/ann', { name: 'Ann' });
    expect((await rowOf(ids[0])).status).toBe('running');

    compiler.isHeld = false;
    expect((await answers).map(({ status }) => status)).toEqual(['terminated', 'terminated', 'running']);
    expect(compiler.begun).toBe(1);
  });

  test('holds up no timer but its own, which is not taken up again and again', async () => {
    const [id] = await leftBehind('b', 'slow', 1);
    const { engine } = server.services;
    compiler.isHeld = true;
    const submit = vi.spyOn(engine, 'submit');
    const due = 'UPDATE instances SET state = ?, wake_at = 1 WHERE id = ?';
    await engine.submit({}, ({ changes }) => changes.run(due, '{"at":1}', id));
    const other = await begin('quick', { at: 2 });

    await vi.waitFor(async () => expect((await rowOf(other)).status).toBe('completed'), 5000);
    expect(compiler.begun).toBe(1);
    expect(submit.mock.calls.filter(([{ instances }]) => instances?.includes(id))).toHaveLength(1);
    compiler.isHeld = false;
    await vi.waitFor(async () => expect((await rowOf(id)).status).toBe('completed'), 5000);
  });

  test('is loaded for a command that needs more versions than it may lose races, and for a change of the catalog', async () => {
    for (let version = 1; version <= 13; version++) await server.deploy('c', { c: '' });
    await server.restart();
    const { engine } = server.services;
    const change = { actor: { id: '@admin', admin: true }, action: 'test', target: 'c' };
    const languages = await engine.configure(change, async (work) => {
      const found = [];
      for (let version = 1; version <= 12; version++)
        found.push((await engine.processOf(work, { deployment: 'c', version, process: 'c' })).machine.language);
      return found;
    });
    expect(languages).toEqual(Array(12).fill('waiter'));
  });

  test('that no longer compiles still lets its instances be ended', async () => {
    const [id] = await leftBehind('d', 'broken', 1);
    compiler.isBroken = true;
    expect((await terminate(id)).status).toBe('terminated');
  });

  test('keeps a server neither from starting nor from stopping', { skip: dialect !== 'sqlite' }, async () => {
    await server.deploy('e', { e: 'slow' });
    Object.assign(compiler, { isHeld: true, begun: 0 });
    await server.restart();
    await terminate(await begin('quick'));
    expect(compiler.begun).toBe(1);

    const { deployments, database } = server.services.engine;
    const loading = deployments.processes(database, 'e', 1);
    deployments.close();
    await expect(loading).rejects.toThrow('The server is stopping.');
    compiler.isHeld = false;
    await server.restart();
  });

  test('a large package is stored short, and read back as it was sent', async () => {
    vi.spyOn(server.services.threads, 'run').mockResolvedValue([]);
    const files = { g: 'A "line" \\ of 文字 😀\r\n\0'.repeat(LARGE_VALUE_CHARACTERS / 10), 'g/"2"': '' };
    await server.deploy('g', files);
    const [row] = await server.services.engine.database.all('SELECT files FROM packages WHERE deployment = ?', 'g');
    expect(row.files.length).toBeLessThan(files.g.length / 10);
    expect((await server.ok('admin', 'GET', '/deployments/g/versions/1')).files).toEqual(files);
  });

  test('a small package is checked in place, unless its check gives up', async () => {
    const check = vi.spyOn(server.services.threads, 'run').mockResolvedValue([]);
    await server.deploy('f', { f: '' });
    expect(check).not.toHaveBeenCalled();
    expect((await server.deploy('f', { f: 'heavy' })).version).toBe(2);
    expect(check).toHaveBeenCalledExactlyOnceWith('check', { f: 'heavy' });
  });
});

test.each(Object.keys(LARGE_PACKAGES))('twice as much %s is built in about twice as many steps', (kind) => {
  const [small, large] = [120_000, 240_000].map((bytes) => {
    const steps = compileInSteps(machines, { ...sourceOf(LARGE_PACKAGES[kind](bytes)), isDeployed: true });
    for (let count = 0; ; count++) {
      const { done, value } = steps.next();
      if (!done) continue;
      expect(value.diagnostics).toEqual([]);
      return count;
    }
  });
  expect(small).toBeGreaterThan(500);
  expect(large / small).toBeGreaterThan(1.7);
});

test('jobs that run together share their slices and take turns', async () => {
  const order = [];
  function* job(name) {
    for (let step = 0; step < 3; step++) {
      // Longer than a slice.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
      order.push(name);
      setTimeout(() => order.push('request'));
      yield;
    }
  }
  await Promise.all([withPauses(job('a')), withPauses(job('b'))]);
  expect(order.join(' ')).toMatch(/^([ab] request ){5}[ab] request$/);
  expect(order.indexOf('b')).toBeLessThan(order.lastIndexOf('a'));
});

test('only the processes on a circle of calls are told that they would call themselves', () => {
  const calls = { in: ['a'], a: ['out', 'b'], b: ['c', 'missing'], out: [], self: ['self'] };
  const processes = Object.entries(calls).map(([name, calls]) => ({ name, file: name, calls }));
  expect(recursionsAmong(processes)).toHaveLength(1);
  expect(recursionsAmong(processes, [{ name: 'c', file: 'c', calls: ['a'] }]).map(({ message }) => message)).toEqual([
    '"a" would call itself: a → b → c → a.',
    '"b" would call itself: b → c → a → b.',
    '"self" would call itself: self → self.',
  ]);
});
