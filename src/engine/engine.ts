import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Caller, DirectoryView, Person } from '../kernel/directory.ts';
import type { Machine, Undoing } from '../kernel/machine.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { Database, Reader } from '../storage/database.ts';
import { type AuditEntry, audit } from './audit.ts';
import type { Catalog } from './catalog.ts';
import { Children } from './children.ts';
import { Committer } from './committer.ts';
import { voidsCommand } from './computed.ts';
import { Deployments, type LoadedProcess, type ProcessRef, unreadableProcess } from './deployments.ts';
import { eventProjection } from './events.ts';
import { Exchanges } from './exchanges.ts';
import { deleteExpired } from './housekeeping.ts';
import type { Once } from './idempotency.ts';
import { incidentProjection } from './incidents.ts';
import { Instance } from './instance.ts';
import { Loop, type Round } from './loop.ts';
import type { Threads } from './machine-job.ts';
import { newId } from './new-id.ts';
import { Outbox } from './outbox.ts';
import { PageStore } from './page-store.ts';
import type { Observer, Projection } from './projection.ts';
import { InstanceRun } from './run.ts';
import { Scheduler } from './scheduler.ts';
import { Schedules } from './schedules.ts';
import { AsideCommands, type SubmitOptions } from './set-aside.ts';
import { Staging } from './staging.ts';
import { subscriptionProjection } from './subscriptions.ts';
import type { InstanceRow } from './tables.ts';
import { Watchers } from './watchers.ts';
import type { Work } from './work.ts';

/** Units of work in one step of a machine. */
export const FUEL = 500;

export type EngineOptions = {
  database: Database;
  catalog: Catalog;
  directory: DirectoryView & {
    readonly revision: number;
    peopleNamed(word: string): string[];
    everyone(): Iterable<Person>;
  };
  machines: readonly Machine[];
  threads: Threads;
  log: Logger;
  /** How long a message waits for its receiver. */
  messageTtlMs: number;
  fuel?: number;
};

export type CatalogChange = AuditEntry & { once?: Once };

const MAX_SETTLING_ROUNDS = 5000;
const CALLS_GRACE_MS = 5000;

/** Runs pure machines durably. It knows no language. */
export class Engine {
  readonly database: Database;
  readonly catalog: Catalog;
  readonly directory: EngineOptions['directory'];
  readonly log: Logger;
  readonly messageTtlMs: number;
  readonly fuel: number;
  readonly committer: Committer;
  readonly threads: Threads;
  readonly #aside: AsideCommands;
  readonly deployments: Deployments;
  readonly exchanges: Exchanges;
  readonly outbox: Outbox;
  readonly scheduler: Scheduler;
  readonly schedules: Schedules;
  readonly staging: Staging;
  readonly watchers: Watchers;
  readonly pages: PageStore;
  readonly projections: Projection[];
  readonly observers: Observer[] = [];
  readonly newId = newId;
  /** Known once the server listens. */
  baseUrl = 'http://localhost';
  /** Set by the service that undoes steps. */
  startUndoing: (of: InstanceRun, work: Undoing[]) => Promise<unknown> = async () => undefined;
  readonly loops: Loop[] = [];

  constructor({ database, catalog, directory, machines, threads, log, messageTtlMs, fuel = FUEL }: EngineOptions) {
    this.database = database;
    this.catalog = catalog;
    this.directory = directory;
    this.log = log;
    this.messageTtlMs = messageTtlMs;
    this.fuel = fuel;
    this.threads = threads;
    this.committer = new Committer(database, catalog, log);
    this.deployments = new Deployments(database, catalog, machines, directory);
    this.#aside = new AsideCommands(this);
    this.exchanges = new Exchanges(this);
    this.outbox = new Outbox(this);
    this.scheduler = new Scheduler(this);
    this.schedules = new Schedules(this);
    this.staging = new Staging(this);
    this.watchers = new Watchers(this);
    this.pages = new PageStore(database);
    this.projections = [
      this.outbox,
      subscriptionProjection,
      incidentProjection,
      new Children(this),
      eventProjection(this),
    ];
    this.addLoop('housekeeping', () => deleteExpired(this));
  }

  /** It runs ahead of the engine's own projections, so it can add watches, timers and alerts. */
  addProjection(projection: Projection): void {
    this.projections.unshift(projection);
  }

