import type { JsonObject } from '../../kernel/json.ts';
import type { Phrases, Translations } from '../../kernel/translate.ts';
import type { Decision } from '../dmn/index.ts';
import type { HttpRequest } from '../shared/http.ts';
import type { Duration } from '../shared/people/duration.ts';
import type { World } from './cel/library.ts';
import type { Value } from './cel/values.ts';
import type { Findings, Path } from './file/findings.ts';
import { type FlowFile, JOIN } from './file/schema.ts';

/** A compiled flow file. */
export type Flow = {
  name: string;
  file: string;
  /** Of the file's text. A case's history records it, which ties a dossier to its flow. */
  hash: string;
  title: string;
  description?: string;
  translations?: Translations;
  /** What its actions, outcomes and roles are called, once it is localized. */
  labels?: Phrases;
  form: Form;
  titleField?: string;
  start: string;
  startBy?: string[];
  owners?: string[];
  readers?: string[];
  mayUse: Grants;
  outcomes: string[];
  copyOnOutcome: Map<string, Who[]>;
  steps: Map<string, FlowStep>;
  /** In order of need. */
  computed: Map<string, Expression>;
  rules: { check: Expression; message: string; field?: string }[];
  holds: { balance: Expression; amount: Expression; spendOn: string[] }[];
  numbering?: Numbering;
  schedule?: { role: string; tickAfter(time: number): number | undefined };
  /** Every expression in it, with its place. */
  expressions: [Path, Expression][];
  /** The lookup tables that those read. */
  tables: string[];
  asksOnce: boolean;
  /** Every field that is hidden from somebody. */
  hidden: string[];
  hiddenFromInitiator: string[];
  /** Zero when the flow takes no files. */
  maxAttachmentBytes: number;
  /** An empty list of findings that knows the file's lines, for warnings that come after compiling. */
  findings(): Findings;
};

/** What an administrator has given a flow's owners to use, beyond what it uses now. */
export type Grants = NonNullable<FlowFile['mayUse']>;

export type Form = {
  /** With every reference written out. */
  schema: JsonObject;
  fields: Map<string, JsonObject>;
  validate(data: JsonObject): FormFault[];
};

/** The message of a rule is its author's, and is shown as it is. */
export type FormFault = { field?: string; message: string; isRule?: true };

/** `prefix` and `suffix` may hold `{year}` and `{month}`, which are those of the calendar's zone. */
export type Numbering = { prefix: string; digits: number; suffix: string; calendar?: string };

export type Who =
  | { kind: 'initiator' }
  | { kind: 'role'; role: string; sameDepartment: boolean }
  | { kind: 'manager'; levels: number }
  | { kind: 'field'; field: string; role?: string; sameDepartment: boolean }
  | { kind: 'managersUntil' | 'peopleFrom' | 'roleFrom'; expression: Expression };

export type Expression = {
  text: string;
  /** Those that it names. It can read others too, if it uses `data` whole. */
  fields: string[];
  reads(field: string): boolean;
  variables: ReadonlySet<string>;
  attributes: string[];
  lookups: { table: string; column?: string }[];
  /** Throws when it has no answer. */
  evaluate(variables: JsonObject, world?: World): Value;
};

export type Route = { when?: Expression; to: string };

export type Due = {
  after: Duration;
  calendar?: string;
  reminders: Duration[];
  escalateTo?: 'manager' | { role: string };
  tellOnly: boolean;
  /** The action that the deadline takes. */
  action?: string;
};

export type Branch = { when?: Expression; first: string; steps: string[]; parallel: string };

type StepBase = {
  name: string;
  title: string;
  description?: string;
  forward: string;
  /** By action, `forward` first. */
  routes: Map<string, Route[]>;
  copyTo: Who[];
  undo?: Undo;
  /** The parallel branch that lists it. */
  branch?: Branch;
};

export type Access = {
  hide: string[];
  /** The fields that may be changed, by name. */
  edit: string[];
  editsUndeclared: boolean;
  keepVotes: boolean;
};

export type Mode = 'in-order' | 'any' | 'all' | { quorum: number; percent: boolean };

export type PeopleStep = StepBase &
  Access & {
    kind: 'people';
    by: Who;
    /** What people join and leave: the role's name, or `step:NAME` where there is no role. */
    group: string;
    mode: Mode;
    skipIfNobody: boolean;
    initiatorMayAct: boolean;
    notBy: string[];
    needComment: string[];
    /** The fields that must be filled before it goes forward. */
    require: string[];
    standIns: 'anyone' | 'nobody' | { role: string } | { when: Expression };
    askOnce: boolean;
    due?: Due;
  };

export type Retries = { attempts: number; backoffMs: number };
export type HttpCall = Retries &
  Pick<HttpRequest, 'connection' | 'method'> & { path: (string | Expression)[]; body?: Expression };
/** Without `on`, the outcomes that no `forward` leads to undo the step. So does an end with no outcome. */
export type Undo = { on?: string[]; job?: Retries & { type: string }; call?: HttpCall };

