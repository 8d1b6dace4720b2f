import { type Caller, mayMend } from '../../../kernel/directory.ts';
import { MAX_JOINERS } from '../../../kernel/limits.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import { type Flow, type PeopleStep, peopleSteps, stepOf } from '../flow.ts';
import { activeVisits, taskOf, visitsIn } from '../state.ts';
import { hiddenFrom } from './hiding.ts';
import { exclusionOf, hasLeft, isInitiator, membersOf, requireActive } from './people.ts';
import { rosterOf, secondVote } from './roster.ts';
import type { CaseRun, Scene } from './run.ts';

export function stepsHeldBy({ flow, state, directory }: Scene, person: string): PeopleStep[] {
  return activeVisits(state)
    .filter((visit) => taskOf(visit, person, directory))
    .map(({ step }) => stepOf(flow, step) as PeopleStep);
}

/** An owner does not choose who decides on their own request, nor who gets to see what is hidden from them. */
export function mayStaff({ flow, state }: Scene, actor: Caller): boolean {
  return (
    actor.admin || (mayMend(actor) && !isInitiator(state, actor.id) && hiddenFrom(flow, state, actor).length === 0)
  );
}

export function join(run: CaseRun, actor: Caller, group: string, user: string): void {
  const { flow, state } = run;
  const isMender = mayStaff(run, actor);
  if (isMender && !actor.admin && user === actor.id)
    throw new Refusal('forbidden', 'An owner cannot make themselves an approver.', { reason: 'self', person: user });
  const steps = isMender
    ? stepsOfGroup(flow, group)
    : stepsHeldBy(run, actor.id).filter((step) => step.group === group);
  const [first] = steps;
  if (!first)
    throw new Refusal('forbidden', `Only an administrator, or someone who holds a task of "${group}", may add to it.`);
  requireActive(run.directory, user);
  const exclusion = exclusionOf(state, first, user);
  if (exclusion && steps.every((step) => exclusionOf(state, step, user))) {
    const { reason, why } = exclusion;
    throw new Refusal('invalid', `"${user}" ${why}, and so may not act in "${group}".`, { reason, person: user });
  }
  const extra = !isMender;
  if (steps.every((step) => membersOf(run, step).some((member) => member.id === user && (extra || !member.extra)))) {
    const message = `"${user}" is already a participant in "${group}".`;
    throw new Refusal('conflict', message, { reason: 'participant', person: user });
  }
  // Giving a stand-in a seat of their own would take away the task that they hold for someone else.
  const standsIn = activeVisits(state).some((visit) => {
    const step = steps.find(({ name }) => name === visit.step);
    return step && rosterOf(run, step, visit).engaged().has(user);
  });
  if (extra && standsIn) throw secondVote(user);

  const others = state.joiners?.filter((joiner) => joiner.group !== group || joiner.user !== user) ?? [];
  if (others.length >= MAX_JOINERS)
    throw new Refusal('too-large', `A case may have at most ${MAX_JOINERS} joiners.`, {
      reason: 'too-many-joiners',
      limit: MAX_JOINERS,
    });
  state.joiners = [...others, { group, user, extra }];
  run.effects.push({ type: 'involve', person: user, as: 'participant' });
  run.events.push({ type: 'participant.joined', actor: actor.id, role: group, user, extra });
}

export function leave(run: CaseRun, actor: Caller, group: string, user: string): void {
  const { flow, state } = run;
  if (!mayStaff(run, actor) && actor.id !== user)
    throw new Refusal('forbidden', 'Only an administrator may remove someone else.');
  const steps = stepsOfGroup(flow, group);
  if (!steps.some((step) => membersOf(run, step).some(({ id }) => id === user))) {
    throw new Refusal('conflict', `"${user}" is not a participant in "${group}".`, {
      reason: 'not-participant',
      person: user,
    });
  }
  state.joiners = state.joiners?.filter((joiner) => joiner.group !== group || joiner.user !== user);
  for (const visit of visitsIn(state.visit)) {
    if (steps.some(({ name }) => name === visit.step))
      visit.standIns &&= visit.standIns.filter(({ holder }) => holder !== user);
  }
  if (!hasLeft(state, group, user)) state.leavers = [...(state.leavers ?? []), { group, user }];
  run.events.push({ type: 'participant.left', actor: actor.id, role: group, user });
}

function stepsOfGroup(flow: Flow, group: string): PeopleStep[] {
  const steps = peopleSteps(flow).filter((step) => step.group === group);
  if (steps.length > 0) return steps;
  const groups = peopleSteps(flow).map((step) => step.group);
  throw new Refusal('invalid', `No step of this flow is done by "${group}".${didYouMean(group, groups)}`);
}
