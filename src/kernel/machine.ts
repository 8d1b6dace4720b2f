import type { Abilities, Diagram, Explanation, Graph, OutlineNode, Reading } from './describe.ts';
import type { Diagnostic } from './diagnostic.ts';
import type { Caller, DirectoryView } from './directory.ts';
import type { Json, JsonObject } from './json.ts';
import type { Steps } from './steps.ts';
import type { TaskForm, TaskInput, TaskSpec } from './task.ts';

/**
 * A process language. It does no I/O, reads no clock and draws no random number. `State` is plain JSON with a format
 * version. `start` and `step` throw a `Refusal` to reject an input; any other error becomes an incident.
 */
export interface Machine<Definition = unknown, State = unknown> {
  /** Stored with each instance. */
  readonly language: string;
  /** The `format` of its states, if not 1. The engine gives it no state of another. */
  readonly format?: number;
  /** Whether a job's result may be an `error`. */
  readonly takesJobErrors?: true;
  /** Compiles the package's files of this language, and ignores the rest. */
  compile(source: PackageSource): Compilation<Definition>;
  /** The same, in short steps, also within one large file. */
  compileInSteps?(source: PackageSource): Steps<Compilation<Definition>>;
  /** Warnings that need the live directory, or the other processes of this language that can be started now. */
  advise?(definition: Definition, directory: DirectoryView, peers?: ReadonlyMap<string, Definition>): Diagnostic[];
  /** Who could take this message. Only for languages that receive messages. */
  route?(definition: Definition, message: Message): Route;

  /** The series from which an instance that starts now gets its number. */
  numbering?(definition: Definition, moment: Pick<StepContext, 'now' | 'directory'>): NumberSeries | undefined;
  /** The first tick of one of its schedules after a time. The schedule has been in force from `since`, and may tick then. */
  nextStart?(definition: Definition, schedule: string, after: number, since: number): number | undefined;

  start(definition: Definition, input: StartInput | MessageInput, context: StepContext): Step<State>;
  /** May change `state` in place: after an error the engine goes back to the stored copy. */
  step(definition: Definition, state: State, input: Input, context: StepContext): Step<State>;
  /** All that a running instance waits for. The engine stores what is new and removes what is gone. */
  waits(definition: Definition, state: State): Wait[];
  /** An administrator has ended a suspension, during which nobody could act. */
  resume?(definition: Definition, state: State, context: StepContext): Step<State>;

  /** What its parent gets when it has ended. Without this, that is the data that everyone in it may see. */
  result?(definition: Definition, state: State): JsonObject;
  /** Of one that has ended well: how to undo its work, in order, should its parent fail. */
  leftToUndo?(definition: Definition, state: State): Undoing[];

  /** The definition with its texts in a reader's language, for `view` and `form`. */
  localize?(definition: Definition, language: string | undefined): Definition;
  /** `large` is given when one instance is read, and holds its large values by hash. */
  view(definition: Definition, state: State, viewer: Caller, large?: ReadonlyMap<string, string>): InstanceView;
  /** Takes out of a history event what this viewer may not see. */
  redact?(definition: Definition, state: State, viewer: Caller, event: HistoryEvent): HistoryEvent;
  form?(definition: Definition, state: State, taskKey: string, viewer: Caller): TaskForm;

  /** The form with which this person can start it. Nothing if they may not, or if it is not started by hand. */
  startForm?(definition: Definition, viewer: Caller, directory: DirectoryView): TaskForm | undefined;
  /** By step, for a language whose steps have ids that mean nothing to people. */
  stepTitles?(definition: Definition): Record<string, string>;
  /** How a history event names its file, for the dossier: by `flowHash`, and its extension as `flowType`. */
  source?(definition: Definition): JsonObject;

