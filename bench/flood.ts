// How long one caller's requests take while another floods the server: npx tsx bench/flood.ts [sqlite|postgres]
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';
import { type Dialect, newStorage } from '../test/support/databases.ts';
import { quantile } from './scale/requests.ts';
import { Approvals } from './support/approvals.ts';
import { BenchServer } from './support/server.ts';

const CONNECTIONS = 1500;
const [RAMP_MS, TIMED_MS, PATIENCE_MS] = [4000, 5000, 30_000];

type Flood = { url: string; token: string; body?: string };

/** In a process of its own, so that the timed client does not wait for it. It reports the requests that were served. */
function flood({ url, token, body }: Flood): void {
  const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) };
  let served = 0;
  async function send(): Promise<void> {
    for (;;) {
      const answer = await request(url, { method: body ? 'POST' : 'GET', headers, body }).catch(() => undefined);
      await answer?.body.dump();
      if (answer && answer.statusCode < 300) served++;
    }
  }
  for (let count = 0; count < CONNECTIONS; count++) void send();
  process.on('message', () => process.send!(served));
}

async function measure(dialect: Dialect): Promise<void> {
  const storage = await newStorage(dialect);
  const server = await new BenchServer().start(storage);
  try {
    const approvals = await new Approvals().setUp(server);
    const token = await server.hire('flooder');
    await server.call(server.admin, 'PUT', '/roles/requester', { members: ['requester', 'flooder'] });
    const start = JSON.stringify({ process: 'three-steps', data: { ref: 'flood', amount: 1 } });
    const floods = { Starts: ['/instances', start], Reads: ['/instances?limit=10'] };
    console.log(`| ${CONNECTIONS} at once | Served a second | Beside it, a case's longest request: median | Worst |`);
    console.log('| --- | --- | --- | --- |');
    for (const [what, [route, body]] of Object.entries(floods)) {
      const child = fork(import.meta.filename, [
        'flood',
        JSON.stringify({ url: `${server.url}/api${route}`, token, body }),
      ]);
      async function served(): Promise<number> {
        child.send('served?');
        return (await once(child, 'message'))[0];
      }
      // A caller who is starved would otherwise wait for ever.
      const deadline = setTimeout(() => child.kill(), PATIENCE_MS);
      try {
        await sleep(RAMP_MS);
        const [before, began] = [await served(), performance.now()];
        const times: number[] = [];
        while (performance.now() < began + TIMED_MS) times.push(await approvals.runCase(server));
        assert.ok(!child.killed, 'No case got through until the flood was ended.');
        const rate = (((await served()) - before) * 1000) / (performance.now() - began);
        const [median, worst] = [0.5, 1].map((share) => quantile(times, share).toFixed(0));
        console.log(`| ${what} | ${rate.toFixed(0)} | ${median} ms | ${worst} ms |`);
      } finally {
        clearTimeout(deadline);
        child.kill();
      }
    }
  } finally {
    await server.stop();
    await storage.remove();
  }
}

const [role = 'sqlite', given = ''] = process.argv.slice(2);
if (role === 'flood') flood(JSON.parse(given));
else await measure(role as Dialect);
