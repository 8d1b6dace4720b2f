import { JOIN } from '../file/schema.ts';
import { type Branch, type Expression, type FlowStep, forwardsWhenDue, type ParallelStep, stepOf } from '../flow.ts';
import { addToRow, type BranchRun, type Visit } from '../state.ts';
import { rememberVotes } from './carry.ts';
import { sendCopies } from './copies.ts';
import { orFault, resultOf } from './expressions.ts';
import { addStage } from './path.ts';
import { isSkipped } from './people.ts';
import { begin } from './programs.ts';
import type { CaseRun } from './run.ts';
import { staff } from './staffing.ts';
import { forgetUndo, keepFinishedRound, noteUndo } from './undo.ts';

/** Moves the case on as far as it can go without another input. */
export function moveOn(run: CaseRun): void {
  const { state, flow } = run;
  if (!state.visit) return;
  const rest = advance(run, state.visit, undefined);
  if (typeof rest === 'string') {
    state.visit = undefined;
    state.outcome = rest;
    sendCopies(run, flow.copyOnOutcome.get(rest) ?? []);
  } else {
    state.visit = rest;
  }
}

export function enter(run: CaseRun, name: string): Visit {
  const step = stepOf(run.flow, name);
  const visit: Visit = { step: name, votes: [], tasks: [] };
  run.moves++;
  keepFinishedRound(run, step);
  addStage(run, step);
  sendCopies(run, step.copyTo, name);
  if (step.kind === 'parallel') visit.branches = step.branches.map(() => ({ status: 'new' }));
  if (step.kind === 'people' && isSkipped(run, step)) {
    visit.decided = step.forward;
    run.events.push({ type: 'step.skipped', step: name, action: step.forward });
  }
  return visit;
}

/** Returns the visit in which this line of work comes to rest, or the target by which it leaves `scope`. */
function advance(run: CaseRun, first: Visit, scope: Branch | undefined): Visit | string {
  for (let visit = first; ; ) {
    const step = stepOf(run.flow, visit.step);
    if (visit.decided === undefined && !visit.fault) {
      if (step.kind === 'people') staff(run, step, visit);
      else begin(run, step, visit);
    }
    const wayOut = step.kind === 'parallel' ? advanceBranches(run, step, visit) : undefined;
    const target = wayOut ?? targetOf(run, step, visit);
    if (target === undefined) return visit;
    record(run, step, visit);
    const next = run.flow.steps.get(target);
    if (!next || next.branch !== scope) return target;
    visit = enter(run, target);
  }
}

function record(run: CaseRun, step: FlowStep, visit: Visit): void {
  const { state } = run;
  const { name, forward } = step;
  const { decided = forward } = visit;
  if (step.kind === 'people' && !visit.isRerouted) rememberVotes(run, step, visit);
  // A program that takes an exit has done nothing, and neither has a step that was skipped.
  if (decided !== forward) forgetUndo(run, visit);
  else if (!visit.isRerouted && (step.kind !== 'people' || visit.votes.length > 0 || forwardsWhenDue(step)))
    noteUndo(run, step, visit);
  addToRow(state.trail, name);
  const stage = state.path.find(([step]) => step === name);
  if (stage) stage[1] = decided === forward ? null : decided;
}

/** Returns the target of an exit that leads out of a branch, which ends them all. */
function advanceBranches(run: CaseRun, step: ParallelStep, visit: Visit): string | undefined {
  const runs = visit.branches ?? [];
  for (const [n, branch] of step.branches.entries()) {
    const one = runs[n] as BranchRun;
    if (one.status === 'new' && !visit.fault) {
      const isWanted = branch.when ? holds(run, branch.when, visit) : true;
      if (isWanted === false) one.status = 'left-out';
      if (isWanted) Object.assign(one, { status: 'running', visit: enter(run, branch.first) });
    }
    if (!one.visit) continue;
    const rest = advance(run, one.visit, branch);
    if (rest === JOIN) Object.assign(one, { status: 'joined', visit: undefined });
    else if (typeof rest === 'string') return rest;
    else one.visit = rest;
  }
  visit.decided = runs.every(({ status }) => status === 'joined' || status === 'left-out') ? step.forward : undefined;
  return undefined;
}

/** Where a decided step leads. Undefined while it is undecided, or a fault blocks the way. */
function targetOf(run: CaseRun, step: FlowStep, visit: Visit): string | undefined {
  if (visit.decided === undefined || visit.fault) return undefined;
  visit.tasks = [];
  visit.job = visit.clock = visit.wakeAt = visit.shortage = undefined;
  // Empty steps can pass a case round for ever. No path that ends needs anything like this many moves.
  if (run.moves > 4 * run.flow.steps.size) {
    visit.fault = {
      code: 'endless-loop',
      message: `The case goes round in a circle at "${step.name}", with nobody to act.`,
    };
    return undefined;
  }
  for (const { when, to } of step.routes.get(visit.decided) ?? []) {
    const isChosen = when ? holds(run, when, visit) : true;
    if (isChosen !== false) return isChosen && to;
  }
  throw new Error(`The step "${step.name}" has no action "${visit.decided}".`);
}

/** Undefined when the condition has no answer, which leaves a fault on the visit. */
function holds(run: CaseRun, condition: Expression, visit: Visit): boolean | undefined {
  return orFault(visit, () => resultOf(run, condition) === true, 'condition');
}