  /** Whom or what it waits for, and what would move it on. */
  explain?(definition: Definition, state: State, reading: Reading): Explanation;
  /** Its process as boxes and arrows, marked with where it is and has been. */
  graph?(definition: Definition, state: State): Graph;
  /** Where its tokens are and have been, for a process whose file holds its own drawing. It takes `setData` and `move`. */
  diagram?(definition: Definition, state: State, reading: Reading): Diagram;
  /** Its process as a tree of activities, for administrators. An instance that has ended gives no state. */
  outline?(definition: Definition, state: State | undefined): OutlineNode;
  /** The schema of its data, if that is a form which people fill in together. Its tasks are then done on its page. */
  caseForm?(definition: Definition, state: State, viewer: Caller): CaseForm;
  /** What the viewer may do to it, beside acting on tasks. */
  abilities?(definition: Definition, state: State, reading: Reading): Abilities;
  /** Carries a running instance over to another version, or refuses and says why. */
  migrate?(from: Definition, to: Definition, state: State, context: StepContext): Step<State>;
  /** The data that its history leads to, for its dossier. Refuses a viewer who may not see all of that history. */
  dossier?(definition: Definition, state: State, viewer: Caller): JsonObject;
}

/** The optional parts of a machine that the API and the web app ask for, in place of asking for its language. */
export const CAPABILITIES = [
  'explain',
  'graph',
  'diagram',
  'outline',
  'caseForm',
  'abilities',
  'migrate',
  'dossier',
] as const;
export type Capability = (typeof CAPABILITIES)[number];

export function capabilitiesOf(machine: Machine | undefined): Capability[] {
  return CAPABILITIES.filter((name) => machine?.[name] !== undefined);
}

export type CaseForm = { title: string; schema: JsonObject; labels?: Record<string, string> };

export interface PackageSource {
  /** The files to compile, with forward slashes. */
  readonly paths: readonly string[];
  /**
   * It was accepted once, and instances may run on it. Checks grow stricter, so those that only protect an author are
   * left out, and what cannot work fails when it is reached.
   */
  readonly isDeployed?: boolean;
  /** The files beside a lone file, for a language whose imports name no file. */
  neighbours?(): string[];
  /** Undefined when the file is missing or out of reach. */
  read(path: string): string | undefined;
}

export type Compilation<Definition> = {
  diagnostics: Diagnostic[];
  /** Meaningful only when no diagnostic is an error. */
  processes: CompiledProcess<Definition>[];
  /** The ids of the elements that were read, even if they cannot run. */
  elements?: string[];
};

export type CompiledProcess<Definition = unknown> = {
  name: string;
  title?: string;
  /** Its title in other languages. */
  otherTitles?: string[];
  file: string;
  /** People start it by name, which must then be unique among all deployments. */
  startable: boolean;
  /** What else starts it. Only for one that is `startable`. */
  triggers?: Trigger[];
  /** Roles. Readers see all its instances, and owners also mend them. */
  owners?: string[];
  readers?: string[];
  /** The processes that it starts as children, none of which may lead back to it. */
  calls?: string[];
  /** The types of job for which it needs workers. */
  workers?: string[];
  definition: Definition;
};

/** A schedule with a `role` starts one instance in the name of each member. */
export type Trigger = { kind: 'message' | 'signal' | 'schedule'; name: string; role?: string };

/** Each pair of prefix and suffix counts from 1. */
export type NumberSeries = { prefix: string; digits: number; suffix: string };

export type StepContext = {
  /** Lower-case letters and digits. */
  instance: string;
  deployment: string;
  version?: number;
  /** Where this engine is reached, with no slash at the end. */
  baseUrl: string;
  /** Milliseconds since 1970. */
  now: number;
  /** How many units of work this step may do. With more to do, wait for `turn`. */
  fuel: number;
  directory: DirectoryView;
  /** Who holds one of the instance's open tasks, when the task manager decides that. */
  holderOf?(taskKey: string): string | null;
  /** Without it, all values stay in the state. */
  large?: LargeValues;
};

/** Stands in a state for a long text, so that a step which does not read that text does not pay for it. */
export type LargeValue = { large: string; length: number };

export interface LargeValues {
  /** Stores a text apart for as long as the state holds what this gives. It has no NUL and no lone surrogate. */
  keep(text: string): LargeValue;
  read(value: LargeValue): string;
}

