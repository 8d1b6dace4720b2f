import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { MAX_QUEUED_COMMANDS } from '../kernel/limits.ts';
import { Refusal } from '../kernel/refusal.ts';
import { type Database, StorageError, type Transaction } from '../storage/database.ts';
import type { Catalog } from './catalog.ts';
import { FirstResults, type Once } from './idempotency.ts';
import { Work } from './work.ts';

/** A batch takes no further command once it has run this long, so that slow steps do not hold back answers. */
const BATCH_BUDGET_MS = 50;

export const MAX_BATCH_COMMANDS = 256;
/** So few are not spread over several lanes. */
const FEW_COMMANDS = 4;

export type CommandOptions = {
  /** Instances and names that it will lock. Told in advance, a batch locks them in order and in one query. */
  instances?: readonly string[];
  locks?: readonly string[];
  /** Its result must then be JSON, since a repeat gets it from the database. */
  once?: Once;
  /** Throws if its sender may not act, as the catalog is in the transaction. A repeat must pass it too. */
  admit?: () => void;
  /** It runs alone, on all nodes. */
  exclusive?: boolean;
};

type Command = CommandOptions & {
  run: (work: Work) => unknown;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
  giveUpAt?: number;
};

/** Longer than the database lets a frozen node keep its locks. */
const CONTENTION_MS = 20_000;
const CULPRIT_PAUSE_MS = 50;

/** Group commit: gathers the commands that are ready into one transaction, and answers them once it is durable. */
export class Committer {
  readonly #database: Database;
  readonly #catalog: Catalog;
  readonly #log: Logger;
  readonly #queue: Command[] = [];
  readonly #lanes = new Set<Promise<void>>();
  readonly #aside = new Set<Promise<void>>();
  #lastCulprit = Promise.resolve();
  #pause = Promise.resolve();
  #isGathering = false;
  #commandsInLanes = 0;

  constructor(database: Database, catalog: Catalog, log: Logger) {
    this.#database = database;
    this.#catalog = catalog;
    this.#log = log;
  }

  get queued(): number {
    return this.#queue.length + this.#commandsInLanes + this.#aside.size;
  }

  /** `run` may be called again if its transaction fails, so it acts only through `work`. It makes no network call. */
  submit<Result>(options: CommandOptions, run: (work: Work) => Result | Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.queued >= MAX_QUEUED_COMMANDS) throw new Refusal('unavailable', 'The server is overloaded.');
      this.#queue.push({ run, resolve: resolve as Command['resolve'], reject, ...options });
      this.#openLane();
    });
  }

  async drain(): Promise<void> {
    while (this.#lanes.size + this.#aside.size > 0) await Promise.all([...this.#lanes, ...this.#aside]);
  }

  #openLane(): void {
    if (this.#isGathering || this.#queue.length === 0 || this.#lanes.size >= this.#database.lanes) return;
    this.#isGathering = true;
    // Requests that are already in the sockets join the batch first.
    const lane = nextTurn()
      .then(async () => {
        this.#isGathering = false;
        const batch = this.#takeBatch();
        this.#commandsInLanes += batch.length;
        if (this.#database.isPipelined) this.#openLane();
        await this.#commit(batch);
        this.#commandsInLanes -= batch.length;
      })
      .finally(() => {
        this.#lanes.delete(lane);
        this.#openLane();
      });
    this.#lanes.add(lane);
  }

  #takeBatch(): Command[] {
    const firstExclusive = this.#queue.findIndex(({ exclusive }) => exclusive);
    const size = firstExclusive === -1 ? MAX_BATCH_COMMANDS : Math.max(1, firstExclusive);
    // Callers who are answered together come back together. With all in one batch, nothing would run during its sync.
    const { isPipelined, lanes } = this.#database;
    const share = isPipelined ? Math.max(FEW_COMMANDS, Math.ceil(this.queued / lanes)) : size;
    return this.#queue.splice(0, Math.min(size, share, MAX_BATCH_COMMANDS));
  }

  async #commit(batch: Command[], failsFast = false): Promise<void> {
    try {
      const { work, answers } = await this.#database.transaction((transaction) => {
        if (failsFast) transaction.failFastOnLocks();
        return this.#run(transaction, batch);
      }, batch[0]?.exclusive);
      this.#queue.unshift(...batch.slice(answers.length));
      for (const action of work.committedActions) this.#safely(action);
      for (const answer of answers) answer();
    } catch (error) {
      const kind = error instanceof StorageError ? error.kind : 'statement';
      for (const command of batch) {
        command.giveUpAt ??= performance.now() + CONTENTION_MS;
        if (kind === 'transient' && performance.now() < command.giveUpAt) this.#retryAside(command, batch.length === 1);
        // One at a time, only the culprit fails.
        else if (kind === 'statement' && batch.length > 1) await this.#commit([command]);
        else command.reject(error);
      }
    }
  }

  /**
   * After a deadlock or a long wait for a lock, each command tries alone, and outside the lanes that others need.
   * It hurries, so that many which want a frozen node's locks do not tie up every connection.
   */
  #retryAside(command: Command, isCulprit: boolean): void {
    const attempt = isCulprit ? this.#retryCulprit(command) : this.#commit([command], true);
    const retry = attempt.finally(() => this.#aside.delete(retry));
    this.#aside.add(retry);
  }

  /** Those that fail alone take turns. A pause after each failure lets through whoever queued behind its lock request. */
  #retryCulprit(command: Command): Promise<void> {
    this.#pause = sleep(CULPRIT_PAUSE_MS);
    this.#lastCulprit = this.#lastCulprit.then(() => this.#pause).then(() => this.#commit([command]));
    return this.#lastCulprit;
  }

  async #run(transaction: Transaction, batch: Command[]): Promise<{ work: Work; answers: (() => void)[] }> {
    const keys = batch.flatMap(({ once }) => once ?? []);
    const names = [...keys.map(({ id }) => id), ...batch.flatMap(({ locks }) => locks ?? [])];
    const ids = batch.flatMap(({ instances }) => instances ?? []);
    const [work, firstResults] = await Promise.all([
      Work.begin(transaction, names, ids),
      FirstResults.load(transaction, keys),
    ]);
    await this.#catalog.catchUp(transaction, work.revision);

    const answers: (() => void)[] = [];
    const deadline = performance.now() + BATCH_BUDGET_MS;
    for (const { admit, once, run, resolve, reject } of batch) {
      try {
        admit?.();
        const result = await work.attempt(once ? (own) => firstResults.runOnce(own, once, run) : run);
        answers.push(() => resolve(result));
      } catch (error) {
        if (error instanceof StorageError) throw error;
        // Even a refusal waits for the commit: it may rest on a command before it.
        answers.push(() => reject(error));
      }
      if (performance.now() > deadline) break;
    }
    work.flush();
    return { work, answers };
  }

  #safely(action: () => void): void {
    try {
      action();
    } catch (err) {
      this.#log.error({ err }, 'an action after a commit failed');
    }
  }
}
