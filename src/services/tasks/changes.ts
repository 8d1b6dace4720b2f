import { copyJson, isJsonObject, type JsonObject } from '../../kernel/json.ts';
import { MAX_NAMED_PEOPLE, MAX_SAVED_CHARACTERS } from '../../kernel/limits.ts';
import { sameFields } from '../../kernel/merge.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { didYouMean } from '../../kernel/suggest.ts';
import { LOWEST_PRIORITY, type People, type TaskOperation } from '../../kernel/task.ts';
import { absenceOf } from '../../languages/shared/people/substitutes.ts';
import { twinRefusal } from '../../languages/shared/people/votes.ts';
import { editsCase, rebase } from './edits.ts';
import { addAttachment, addComment, deleteNote, updateComment } from './notes.ts';
import { isAdministrator, isDelegatee, isExcluded, mayHold } from './people.ts';
import type { Act } from './request.ts';
import { restoreSaved, saveFault, saveOutput } from './saved.ts';
import { extrasOf, type OpenTask, openTasksOf } from './task.ts';

/** What each operation checks and changes, beyond the state that the life cycle gives it. */
export const CHANGES: Partial<Record<TaskOperation, (act: Act) => void | Promise<void>>> = {
  nominate: (act) => void namedPeople(act),
  claim: take,
  start: take,
  release: (act) => own(act, null),
  delegate,
  forward,
  suspend({ task }) {
    extrasOf(task).suspension = {};
  },
  suspendUntil({ run, task, request: { until = 0 } }) {
    if (until <= run.work.now)
      throw new Refusal('invalid', 'The end of a suspension must be in the future.', { reason: 'in-the-past' });
    extrasOf(task).suspension = { until };
  },
  resume({ task }) {
    extrasOf(task).suspension = undefined;
  },
  complete,
  fail({ task, request }) {
    if (task.extras?.faultBy === request.actor.id) request.fault ??= task.extras.fault;
    if (!request.fault)
      throw new Refusal('conflict', 'Give a fault, or save one of your own first.', { taskState: task.state });
    extrasOf(task).fault = withinLimit(request.fault);
  },
  setPriority({ task, request: { priority = Number.NaN } }) {
    if (!Number.isInteger(priority) || priority < 0 || priority > LOWEST_PRIORITY) {
      throw new Refusal('invalid', `A priority is a whole number from 0, the highest, to ${LOWEST_PRIORITY}.`, {
        reason: 'bad-priority',
        limit: LOWEST_PRIORITY,
      });
    }
    extrasOf(task).priority = priority;
  },
  setOutput(act) {
    const { task, spec } = act;
    const { actor, keepsOtherParts } = act.request;
    const data = dataOf(act) ?? {};
    // An earlier owner's parts must not pass for this one's.
    const before = task.extras?.saved?.by === actor.id ? task.extras.saved.data.output : undefined;
    const merges = keepsOtherParts && isJsonObject(before) && isJsonObject(data.output);
    const saved = merges ? { output: Object.assign({}, before, data.output) } : data;
    saveOutput(task, actor.id, { by: actor.id, data: withinLimit(saved), base: sameFields(spec.data, saved) });
  },
  deleteOutput: ({ task, request }) => saveOutput(task, request.actor.id, undefined),
  setFault: ({ task, request }) => saveFault(task, request.actor.id, withinLimit(request.fault)),
  deleteFault: ({ task, request }) => saveFault(task, request.actor.id, undefined),
  addComment,
  updateComment,
  deleteComment: (act) => deleteNote(act, 'comment'),
  addAttachment,
  deleteAttachment: (act) => deleteNote(act, 'attachment'),
};

function own({ task }: Act, owner: string | null, delegated?: true): void {
  task.owner = owner;
  task.delegated = delegated;
  task.reservedFor = task.keptUntil = undefined;
}

/** A substitute who starts on a task keeps it, like a delegate, although neither is a candidate. */
function take(act: Act): void {
  const { run, task, request } = act;
  const { id } = request.actor;
  const standsIn = task.owner === null ? task.extras?.standIns?.includes(id) : (task.reservedFor ?? id) !== id;
  own(act, id, standsIn || task.delegated);
  task.keptUntil = absenceOf(id, run.context)?.until;
}