export type ServiceStep = StepBase & Access & Retries & { kind: 'service'; type: string };
export type ParallelStep = StepBase & { kind: 'parallel'; branches: Branch[] };
export type WaitStep = StepBase & Access & { kind: 'wait'; until?: Expression; message?: string };
export type CallStep = StepBase & {
  kind: 'call';
  flow: string;
  with: Map<string, Expression>;
  each?: Expression;
  into?: string;
  keepVotes: boolean;
};
export type HttpStep = StepBase & { kind: 'http'; call: HttpCall; set: Map<string, Expression> };
export type DecideStep = StepBase & {
  kind: 'decide';
  decision?: Decision;
  with: Map<string, Expression>;
  set: Map<string, Expression>;
};
export type FlowStep =
  | PeopleStep
  | ServiceStep
  | ParallelStep
  | WaitStep
  | CallStep
  | HttpStep
  | DecideStep
  | (StepBase & { kind: 'route' });

/** The expressions from which a step works out whom it asks, or what it sends or waits for. */
export function inputsOfStep(step: FlowStep): Expression[] {
  if (step.kind === 'people') return 'expression' in step.by ? [step.by.expression] : [];
  if (step.kind === 'wait') return step.until ? [step.until] : [];
  if (step.kind === 'http') return [...step.call.path, step.call.body].filter((piece) => typeof piece === 'object');
  if (step.kind === 'call') return [step.each ?? [], ...step.with.values()].flat();
  return step.kind === 'decide' ? [...step.with.values()] : [];
}

/** The fields that an expression reads itself. */
export function readBy(form: Flow['form'], expression: Expression): string[] {
  return [...new Set([...expression.fields, ...[...form.fields.keys()].filter((field) => expression.reads(field))])];
}

/** The fields that an expression reads, also by way of computed ones. */
export function inputsOf({ form, computed }: Pick<Flow, 'form' | 'computed'>, expression: Expression): string[] {
  const fields = new Set(readBy(form, expression));
  for (const field of fields) {
    const source = computed.get(field);
    for (const input of source ? readBy(form, source) : []) fields.add(input);
  }
  return [...fields];
}

/** The fields that a step's expression for a child reads itself, or by way of the `item`. */
export function sourcesOf(form: Flow['form'], { each }: CallStep, input: Expression): string[] {
  return [input, ...(each && input.variables.has('item') ? [each] : [])].flatMap((one) => readBy(form, one));
}

/** A child has the same initiator, so it must hide these fields of its own from them too. */
export function secretInputsOf(flow: Flow, step: CallStep, hidden = flow.hiddenFromInitiator): string[] {
  // What is computed from a hidden field is among the hidden ones, unless the flow reveals it.
  return [...step.with].flatMap(([field, input]) =>
    sourcesOf(flow.form, step, input).some((source) => hidden.includes(source)) ? field : [],
  );
}

export function stepOf(flow: Flow, name: string): FlowStep {
  const step = flow.steps.get(name);
  if (!step) throw new Error(`The flow "${flow.name}" has no step "${name}".`);
  return step;
}

/** False only in a flow with errors. */
export function isTarget({ steps, outcomes }: Flow, name: string): boolean {
  return name === JOIN || steps.has(name) || outcomes.includes(name);
}

export function peopleSteps(flow: Flow): PeopleStep[] {
  return [...flow.steps.values()].filter((step) => step.kind === 'people');
}

/** Silence then counts as consent, so its people must have had the whole time to object to the present content. */
export function forwardsWhenDue(step: FlowStep): boolean {
  return step.kind === 'people' && step.due?.action === step.forward;
}

/** Its people are asked one at a time, and each has the whole time to object. */
export function hasTurns(step: PeopleStep): boolean {
  return forwardsWhenDue(step) && step.mode === 'in-order';
}

export function targetsOf(step: FlowStep, action?: string): string[] {
  const routes = action === undefined ? [...step.routes.values()].flat() : (step.routes.get(action) ?? []);
  return [...new Set(routes.map(({ to }) => to))];
}

/** The branches around a step, innermost first. */
export function branchesAround(flow: Flow, step: FlowStep): Branch[] {
  const around: Branch[] = [];
  for (let { branch } = step; branch && !around.includes(branch); { branch } = stepOf(flow, branch.parallel)) {
    around.push(branch);
  }
  return around;
}

export function runSideBySide(flow: Flow, one: FlowStep, other: FlowStep): boolean {
  const others = branchesAround(flow, other);
  return branchesAround(flow, one).some((branch) =>
    others.some((sibling) => sibling !== branch && sibling.parallel === branch.parallel),
  );
}

/** The outcomes that some `forward` leads to. The others, such as a rejection, need nobody's consent. */
export function grantedOutcomes({ outcomes, steps }: Flow): string[] {
  const targets = [...steps.values()].flatMap((step) => targetsOf(step, step.forward));
  return outcomes.filter((outcome) => targets.includes(outcome));
}
