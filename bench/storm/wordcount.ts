import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Nimbus } from './cluster.ts';
import { type Corpus, expectedCounts, makeCorpus } from './corpus.ts';
import { EXECUTORS_EACH, PAGE_MS, type Scheduler, SUPERVISORS } from './design.ts';
import { replaceFile, until, WORK } from './processes.ts';

const PAGE_BYTES = 80;
const SETTINGS = {
  'topology.workers': SUPERVISORS.length,
  'topology.acker.executors': SUPERVISORS.length,
  'topology.max.spout.pending': 3,
  'topology.message.timeout.secs': 10,
  // Each splitter gets an equal part of the input, wherever it runs.
  'topology.disable.loadaware.messaging': true,
  // The scheduler's window is three seconds here, in which a splitter executes about 15 tuples.
  'topology.stats.sample.rate': 1,
};

/** The resource-aware scheduler is told the truth: three splitters fill a supervisor, and the rest cost little. */
const DECLARED = {
  conf: { 'topology.component.cpu.pcore.percent': 0.25, 'topology.worker.max.heap.size.mb': 4096 },
  splitConf: { 'topology.component.cpu.pcore.percent': 30 },
};

/** With Storm's default wait, forty idle executors would take more than half of the quotas. */
export const SLEEP_WHEN_IDLE = {
  'topology.bolt.wait.strategy': 'org.apache.storm.policy.WaitStrategyPark',
  'topology.bolt.wait.park.microsec': 20_000,
  'topology.spout.wait.progressive.level3.sleep.millis': 20,
};

/** `placement` names every executor's host, and `splitters` counts those on each supervisor. */
export type Placed = { placement: string; splitters: number[] };
type Options = { corpus?: Corpus; pageMs?: number; logsCounts?: boolean };

/** One submission of the topology. It gets its input and gives its counts through the files of `FileFeed.java`. */
export class WordCount {
  readonly #nimbus: Nimbus;
  readonly #options: Required<Options>;
  readonly #folder = mkdtempSync(path.join(WORK, 'trial-'));
  #released = 0;

  constructor(nimbus: Nimbus, { corpus = makeCorpus(PAGE_BYTES), pageMs = PAGE_MS, logsCounts = true }: Options = {}) {
    this.#nimbus = nimbus;
    this.#options = { corpus, pageMs, logsCounts };
  }

  async submit(scheduler: Scheduler, settings: object): Promise<void> {
    const { corpus, ...options } = this.#options;
    writeFileSync(path.join(this.#folder, 'corpus'), corpus.map((page) => page.join(' ')).join('\n'));
    writeFileSync(path.join(this.#folder, 'released'), '0');
    const { conf, splitConf } = scheduler === 'resource-aware' ? DECLARED : { conf: {}, splitConf: {} };
    await this.#nimbus({
      do: 'submit',
      conf: { ...SETTINGS, ...conf, ...settings, 'bench.scheduler': scheduler, 'leafcutter.algorithm': scheduler },
      splitConf,
      folder: this.#folder,
      executorsEach: EXECUTORS_EACH,
      ...options,
    });
    await until('the topology is placed', async () => (await this.placed()).placement);
  }

  async placed(): Promise<Placed> {
    const { status = '', splitters = {}, placement = [] } = await this.#nimbus({ do: 'describe' });
    if (/^(Placed by|Left to) Storm's/.test(status)) throw new Error(status);
    return { placement: placement.join(), splitters: SUPERVISORS.map(({ host }) => splitters[host] ?? 0) };
  }

  async opened(): Promise<void> {
    await until('the spouts are open', () => this.#logs('acked-').length === EXECUTORS_EACH);
  }

  /** Releases more pages, and gives the seconds after which each was acked, in order. */
  async count(pages: number, meanwhile?: (seconds: number) => Promise<void>): Promise<number[]> {
    const first = this.#released;
    this.#released += pages;
    const startedAt = Date.now();
    replaceFile(path.join(this.#folder, 'released'), String(this.#released));
    const acks = async (): Promise<number[] | undefined> => {
      await meanwhile?.((Date.now() - startedAt) / 1000);
      const lines = this.#logs('acked-').flat();
      const times = new Map(
        lines.map((line) => line.split(' ').map(Number) as [number, number]).filter(([page]) => page >= first),
      );
      return times.size === pages ? [...times.values()] : undefined;
    };
    const times = await until(`${pages} pages are counted`, acks, 500);
    return times.map((time) => (time - startedAt) / 1000).sort((a, b) => a - b);
  }

  /** Checks the counts, kills the topology, and waits for its workers to end. */
  async finish(): Promise<void> {
    const { corpus, logsCounts } = this.#options;
    if (logsCounts && !isDeepStrictEqual(new Set(this.#logs('counts').flat()), expectedCounts(corpus, this.#released)))
      throw new Error(`The counts in ${this.#folder} are wrong.`);
    await this.#nimbus({ do: 'kill' });
    await until('it is gone', async () => !workersRun() && (await this.#nimbus({ do: 'count' })).topologies === 0);
  }

  #logs(prefix: string): string[][] {
    const names = readdirSync(this.#folder).filter((name) => name.startsWith(prefix));
    return names.map((name) => readFileSync(path.join(this.#folder, name), 'utf8').split('\n').slice(0, -1));
  }
}

/** A supervisor removes a worker's folder once its process has ended. */
function workersRun(): boolean {
  const folders = SUPERVISORS.map(({ index }) => path.join(WORK, `supervisor-${index}/workers`));
  return folders.some((folder) => existsSync(folder) && readdirSync(folder).length > 0);
}
