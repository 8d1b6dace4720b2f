import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SolverPool } from '../../src/services/placement/solver-pool.ts';
import { TestServer } from '../support/server.ts';
import { fromTimes } from './problems.ts';

const easy = fromTimes([
  [1, 5],
  [4, 2],
]);
/** Never meets its bound, so it takes all the time that it is given. */
const hard = fromTimes(
  Array.from({ length: 60 }, (_, task) => [1, 2, 3, 4, 5].map((node) => 2 + Math.sin(task * task * node))),
);

describe('POST /api/placements', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await TestServer.start();
    await server.user('ann');
    server.tokens.set('nimbus', (await server.ok('admin', 'POST', '/users/ann/tokens', { scope: 'placement' })).token);
  });
  afterAll(() => server.stop());
  const post = (who: string | null, body: unknown, headers = {}) =>
    server.call(who, 'POST', '/placements', body, headers);

  test('answers an administrator or a placement token, and nobody else', async () => {
    const { body } = await post('nimbus', {
      ...easy,
      algorithm: 'greedy',
      seed: 3,
      current: { t0: 'n1', t1: 'n1' },
      moveCost: 1,
    });
    expect(body).toMatchObject({
      assignment: { t0: 'n0', t1: 'n1' },
      loads: { n0: 1, n1: 2 },
      makespan: 2,
      cost: 3,
      current: { makespan: 7, cost: 7 },
      algorithm: 'greedy',
      seed: 3,
    });
    const answers = await Promise.all(['admin', 'ann', null].map((who) => post(who, easy)));
    expect(answers.map(({ status }) => status)).toEqual([200, 403, 401]);
    expect((await server.call('nimbus', 'GET', '/users')).status).toBe(403);
  });

  test.each([
    [{ ...easy, times: [[1], [2]] }, 422, 'times[0] needs one number for each node'],
    [{ ...easy, timeMs: 30_001 }, 422, 'timeMs must be at most 30000'],
    [{ tasks: [], nodes: Array(2001).fill({}) }, 413, 'the limit is 2000'],
    [undefined, 400, 'JSON body'],
  ])('refusal %#', async (problem, status, detail) => {
    expect((await post('admin', problem)).body).toMatchObject({ status, detail: expect.stringContaining(detail) });
  });

  test('serves other calls while it solves', async () => {
    let isSolved = false;
    const solving = post('admin', { ...hard, timeMs: 1000 }).finally(() => {
      isSolved = true;
    });
    let served = 0;
    for (; !isSolved; served++) await server.ok('admin', 'GET', '/users/ann');
    expect((await solving).status).toBe(200);
    expect(served).toBeGreaterThan(20);
  });

  test('a repeated Idempotency-Key gets the first answer', async () => {
    const send = (seed: number) => post('admin', { ...hard, seed, timeMs: 30 }, { 'idempotency-key': 'k' });
    const first = await send(1);
    expect(first.body.makespan).toBeGreaterThan(0);
    expect((await send(1)).body).toEqual(first.body);
    expect((await send(2)).status).toBe(422);
  });

  test('is in the OpenAPI document', async () => {
    const { components } = await server.ok(null, 'GET', '/openapi.json');
    expect(components.schemas.Placement.required).toContain('lowerBound');
  });
});

describe('the solver pool', () => {
  const bytes = (request: object) => Buffer.from(JSON.stringify(request));
  const endless = bytes({ ...hard, timeMs: 30_000 });
  const patient = new AbortController().signal;

  test('bounds its queue, and frees the place of a caller who leaves', async () => {
    const pool = new SolverPool({ threads: 1, waiting: 1 });
    const [running, waiting] = [new AbortController(), new AbortController()];
    const first = pool.solve(endless, running.signal);
    const second = pool.solve(endless, waiting.signal);
    await expect(pool.solve(bytes(easy), patient)).rejects.toMatchObject({ kind: 'too-many' });
    waiting.abort();
    await expect(second).rejects.toThrow('cancelled');
    const third = pool.solve(bytes(easy), patient);
    running.abort();
    await expect(first).rejects.toThrow('cancelled');
    expect(JSON.parse(await third).makespan).toBe(2);
  });

  test('ends a thread at the deadline, or when it runs out of memory', async () => {
    await expect(new SolverPool({ deadlineMs: 200 }).solve(endless, patient)).rejects.toThrow('within 200 ms');
    const bulky = bytes({ nodes: [], tasks: [], times: Array(400_000).fill([[[0.5]]]) });
    await expect(new SolverPool({ heapMegabytes: 16 }).solve(bulky, patient)).rejects.toThrow('more than 16 MB');
  });

  test('a thread that is used again gives each caller their own answer', async () => {
    const pool = new SolverPool({ threads: 1 });
    const makespan = async (work: number) =>
      JSON.parse(await pool.solve(bytes({ nodes: [{ id: 'n' }], tasks: [{ id: 't', work }] }), patient)).makespan;
    expect(await makespan(3)).toBe(3);
    await expect(makespan(-1)).rejects.toMatchObject({ kind: 'invalid' });
    await expect(pool.solve(endless, AbortSignal.timeout(50))).rejects.toThrow('cancelled');
    expect(await Promise.all([4, 5, 6].map(makespan))).toEqual([4, 5, 6]);
    pool.close();
  });

  test('closing cancels what runs and what waits', async () => {
    const pool = new SolverPool({ threads: 1 });
    const all = Promise.allSettled([pool.solve(endless, patient), pool.solve(endless, patient)]);
    pool.close();
    expect(await all).toMatchObject(Array(2).fill({ reason: { kind: 'unavailable' } }));
  });
});
