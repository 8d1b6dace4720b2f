// Budgets of time and memory, measured on a clock that stands still or at the place where they are handed over.

import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { listInstances } from '../../src/engine/queries.ts';
import { Column } from '../../src/languages/dmn/table/match.ts';
import { parseXml } from '../../src/languages/shared/xml/parse.ts';
import { Stylesheets } from '../../src/languages/shared/xml/xslt.ts';
import { ThreadPool } from '../../src/services/threads/pool.ts';
import { flowFile, stepBy } from '../languages/approval/office.ts';
import { TestServer } from '../support/server.ts';
import { equals, holds, times } from './support.ts';

const seen = vi.hoisted(() => ({ budgets: [] as number[], heapMegabytes: 0, realms: 0 }));

vi.mock('../../src/kernel/effort.ts', async (original) => {
  const effort = await original();
  const tryLightly = (msLeft, step) => seen.budgets.push(msLeft()) && effort.tryLightly(msLeft, step);
  return { ...effort, tryLightly };
});
vi.mock('piscina', async (original) => ({
  Piscina: class extends (await original()).Piscina {
    constructor(options) {
      super(options);
      seen.heapMegabytes = options.resourceLimits.maxOldGenerationSizeMb;
    }
  },
}));
vi.mock('../../src/languages/shared/xml/realm.ts', async (original) => ({
  ...(await original()),
  compileProgram: () => [],
  Realm: class {
    number = seen.realms++;
    run = () => 'done';
  },
}));

const FLOW = JSON.stringify(flowFile({ one: stepBy('signers') }, { flow: 'sign' }));
let server: TestServer;
const start = () => server.ok('ann', 'POST', '/instances', { process: 'sign', data: {} });

beforeAll(async () => {
  server = await TestServer.start();
  await server.role('signers', ['bob']);
  await server.user('ann');
  await server.deploy('sign', { 'a.flow.yaml': FLOW });
  // More than a search reads at once.
  for (const _ of times(13)) await Promise.all(times(20, start));
});
afterAll(() => server.stop());

function stopClock() {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  return now;
}

async function budgetDuring(request: () => Promise<unknown>) {
  stopClock();
  seen.budgets.length = 0;
  await request();
  return Math.max(...seen.budgets);
}

equals('LIGHT_STEP_MS', 'what a step gets on the thread that serves requests', () => budgetDuring(start));

equals('MAX_REHEARSED_CASE_MS', 'what a rehearsed case gets', () =>
  budgetDuring(() => server.ok('admin', 'POST', '/flow-rehearsals', { text: FLOW, limit: 1 })),
);

equals('MAX_REHEARSED_CASE_MS', 'what an action of a trial run gets', () =>
  budgetDuring(() => server.ok('admin', 'POST', '/flow-trials', { text: FLOW, initiator: 'ann' })),
);

holds('MAX_PAGE_SEARCH_MS', 'a search that finds nothing', async (ms) => {
  const now = stopClock();
  const test = () => !now.mockReturnValue(ms);
  const { next } = await listInstances(server.services.engine, { id: 'admin', admin: true }, { limit: 1, test });
  return !next;
});

/** A job whose package never comes. */
async function endlessJob() {
  const pool = new ThreadPool();
  onTestFinished(() => pool.close());
  const job = { ended: false };
  await new Promise((begun) => {
    const files = () => new Promise(() => begun(undefined));
    const process = { deployment: 'any', version: 1, process: 'any' };
    pool
      .runMachine({ process, route: {} }, { keyOf: () => 'any', files, directory: server.services.engine.directory })
      .catch(() => {
        job.ended = true;
      });
  });
  return job;
}

holds('MAX_STEP_MS', 'a step on another thread', async (ms) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const job = await endlessJob();
  await vi.advanceTimersByTimeAsync(ms - 1);
  vi.useRealTimers();
  await new Promise((resolve) => setImmediate(resolve));
  return !job.ended;
});

equals('MAX_STEP_BYTES', "a thread's heap", async () => {
  await endlessJob();
  return seen.heapMegabytes * 2 ** 20;
});

holds('MAX_XSLT_REALMS', 'packages that are used in turn', (count) => {
  const packages = times(count, () => new Stylesheets(() => ''));
  const transformAll = () => packages.map((each) => each.transform('a.xsl', parseXml('<a/>'), new Map(), 0));
  transformAll();
  const made = seen.realms;
  transformAll();
  return seen.realms === made;
});

holds('MAX_TABLE_INDEX_BYTES', 'a column that is asked twice', (bytes) => {
  const kinds = times(4096, (index) => ({ constants: [`v${index}`], test: (value) => value === `v${index}` }));
  // Each value makes two classes, and each class has a bit for every rule.
  const cells = times(Math.ceil((8 * bytes) / (2 * kinds.length)), (index) => kinds[index % kinds.length]);
  const column = new Column({ text: 'a', domain: { kind: 'any' }, cells });
  const first = column.candidates('v1');
  return column.candidates('v1') === first;
});
