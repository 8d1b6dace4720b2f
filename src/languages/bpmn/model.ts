import type { Json, JsonObject } from '../../kernel/json.ts';
import type { Decision } from '../dmn/index.ts';

/** What a model asks for cannot be done with the data at hand. The token stops there, with an incident. */
export class Failure extends Error {}

/** All that an expression can reach. */
export interface Environment {
  readonly now: number;
  /** Whoever caused this step, if a person did. */
  readonly user: string | null;
  get(name: string, isLocal?: boolean): Json | undefined;
  /** `undefined` removes it. */
  set(name: string, value: Json | undefined, isLocal?: boolean): void;
  all(): JsonObject;
  /** The properties of `execution`. */
  facts(): JsonObject;
}

export type Expression = {
  text: string;
  /** The variable that it names, if it does nothing else. */
  variable?: string;
  /** For FEEL, the variables that it reads. */
  reads?: string[];
  evaluate(environment: Environment): Json;
};

export type Mapping = { target: string; value: Expression };
/** What passes between a caller and its child, or goes with a signal. With no `target`, every variable. */
export type Transfer = { target?: string; value?: Expression; isLocal?: boolean };

export type JobAction = {
  kind: 'job';
  type: Expression;
  attempts: number;
  backoffMs: number;
  /** Injected fields, extension properties and task headers. */
  headers: Mapping[];
};
export type Action =
  | JobAction
  | { kind: 'expression'; value: Expression; result?: string }
  | { kind: 'decision'; decision: Expression; result?: string; shape?: string; needsHit?: boolean };

export type Timer = { form: 'date' | 'duration' | 'cycle'; value: Expression };

export type EventDefinition =
  | { type: 'message'; name: Expression; correlation?: Expression }
  | { type: 'signal'; name: Expression; payload: Transfer[] }
  | ({ type: 'timer' } & Timer)
  | { type: 'conditional'; condition: Expression; variable?: string; changes: string[] }
  | { type: 'error' | 'escalation'; code?: string; message?: Expression; codeTo?: string; messageTo?: string }
  | { type: 'compensate'; activity?: string }
  | { type: 'link'; name: string }
  | { type: 'terminate'; isTotal: boolean }
  | { type: 'cancel' };

export type FormField = {
  name: string;
  /** JSON Schema. */
  schema: JsonObject;
  isRequired: boolean;
  isEditable: boolean;
  initial?: Expression;
  /** Its own condition, and those of the groups around it. */
  hiddenWhen: Expression[];
  /** Why a value does not fit, if it does not. */
  faultOf(value: Json): string | undefined;
};
export type Form = { fields: FormField[] };

export type Assignment = {
  title: Expression;
  assignee?: Expression;
  users: Expression[];
  groups: Expression[];
  due?: Expression;
};

export type Call = {
  process: Expression;
  key?: Expression;
  inputs: Transfer[];
  outputs: Transfer[];
};

export type Loop = {
  inner: Element;
  isSequential: boolean;
  cardinality?: Expression;
  collection?: Expression;
  item?: string;
  index?: string;
  until?: Expression;
  gather?: Mapping;
  /** Set for a standard loop. */
  repeat?: { condition?: Expression; testsFirst: boolean; maximum?: number };
};

export type Kind =
  | ('task' | 'userTask' | 'serviceTask' | 'receiveTask' | 'subProcess' | 'callActivity' | 'loop')
  | ('exclusiveGateway' | 'parallelGateway' | 'inclusiveGateway' | 'eventBasedGateway')
  | ('startEvent' | 'boundaryEvent' | 'catchEvent' | 'throwEvent' | 'endEvent');

export type Flow = { id: string; target: Element; condition?: Expression; isDefault: boolean; listeners: Action[] };

/** The process itself is a `subProcess` with no parent. A repeated activity is a `loop` around it, with the same `id`. */
export type Element = {
  id: string;
  /** Unique, unlike `id`. */
  key: string;
  kind: Kind;
  /** Its XML name. */
  tag: string;
  name?: string;
  line: number;
  column: number;
  parent?: Element;
  children: Element[];
  outgoing: Flow[];
  incoming: number;
  boundaries: Element[];
  /** The start events of its event sub-processes. */
  handlers: Element[];
  isEventSubProcess: boolean;
  isInterrupting: boolean;
  /** The activity or event sub-process that undoes it. */
  compensation?: Element;
  isForCompensation: boolean;
  isAsyncBefore: boolean;
  isAsyncAfter: boolean;
  inputs: Mapping[];
  outputs: Mapping[];
  before: Action[];
  after: Action[];
  /** Any one of them triggers a catch, and a throw has at most one. */
  events: EventDefinition[];
  action?: Action;
  assignment?: Assignment;
  form?: Form;
  call?: Call;
  loop?: Loop;
  /** Where a link event leads. */
  link?: Element;
  /** The variable that gets the id of whoever starts the process. */
  initiator?: string;
};

export type Process = {
  root: Element;
  file: string;
  /** Of its file. */
  hash: string;
  isZeebe: boolean;
  /** By key. */
  elements: Map<string, Element>;
  flows: Map<string, Flow>;
  /** Where a start by name begins. */
  initial?: Element;
  starters?: { users: string[]; roles: string[] };
  /** The names of its start events' messages and signals, and the texts of their timers. */
  starts: { event: Element; definition: EventDefinition; text: string }[];
  hasForms: boolean;
  hasCalls: boolean;
  /** What its forms show or ask for, and its initiator. A task with no form changes none of them. */
  guarded: Set<string>;
  hasConditions: boolean;
  hasInclusiveJoins: boolean;
  findDecision(id: string): Decision | string;
};

export function eventOf<Type extends EventDefinition['type']>(
  { events }: Element,
  type: Type,
): (EventDefinition & { type: Type }) | undefined {
  return events.find((event): event is EventDefinition & { type: Type } => event.type === type);
}

export function successorsOf({ outgoing, link }: Element): Element[] {
  return link ? [link] : outgoing.map(({ target }) => target);
}