export type Ending = { status: 'completed' | 'faulted' | 'terminated'; outcome?: string };

export type Step<State> = {
  state: State;
  effects: Effect[];
  events: HistoryEvent[];
  /** Set by the step that ends the instance. It then waits for nothing. */
  ending?: Ending;
  /**
   * Added to the history event that the engine writes for a start, or the task manager for a task input.
   * Its `output` is kept with the completed task instead.
   */
  taskDetail?: JsonObject;
};

/** The engine adds `seq`, `at` and `hash`, and writes the `instance.*` and `task.*` life-cycle events itself. */
export type HistoryEvent = JsonObject & {
  type: string;
  step?: string;
  actor?: string;
  action?: string;
  comment?: string;
};

export type InstanceView = {
  title?: string;
  processTitle?: string;
  outcomeTitle?: string;
  number?: string;
  /** Its business key. */
  key?: string;
  data: JsonObject;
  /** Its data is a form's values, which lists show and searches find. */
  isListed?: true;
  steps: string[];
  /** Its initiator ended it. */
  withdrawn?: true;
  /** Capabilities that this viewer would be refused, and so is not offered. */
  withheld?: Capability[];
};

export type Message = {
  /** Names the receiving operation within its process. */
  channel: string;
  payload: Json;
  /** Present when the sender waits for a `reply` effect that names it. */
  exchange?: string;
};

export type Route = {
  /** Every correlation value under which an instance might wait for it, most specific first. */
  correlations: string[];
  /** Whether it starts an instance when none is waiting. Otherwise it is stored until one is. */
  starts: boolean;
};

/** `salt` is random and secret, so that a hash of the instance's data gives none of it away. */
export type StartInput = {
  type: 'start';
  actor: Caller;
  data: JsonObject;
  salt: string;
  number?: string;
  /** A business key, by which messages can name it. */
  key?: string;
  trigger?: Trigger;
  /** The instance that starts it as a child, with that one's initiator as `actor`. */
  parent?: string;
  /** What that parent's machine tells this one, beside the data. */
  fromParent?: Json;
};
export type ChildResult = {
  instance: string;
  status: Ending['status'];
  outcome: string | null;
  data: JsonObject;
  /** Not everyone in the child could see all of its `data`. */
  isConfidential?: true;
  undo?: Undoing[];
};
/** `local` is for the job's own step alone. With an `error` the work was refused, for a reason that the process may handle. */
export type JobAnswer = {
  action?: string;
  data?: JsonObject;
  local?: JsonObject;
  error?: { code: string; message?: string };
};
export type MessageInput = Message & { type: 'message' };

/** Inputs can come late: ignore a `timer`, `answer` or `job` whose key is no longer waited for. */
export type Input =
  | MessageInput
  | TaskInput
  | { type: 'turn' }
  | { type: 'timer'; key: string }
  /** The end of a `call`: the partner's answer, or why the last attempt failed. */
  | { type: 'answer'; key: string; result: { answer: Json } | { failure: string } }
  | ({ type: 'job'; key: string; worker: string; issuedBy?: string } & JobAnswer)
  /** A child of this batch has made a `report` effect. It comes before that child's result. */
  | { type: 'report'; key: string; report: JsonObject }
  /** All children of a batch have ended, with their results in order, or one could not start and none will be told of. */
  | ({ type: 'children'; key: string } & ({ results: ChildResult[] } | { failure: string }))
  /** A message or signal that it has an `event` wait for. A signal may come late. */
  | { type: 'event'; name: string; isSignal?: true; correlation?: string; data: JsonObject; actor: Caller }
  /** The directory may have changed. Sent to an instance with a `watch` wait; it must be harmless to repeat. */
  | { type: 'refresh' }
  /** An administrator asks for another try at whatever raised an `alert`. */
  | { type: 'retry' }
  /** An administrator ends the instance. The step must set `ending`. */
  | { type: 'terminate'; actor: Caller }
  /** Something that only this language offers. The machine decides who may do it. */
  | { type: 'command'; name: string; actor: Caller; args: JsonObject };

