import { availableParallelism } from 'node:os';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { LimitError } from '../../src/kernel/effort.ts';
import { LARGE_VALUE_CHARACTERS, MAX_STEP_BYTES } from '../../src/kernel/limits.ts';
import { ThreadPool } from '../../src/services/threads/pool.ts';
import {
  processXml,
  receive,
  reply,
  SHOP_WSDL,
  START,
  say,
  sequence,
  set,
  show,
  wait,
} from '../languages/bpel/run/shop-files.ts';
import { ADMIN_TOKEN } from '../support/client.ts';
import { dialects } from '../support/databases.ts';
import { TestServer } from '../support/server.ts';

const ITEM = '<item>a fairly ordinary line of an order</item>';
const COUNT = Math.ceil(LARGE_VALUE_CHARACTERS / ITEM.length) + 10;
const LARGE = ITEM.repeat(COUNT);
const SLOW = 'count($in.body/*[count(../*[count(../*[count(../*) > 0]) > 0]) > 0])';

async function shop(server, name, body, options = {}) {
  const files = { 'shop.bpel': processXml(body, { bare: true, ...options }), 'shop.wsdl': SHOP_WSDL, ...options.files };
  const [{ url }] = (await server.deploy(name, files)).endpoints;
  return async (operation, id, items = '', headers = {}, header = '') => {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${ADMIN_TOKEN}`,
        'content-type': 'text/xml',
        soapaction: operation,
        ...headers,
      },
      body: `<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Header>${header}</e:Header><e:Body>
        <order xmlns="urn:shop"><id>${id}</id>${items}</order></e:Body></e:Envelope>`,
    });
    const text = await response.text();
    return response.ok ? (/<(?:\w+:)?answer[^>]*>([^<]*)/.exec(text)?.[1] ?? '') : `${response.status} ${text}`;
  };
}
const instancesOf = (server, deployment) => server.list('admin', `/instances?deployment=${deployment}`);
const incidentsOf = async (server, id) =>
  (await server.list('admin', '/incidents')).filter(({ instance }) => instance === id);

/** Keeps the first message in `box`, answers each `ask` without reading that, and counts its items for `other`. */
const KEEPER = sequence(
  START,
  set('$box', '$in.body'),
  reply('start'),
  `<flow><while><condition>true()</condition>${sequence(receive('ask'), say('.'), reply('ask'))}</while>
    <while><condition>true()</condition>
      ${sequence(receive('other'), show('count($box/s:item)'), reply('other'))}</while>
    ${sequence(receive('note'), set('$box', '$in.body'))}</flow>`,
);

describe.each(dialects())('on %s', (dialect) => {
  let server: TestServer;
  let send: Awaited<ReturnType<typeof shop>>;
  beforeAll(async () => {
    server = await TestServer.start({ dialect, settings: { logLevel: 'silent' } });
    send = await shop(server, 'keeper', KEEPER);
  });
  afterEach(() => vi.restoreAllMocks());
  afterAll(() => server.stop());

  const stored = (id) => server.services.engine.database.all('SELECT hash FROM large_values WHERE instance = ?', id);

  /** Runs `meanwhile` after each heavy step is computed and before it is committed, until it gives false. */
  function race(meanwhile) {
    const { threads } = server.services;
    const runMachine = threads.runMachine.bind(threads);
    return vi.spyOn(threads, 'runMachine').mockImplementation(async (job, surroundings) => {
      const result = await runMachine(job, surroundings);
      if (job.calls) await meanwhile();
      return result;
    });
  }

  test('a large value is stored apart, read only by the steps that need it, and deleted when it is replaced', async () => {
    expect(await send('start', 1, LARGE)).toBe('');
    const [{ id, data }] = await instancesOf(server, 'keeper');
    expect(data.variables.box).toMatch(/^\(\d+ characters\)$/);
    expect((await server.ok('admin', 'GET', `/instances/${id}`)).data.variables.box).toContain(LARGE);
    expect((await server.services.engine.read(id)).row.state.length).toBeLessThan(5000);

    const jobs = race(() => {});
    expect(await send('ask', 1)).toBe('.');
    expect(jobs).not.toHaveBeenCalled();
    expect(await send('other', 1)).toBe(`.${COUNT}`);
    expect([jobs.mock.calls.length, (await stored(id)).length]).toEqual([1, 1]);
    await send('note', 1);
    expect(await stored(id)).toEqual([]);
  });

  test('a step that loses its race is computed again, and one that keeps losing makes the others wait', async () => {
    await send('start', 2, LARGE);
    const asks = [];
    const jobs = race(async () => {
      asks.push(send('ask', 2));
      if (asks.length <= 2) await asks.at(-1);
      else expect(await Promise.race([asks.at(-1), new Promise((go) => setTimeout(go, 300, 'waits'))])).toBe('waits');
    });
    expect(await send('other', 2)).toBe(`..${COUNT}`);
    expect(await Promise.all(asks)).toEqual(['.', '..', `..${COUNT}.`]);
    expect(jobs).toHaveBeenCalledTimes(3);
  });

  test('a large request that is sent twice at once under one key counts once', async () => {
    const before = (await instancesOf(server, 'keeper')).length;
    const twice = [1, 2].map(() => send('start', 3, LARGE, { 'idempotency-key': 'once' }));
    expect(await Promise.all(twice)).toEqual(['', '']);
    expect((await instancesOf(server, 'keeper')).length).toBe(before + 1);
  });

  test('a large request gets the same faults as a small one', async () => {
    const header = '<h xmlns="urn:h" e:mustUnderstand="1"/>';
    for (const items of ['', LARGE]) {
      expect(await send('start', 4, items, {}, header)).toMatch(/^500 .*:MustUnderstand</);
      expect(await send('start', 4, `${items}<open>`)).toMatch(/^400 .*not well-formed/);
    }
  });

  test('a heavy timer step holds up no other instance, and is computed once', async () => {
    const later = (activity) => sequence(START, reply('start'), wait(0.1), activity);
    const heavy = await shop(server, 'heavy-timer', later(show('count($in.body/s:item)')));
    const light = await shop(server, 'light-timer', later(say('.')));
    const statusOf = async (deployment) => (await instancesOf(server, deployment))[0].status;
    let calls = 0;
    race(async () => {
      if (++calls !== 2) return;
      await light('start', 1);
      await expect.poll(() => statusOf('light-timer')).toBe('completed');
    });
    await heavy('start', 1, LARGE);
    await expect.poll(() => statusOf('heavy-timer')).toBe('completed');
    expect([calls, await statusOf('light-timer')]).toEqual([2, 'completed']);
  });
});

describe('past a limit', () => {
  const limits = { ms: 1500, bytes: MAX_STEP_BYTES };
  let server: TestServer;
  beforeAll(async () => {
    const overrides = { threads: new ThreadPool(limits) };
    server = await TestServer.start({ dialect: dialects().at(-1), settings: { logLevel: 'silent' }, overrides });
  });
  afterAll(() => server.stop());

  test('a first message becomes one incident, is not tried again, and starts its instance when it is retried', async () => {
    const send = await shop(server, 'slow', sequence(START, show(SLOW), reply('start')));
    const jobs = vi.spyOn(server.services.threads, 'runMachine');
    const key = { 'idempotency-key': 'slow' };
    limits.ms = 20;
    const answer = send('start', 1, '<item/>'.repeat(30), key);
    expect((await fetch(`${server.url}/health/ready`)).status).toBe(200);
    expect(await answer).toMatch(/^500 .*stopped after 0.02 seconds.*with an incident/);
    const [{ id, paused }] = await instancesOf(server, 'slow');
    await server.services.engine.settle();
    expect([paused, (await incidentsOf(server, id)).length, jobs.mock.calls.length]).toEqual([true, 1, 1]);

    limits.ms = 60_000;
    await server.ok('admin', 'POST', `/instances/${id}/retry`);
    await expect.poll(async () => (await instancesOf(server, 'slow'))[0].status).toBe('completed');
    expect(await send('start', 1, '<item/>'.repeat(30), key)).toBe('31');
    const history = await server.list('admin', `/instances/${id}/history`);
    expect(history.map(({ type }) => type).filter((type) => type === 'instance.started')).toHaveLength(1);
  });

  test('a step that read the directory is not tried again for a change of staff meanwhile', async () => {
    const send = await shop(server, 'staffed', sequence(START, show(SLOW), reply('start')));
    let jobs = 0;
    vi.spyOn(server.services.threads, 'runMachine').mockImplementation(async (_, { directory }) => {
      directory.person('ann');
      await server.user(`newcomer-${++jobs}`);
      throw new LimitError('The work was stopped.');
    });
    const answer = await send('start', 1, '<item/>'.repeat(300));
    vi.restoreAllMocks();
    expect([answer, jobs]).toEqual([expect.stringMatching(/^500 .*with an incident/), 1]);
  });

  test('a background step becomes one incident, and its instance can be terminated', async () => {
    const send = await shop(server, 'slow-later', sequence(START, reply('start'), wait(0.05), show(SLOW)));
    limits.ms = 20;
    await send('start', 1, '<item/>'.repeat(300));
    const [{ id }] = await instancesOf(server, 'slow-later');
    await expect
      .poll(() => incidentsOf(server, id))
      .toMatchObject([{ message: expect.stringContaining('stopped after') }]);
    expect((await server.ok('admin', 'POST', `/instances/${id}/terminate`)).status).toBe('terminated');
  });

  test('a step that needs too much memory is stopped', async () => {
    const small = await TestServer.start({
      settings: { logLevel: 'silent' },
      overrides: { threads: new ThreadPool({ ms: 60_000, bytes: 100 * 2 ** 20 }) },
    });
    const grow = `<while><condition>true()</condition>${sequence(set('$box/*[1]', '$box'), set('$box/*[2]', '$box'))}</while>`;
    const send = await shop(small, 'hungry', sequence(START, set('$box', '$in.body'), grow, reply('start')));
    const answer = send('start', 1, `<a/><b/>${'<c d="e"/>'.repeat(5000)}`);
    await expect
      .poll(() => small.list('admin', '/incidents'), { timeout: 50_000 })
      .toMatchObject([{ message: expect.stringContaining('stopped at 100 MB of memory') }]);
    await small.stop();
    await answer;
  });
});

test("one deployment's heavy steps leave a thread for other work", async () => {
  const pool = new ThreadPool();
  const job = { process: { deployment: 'greedy', version: 1, process: 'p' }, route: {} };
  const never = { keyOf: () => new Promise(() => {}) };
  const stuck = Array.from({ length: availableParallelism() + 3 }, () => pool.runMachine(job, never).catch(String));
  expect(await pool.run('zip', {})).toBeInstanceOf(Uint8Array);
  await pool.close();
  for (const outcome of await Promise.all(stuck)) expect(outcome).toMatch(/stopping/);
});
