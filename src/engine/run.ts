import { randomUUID } from 'node:crypto';
import type { Caller } from '../kernel/directory.ts';
import { chainHash, type StoredEvent } from '../kernel/history.ts';
import { isoTime } from '../kernel/iso-time.ts';
import type { JsonObject } from '../kernel/json.ts';
import { MAX_STATE_BYTES } from '../kernel/limits.ts';
import type {
  Effect,
  HistoryEvent,
  Input,
  MessageInput,
  StartInput,
  Step,
  StepContext,
  Wait,
} from '../kernel/machine.ts';
import { Refusal } from '../kernel/refusal.ts';
import { storableText } from '../storage/database.ts';
import type { LoadedProcess } from './deployments.ts';
import type { Engine } from './engine.ts';
import { Instance, type InstanceMeta, UNSTARTED } from './instance.ts';
import { storeLargeValues } from './large-values.ts';
import { pagedLengthOf } from './page-store.ts';
import { searchTextOf } from './search.ts';
import { refOf, Stepper } from './stepper.ts';
import { history, type InstanceRow, involvements, type Relation } from './tables.ts';
import type { Work } from './work.ts';

const NOBODY = { id: '', admin: false };
/** Most steps involve a person or two, for which an index of all would not pay. */
const LOOKUPS_BEFORE_INDEX = 8;

/** An instance that is locked and being stepped. Nothing is stored until `save`. */
export class InstanceRun extends Instance {
  readonly engine: Engine;
  readonly work: Work;
  /** What was still in its mailbox when it ended. */
  readonly unread: Input[] = [];
  #events: HistoryEvent[] = [];
  #effects: Effect[] = [];
  #hadEnded: boolean;
  /** `meta.involved` for looking up, since one step can involve thousands. */
  #involved?: Set<string>;
  #lookups = 0;

  readonly #stepper: Stepper;

  /** Makes an instance, and takes its first step. */
  static start(
    engine: Engine,
    work: Work,
    process: LoadedProcess,
    input: Omit<StartInput, 'salt'> | MessageInput,
  ): InstanceRun {
    const run = InstanceRun.unstarted(engine, work, process, input.type === 'start' ? input.actor.id : null);
    if (input.type === 'start') run.row.parent = input.parent ?? null;
    run.#begin(input.type === 'start' ? { salt: work.computed.draw(randomUUID), ...input } : input);
    return run;
  }

  /** The first message that it is fed starts it. */
  static unstarted(engine: Engine, work: Work, process: LoadedProcess, initiator: string | null = null): InstanceRun {
    const id = work.computed.draw(() => engine.newId(work.now));
    const meta: InstanceMeta = { seq: 0, hash: id, revision: engine.directory.revision, involved: [], kept: {} };
    const row: InstanceRow = {
      id,
      deployment: process.deployment,
      version: process.version,
      process: process.process,
      status: 'running',
      outcome: null,
      initiator,
      parent: null,
      search: '',
      started_at: work.now,
      updated_at: work.now,
      wake_at: null,
      ledger: JSON.stringify(meta),
      state: UNSTARTED,
    };
    return new InstanceRun(engine, work, row, process, false);
  }

  constructor(engine: Engine, work: Work, row: InstanceRow, process: LoadedProcess, isStored = true) {
    super(row, process, engine);
    this.engine = engine;
    this.work = work;
    this.#hadEnded = this.hasEnded;
    this.#stepper = new Stepper(this, isStored);
  }

  get context(): StepContext {
    return this.#stepper.context;
  }

