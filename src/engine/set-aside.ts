import { setTimeout as sleep } from 'node:timers/promises';
import { LimitError } from '../kernel/effort.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { CommandOptions } from './committer.ts';
import { Computed, type Errand, SetAside } from './computed.ts';
import type { Engine } from './engine.ts';
import { pause } from './incidents.ts';
import type { InstanceMeta } from './instance.ts';
import type { Loop } from './loop.ts';
import type { Work } from './work.ts';

/** A node that dies holds up the instances that it has reserved for this long. A living one renews its reservations. */
const RESERVATION_MS = 6000;
const RENEW_MS = 1500;
const WAIT_MS = 50;
const LOSSES_BEFORE_RESERVING = 2;
/** A reservation does not keep the directory from changing. */
const LOSSES_BEFORE_REFUSING = 10;

export type SubmitOptions = CommandOptions & {
  /** For work that every node would take up: a heavy step reserves its instance at once, and this is then called. */
  onReserved?: () => void;
};

type Command<Result> = (work: Work) => Result | Promise<Result>;

/** Until when another command has reserved an instance, if one has. */
export function reservedUntil({ reserved }: InstanceMeta, { now }: Work): number | undefined {
  return reserved && reserved.until > now ? reserved.until : undefined;
}

/**
 * Computes first, and then commits. A command with a heavy step leaves its transaction, has the step computed on another
 * thread, and runs again with the result, which counts only if all that it rested on is unchanged. One that keeps
 * losing that race reserves the instance, and other steps of it wait. No database lock is held meanwhile.
 * A command that needs a version which this node has not compiled leaves its transaction in the same way.
 */
export class AsideCommands {
  readonly #engine: Engine;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #reservations = new Set<Reservation>();
  /** Those that wait for another's reservation to end. */
  readonly #waiting: (() => void)[] = [];
  readonly #retries: Loop;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#retries = engine.addLoop('reserved instances', async () => this.#retryWaiting());
    engine.addLoop('reservations', async () => {
      await Promise.all([...this.#reservations].map((reservation) => reservation.take()));
      return RENEW_MS;
    });
  }

  submit<Result>(options: SubmitOptions, run: Command<Result>): Promise<Result> {
    const computed = new Computed();
    return this.#attempt(options, computed, run).catch((error: unknown) => {
      if (!(error instanceof SetAside)) throw error;
      const rest = this.#goOn(options, computed, run, error.errand).finally(() => this.#underWay.delete(rest));
      this.#underWay.add(rest);
      return rest;
    });
  }

  /** Resolves when the commands that are now aside have ended. False if there were none. */
  async settle(): Promise<boolean> {
    const wasBusy = this.#underWay.size > 0;
    while (this.#underWay.size > 0) {
      this.#retryWaiting();
      await Promise.race([Promise.allSettled(this.#underWay), sleep(WAIT_MS)]);
    }
    return wasBusy;
  }

  #retryWaiting(): number {
    for (const retry of this.#waiting.splice(0)) retry();
    return RESERVATION_MS;
  }

  #wait(): Promise<void> {
    this.#retries.nudge(WAIT_MS);
    return new Promise((retry) => this.#waiting.push(retry));
  }

  #attempt<Result>(options: CommandOptions, computed: Computed, run: Command<Result>): Promise<Result> {
    return this.#engine.committer.submit(options, (work) => {
      computed.begin();
      work.computed = computed;
      return run(work);
    });
  }

  async #goOn<Result>(
    options: SubmitOptions,
    computed: Computed,
    run: Command<Result>,
    first: Errand,
  ): Promise<Result> {
    let reservation: Reservation | undefined;
    const reserve = async (instance: string): Promise<void> => {
      if (reservation) return;
      reservation = new Reservation(this.#engine, instance);
      this.#reservations.add(reservation);
      await reservation.take();
      options.onReserved?.();
    };
    try {
      for (let errand = first, losses = 0; losses < LOSSES_BEFORE_REFUSING; ) {
        const { instance, isLoad } = errand;
        if (isLoad) {
          const loading = errand.run?.();
          // Background work must not wait for a long load, and must not be taken up again while that goes on.
          const [own] = options.instances ?? [];
          if (own && options.onReserved && (await Promise.race([loading, sleep(WAIT_MS, true)]))) await reserve(own);
          await loading;
        } else {
          if (instance && errand.run && (options.onReserved || losses >= LOSSES_BEFORE_RESERVING))
            await reserve(instance);
          options.onReserved?.();
          await (errand.run?.() ?? this.#wait());
        }
        try {
          return await this.#attempt(options, computed, async (work) => {
            await reservation?.release(work);
            return run(work);
          });
        } catch (error) {
          if (!(error instanceof SetAside)) throw error;
          errand = error.errand;
          if (!errand.isLoad && computed.dropUnused()) losses++;
        }
      }
      throw new Refusal('unavailable', 'People and roles kept changing while this step was computed. Try again.');
    } catch (error) {
      throw error instanceof LimitError ? await this.#refusalFor(error, computed.overLimit) : error;
    } finally {
      if (reservation && this.#reservations.delete(reservation)) await reservation.end();
    }
  }

  /** A caller's input passed the limit. Background steps and messages have raised their incidents themselves. */
  async #refusalFor(error: LimitError, id: string | undefined): Promise<Refusal> {
    if (id === undefined) return new Refusal('invalid', error.message);
    await this.#engine.committer.submit({ instances: [id] }, (work) => pause(this.#engine, work, { id }, error));
    return new Refusal('conflict', `${error.message} An incident pauses it until an administrator retries it.`, {
      reason: 'halted',
    });
  }
}

class Reservation {
  readonly #engine: Engine;
  readonly #instance: string;
  readonly #by: string;
  #isOver = false;

  constructor(engine: Engine, instance: string) {
    this.#engine = engine;
    this.#instance = instance;
    this.#by = engine.newId(engine.database.now());
  }

  /** If another holds the instance, the renewals go on asking for it. */
  take(): Promise<void> {
    return this.#submit((work) =>
      this.#change(work, (meta) => {
        if (this.#isOver || (reservedUntil(meta, work) && meta.reserved?.by !== this.#by)) return undefined;
        meta.reserved = { by: this.#by, until: work.now + RESERVATION_MS };
        return meta.reserved.until;
      }),
    );
  }

  async release(work: Work): Promise<void> {
    await this.#change(work, (meta) => {
      if (meta.reserved?.by !== this.#by) return undefined;
      meta.reserved = undefined;
      this.#engine.scheduler.expect(work, work.now);
      work.afterCommit(() => {
        this.#isOver = true;
      });
      return work.now;
    });
  }

  /** If it cannot be released, it runs out. */
  async end(): Promise<void> {
    if (this.#isOver) return;
    this.#isOver = true;
    await this.#submit((work) => this.release(work)).catch(() => undefined);
  }

  #submit(run: Command<void>): Promise<void> {
    return this.#engine.committer.submit({ instances: [this.#instance] }, run);
  }

  /** `edit` gives the time at which the scheduler is to look at the instance, or nothing if it has changed nothing. */
  async #change(work: Work, edit: (meta: InstanceMeta) => number | undefined): Promise<void> {
    const row = await work.instanceRow(this.#instance);
    if (!row) return;
    const meta: InstanceMeta = JSON.parse(row.ledger);
    const wakeAt = edit(meta);
    if (wakeAt === undefined) return;
    work.saveInstance({ ...row, wake_at: row.wake_at === null ? null : wakeAt, ledger: JSON.stringify(meta) });
  }
}
