import { type ChildResult, type Drawing, type Effect, type Undoing, undoingOfAll } from '../../../kernel/machine.ts';
import { without } from '../../shared/case-data/content.ts';
import { HTTP_TRANSPORT } from '../../shared/http.ts';
import { type Flow, type FlowStep, grantedOutcomes, runSideBySide, type Undo } from '../flow.ts';
import type { CaseState, Visit } from '../state.ts';
import { NoAnswer } from './expressions.ts';
import { doubtOf } from './path.ts';
import { requestFor } from './requests.ts';
import { type CaseRun, nextKey, type Scene } from './run.ts';

/** Prepares the undoing of a visit, from the data as it is now, in place of what was prepared for it before. */
export function noteUndo(run: CaseRun, step: FlowStep, visit: Visit): void {
  if (!step.undo) return;
  forgetUndo(run, visit);
  visit.undo = nextKey(run);
  const on = outcomesThatUndo(run.flow, step);
  run.state.undo = [...(run.state.undo ?? []), { key: visit.undo, on, work: undoingOf(run, step, step.undo) }];
}

function outcomesThatUndo(flow: Flow, { undo }: FlowStep): string[] {
  return undo?.on ?? flow.outcomes.filter((outcome) => !grantedOutcomes(flow).includes(outcome));
}

/** What children have done stands or falls with their parent, whichever way the step is left. */
export function inheritUndo(run: CaseRun, step: FlowStep, results: ChildResult[]): void {
  const inherited = undoingOfAll(results).reverse();
  if (inherited.length === 0) return;
  const [key, on] = [nextKey(run), outcomesThatUndo(run.flow, step)];
  run.state.undo = [...(run.state.undo ?? []), ...inherited.map((work) => ({ key, on, work, replacedBy: step.name }))];
}

/** A step that asks again, after an edit or a return, must not order or spend twice. */
export function undoReplaced({ state, effects }: CaseRun, step: FlowStep): void {
  const replaced = state.undo?.filter(({ replacedBy }) => replacedBy === step.name) ?? [];
  if (replaced.length === 0) return;
  state.undo = state.undo?.filter(({ replacedBy }) => replacedBy !== step.name);
  effects.push({ type: 'undo', work: replaced.map(({ work }) => work).reverse() });
}

/** Before a step is entered. A round in which every step went forward is one turn of a loop, and no later one replaces it. */
export function keepFinishedRound({ flow, state }: Scene, step: FlowStep): void {
  const first = state.undo ? state.path.findIndex(([name]) => name === step.name) : -1;
  if (first === -1) return;
  const round = state.path.slice(first).filter(([name]) => {
    const other = flow.steps.get(name);
    return other && !runSideBySide(flow, step, other);
  });
  if (round.some((stage) => stage[1] !== null || doubtOf(stage))) return;
  for (const entry of state.undo ?? [])
    if (round.some(([name]) => name === entry.replacedBy)) entry.replacedBy = undefined;
}

export function leftToUndo(flow: Flow, state: CaseState): Undoing[] {
  const { outcome, undo = [] } = state;
  if (outcome === undefined || !grantedOutcomes(flow).includes(outcome)) return [];
  return [
    ...spentBy(state).map((refund) => ({ step: outcome, refund })),
    ...undo.flatMap((entry) => (fallsAtEnd(state, entry) ? [] : entry.work)).reverse(),
  ];
}

/** Whatever the outcome, children fall whose step the case was sent back from, and did not pass again. */
function fallsAtEnd({ outcome, path }: CaseState, { on, replacedBy }: NonNullable<CaseState['undo']>[number]): boolean {
  const isBypassed = replacedBy !== undefined && !path.some(([step]) => step === replacedBy);
  return outcome === undefined || on.includes(outcome) || isBypassed;
}

function spentBy({ outcome, holds = [] }: CaseState): Drawing[] {
  return holds.flatMap(({ spendOn, ...drawing }) =>
    outcome !== undefined && spendOn.includes(outcome) ? drawing : [],
  );
}

export function forgetUndo({ state }: Scene, visit: Visit): void {
  if (visit.undo !== undefined) state.undo = state.undo?.filter(({ key }) => key !== visit.undo);
}

function undoingOf(scene: Scene, step: FlowStep, { job, call }: Undo): Undoing {
  const { initiator, number, data } = scene.state;
  if (job)
    return {
      step: step.name,
      job: { ...job, data: without(data, 'hide' in step ? step.hide : []), about: { initiator, number } },
    };
  try {
    return { step: step.name, transport: HTTP_TRANSPORT, request: call ? requestFor(scene, call) : {} };
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    return { step: step.name, problem: `It may have taken effect. ${error.message}` };
  }
}

/** What the end of a case brings about outside it: spending its holds, and undoing its steps, the last first. */
export function effectsOfEnd({ state }: Scene): Effect[] {
  const work = (state.undo ?? []).flatMap((entry) => (fallsAtEnd(state, entry) ? entry.work : [])).reverse();
  return [
    ...spentBy(state).map((drawing) => ({ type: 'spend' as const, ...drawing })),
    ...(work.length > 0 ? [{ type: 'undo' as const, work }] : []),
  ];
}
