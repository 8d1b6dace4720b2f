import { audiencesWith, type Caller, type DirectoryView, mayMend } from '../kernel/directory.ts';
import type { Input, InstanceView, Wait } from '../kernel/machine.ts';
import type { Deployments, LoadedProcess } from './deployments.ts';
import { itemsIn, joinPages, type Paged, type Pages } from './pages.ts';
import type { InstanceRow, Relation } from './tables.ts';

/** The engine's own record of an instance, stored beside the machine's state. */
export type InstanceMeta = {
  /** The last history event's number and hash. */
  seq: number;
  hash: string;
  /** The directory revision that the machine last saw. */
  revision: number;
  /** A person's id, or a `roleAudience`. */
  involved: [person: string, relation: Relation][];
  /** What each projection has stored for it, by the projection's name. */
  kept: Record<string, unknown>;
  /** What is stored in pages, and not in the row. */
  paged?: { state?: Paged[]; tasks?: string[]; involved?: string[] };
  /** Inputs that wait for the scheduler, oldest first. */
  mailbox?: Input[];
  /** A stored message matches one of its subscriptions. */
  hasMail?: true;
  /** The engine error that paused it. */
  failure?: string;
  /** Its place among its parent's children, until it has reported its end, and the processes above it. */
  asChild?: { batch: string; place: number; ancestors: string[]; asOf?: number };
  /** A heavy step is being computed for it, and other steps wait. */
  reserved?: { by: string; until: number };
};

/** What the task manager records of an open task. The engine knows only this much of it. */
export type TaskEntry = { owner: string | null };

/** The state of an instance whose first step has not been taken. */
export const UNSTARTED = 'null';

export function hasEnded({ status }: Pick<InstanceRow, 'status'>): boolean {
  return status !== 'running' && status !== 'suspended';
}

/** Whether it takes inputs now: not ended, suspended or paused by an incident. */
export function isActive({ status }: InstanceRow, { failure }: InstanceMeta): boolean {
  return status === 'running' && failure === undefined;
}

const NO_PAGES: Pages = new Map();

/** An instance as it was read. */
export class Instance {
  readonly row: InstanceRow;
  readonly meta: InstanceMeta;
  /** Those that its meta names. */
  pages = NO_PAGES;
  protected loaded: LoadedProcess;
  /** Undefined until it is first asked for. */
  protected machineState: unknown;
  protected knownWaits?: Wait[];
  #openTasks?: Map<string, TaskEntry>;
  readonly #directory: DirectoryView;
  readonly #deployments: Deployments;

  constructor(
    row: InstanceRow,
    process: LoadedProcess,
    { directory, deployments }: { directory: DirectoryView; deployments: Deployments },
  ) {
    this.#directory = directory;
    this.#deployments = deployments;
    this.row = { ...row };
    this.meta = JSON.parse(row.ledger);
    this.loaded = process;
  }

  get id(): string {
    return this.row.id;
  }

  get process(): LoadedProcess {
    return this.loaded;
  }

  /** Throws if it is not of the format that its machine knows, such as one that a later release wrote. */
  get state(): unknown {
    if (this.machineState !== undefined) return this.machineState;
    if (this.isUnstarted) throw new Error('Its first step has not been taken.');
    const paged = this.meta.paged?.state;
    const state = paged ? joinPages(this.row.state, paged, this.pages) : JSON.parse(this.row.state);
    const { format = 1, language } = this.loaded.machine;
    if ((state.format ?? 1) !== format)
      throw new Error(
        `Its state has format ${state.format}, but this Leafcutter knows format ${format} of ${language}.`,
      );
    this.machineState = state;
    return state;
  }

  /** The JSON of its whole state, as it was last saved. */
  savedState(): string {
    const paged = this.meta.paged?.state;
    return paged ? JSON.stringify(joinPages(this.row.state, paged, this.pages)) : this.row.state;
  }

  takePages(pages: Pages): void {
    const { meta } = this;
    this.pages = pages;
    if (meta.paged?.tasks) meta.kept.tasks = itemsIn(meta.paged.tasks, pages);
    if (meta.paged?.involved) meta.involved = itemsIn(meta.paged.involved, pages) as InstanceMeta['involved'];
  }

  /** By key, oldest first. A run stores what is here when it is saved. */
  get openTasks(): Map<string, TaskEntry> {
    this.#openTasks ??= new Map(this.meta.kept.tasks as [string, TaskEntry][] | undefined);
    return this.#openTasks;
  }

  get isUnstarted(): boolean {
    return this.machineState === undefined && this.row.state === UNSTARTED;
  }

  /** With its texts in the viewer's language. */
  definitionFor(viewer: Caller): unknown {
    const { machine, definition } = this.loaded;
    const person = this.#directory.person(viewer.id);
    return (person && machine.localize?.(definition, person.language)) ?? definition;
  }

  /** Undefined if its state or its process cannot be read. That must not spoil a list that holds it. */
  view(viewer: Caller, large?: ReadonlyMap<string, string>): InstanceView | undefined {
    try {
      return this.loaded.machine.view(this.definitionFor(viewer), this.state, viewer, large);
    } catch {
      return undefined;
    }
  }

  get isReadable(): boolean {
    return this.view({ id: '', admin: true }) !== undefined;
  }

  get hasEnded(): boolean {
    return hasEnded(this.row);
  }

  get isActive(): boolean {
    return isActive(this.row, this.meta);
  }

  get waits(): readonly Wait[] {
    this.knownWaits ??=
      this.hasEnded || this.isUnstarted ? [] : this.loaded.machine.waits(this.loaded.definition, this.state);
    return this.knownWaits;
  }

  isVisibleTo({ id, admin }: Caller): boolean {
    const { involved } = this.meta;
    if (admin || involved.some(([person]) => person === id)) return true;
    const audiences = audiencesWith(id, this.#directory);
    return (
      involved.some(([audience]) => audiences.includes(audience)) ||
      this.#deployments.standingOf(id, this.row) !== undefined
    );
  }

  /** The caller as its machine is to know them. */
  withStanding(caller: Caller): Caller {
    return this.#deployments.standingOf(caller.id, this.row) === 'owner' ? { ...caller, isOwner: true } : caller;
  }

  mayBeMendedBy(caller: Caller): boolean {
    return mayMend(this.withStanding(caller));
  }
}

export function waitsOfKind<Kind extends Wait['kind']>(
  waits: readonly Wait[],
  kind: Kind,
): Extract<Wait, { kind: Kind }>[] {
  return waits.filter((wait): wait is Extract<Wait, { kind: Kind }> => wait.kind === kind);
}
