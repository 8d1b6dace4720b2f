import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type CompiledPackage, compileInSteps, compilePackage, recursionsAmong } from '../kernel/compile.ts';
import { type Diagnostic, hasErrors, sourceOf } from '../kernel/diagnostic.ts';
import type { Caller, DirectoryView } from '../kernel/directory.ts';
import { TOO_HEAVY } from '../kernel/effort.ts';
import type { Machine, Trigger } from '../kernel/machine.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import type { Steps } from '../kernel/steps.ts';
import { humanize } from '../kernel/translate.ts';
import { type Reader, StorageError } from '../storage/database.ts';
import type { Catalog } from './catalog.ts';
import type { Collection } from './collection.ts';
import { SetAside } from './computed.ts';
import type { PackageFiles } from './packages/files.ts';
import { fromStored, isLarge, toStored } from './packages/stored.ts';
import { whileLight, withPauses } from './pauses.ts';
import { packages } from './tables.ts';
import { Work } from './work.ts';

export type ProcessSummary = {
  name: string;
  title?: string;
  otherTitles?: string[];
  file: string;
  language: string;
  startable: boolean;
  triggers?: Trigger[];
  calls?: string[];
  owners?: string[];
  readers?: string[];
};
export type DeploymentVersion = {
  version: number;
  deployedAt: number;
  deployedBy: string;
  /** A retired version starts nothing, but its instances run on. */
  retired: boolean;
  processes: ProcessSummary[];
};
/** Version n is at index n - 1. `switchedAt` is when a retirement, or its undoing, last changed the current version. */
export type Deployment = { name: string; versions: DeploymentVersion[]; switchedAt?: number };

export type ProcessRef = { deployment: string; version: number; process: string };
export type LoadedProcess = ProcessRef & { title?: string; machine: Machine; definition: unknown };

/** A package that has passed its checks. `stored` is the text that keeps its files. */
export type AcceptedPackage = CompiledPackage & { stored: string };

export type ProcessTrigger = ProcessRef & { trigger: Trigger; since: number };

/** The deployment name of processes that come with the engine. */
export const BUILT_IN = '';
const WARM_UP_MS = 2000;
const COMPILED_VERSIONS_KEPT = 500;

/** The version on which new instances start: the newest that is not retired. */
export function currentVersion(deployment: Deployment | undefined): DeploymentVersion | undefined {
  return deployment?.versions.findLast(({ retired }) => !retired);
}

/** Stands in for a process that cannot be loaded. Whatever is asked of its machine fails with the cause. */
export function unreadableProcess({ deployment, version, process }: ProcessRef, cause: unknown): LoadedProcess {
  const fail = (): never => {
    throw new Error(messageOf(cause));
  };
  const machine = {
    language: 'unknown',
    compile: fail,
    start: fail,
    step: fail,
    waits: fail,
    view: fail,
    redact: fail,
  };
  return { deployment, version, process, machine, definition: undefined };
}

/** The processes of a version that was accepted once. */
export function* compileVersion(
  machines: readonly Machine[],
  deployment: string,
  version: number,
  files: PackageFiles,
): Steps<LoadedProcess[]> {
  const compiled = yield* compileInSteps(machines, { ...sourceOf(files), isDeployed: true });
  const error = compiled.diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new Error(`Version ${version} of "${deployment}" no longer compiles: ${error.message}`);
  return loadedFrom(deployment, version, compiled);
}

function loadedFrom(deployment: string, version: number, { processes }: CompiledPackage): LoadedProcess[] {
  return processes.map(({ name, title, machine, definition }) => ({
    deployment,
    version,
    process: name,
    title,
    machine,
    definition,
  }));
}

