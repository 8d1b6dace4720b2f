import { availableParallelism } from 'node:os';
import { MessageChannel } from 'node:worker_threads';
import limitConcurrency, { type LimitFunction } from 'p-limit';
import { Piscina } from 'piscina';
import { errorOf, failureOf, type MachineJob, type Surroundings, type Threads } from '../../engine/machine-job.ts';
import { LimitError } from '../../kernel/effort.ts';
import { MAX_STEP_BYTES, MAX_STEP_MS, MAX_WAITING_JOBS } from '../../kernel/limits.ts';
import type { Machine } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { StorageError } from '../../storage/database.ts';
import { machines } from '../languages.ts';
import type { Jobs, Outcome, Question, Task } from './main.ts';

// A thread cannot load TypeScript, so this names the built file, from `src/` and `dist/` alike.
const MAIN = new URL('../../../dist/services/threads/main.js', import.meta.url);
const IDLE_MS = 60_000;
/** Requests go first when the cores are full. */
const NICENESS = 10;
/** With one thread, one slow step would hold up every other heavy one of its lane. */
const THREADS_PER_LANE = Math.max(2, availableParallelism());

export type JobLimits = { ms: number; bytes: number };
type Job = [name: keyof Jobs, args: unknown[], answer?: (question: Question) => unknown];

/**
 * Runs heavy work beside the thread that serves requests, under limits of time and memory. A lane, which is a deployment
 * or a kind of job, runs one job for each core. One thread more is left for the others.
 */
export class ThreadPool implements Threads {
  readonly #limits: JobLimits;
  readonly #lanes = new Map<string, LimitFunction>();
  #pool?: Piscina<Task, Outcome>;
  #isClosed = false;

  constructor(limits: JobLimits = { ms: MAX_STEP_MS, bytes: MAX_STEP_BYTES }) {
    this.#limits = limits;
  }

  canRun(machine: Machine): boolean {
    return machines.includes(machine);
  }

  runMachine(job: MachineJob, surroundings: Surroundings): Promise<unknown> {
    return this.#runInLane(`deployment ${job.process.deployment}`, 'machine', [job], ({ about, args }) => {
      if (about === 'directory')
        return Reflect.apply(Reflect.get(surroundings.directory, args[0]), surroundings.directory, args.slice(1));
      return Reflect.apply(surroundings[about as 'files'], surroundings, args);
    });
  }

  /** One of the jobs in `main.ts`. One that passes a limit is refused. */
  async run<Name extends Exclude<keyof Jobs, 'machine'>>(
    name: Name,
    ...args: Parameters<Jobs[Name]>
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    try {
      return (await this.#runInLane(name, name, args)) as Awaited<ReturnType<Jobs[Name]>>;
    } catch (error) {
      throw error instanceof LimitError ? new Refusal('too-large', error.message) : error;
    }
  }

  /** Jobs under way are given up. Nothing of them was committed, so they are done again when they are next wanted. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#pool?.destroy();
  }

  async #runInLane(lane: string, ...job: Job): Promise<unknown> {
    const limit = this.#lanes.get(lane) ?? limitConcurrency(THREADS_PER_LANE);
    this.#lanes.set(lane, limit);
    if (limit.activeCount + limit.pendingCount >= THREADS_PER_LANE + MAX_WAITING_JOBS)
      throw new StorageError('unavailable', new Error('Too many heavy steps are waiting.'));
    return limit(() => this.#run(...job));
  }

  async #run(...[name, args, answer]: Job): Promise<unknown> {
    const pool = this.#open();
    const { ms, bytes } = this.#limits;
    const { port1: ours, port2: port } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    const late = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    let outage: StorageError | undefined;
    ours.on('message', async (question: Question) => {
      // Its time in the queue does not count.
      if (question.about === 'start') timer = setTimeout(() => late.abort(), ms);
      try {
        ours.postMessage({
          value: question.about === 'start' ? undefined : await answer?.(question),
        } satisfies Outcome);
      } catch (error) {
        if (error instanceof StorageError) outage = error;
        ours.postMessage({ failure: failureOf(error) } satisfies Outcome);
      }
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
    const outcome = await pool
      .run({ name, args, port, answered }, { signal: late.signal, transferList: [port] })
      .catch((error: NodeJS.ErrnoException): never => {
        if (this.#isClosed) throw stopping();
        if (late.signal.aborted)
          throw new LimitError(`The work was stopped after ${ms / 1000} seconds. Make it do less at once.`);
        if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        throw new LimitError(`The work was stopped at ${bytes / 2 ** 20} MB of memory. Make it do less at once.`);
      })
      .finally(() => {
        clearTimeout(timer);
        ours.close();
      });
    if (outage) throw outage;
    if ('failure' in outcome) throw errorOf(outcome.failure);
    return outcome.value;
  }

  #open(): Piscina<Task, Outcome> {
    if (this.#isClosed) throw stopping();
    this.#pool ??= new Piscina({
      filename: MAIN.href,
      minThreads: 0,
      maxThreads: THREADS_PER_LANE + 1,
      idleTimeout: IDLE_MS,
      niceIncrement: NICENESS,
      resourceLimits: { maxOldGenerationSizeMb: this.#limits.bytes / 2 ** 20 },
      execArgv: [],
    });
    return this.#pool;
  }
}

/** Like a database that is away, it is nobody's fault, and raises no incident. */
function stopping(): StorageError {
  return new StorageError('unavailable', new Error('The server is stopping.'));
}
