import type { Instance } from '../../engine/instance.ts';
import { projectedIds } from '../../engine/projection.ts';
import { taskIdOf } from '../../kernel/ids.ts';
import type { Json, JsonObject } from '../../kernel/json.ts';
import { DEFAULT_PRIORITY, type People, type TaskFault, type TaskSpec, type TaskState } from '../../kernel/task.ts';
import type { Table } from '../../storage/changes.ts';

/** What the task manager knows of a task beyond its spec. */
export type Progress = {
  state: TaskState;
  owner: string | null;
  createdAt: number;
  closedAt?: number;
  /** The action with which it was completed. */
  action?: string;
  /** What its machine made of the completion's data. */
  output?: Json;
  extras?: Extras;
};

/** The `data` of a completion to come, who saved it, and the task's values that it changes. */
export type SavedOutput = { by: string; data: JsonObject; base?: JsonObject };

/** What most tasks never have. */
type Extras = {
  priority?: number;
  /** Underneath, the task keeps the state that it will resume in. */
  suspension?: { until?: number };
  saved?: SavedOutput;
  fault?: TaskFault;
  /** Who saved the fault. */
  faultBy?: string;
  /** What its other holders have saved, until it is theirs again. */
  outputsSetAside?: SavedOutput[];
  faultsSetAside?: { by?: string; fault: TaskFault }[];
  comments?: number;
  attachments?: number;
  /** The recipients who are done with a notification. */
  removedBy?: string[];
  /** Substitutes who may claim it, because all its candidates are away. */
  standIns?: string[];
};

export function standInsOf({ extras }: Progress): string[] {
  return extras?.standIns ?? [];
}

export function extrasOf(task: Progress): Extras {
  task.extras ??= {};
  return task.extras;
}

export function priorityOf({ extras, spec }: Task): number {
  return extras?.priority ?? spec.profile?.priority ?? DEFAULT_PRIORITY;
}

export type Task = Progress & {
  id: string;
  instance: string;
  process: string;
  processTitle?: string;
  language: string;
  initiator: string | null;
  spec: TaskSpec;
  changedAt: number;
  reissuedAs?: string;
};

/** The id that it had before it was first reissued, under which its comments and attachments are kept. */
export function firstIdOf(instance: string, { key, firstKey = key }: TaskSpec): string {
  return taskIdOf(instance, firstKey);
}

/** An open task's entry in its instance's meta. The `tasks` and `worklists` tables are written from it. */
export type OpenTask = Progress & {
  step: string;
  firstKey?: string;
  /** Its owner was handed it by name, and so need not be a candidate. */
  delegated?: true;
  /** Its own owner, to whom it goes back from their substitute. */
  reservedFor?: string;
  /** Its owner took it during their absence, which ends then, and so meant to keep it. */
  keptUntil?: number;
  /** The round of its spec for which its owner was settled. */
  round?: number;
  /** Of the row as last written, and the worklists that it is on. */
  digest?: string;
  lists: string[];
  /** For the lists that it joins as someone closes it, when its spec is gone. */
  words?: string | null;
};

/** To change an entry, put its `editable` form in its place. */
export function openTasksOf(instance: Instance): Map<string, OpenTask> {
  return instance.openTasks as Map<string, OpenTask>;
}

/** The entries of an instance with many tasks are frozen, since they are shared with later commands. */
export function editable(task: OpenTask): OpenTask {
  if (!Object.isFrozen(task)) return task;
  const copy = { ...task };
  if (task.extras) copy.extras = structuredClone(task.extras);
  return copy;
}

const MAX_USERS_NAMED = 5;

/** Read from the lists that it is on, so that its machine need not be asked. */
export function offeredTo({ lists }: OpenTask): People & { moreUsers: number } {
  const after = (prefix: string): string[] =>
    lists.flatMap((list) => (list.startsWith(prefix) ? list.slice(prefix.length) : []));
  const users = after(worklist.offered(''));
  return { users: users.splice(0, MAX_USERS_NAMED), roles: after(worklist.offeredToRole('')), moreUsers: users.length };
}

/** Every role to which the instance has offered a task. */
export function offeredRoles(instance: Instance): readonly string[] {
  return projectedIds(instance, 'offeredRoles');
}

/** A suspended instance's tasks show as suspended, and get their own state back when it resumes. */
export function shownState(instance: Instance, { state, closedAt, extras }: Progress): TaskState {
  const isSuspended = instance.row.status === 'suspended' || extras?.suspension !== undefined;
  return isSuspended && closedAt === undefined ? 'SUSPENDED' : state;
}

export function taskOf(instance: Instance, spec: TaskSpec, progress: Progress): Task {
  const { owner, createdAt, closedAt, action, output, extras } = progress;
  return {
    id: taskIdOf(instance.id, spec.key),
    instance: instance.id,
    process: instance.row.process,
    processTitle: instance.process.title,
    language: instance.process.machine.language,
    initiator: instance.row.initiator,
    spec,
    state: shownState(instance, progress),
    owner,
    createdAt,
    changedAt: instance.row.updated_at,
    closedAt,
    action,
    output,
    extras,
  };
}

export type TaskRow = {
  id: string;
  process: string;
  process_title: string | null;
  language: string;
  initiator: string | null;
  step: string;
  state: TaskState;
  owner: string | null;
  action: string | null;
  output: string | null;
  extras: string | null;
  created_at: number;
  changed_at: number;
  closed_at: number | null;
  due_at: number | null;
  /** The task that took its place. */
  reissued_as: string | null;
  /** Lower-case text of what its people may see. */
  search: string;
  /** The `TaskSpec`, as JSON. */
  offer: string;
};
export const tasks: Table<TaskRow, 'id'> = { name: 'tasks', key: ['id'] };

type WorklistRow = {
  list: string;
  at: number;
  task: string;
  /** A copy of the task's `search`, so that a search runs down a list without fetching each task. Null if not copied. */
  words: string | null;
};
export const worklists: Table<WorklistRow, 'list' | 'at' | 'task'> = { name: 'worklists', key: ['list', 'at', 'task'] };

/** A task offered to a role is on the role's list, so changing the role writes nothing per task. */
export const worklist = {
  todo: (person: string): string => `todo ${person}`,
  done: (person: string): string => `done ${person}`,
  offered: (person: string): string => `offered ${person}`,
  offeredToRole: (role: string): string => `role ${role}`,
  notified: (person: string): string => `notified ${person}`,
  overseen: (person: string): string => `overseen ${person}`,
  overseenByRole: (role: string): string => `overseen-role ${role}`,
};
