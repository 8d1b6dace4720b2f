import { requireActivePerson } from '../../engine/commands.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Once } from '../../engine/idempotency.ts';
import type { InstanceRun } from '../../engine/run.ts';
import type { Work } from '../../engine/work.ts';
import { splitTaskId } from '../../kernel/ids.ts';
import { isoTime } from '../../kernel/iso-time.ts';
import type { HistoryEvent } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { TaskInput, TaskOperation, TaskSpec, TaskState } from '../../kernel/task.ts';
import { CHANGES } from './changes.ts';
import { authorise, illegalState, LIFE_CYCLE, noSuchTask } from './life-cycle.ts';
import { removeNotification } from './notifications.ts';
import { readTask } from './read.ts';
import type { Act, TaskRequest } from './request.ts';
import { listedWords, searchTextOfTask } from './rows.ts';
import { settledSpecOf } from './settled.ts';
import { editable, openTasksOf, type Task, taskOf } from './task.ts';

export type { TaskRequest };
/** `note` is the id of the comment or attachment concerned. */
export type TaskResult = { task: Task; run: InstanceRun; note?: string };

const HEARD_BY_EVERY_MACHINE: TaskOperation[] = ['claim', 'release', 'delegate', 'complete', 'cancel'];
const FINAL_STATES: TaskState[] = ['COMPLETED', 'FAILED', 'OBSOLETE', 'EXITED'];

/** Commits an operation on a task. `present` makes the answer, inside the transaction, so that a repeat gets the same. */
export function submitTaskOperation<Answer>(
  engine: Engine,
  request: TaskRequest,
  present: (result: TaskResult) => Answer,
  once?: Once,
  admit?: () => void,
): Promise<Answer> {
  const instances = [splitTaskId(request.id).instance];
  return engine.submit({ instances, once, admit }, async (work) => present(await operateOnTask(engine, work, request)));
}

/** Who may act is decided here, under the instance's lock and against the directory as it is now. */
export async function operateOnTask(engine: Engine, work: Work, request: TaskRequest): Promise<TaskResult> {
  const { id, operation, actor, onlyIn } = request;
  const { instance, key } = splitTaskId(id);
  requireActivePerson(engine, actor);
  const run = await engine.open(work, instance);
  if (!run) throw noSuchTask(id);
  if (catchUp(run)) await run.save();

  const open = openTasksOf(run);
  const entry = open.get(key);
  const spec = entry && (settledSpecOf(entry) ?? specOf(run, key));
  if (!entry || !spec) return operateWithoutSpec(run, request);
  const task = editable(entry);
  const before = taskOf(run, spec, task);
  authorise(before, operation, actor, engine.directory);
  if (onlyIn && before.state !== onlyIn) throw illegalState(before, operation);
  run.requireActive();

  const act = { run, spec, task, request: Object.assign({}, request) };
  await CHANGES[operation]?.(act);
  task.state = LIFE_CYCLE[operation].to ?? task.state;
  if (FINAL_STATES.includes(task.state)) {
    task.closedAt = work.now;
    task.words = listedWords(searchTextOfTask(spec));
  }
  open.set(key, task);
  tellMachine(act, before.state);
  const specAfter = specOf(run, key);
  if (task.closedAt !== undefined && specAfter)
    throw new Refusal('conflict', `This task's process does not let you ${operation} it.`, {
      reason: 'operation-refused',
    });
  await run.save();
  return { task: taskOf(run, specAfter ?? spec, task), run, note: act.request.note };
}

/**
 * Nobody acts on a task that a change in the directory, or its caller's going, has already taken away.
 * Gives whether there was anything to catch up with.
 */
function catchUp(run: InstanceRun): boolean {
  if (!run.isActive) return false;
  const termination = run.meta.mailbox?.find(({ type }) => type === 'terminate');
  if (termination) run.feed(termination);
  else if (run.meta.revision !== run.engine.directory.revision) run.refresh();
  else return false;
  return true;
}

function specOf(run: InstanceRun, key: string): TaskSpec | undefined {
  return run.waits.find((wait): wait is TaskSpec => wait.kind === 'task' && wait.key === key);
}

function tellMachine({ run, spec, task, request }: Act, stateBefore: TaskState): void {
  const { id, actor, action, data, comment, next, people, priority, fault, to, until, note, via } = request;
  const event: HistoryEvent = {
    type: `task.${LIFE_CYCLE[request.operation].event}`,
    task: id,
    step: spec.step,
    actor: actor.id,
    comment,
    to,
    users: people?.users,
    roles: people?.roles,
    until: isoTime(until),
    priority,
    fault: fault?.name,
    note,
    via,
  };
  const isClaim = request.operation === 'start' && stateBefore === 'READY' && !spec.profile;
  const operation = isClaim ? 'claim' : request.operation;
  if (!spec.profile && !HEARD_BY_EVERY_MACHINE.includes(operation)) {
    run.note(event, actor);
    return;
  }
  const { state, owner } = task;
  const { key } = spec;
  const input: TaskInput = {
    type: 'task',
    key,
    operation,
    actor,
    state,
    owner,
    action,
    data,
    comment,
    next,
    people,
    priority,
    fault,
  };
  run.feed(input, ({ taskDetail = {} }) => {
    if (operation === 'complete') {
      task.output = taskDetail.output;
      task.action = (taskDetail.action as string | undefined) ?? action;
    }
    event.action = task.action;
    // The output is for the task's people, and the history for everyone in the case.
    for (const name in taskDetail)
      if (name !== 'output' && name !== 'action' && taskDetail[name] !== undefined) event[name] ??= taskDetail[name];
    return event;
  });
}

/** A notification, or else a closed task, which the life cycle allows nothing. */
async function operateWithoutSpec(run: InstanceRun, { id, operation, actor }: TaskRequest): Promise<TaskResult> {
  const { engine, work } = run;
  const task = await readTask(engine, id, actor, work);
  if (!task.spec.profile?.isNotification) {
    throw illegalState(task.closedAt === undefined ? { ...task, state: 'EXITED' } : task, operation);
  }
  authorise(task, operation, actor, engine.directory);
  removeNotification(work, task, actor.id);
  return { task, run };
}
