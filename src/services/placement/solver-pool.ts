import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { MAX_PLACEMENT_BODY_BYTES, MAX_PLACEMENT_TIME_MS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { ThreadAnswer } from './solver-thread.ts';

const SOLVER_POOL_LIMITS: PoolLimits = {
  // One core stays free for the server itself.
  threads: Math.min(Math.max(availableParallelism() - 1, 1), 4),
  waiting: 16,
  waitingBytes: 4 * MAX_PLACEMENT_BODY_BYTES,
  deadlineMs: MAX_PLACEMENT_TIME_MS + 15_000,
  heapMegabytes: 1024,
};

export type PoolLimits = {
  threads: number;
  waiting: number;
  waitingBytes: number;
  /** A thread that has not answered by then is ended. */
  deadlineMs: number;
  heapMegabytes: number;
};

// A thread cannot load TypeScript, so this names the built file, from `src/` and `dist/` alike.
const THREAD = new URL('../../../dist/services/placement/solver-thread.js', import.meta.url);

/** A new thread takes longer to load and compile than a scheduler's problem takes to solve. */
const KEEP_IDLE_MS = 600_000;
/** After a larger problem, a thread is ended to give its memory back. */
const KEEP_AFTER_BYTES = 2 ** 22;

type Waiter = { bytes: number; admit(): void };

/** Solves placement problems in threads, a few at a time, in the order of arrival. */
export class SolverPool {
  readonly #limits: PoolLimits;
  readonly #waiting = new Set<Waiter>();
  readonly #closing = new AbortController();
  readonly #idle = new Map<Worker, NodeJS.Timeout>();
  #running = 0;

  constructor(limits: Partial<PoolLimits> = {}) {
    this.#limits = { ...SOLVER_POOL_LIMITS, ...limits };
  }

  /** From a request as JSON to the placement as JSON. `abandoned` frees its thread or its place in the queue. */
  async solve(body: Uint8Array, abandoned: AbortSignal): Promise<string> {
    const cancelled = AbortSignal.any([abandoned, this.#closing.signal]);
    if (cancelled.aborted) throw cancellation();
    if (this.#running < this.#limits.threads) this.#running++;
    else await this.#wait(body.length, cancelled);
    try {
      return await this.#run(body, cancelled);
    } finally {
      this.#handOn();
    }
  }

  close(): void {
    this.#closing.abort();
    for (const thread of this.#idle.keys()) void this.#take(thread).terminate();
  }

  #wait(bytes: number, cancelled: AbortSignal): Promise<void> {
    const waitingBytes = [...this.#waiting].reduce((total, waiter) => total + waiter.bytes, bytes);
    if (this.#waiting.size >= this.#limits.waiting || waitingBytes > this.#limits.waitingBytes) {
      throw new Refusal('too-many', 'Too many placement problems are waiting to be solved. Try again shortly.');
    }
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.#waiting.delete(waiter);
        reject(cancellation());
      };
      const admit = (): void => {
        this.#waiting.delete(waiter);
        cancelled.removeEventListener('abort', leave);
        resolve();
      };
      const waiter = { bytes, admit };
      this.#waiting.add(waiter);
      cancelled.addEventListener('abort', leave, { once: true });
    });
  }

  #handOn(): void {
    const [next] = this.#waiting;
    if (next) next.admit();
    else this.#running--;
  }

  async #run(body: Uint8Array, cancelled: AbortSignal): Promise<string> {
    const { deadlineMs, heapMegabytes } = this.#limits;
    const resourceLimits = { maxOldGenerationSizeMb: heapMegabytes };
    const [idle] = this.#idle.keys();
    const thread = idle ? this.#take(idle) : new Worker(THREAD, { resourceLimits, execArgv: [] });
    const late = AbortSignal.timeout(deadlineMs);
    let answer: ThreadAnswer | undefined;
    try {
      const signal = AbortSignal.any([cancelled, late]);
      thread.postMessage(body);
      [answer] = (await once(thread, 'message', { signal })) as [ThreadAnswer];
      if ('json' in answer) return answer.json;
      throw new Refusal(answer.kind, answer.message);
    } catch (error) {
      if (cancelled.aborted) throw cancellation();
      if (late.aborted) throw new Refusal('unavailable', `The solver did not answer within ${deadlineMs} ms.`);
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new Refusal('too-large', `The problem needs more than ${heapMegabytes} MB of memory.`);
    } finally {
      if (answer && body.length <= KEEP_AFTER_BYTES && !this.#closing.signal.aborted) this.#keep(thread);
      else await thread.terminate();
    }
  }

  #keep(thread: Worker): void {
    thread.unref();
    this.#idle.set(thread, setTimeout(() => void this.#take(thread).terminate(), KEEP_IDLE_MS).unref());
  }

  #take(thread: Worker): Worker {
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
    thread.ref();
    return thread;
  }
}

function cancellation(): Refusal {
  return new Refusal('unavailable', 'The placement was cancelled, because the server is stopping or the caller left.');
}
