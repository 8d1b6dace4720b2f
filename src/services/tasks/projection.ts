import { waitsOfKind } from '../../engine/instance.ts';
import { FEW_ITEMS } from '../../engine/pages.ts';
import { diffProjected, type Projection } from '../../engine/projection.ts';
import type { InstanceRun } from '../../engine/run.ts';
import { sha256 } from '../../kernel/hash.ts';
import { taskIdOf } from '../../kernel/ids.ts';
import type { Wait } from '../../kernel/machine.ts';
import type { TaskSpec } from '../../kernel/task.ts';
import { storableText } from '../../storage/database.ts';
import { assign, handTo } from './assignment.ts';
import { sendNotification } from './notifications.ts';
import { isExcluded } from './people.ts';
import { jsonOrNull, listedWords, openRowOf, overseersLists } from './rows.ts';
import { restoreSaved } from './saved.ts';
import { SettledTasks } from './settled.ts';
import {
  editable,
  extrasOf,
  type OpenTask,
  offeredRoles,
  openTasksOf,
  shownState,
  standInsOf,
  tasks,
  worklist,
  worklists,
} from './task.ts';

/** Makes a task of each spec, and withdraws each task that is no longer offered. */
export const taskProjection: Projection = {
  sync(run, waits, effects) {
    const open = openTasksOf(run);
    const specs = waitsOfKind(waits, 'task');
    const replaced = withdrawOthers(run, specs);
    const settled = specs.length > FEW_ITEMS ? new SettledTasks(run) : undefined;
    const readers: string[] = [];
    for (const spec of specs) {
      const known = open.get(spec.key);
      let own = known && settled?.waitsOf(known, spec);
      if (!own) {
        const task = known ? editable(known) : (replaced.get(spec.key) ?? newTask(run, spec));
        own = settle(run, spec, task, !known, replaced.has(spec.key));
        // An entry that has not changed stays, and with it its page.
        const entry = known && (task === known || JSON.stringify(task) === JSON.stringify(known)) ? known : task;
        open.set(spec.key, entry);
        settled?.remember(entry, spec, own);
      }
      for (const wait of own) waits.push(wait);
      if (spec.readers) readers.push(...spec.readers);
    }
    const { added, removed } = diffProjected(run, 'readers', readers);
    for (const audience of added) run.involve(audience, 'participant');
    for (const audience of removed) run.release(audience, 'participant');
    for (const effect of effects) if (effect.type === 'notify') sendNotification(run, effect.spec);
  },
};

/** Closes the tasks that are done or no longer offered. Gives what is left of the reissued ones, by their new keys. */
function withdrawOthers(run: InstanceRun, specs: TaskSpec[]): Map<string, OpenTask> {
  const open = openTasksOf(run);
  const replaced = new Map<string, OpenTask>();
  // Specs mostly keep the order of their tasks, and an index is then not needed.
  let at = 0;
  let offered: Set<string> | undefined;
  let reissues: Map<string | undefined, string> | undefined;
  open.forEach((entry, key) => {
    let next: string | undefined;
    if (entry.closedAt === undefined) {
      if (specs[at]?.key === key) {
        at++;
        return;
      }
      offered ??= new Set(specs.map((spec) => spec.key));
      if (offered.has(key)) return;
      reissues ??= new Map(specs.map((spec) => [spec.firstKey, spec.key]));
      next = reissues.get(entry.firstKey ?? key);
    }
    const task = editable(entry);
    if (next !== undefined) replaced.set(next, { ...task, lists: [], digest: undefined });
    close(run, key, task, next);
    open.delete(key);
  });
  return replaced;
}

function newTask({ work }: InstanceRun, { step }: TaskSpec): OpenTask {
  return { state: 'READY', owner: null, createdAt: work.now, step, lists: [] };
}