function complete(act: Act): void {
  const { spec, task, request } = act;
  request.action ??= spec.defaultAction;
  const { action, actor } = request;
  if (action === undefined ? !spec.profile : !spec.actions.includes(action)) {
    const problem = action === undefined ? 'Name an action of this task' : `"${action}" is not an action of this task`;
    const hint = action ? didYouMean(action, spec.actions) : '';
    throw new Refusal('invalid', `${problem}. It has: ${spec.actions.join(', ')}.${hint}`);
  }
  requireNoTwin(act);
  // A task on offer is claimed only now.
  restoreSaved(task, actor.id);
  const saved = ownSaved(act);
  // A task is reissued when its case changes, and what was saved before that must not undo the change.
  request.data =
    dataOf(act) ?? (saved && spec.firstKey ? rebase(saved.data, saved.base ?? {}, copyJson(spec.data)) : saved?.data);
  if (task.extras) Object.assign(task.extras, { saved: undefined, fault: undefined });
  own(act, actor.id);
}

/** An exclusion also bars the person's other accounts. Of twins who each hold a task of one step, the first may decide. */
function requireNoTwin({ run, spec, request: { actor } }: Act): void {
  const { directory } = run.engine;
  const isStillAsked = (twin: string): boolean =>
    [...openTasksOf(run).values()].some(({ step, owner }) => step === spec.step && owner === twin);
  const twin = directory.twinsOf?.(actor.id).find((one) => isExcluded(spec, one, directory) && !isStillAsked(one));
  if (twin !== undefined) throw twinRefusal(actor.id, twin);
}

/** Nobody signs what an earlier owner saved without sending it themselves. */
function ownSaved({ task: { extras }, request }: Act): NonNullable<OpenTask['extras']>['saved'] {
  return extras?.saved?.by === request.actor.id ? extras.saved : undefined;
}

/** The request's data, joined with what has changed since its `base`. */
function dataOf(act: Act): JsonObject | undefined {
  const { data, base } = act.request;
  if (!data || !base) return data;
  return rebase(data, base, editsCase(act.spec) ? copyJson(act.spec.data) : (ownSaved(act)?.data ?? base));
}

function delegate(act: Act): void {
  const { to = '' } = act.request;
  if (to === act.task.owner)
    throw new Refusal('conflict', `"${to}" already holds this task.`, { reason: 'holds-task', person: to });
  requireHolder(act, to);
  requireDelegatees(act, [to]);
  own(act, to, true);
}

/** An owner cannot get around the task's delegation rule by forwarding it. */
function forward(act: Act): void {
  const { run, spec, request } = act;
  const { users, roles } = namedPeople(act);
  if (!isAdministrator(spec, request.actor, run.engine.directory)) {
    requireDelegatees(act, users);
    const stray = roles.find((role) => spec.profile?.delegatees?.roles.includes(role) === false);
    if (stray !== undefined)
      throw new Refusal('invalid', `This task may not be handed to the role "${stray}".`, {
        reason: 'role-excluded',
        subject: stray,
      });
  }
  own(act, null);
}

function namedPeople(act: Act): People {
  const { directory } = act.run.engine;
  const { users = [], roles = [] } = act.request.people ?? {};
  const count = users.length + roles.length;
  if (count === 0 || count > MAX_NAMED_PEOPLE) {
    throw new Refusal('invalid', `Name between 1 and ${MAX_NAMED_PEOPLE} users and roles.`, {
      reason: 'people-count',
      limit: MAX_NAMED_PEOPLE,
    });
  }
  for (const user of users) requireHolder(act, user);
  for (const role of roles) {
    if (directory.members(role)?.some((member) => mayHold(act.spec, member, directory))) continue;
    throw new Refusal('invalid', `The role "${role}" has nobody who may take this task.`, {
      reason: 'empty-role',
      subject: role,
    });
  }
  return { users, roles };
}

function requireHolder({ run: { engine }, spec }: Act, person: string): void {
  if (mayHold(spec, person, engine.directory)) return;
  if (isExcluded(spec, person, engine.directory)) {
    throw new Refusal('invalid', `"${person}" is excluded from this task.`, { reason: 'excluded', person });
  }
  throw new Refusal('invalid', `"${person}" is not an active user.`, { reason: 'inactive', person });
}

function requireDelegatees({ run, spec }: Act, people: string[]): void {
  const stray = people.find((person) => !isDelegatee(spec, person, run.engine.directory));
  if (stray !== undefined)
    throw new Refusal('invalid', `This task may not be handed to "${stray}".`, { reason: 'excluded', person: stray });
}

function withinLimit<Value>(value: Value): Value {
  if ((JSON.stringify(value)?.length ?? 0) <= MAX_SAVED_CHARACTERS) return value;
  throw new Refusal('too-large', `A task keeps at most ${MAX_SAVED_CHARACTERS} characters of output or fault.`, {
    reason: 'data-too-large',
  });
}
