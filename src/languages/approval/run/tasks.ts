import type { JsonObject } from '../../../kernel/json.ts';
import { MAX_COMMENT_LENGTH } from '../../../kernel/limits.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import type { TaskInput } from '../../../kernel/task.ts';
import { contentHash } from '../../shared/case-data/content.ts';
import { listMembers, twinRefusal } from '../../shared/people/votes.ts';
import { type Flow, type FlowStep, type PeopleStep, stepOf } from '../flow.ts';
import { addToRow, type CaseState, type OpenTask, peopleOn, poolOf, type Visit, visitsIn } from '../state.ts';
import { planEdit, refuse } from './data.ts';
import { accessAt } from './hiding.ts';
import { activeMembers, exclusionOf, missingFor, requireActive } from './people.ts';
import { applyEdit } from './revise.ts';
import {
  isAllowedToStandIn,
  mayStandIn,
  type Roster,
  rosterOf,
  type Seat,
  secondVote,
  setStandIn,
  twinWhoVoted,
} from './roster.ts';
import type { CaseRun } from './run.ts';

type Found = { step: PeopleStep; visit: Visit; task: OpenTask };
type Held = Found & { roster: Roster; seat: Seat };

const GONE = { reason: 'task-gone' };

export function findTask(flow: Flow, state: CaseState, key: string): Found {
  for (const visit of visitsIn(state.visit)) {
    const task = visit.tasks.find((one) => one.key === key);
    if (task) return { step: stepOf(flow, visit.step) as PeopleStep, visit, task };
  }
  throw new Refusal('conflict', 'This task is no longer open.', GONE);
}

/** Applies what a person does to a task, and returns what its history event should add. */
export function actOnTask(run: CaseRun, input: TaskInput): JsonObject | undefined {
  const { operation, actor } = input;
  if (operation === 'cancel') throw new Refusal('forbidden', 'A task of an approval cannot be cancelled on its own.');
  const { step, visit, task } = findTask(run.flow, run.state, input.key);
  const roster = rosterOf(run, step, visit);
  const asked = new Set(peopleOn(task, run.directory));
  const seats = roster.pending.filter(({ holder }) => asked.has(holder));
  // An administrator may move a task, but never decides in another's name.
  const mayMove = actor.admin && (operation === 'delegate' || operation === 'release');
  const seat = seats.find(({ holder }) => holder === actor.id) ?? (mayMove ? seats[0] : undefined);
  if (!seat)
    throw new Refusal(
      poolOf(task, run.directory).includes(actor.id) ? 'conflict' : 'forbidden',
      'This task is not yours to act on.',
      GONE,
    );

  if (operation === 'complete') return complete(run, { step, visit, task, roster, seat }, input);
  if (operation === 'delegate') delegate(run, { step, visit, task, roster, seat }, input.owner ?? '');
  if (operation === 'claim') Object.assign(task, { seat: seat.id, released: undefined });
  if (operation === 'release') {
    setStandIn(visit, seat.id);
    Object.assign(task, { seat: task.pool ? undefined : seat.id, released: true });
  }
  return undefined;
}

function delegate(run: CaseRun, { step, visit, task, roster, seat }: Held, to: string): void {
  requireActive(run.directory, to);
  const exclusion = exclusionOf(run.state, step, to);
  if (exclusion) {
    const { reason, why } = exclusion;
    throw new Refusal('invalid', `"${to}" ${why}, and so may not act in this step.`, { reason, person: to });
  }
  const fellow = task.pool && roster.pending.find(({ id, holder, extra }) => !extra && (id === to || holder === to));
  if (!fellow && to !== seat.id && to !== seat.holder) {
    if (!isAllowedToStandIn(run, step, roster, to, seat))
      throw new Refusal('invalid', `"${to}" may not stand in at this step.`, { reason: 'no-stand-in', person: to });
    if (!mayStandIn(run, step, roster, to, seat)) throw secondVote(to);
  }
  setStandIn(visit, seat.id, fellow ? undefined : { holder: to, through: 'delegation' });
  Object.assign(task, { seat: (fellow || seat).id, released: undefined });
}

function complete(run: CaseRun, held: Held, { action = '', data, comment, next, actor }: TaskInput): JsonObject {
  const { step, visit, task, seat } = held;
  const twin = twinWhoVoted(run, visit, actor.id);
  if (twin !== undefined) throw twinRefusal(actor.id, twin);
  checkAction(step, action);
  checkComment(comment);
  if (step.needComment.includes(action) && !comment?.trim())
    throw new Refusal('invalid', `"${action}" needs a comment.`, { reason: 'needs-comment' });
  const again = next === undefined ? [] : seatsToRework(held, action, next);
  const edit = data && planEdit(run, accessAt(run.flow, run.state, step, [actor.id]), data, actor.id);

  visit.tasks = visit.tasks.filter((other) => other !== task);
  const recorded = applyEdit(run, edit, { visit });
  const missing = action === step.forward ? missingFor(run.state, step) : [];
  if (missing.length > 0) refuse(missing.map((field) => ({ field, message: `"${field}" is required.` })));
  const content = contentHash(run.state);
  visit.votes.push({
    seat: seat.id,
    by: actor.id,
    action,
    extra: seat.extra || undefined,
    content: run.flow.asksOnce ? content : undefined,
  });
  // Someone to whom the step is handed back must really be asked.
  run.state.given &&= run.state.given.filter(({ by }) => !again.includes(by));
  if (again.length > 0) visit.votes = visit.votes.filter((vote) => !again.includes(vote.seat));
  visit.turn = again[0];
  addToRow(run.state.trail, step.name, actor.id);
  return {
    content,
    forward: action === step.forward,
    onBehalfOf: seat.id === actor.id ? undefined : seat.id,
    extra: seat.extra || undefined,
    next,
    output: next === undefined ? undefined : { handedBackTo: next },
    ...membership(run, held),
    ...recorded,
  };
}

function membership({ directory }: CaseRun, { step: { by }, visit }: Held): JsonObject | undefined {
  const role = by.kind === 'role' ? by.role : visit.role;
  if (role === undefined) return undefined;
  const { event, digest } = listMembers(role, activeMembers(directory, role), visit.listed);
  visit.listed = digest;
  return event;
}

export function checkAction(step: FlowStep, action: string): void {
  if (step.routes.has(action)) return;
  const actions = [...step.routes.keys()];
  throw new Refusal(
    'invalid',
    `This step's actions are ${actions.join(', ')}, not "${action}".${didYouMean(action, actions)}`,
  );
}

export function checkComment(comment: string | undefined): void {
  if (comment && comment.length > MAX_COMMENT_LENGTH) {
    throw new Refusal('too-large', `A comment may have at most ${MAX_COMMENT_LENGTH} characters.`, {
      reason: 'comment-length',
      limit: MAX_COMMENT_LENGTH,
    });
  }
}

/** The seat that `next` names and all those after it. */
function seatsToRework({ step, visit, roster }: Held, action: string, next: string): string[] {
  if (step.mode !== 'in-order' || action !== step.forward) {
    throw new Refusal('invalid', `"next" goes only with "${step.forward}", in a step whose people act in order.`);
  }
  const order = roster.participants.map(({ id }) => id);
  const vote = visit.votes.find(({ seat, by, lapsed }) => !lapsed && (seat === next || by === next));
  if (!vote || !order.includes(vote.seat)) {
    throw new Refusal(
      'invalid',
      `"next" must be a participant who has already acted in this step, and "${next}" is not.`,
      { reason: 'not-yet-acted', person: next },
    );
  }
  return order.slice(order.indexOf(vote.seat));
}