  addLoop(name: string, round: Round): Loop {
    const loop = new Loop(name, this.log, round);
    this.loops.push(loop);
    return loop;
  }

  /** Runs a command in the next commit, or in a later one if it takes a heavy step. */
  submit<Result>(options: SubmitOptions, run: (work: Work) => Result | Promise<Result>): Promise<Result> {
    return this.#aside.submit(options, run);
  }

  /** Runs a command that changes the catalog, alone, and records it in the audit log. */
  async configure<Result>(entry: CatalogChange, run: (work: Work) => Result | Promise<Result>): Promise<Result> {
    const result = await this.submit({ exclusive: true, once: entry.once }, async (work) => {
      const result = await run(work);
      audit(work, entry);
      // From the rows, since a command may turn out to change nothing.
      work.changes.run('UPDATE catalog_revision SET revision = (SELECT coalesce(max(revision), 0) FROM catalog)');
      return result;
    });
    await this.catalog.refresh();
    return result;
  }

  /** Locks an instance, to step it. */
  async open(work: Work, id: string): Promise<InstanceRun | undefined> {
    const row = await work.instanceRow(id);
    if (!row) return undefined;
    const run = new InstanceRun(this, work, row, await this.processOf(work, row));
    if (run.meta.paged && !(await this.pages.load(work, run))) throw lostPages(id);
    return run;
  }

  /** As `open`, but refuses one that does not exist or that `viewer` may not see. */
  async require(work: Work, id: string, viewer?: Caller): Promise<InstanceRun> {
    return this.#visible(await this.open(work, id), id, viewer);
  }

  /** Reads an instance as last committed. Refuses one that does not exist or that `viewer` may not see. */
  async read(id: string, viewer?: Caller): Promise<Instance> {
    const [row] = await this.database.all<InstanceRow>('SELECT * FROM instances WHERE id = ?', id);
    return this.#visible(row && (await this.instanceOf(row)), id, viewer);
  }

  /** Undefined if it has been erased since the row was read. */
  async instanceOf(row: InstanceRow): Promise<Instance | undefined> {
    const instance = new Instance(row, await this.processOf(this.database, row), this);
    if (!instance.meta.paged || (await this.pages.load(this.database, instance))) return instance;
    const [later] = await this.database.all<InstanceRow>('SELECT * FROM instances WHERE id = ?', row.id);
    if (later?.ledger === row.ledger) throw lostPages(row.id);
    return later && this.instanceOf(later);
  }

  /** A process that cannot be loaded spoils no list, and its instances can still be ended. */
  async processOf(reader: Reader, ref: ProcessRef): Promise<LoadedProcess> {
    try {
      return await this.deployments.load(reader, ref);
    } catch (error) {
      if (voidsCommand(error)) throw error;
      return unreadableProcess(ref, error);
    }
  }

  #visible<Found extends Instance>(instance: Found | undefined, id: string, viewer?: Caller): Found {
    if (instance && (!viewer || instance.isVisibleTo(viewer))) return instance;
    throw new Refusal('not-found', `There is no instance "${id}" that you may see.`);
  }

  /** Starts the background work. */
  start(): void {
    for (const loop of this.loops) loop.start();
  }

  /** In place of `start`, under a virtual clock: does the background work that is due, until none is left. */
  async settle(): Promise<void> {
    for (let isBusy = true, rounds = 0; isBusy; rounds++) {
      if (rounds === MAX_SETTLING_ROUNDS)
        throw new Error('The engine does not come to rest. Is a process in an endless loop?');
      isBusy = false;
      for (const loop of this.loops) if ((await loop.round()) <= 0) isBusy = true;
      if (await this.outbox.settle()) isBusy = true;
      if (await this.#aside.settle()) isBusy = true;
    }
  }

  async stop(): Promise<void> {
    const loops = Promise.all(this.loops.map((loop) => loop.stop()));
    const underWay = (): Promise<unknown> =>
      loops.then(() => Promise.all([this.outbox.settle(), this.#aside.settle()]));
    await Promise.race([underWay(), sleep(CALLS_GRACE_MS, undefined, { ref: false })]);
    this.outbox.abort();
    this.deployments.close();
    await this.threads.close();
    await underWay();
    await this.committer.drain();
  }
}

function lostPages(instance: string): Error {
  return new Error(`Some pages of the instance ${instance} are missing from the database.`);
}