  #begin(input: StartInput | MessageInput): void {
    const step = this.#stepper.step({ method: 'start', input });
    const by = input.type === 'start' ? input.actor : undefined;
    const { number, parent, trigger } = input.type === 'start' ? input : ({} as Partial<StartInput>);
    if (this.meta.seq === 0) this.noteStart(by, { number, parent, trigger: trigger?.kind, ...step.taskDetail });
    if (by) this.involve(by.id, 'initiator');
    this.#take(step, by);
  }

  noteStart(by?: Caller, detail?: JsonObject): void {
    const { process, version } = this.row;
    this.note({ type: 'instance.started', actor: by?.id, process, version, ...detail }, by);
  }

  /** Steps the machine. `announce` gives an event to record ahead of the machine's own. */
  feed(input: Input, announce?: (step: Step<unknown>) => HistoryEvent): void {
    if (input.type === 'message' && this.isUnstarted) {
      this.#begin(input);
      return;
    }
    const step = this.#stepper.step({ method: 'step', input });
    const by = input.type === 'job' ? input : 'actor' in input ? input.actor : undefined;
    if (announce) this.note(announce(step), by);
    this.#take(step, by);
  }

  /** Tells the machine of directory changes that it has not seen, so that it never decides on an old picture. */
  refresh(): void {
    const { revision } = this.engine.directory;
    if (this.meta.revision === revision) return;
    this.meta.revision = revision;
    if (this.waits.some(({ kind }) => kind === 'watch')) this.feed({ type: 'refresh' });
  }

  /** Refuses a person's input to an instance that cannot take one now. */
  requireActive(): void {
    if (this.hasEnded)
      throw new Refusal('conflict', `This case has ended: it is ${this.row.status}.`, { reason: 'ended' });
    if (this.row.status === 'suspended')
      throw new Refusal('conflict', 'This case is suspended until an administrator resumes it.', { reason: 'halted' });
    if (!this.isActive)
      throw new Refusal('conflict', 'This case is paused by an incident until an administrator retries it.', {
        reason: 'halted',
      });
  }

  resume(): void {
    this.row.status = 'running';
    if (this.loaded.machine.resume && !this.isUnstarted) this.#take(this.#stepper.step({ method: 'resume' }));
  }

  migrate(to: LoadedProcess): void {
    const { machine } = this.loaded;
    if (!machine.migrate || to.machine !== machine) throw new Refusal('conflict', 'This kind of instance cannot move.');
    const step = this.#stepper.step({ method: 'migrate', to: refOf(to) }, to);
    this.loaded = to;
    Object.assign(this.row, { deployment: to.deployment, version: to.version, process: to.process });
    this.#take(step);
  }

  /** `by` is whoever caused it. */
  note(event: HistoryEvent, by?: Pick<Caller, 'issuedBy'>): void {
    // V8 makes a new hidden class each time that a member is added to an object that began with a spread.
    this.#events.push(by?.issuedBy === undefined ? event : Object.assign({}, event, { issuedBy: by.issuedBy }));
  }

  involve(person: string, relation: Relation): void {
    if (this.#isInvolved(person, relation)) return;
    this.#involved?.add(`${relation} ${person}`);
    this.meta.involved.push([person, relation]);
    this.work.changes.put(involvements, { person, instance: this.id, relation });
  }

  #isInvolved(person: string, relation: Relation): boolean {
    const { involved } = this.meta;
    if (++this.#lookups <= LOOKUPS_BEFORE_INDEX)
      return involved.some((one) => one[0] === person && one[1] === relation);
    this.#involved ??= new Set(involved.map(([other, how]) => `${how} ${other}`));
    return this.#involved.has(`${relation} ${person}`);
  }

  /** Undoes `involve`. */
  release(person: string, relation: Relation): void {
    this.meta.involved = this.meta.involved.filter(([other, how]) => other !== person || how !== relation);
    this.#involved = undefined;
    this.work.changes.remove(involvements, { person, instance: this.id, relation });
  }

  /** Ends it without asking the machine. */
  end(status: InstanceRow['status'], outcome?: string): void {
    Object.assign(this.row, { status, outcome: outcome ?? null });
    this.unread.push(...(this.meta.mailbox ?? []));
    Object.assign(this.meta, { mailbox: undefined, hasMail: undefined, failure: undefined });
    this.knownWaits = undefined;
  }

  #take({ state, events, effects, ending }: Step<unknown>, by?: Pick<Caller, 'issuedBy'>): void {
    this.machineState = state;
    this.knownWaits = undefined;
    for (const event of events) this.note(event, event.actor || event.worker ? by : undefined);
    for (const effect of effects) this.#effects.push(effect);
    if (ending) this.end(ending.status, ending.outcome);
  }

  /** Stores the state, its effects, its history, and rows for just what it now waits for. */
  async save(): Promise<void> {
    const { row, work, engine } = this;
    if (this.machineState !== undefined) row.state = engine.pages.storeState(this, this.machineState);
    if (row.state.length + pagedLengthOf(this) + storeLargeValues(this) > MAX_STATE_BYTES)
      throw new Refusal('too-large', `An instance may hold ${MAX_STATE_BYTES / 2 ** 20} MB of state.`);
    this.#stepper.startFrom();
    const effects = this.#effects.splice(0);
    for (const effect of effects) {
      if (effect.type === 'involve') this.involve(effect.person, effect.as);
      else if (effect.type === 'call') engine.outbox.addCall(this, effect);
    }
    const waits = [...this.waits];
    for (const projection of engine.projections) {
      const underWay = projection.sync(this, waits, effects);
      if (underWay) await underWay;
    }
    if (this.hasEnded && !this.#hadEnded)
      this.note({ type: `instance.${row.status}`, outcome: row.outcome ?? undefined });
    this.#hadEnded = this.hasEnded;

    const events = this.#writeHistory();
    if (events.length > 0) row.search = this.searchText;
    row.updated_at = work.now;
    row.wake_at = this.isActive ? this.#nextWake(waits) : null;
    row.ledger = engine.pages.storeMeta(this);
    work.saveInstance({ ...row });
    if (row.wake_at !== null) engine.scheduler.expect(work, row.wake_at);
    for (const observer of engine.observers) {
      const underWay = observer(this, events);
      if (underWay) await underWay;
    }
    for (const effect of effects) {
      if (effect.type === 'reply') await engine.exchanges.reply(work, effect.exchange, { answer: effect.payload });
    }
  }

  /** Only what everyone in it may see. */
  get searchText(): string {
    const { title = '', number = '', key = '', data, isListed } = this.view(NOBODY) ?? {};
    return storableText(
      searchTextOf([this.loaded.title ?? this.row.process, title, number, key, (isListed && data) || '']),
    );
  }

  #nextWake(waits: Wait[]): number | null {
    if (this.meta.mailbox || this.meta.hasMail) return this.work.now;
    let earliest = Number.POSITIVE_INFINITY;
    for (const wait of waits) {
      if (wait.kind === 'turn') return this.work.now;
      if (wait.kind === 'timer') earliest = Math.min(earliest, wait.at);
    }
    // A timer in the past takes its place in the queue from now, so it cannot starve the others.
    return earliest > Number.MAX_SAFE_INTEGER ? null : Math.max(this.work.now, Math.ceil(earliest));
  }

  #writeHistory(): StoredEvent[] {
    const { meta, work } = this;
    if (this.#events.length === 0) return [];
    const at = isoTime(work.now);
    const events = this.#events.splice(0).map((event) => {
      const stored = { seq: ++meta.seq, at } as StoredEvent;
      for (const name in event) if (event[name] !== undefined) stored[name] = event[name];
      meta.hash = chainHash(meta.hash, stored);
      stored.hash = meta.hash;
      return stored;
    });
    work.changes.put(history, { instance: this.id, last_seq: meta.seq, events: JSON.stringify(events) });
    return events;
  }
}