export class Deployments {
  readonly collection: Collection<Deployment>;
  /** Called inside the transaction that adds a version. */
  readonly onAdd: ((work: Work, name: string, version: number, compiled: CompiledPackage) => void)[] = [];
  readonly #database: Reader;
  readonly #machines: readonly Machine[];
  readonly #compiled = new LRUCache<string, LoadedProcess[]>({ max: COMPILED_VERSIONS_KEPT });
  readonly #loading = new Map<string, Promise<LoadedProcess[]>>();
  readonly #closing = new AbortController();
  readonly #directory: DirectoryView;
  /** The processes that have owners or readers, as their current or else their last version names them. */
  readonly #shared: () => (ProcessSummary & { deployment: string })[];
  readonly #builtIn: LoadedProcess[] = [];
  /** By name, the processes that people can start now. */
  readonly startable: () => ReadonlyMap<string, ProcessRef>;
  /** What starts the current versions. It is the same list until a deployment changes. */
  readonly triggers: () => readonly ProcessTrigger[];

  constructor(database: Reader, catalog: Catalog, machines: readonly Machine[], directory: DirectoryView) {
    this.#database = database;
    this.#directory = directory;
    this.collection = catalog.collection('deployments');
    this.#machines = machines;
    this.startable = this.collection.derive(() => {
      const byName = new Map<string, ProcessRef>();
      for (const deployment of this.collection.values()) {
        const { version = 0, processes = [] } = currentVersion(deployment) ?? {};
        for (const { name, startable } of processes) {
          if (startable) byName.set(name, { deployment: deployment.name, version, process: name });
        }
      }
      return byName;
    });
    this.#shared = this.collection.derive(() =>
      [...this.collection.values()].flatMap((deployment) => {
        const all = [...deployment.versions, currentVersion(deployment) ?? []]
          .flat()
          .flatMap(({ processes }) => processes);
        const latest = [...new Map(all.map((process) => [process.name, process])).values()];
        return latest.flatMap((process) =>
          process.owners || process.readers ? { ...process, deployment: deployment.name } : [],
        );
      }),
    );
    this.triggers = this.collection.derive(() =>
      [...this.collection.values()].flatMap((deployment) => {
        const { version = 0, processes = [], deployedAt = 0 } = currentVersion(deployment) ?? {};
        const since = deployment.switchedAt ?? deployedAt;
        return processes.flatMap(({ name: process, triggers = [] }) =>
          triggers.map((trigger) => ({ deployment: deployment.name, version, process, trigger, since })),
        );
      }),
    );
  }

  /** The newest version of a process, apart from those that someone who is no administrator published after `time`. */
  trustedAsOf({ deployment, version, process }: ProcessRef, time: number): ProcessRef {
    const usable = this.require(deployment).versions.filter(
      ({ retired, processes }) => !retired && processes.some(({ name }) => name === process),
    );
    const trusted = usable.findLast(
      ({ deployedAt, deployedBy }) =>
        deployedAt < time || deployedBy.startsWith('@') || this.#directory.person(deployedBy)?.admin,
    );
    return { deployment, version: (trusted ?? usable[0])?.version ?? version, process };
  }

  /** What a person is to a process and all its instances, by their roles of the moment. */
  standingOf(person: string, { deployment, process }: Omit<ProcessRef, 'version'>): 'owner' | 'reader' | undefined {
    const { owners = [], readers = [] } =
      this.#shared().find((one) => one.deployment === deployment && one.name === process) ?? {};
    const isIn = (roles: string[]): boolean => roles.some((role) => this.#directory.rolesOf(person).includes(role));
    return isIn(owners) ? 'owner' : isIn(readers) ? 'reader' : undefined;
  }

  /** The names of the processes of which a person is an owner or a reader. */
  readBy(person: string): string[] {
    return this.#shared().flatMap(({ deployment, name }) =>
      this.standingOf(person, { deployment, process: name }) ? name : [],
    );
  }

  addBuiltIn(process: string, machine: Machine, definition: unknown): LoadedProcess {
    const loaded = { deployment: BUILT_IN, version: 1, process, machine, definition };
    this.#builtIn.push(loaded);
    return loaded;
  }

  require(name: string): Deployment {
    const deployment = this.collection.get(name);
    if (!deployment) throw new Refusal('not-found', `There is no deployment "${name}".`);
    return deployment;
  }

  /** The names of those that hold this lower-case word in their title, in any version and language. */
  processesTitled(word: string): string[] {
    const all = [...this.collection.values()].flatMap(({ versions }) => versions.flatMap(({ processes }) => processes));
    const found = all.filter(({ name, title = humanize(name), otherTitles = [] }) =>
      [title, ...otherTitles].some((text) => text.toLowerCase().includes(word)),
    );
    return [...new Set(found.map(({ name }) => name))];
  }

  /** Refuses a package with errors. */
  compile(files: PackageFiles): AcceptedPackage {
    const compiled = compilePackage(this.#machines, sourceOf(files));
    refuseErrors(compiled.diagnostics);
    return { ...compiled, stored: JSON.stringify(files) };
  }

  /** As `compile`, but requests go on meanwhile. A package that is large, or slow to check, goes to `checkElsewhere`. */
  async compileWithPauses(files: PackageFiles, checkElsewhere: () => Promise<Diagnostic[]>): Promise<AcceptedPackage> {
    const light = isLarge(files)
      ? TOO_HEAVY
      : await this.#withPauses(whileLight(compileInSteps(this.#machines, sourceOf(files))));
    const diagnostics = light === TOO_HEAVY ? await checkElsewhere() : light.diagnostics;
    refuseErrors(diagnostics);
    // A definition holds functions, so it cannot come from another thread.
    const compiled =
      light === TOO_HEAVY
        ? await this.#withPauses(compileInSteps(this.#machines, { ...sourceOf(files), isDeployed: true }))
        : light;
    return { ...compiled, diagnostics, stored: await toStored(files) };
  }

  /** Stores the next version. Only inside `Engine.configure`. */
  add(work: Work, actor: Caller, name: string, compiled: AcceptedPackage): DeploymentVersion {
    const processes = compiled.processes.map(
      ({ name, title, otherTitles, file, machine, startable, triggers, calls, owners, readers }) => ({
        name,
        title,
        otherTitles,
        file,
        language: machine.language,
        startable,
        triggers,
        calls,
        owners,
        readers,
      }),
    );
    this.#refuseTakenNames(name, processes);
    this.#refuseRecursion(name, processes);
    const versions = this.collection.get(name)?.versions ?? [];
    const version = versions.length + 1;
    const added = { version, deployedAt: work.now, deployedBy: actor.id, retired: false, processes };
    this.collection.set(work, name, { name, versions: [...versions, added] });
    work.changes.put(packages, { deployment: name, version, files: compiled.stored });
    for (const listener of this.onAdd) listener(work, name, version, compiled);
    work.afterCommit(() =>
      this.#compiled.set(this.keyOf(name, version, work.now), loadedFrom(name, version, compiled)),
    );
    return added;
  }

  /** Only inside `Engine.configure`. */
  setRetired(work: Work, name: string, version: number, retired: boolean): DeploymentVersion {
    const deployment = this.require(name);
    const { versions } = deployment;
    const before = versions[version - 1];
    if (!before) throw new Refusal('not-found', `"${name}" has no version ${version}.`);
    if (!retired) this.#refuseTakenNames(name, before.processes);
    const after = { ...before, retired };
    const changed = { ...deployment, versions: versions.with(version - 1, after) };
    if (currentVersion(changed)?.version !== currentVersion(deployment)?.version) changed.switchedAt = work.now;
    this.collection.set(work, name, changed);
    return after;
  }

  async files(reader: Reader, deployment: string, version: number): Promise<PackageFiles> {
    const sql = 'SELECT files FROM packages WHERE deployment = ? AND version = ?';
    const [row] = await reader.all<{ files: string }>(sql, deployment, version);
    if (!row) throw new Refusal('not-found', `"${deployment}" has no version ${version}.`);
    return fromStored(row.files);
  }

  /** Every process of one version, compiled on first use. For that, a command is set aside, and leaves its transaction. */
  async processes(reader: Reader, deployment: string, version: number): Promise<LoadedProcess[]> {
    if (deployment === BUILT_IN) return this.#builtIn;
    const key = this.keyOf(deployment, version);
    const known = this.#compiled.get(key);
    if (known) return known;
    if (!(reader instanceof Work)) return this.#loadOnce(key, deployment, version);
    const { versions } = reader.computed;
    if (versions.has(key)) return versions.get(key) as Promise<LoadedProcess[]>;
    const run = async (): Promise<void> => {
      const loading = this.#loadOnce(key, deployment, version);
      // Any other failure is for the command to meet, where it asked for the version.
      await loading.catch((error: unknown) => {
        if (error instanceof StorageError) throw error;
      });
      versions.set(key, loading);
    };
    throw new SetAside({ isLoad: true, run });
  }

  /** For caches. After a failover that lost a version, its number is given to another. */
  keyOf(
    deployment: string,
    version: number,
    deployedAt = this.collection.get(deployment)?.versions[version - 1]?.deployedAt,
  ): string {
    return `${version} ${deployedAt} ${deployment}`;
  }

  /** Callers who come together share one compilation. */
  #loadOnce(key: string, deployment: string, version: number): Promise<LoadedProcess[]> {
    const load = async (): Promise<LoadedProcess[]> => {
      const files = await this.files(this.#database, deployment, version);
      const loaded = await this.#withPauses(compileVersion(this.#machines, deployment, version, files));
      this.#compiled.set(key, loaded);
      return loaded;
    };
    const known = this.#compiled.get(key);
    if (known) return Promise.resolve(known);
    const loading = this.#loading.get(key) ?? load().finally(() => this.#loading.delete(key));
    this.#loading.set(key, loading);
    return loading;
  }

  #withPauses<Result>(steps: Steps<Result>): Promise<Result> {
    return withPauses(steps, this.#closing.signal);
  }

  /** Gives up what is being compiled. Like a database that is away, that is nobody's fault, and raises no incident. */
  close(): void {
    this.#closing.abort(new StorageError('unavailable', new Error('The server is stopping.')));
  }

  /**
   * Compiles current versions, newest first and for a bounded time, so that the first callers do not wait for that. One
   * that is under way when the time is up goes on beside the requests.
   */
  async warmUp(): Promise<void> {
    const timeUp = sleep(WARM_UP_MS, true, { ref: false });
    const current = [...this.collection.values()].flatMap((deployment) => {
      const version = currentVersion(deployment);
      return version ? [{ name: deployment.name, ...version }] : [];
    });
    for (const { name, version } of current.sort((a, b) => b.deployedAt - a.deployedAt)) {
      // One that no longer compiles says so when it is used, and must not stop the rest from being served.
      const loading = this.processes(this.#database, name, version).catch(() => undefined);
      if ((await Promise.race([timeUp, loading])) === true) return;
    }
  }

  async load(reader: Reader, { deployment, version, process }: ProcessRef): Promise<LoadedProcess> {
    const loaded = (await this.processes(reader, deployment, version)).find((other) => other.process === process);
    if (!loaded) throw new Refusal('not-found', `Version ${version} of "${deployment}" has no process "${process}".`);
    return loaded;
  }

  #refuseRecursion(deployment: string, processes: ProcessSummary[]): void {
    const others = [...this.collection.values()].flatMap((one) =>
      one.name === deployment ? [] : (currentVersion(one)?.processes ?? []),
    );
    refuseErrors(recursionsAmong(processes, others));
  }

  #refuseTakenNames(deployment: string, processes: ProcessSummary[]): void {
    const owners = new Map<string, string>();
    for (const { name, versions } of this.collection.values()) {
      const live = name === deployment ? [] : versions.filter(({ retired }) => !retired);
      for (const process of live.flatMap((version) => version.processes)) {
        if (process.startable) owners.set(process.name, name);
      }
    }
    refuseErrors(
      processes
        .filter(({ name, startable }) => startable && owners.has(name))
        .map(({ name, file }) => ({
          severity: 'error',
          code: 'name-taken',
          message: `"${name}" belongs to the deployment "${owners.get(name)}". Deploy under that name, or retire it first.`,
          file,
          line: 1,
          column: 1,
        })),
    );
  }
}

function refuseErrors(diagnostics: Diagnostic[]): void {
  if (hasErrors(diagnostics))
    throw new Refusal('invalid', 'The package has errors, so nothing was deployed.', {
      diagnostics,
      reason: 'package-errors',
    });
}