/** Brings a task's entry and rows in line with its spec, and gives what could change them. */
function settle(run: InstanceRun, spec: TaskSpec, task: OpenTask, isNew: boolean, isReissued: boolean): Wait[] {
  task.firstKey = spec.firstKey;
  const previousOwner = task.owner;
  const waits = spec.owner === undefined ? assign(task, spec, isNew && !isReissued, run.context) : [];
  if (spec.owner !== undefined && spec.owner !== task.owner) handTo(task, spec.owner);
  restoreSaved(task, task.owner);
  if (isNew || task.owner !== previousOwner) {
    const type = isNew ? 'task.created' : 'task.reassigned';
    run.note({ type, task: taskIdOf(run.id, spec.key), step: spec.step, owner: task.owner });
  }
  timeSuspension(run, spec, task, waits);
  write(run, spec, task);
  return waits;
}

function timeSuspension(run: InstanceRun, { key, step }: TaskSpec, task: OpenTask, waits: Wait[]): void {
  const at = task.extras?.suspension?.until;
  if (at === undefined) return;
  if (at > run.work.now) waits.push({ kind: 'timer', key, at });
  else {
    extrasOf(task).suspension = undefined;
    run.note({ type: 'task.resumed', task: taskIdOf(run.id, key), step });
  }
}

function write(run: InstanceRun, spec: TaskSpec, task: OpenTask): void {
  const text = JSON.stringify(spec);
  const state = shownState(run, task);
  const digest = sha256(`${state} ${task.owner} ${task.extras && JSON.stringify(task.extras)} ${text}`).slice(0, 16);
  if (digest === task.digest) return;
  task.digest = digest;
  const row = openRowOf(run, spec, text, task);
  run.work.changes.put(tasks, row);

  const { users, roles } = task.state === 'CREATED' ? { users: [], roles: [] } : spec.candidates;
  const people = task.owner === null ? users.filter((user) => !spec.excluded.includes(user)) : [task.owner];
  for (const person of people) {
    if (!isExcluded(spec, person, run.engine.directory)) run.involve(person, 'participant');
  }
  // Stand-ins are not involved, which would let them read the instance long after the absence.
  const lists =
    task.owner === null
      ? [...[...people, ...standInsOf(task)].map(worklist.offered), ...roles.map(worklist.offeredToRole)]
      : people.map(worklist.todo);
  relist(run, row.id, task, [...lists, ...overseersLists(spec)].map(storableText), listedWords(row.search));
  if (roles.length > 0) run.meta.kept.offeredRoles = [...new Set([...offeredRoles(run), ...roles])];
}

function close(run: InstanceRun, key: string, task: OpenTask, nextKey: string | undefined): void {
  const { changes, now } = run.work;
  const id = taskIdOf(run.id, key);
  const { owner, step, words = null } = task;
  const reissuedAs = nextKey && taskIdOf(run.id, nextKey);
  if (task.closedAt === undefined) {
    task.state = 'EXITED';
    run.note({ type: 'task.withdrawn', task: id, step, owner, reissuedAs });
  }
  // Nothing would end their access to a closed task.
  if (task.extras) task.extras.standIns = undefined;
  const action = task.action === undefined ? null : storableText(task.action);
  const [output, extras] = [jsonOrNull(task.output), jsonOrNull(task.extras)];
  changes.patch(tasks, {
    id,
    state: task.state,
    owner,
    action,
    output,
    extras,
    closed_at: now,
    reissued_as: reissuedAs ?? null,
  });
  // Overseers keep a closed task on their list. Every list orders those by the time at which they closed.
  const lists = task.lists.filter((list) => list.startsWith('overseen'));
  relist(run, id, task, [], null);
  if (owner !== null && (task.state === 'COMPLETED' || task.state === 'FAILED')) {
    lists.push(worklist.done(owner));
    run.involve(owner, 'participant');
  }
  for (const list of lists) changes.put(worklists, { list, at: now, task: id, words });
}

function relist({ work }: InstanceRun, id: string, task: OpenTask, lists: string[], words: string | null): void {
  const at = task.createdAt;
  // Of two changes to one row the later counts.
  for (const list of task.lists) work.changes.remove(worklists, { list, at, task: id });
  for (const list of lists) work.changes.put(worklists, { list, at, task: id, words });
  task.lists = lists;
}