export type Wait =
  | TaskSpec
  | { kind: 'turn' }
  | { kind: 'timer'; key: string; at: number }
  /** With `later` it cannot take the message yet, but may come to, so the message starts no other instance. */
  | { kind: 'message'; channel: string; correlation: string; later?: true }
  /**
   * Keeps the `call` effect with this key in the outbox. When a `cancellable` one goes, the instance that took the call is
   * terminated, if it has a `watch` on the call's exchange.
   */
  | { kind: 'call'; key: string; cancellable?: true }
  | { kind: 'watch'; topic: string }
  | JobSpec
  | EventWait
  /** Keeps the `children` effect with this key going. When it goes, those children are terminated. */
  | { kind: 'children'; key: string }
  /** Keeps an amount, a decimal, of a balance from others. A step that would overdraw one is refused. */
  | ({ kind: 'hold' } & Drawing)
  /** Shown to administrators as an incident for as long as it lasts. */
  | { kind: 'alert'; key: string; code: string; message: string; step?: string };

/** A message can name the instance by its id, or by `correlation`. */
export type EventWait = { kind: 'event'; name: string; isSignal?: true; correlation?: string };

/** Work for an outside program. After `attempts` failures it becomes an incident. */
export type JobSpec = {
  kind: 'job';
  /** Letters and digits, never used twice in one instance. */
  key: string;
  step: string;
  type: string;
  data: JsonObject;
  actions: string[];
  attempts: number;
  backoffMs: number;
  /** Whose and which case it is for, where that is not just its instance. `undoes` is a case that has ended. */
  about?: { initiator?: string; number?: string; undoes?: string; key?: string; headers?: JsonObject };
};

export type Effect =
  /** Sent at least once by the named transport, under a stable idempotency key. Keys are never used twice. */
  | { type: 'call'; key: string; transport: string; request: Json }
  /** Starts one child of a process's current version for each entry, of which there is at least one. */
  | {
      type: 'children';
      key: string;
      process: string;
      each: Pick<StartInput, 'data' | 'key' | 'fromParent'>[];
      mayRecurse?: true;
      /** The process must be in this one's language. */
      isOfOwnLanguage?: true;
      /** What they get is hidden from some, so no version runs that a flow's owner has published since this one began. */
      isConfidential?: true;
    }
  /** Tells its parent something, which must have asked for that through `fromParent`. */
  | { type: 'report'; report: JsonObject }
  /** Goes to the other instances that wait for it now, and starts the processes that begin with it. */
  | { type: 'signal'; name: string; data: JsonObject }
  | ({ type: 'spend' } & Drawing)
  /** Work that outlives the instance, done in order by one of its own. */
  | { type: 'undo'; work: Undoing[] }
  | { type: 'reply'; exchange: string; payload: Json }
  /** Tells the spec's candidates something. Nothing waits for them, so it outlives the instance. */
  | { type: 'notify'; spec: TaskSpec }
  /** Lets a person, or a `roleAudience`, read the instance. Those who are offered its tasks need no such effect. */
  | { type: 'involve'; person: string; as: 'participant' | 'copy' };

/** `isSecret` says that it rests on what is hidden from whoever acts, so a refusal names neither balance nor amount. */
export type Drawing = { balance: string; amount: string; isSecret?: true };

/**
 * A job, a call, what an administrator must see to because neither could be made, or an amount to give back to a balance.
 * `child` is whose step it was.
 */
export type Undoing = { step: string; child?: string } & (
  | { job: Pick<JobSpec, 'type' | 'data' | 'attempts' | 'backoffMs' | 'about'> }
  | { transport: string; request: JsonObject }
  | { problem: string }
  | { refund: Drawing }
);

/** How to undo what these children did, the last first. */
export function undoingOfAll(results: readonly ChildResult[]): Undoing[] {
  return results.toReversed().flatMap(({ undo = [] }) => undo);
}
