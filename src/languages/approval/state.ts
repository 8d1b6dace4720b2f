import type { DirectoryView } from '../../kernel/directory.ts';
import type { JsonObject } from '../../kernel/json.ts';
import type { ChildResult, Drawing, Undoing } from '../../kernel/machine.ts';
import type { Attachment } from '../shared/case-data/content.ts';

/** One case, as stored. Names that users choose are values here, never keys. What is rare is optional, to keep it small. */
export type CaseState = {
  format: 1;
  initiator: string;
  /** Keeps a hidden field from being guessed by trying values against a hash. */
  salt: string;
  data: JsonObject;
  /** The last number used for a task or job. */
  serial: number;
  /** Absent once the case has ended. */
  visit?: Visit;
  outcome?: string;
  withdrawn?: true;
  /** Each step that the case has been through, with everyone who ever acted in it. */
  trail: [step: string, ...actors: string[]][];
  /** The way from the start to where it is, without the rounds that it was sent back from. */
  path: Stage[];
  joiners?: { group: string; user: string; extra: boolean }[];
  leavers?: { group: string; user: string }[];
  successors?: { from: string; to: string }[];
  /** Everyone to whom each step was ever offered. Kept only where the flow hides fields. */
  shown?: [step: string, ...people: string[]][];
  /** A deadline has taken a step forward, which leaves no actor in `trail`. */
  hasLapsed?: true;
  comments?: number;
  attachments?: Attachment[];
  number?: string;
  isChild?: true;
  holds?: Hold[];
  /**
   * How to undo each visit that may have taken effect, oldest first, and the outcomes that call for it. A child's work
   * names the step whose next children would replace it.
   */
  undo?: { key: string; on: string[]; work: Undoing; replacedBy?: string }[];
  /** Who took each step forward, and on what content. Kept only where the flow has `askOnce`. */
  given?: { step: string; by: string; content: string }[];
  /** A digest of each row of a table that its history holds. */
  read?: string[];
};

export type Hold = Drawing & { spendOn: string[] };

/** A step that was entered. Once it is left, `exit` says by which one, or is null for `forward`. */
export type Stage = [step: string, exit?: string | null, note?: StageNote];

/** What edits have meant for a stage since the case left it. */
export type StageNote = {
  /** Filled in or added since, so that nothing in them is a change to what it saw. */
  unseenFields?: string[];
  unseenFiles?: string[];
  doubt?: Doubt;
};

/** Its people must be asked again, or only its conditions. Either way the case cannot be approved until then. */
export type Doubt = 'content' | 'route';

/** One entry into a step. */
export type Visit = {
  step: string;
  votes: Vote[];
  tasks: OpenTask[];
  /** The number of votes needed, once it is fixed. */
  quorum?: number;
  /** The seat that was picked to rework, which goes first. */
  turn?: string;
  standIns?: StandIn[];
  clock?: Clock;
  /** People whom no watched role covers. */
  watched?: string[];
  /** The role that its `roleFrom` gave. */
  role?: string;
  /** A digest of its role's members, as its history last listed them. */
  listed?: string;
  /** When the next absence starts or ends, or its wait is over. */
  wakeAt?: number;
  /** Too few people can act for the step ever to be satisfied. */
  shortage?: true;
  /** The key of its job, its call or its children, while those are under way. */
  job?: string;
  /** The key of a call that is made again, so that the other side can tell. */
  firstJob?: string;
  /** By item. Null until that child has decided. */
  results?: (ChildResult | null)[];
  /** Its entry in the case's `undo`. */
  undo?: string;
  branches?: BranchRun[];
  /** The action by which the step is being left. It lingers only while `fault` blocks the way. */
  decided?: string;
  /** It was left before, and only its conditions are asked again. */
  isRerouted?: true;
  fault?: { code: 'condition-failed' | 'endless-loop' | 'step-failed'; message: string; condition?: string };
};

/** A seat is a participant's place in a step. It casts one vote, by its own person or by whoever stands in. */
export type Vote = {
  seat: string;
  by: string;
  action: string;
  extra?: true;
  /** Nobody gave it: the seat's time ran out in a step where silence is consent. */
  lapsed?: true;
  /** The hash of what it was given on. Kept only where the flow has `askOnce`. */
  content?: string;
};

export type StandIn = { seat: string; holder: string; through: 'delegation' | 'escalation' };

export type OpenTask = {
  key: string;
  /** Its key before it was first reissued. */
  firstKey?: string;
  /** On the shared task of an `any` step: the seat that claimed it, if one has. */
  seat?: string;
  holder?: string;
  /** Present on the shared task: everyone who may claim it, apart from those of `role`. */
  pool?: string[];
  /** A large role whose active members of the moment may claim it, unless they are excluded or replaced. */
  role?: { name: string; excluded: string[]; replaced: string[] };
  released?: true;
  escalated?: true;
  /** Its holder has taken a file off the case. */
  removedFile?: true;
};

export type Clock = {
  since: number;
  /** Whose time it counts, where each person has their own. */
  seat?: string;
  /** Absent while the calendar is missing or has no working time. */
  dueAt?: number;
  remindAt: number[];
  /** Reminders up to this moment have been sent. */
  remindedAt?: number;
  overdue?: true;
};

export type BranchRun = { status: 'new' | 'left-out' | 'running' | 'joined'; visit?: Visit };

/** A visit and all that run inside it. */
export function visitsIn(visit: Visit | undefined): Visit[] {
  if (!visit) return [];
  return visit.branches ? [visit, ...visit.branches.flatMap((branch) => visitsIn(branch.visit))] : [visit];
}

/** The visits that the case is waiting in. */
export function activeVisits(state: CaseState): Visit[] {
  return visitsIn(state.visit).filter(({ branches, fault }) => !branches || fault);
}

/** Everyone to whom a shared task is offered, whether or not one of them has claimed it. */
export function poolOf({ pool = [], role }: OpenTask, directory: DirectoryView): string[] {
  if (!role) return pool;
  const out = new Set([...role.excluded, ...role.replaced]);
  return (directory.members(role.name) ?? []).filter((id) => !out.has(id) && directory.person(id)?.active).concat(pool);
}

export function peopleOn(task: OpenTask, directory: DirectoryView): string[] {
  return task.holder === undefined ? poolOf(task, directory) : [task.holder];
}

export function taskOf(visit: Visit, person: string, directory: DirectoryView): OpenTask | undefined {
  return visit.tasks.find((task) => peopleOn(task, directory).includes(person));
}

/** Adds `items` to the row that starts with `key`. */
export function addToRow(rows: [string, ...string[]][], key: string, ...items: string[]): void {
  const row = rows.find(([first]) => first === key);
  if (!row) rows.push([key, ...items]);
  else if (items.length > 1) row.splice(1, row.length, ...new Set([...row.slice(1), ...items]));
  else for (const item of items) if (!row.includes(item, 1)) row.push(item);
}

export function rowOf(rows: [string, ...string[]][] | undefined, key: string): string[] | undefined {
  return rows?.find(([first]) => first === key)?.slice(1);
}
