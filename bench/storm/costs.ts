// Measures what Storm itself spends on a tuple, for the constants of Cost.java: npx tsx bench/storm/costs.ts
// The CPU time of the workers' threads is read from the kernel. The JVMs use their optimising compiler.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from './cluster.ts';
import { makeCorpus } from './corpus.ts';
import { EXECUTORS_EACH, SUPERVISORS } from './design.ts';
import { isolated } from './isolation.ts';
import { SLEEP_WHEN_IDLE, WordCount } from './wordcount.ts';

const OPTIMISING = {
  'topology.worker.childopts': '-XX:TieredStopAtLevel=4',
  'topology.stats.sample.rate': 0.05,
  'topology.message.timeout.secs': 60,
};
const CORPUS = makeCorpus(64 * 1024);
const COUNTING_ONLY = { corpus: CORPUS, pageMs: 0, logsCounts: false };
const ROUNDS_OF_THE_CORPUS = 80;
const IDLE_SECONDS = 5;
/** The kernel keeps 15 characters of a thread's name. */
const THREADS = {
  counters: /^Thread-\d+-count/,
  ackers: /^Thread-\d+-__ack/,
  transport: /^(Netty|client-work|Worker-Trans)/,
};

function cpuSeconds(threads: RegExp): number {
  const read = (file: string): string => readFileSync(file, 'utf8');
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry) && read(`/proc/${entry}/cmdline`).includes('daemon.worker.Worker'))
    .flatMap((worker) => readdirSync(`/proc/${worker}/task`).map((thread) => `/proc/${worker}/task/${thread}`))
    .filter((thread) => threads.test(read(`${thread}/comm`)))
    .reduce((total, thread) => total + Number.parseInt(read(`${thread}/schedstat`), 10) / 1e9, 0);
}

async function spentDuring(work: () => Promise<unknown>): Promise<Record<string, number>> {
  const before = Object.entries(THREADS).map(([name, threads]) => ({ name, threads, seconds: cpuSeconds(threads) }));
  await work();
  return Object.fromEntries(before.map(({ name, threads, seconds }) => [name, cpuSeconds(threads) - seconds]));
}

await isolated(async () => {
  const nimbus = await startCluster();

  const idle = new WordCount(nimbus, COUNTING_ONLY);
  await idle.submit('default', OPTIMISING);
  await idle.opened();
  await idle.count(CORPUS.length);
  await sleep(1000 * IDLE_SECONDS);
  const { counters } = await spentDuring(() => sleep(1000 * IDLE_SECONDS));
  console.log(`An idle executor: ${(counters! / EXECUTORS_EACH / IDLE_SECONDS).toFixed(4)} cores`);
  await idle.finish();

  const busy = new WordCount(nimbus, COUNTING_ONLY);
  await busy.submit('default', { ...OPTIMISING, ...SLEEP_WHEN_IDLE });
  await busy.opened();
  await busy.count(2 * ROUNDS_OF_THE_CORPUS * CORPUS.length);
  const spent = await spentDuring(() => busy.count(ROUNDS_OF_THE_CORPUS * CORPUS.length));
  // A counter takes each word and sends an ack, which an acker takes. Both are spread evenly over the workers.
  const words = ROUNDS_OF_THE_CORPUS * CORPUS.reduce((total, page) => total + new Set(page).size, 0);
  const crossings = 2 * words * (1 - 1 / SUPERVISORS.length);
  const microseconds = (seconds: number, count: number): string => `${((1e6 * seconds) / count).toFixed(2)} µs`;
  console.log(`A tuple in or out: ${microseconds(spent.counters! + spent.ackers!, 3 * words)}`);
  console.log(`A tuple between workers: ${microseconds(spent.transport!, crossings)} more`);
  await busy.finish();
});
