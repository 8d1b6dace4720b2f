import type { Findings } from '../file/findings.ts';
import { JOIN } from '../file/schema.ts';
import { type CallStep, type Flow, type FlowStep, isTarget, type PeopleStep, stepOf, targetsOf } from '../flow.ts';
import { allBranches } from './branches.ts';

/** Every name that `next` leads to from `starts`, those included. */
export function reach(starts: string[], next: (name: string) => string[]): Set<string> {
  const found = new Set(starts);
  for (const name of found) for (const target of next(name)) found.add(target);
  return found;
}

/** The steps and outcomes that these targets of a step stand for, with each `join` passed. */
export function pastJoins(flow: Flow, step: FlowStep, targets: string[]): string[] {
  const parallel = step.branch && stepOf(flow, step.branch.parallel);
  const found = [...new Set(targets)].flatMap((target) =>
    target === JOIN && parallel ? pastJoins(flow, parallel, targetsOf(parallel)) : [target],
  );
  return [...new Set(found)];
}

/** The steps and outcomes that can directly follow a step: by any action, or by going forward alone. */
export function successors(flow: Flow, name: string, by: 'any' | 'forward'): string[] {
  const step = flow.steps.get(name);
  if (!step) return [];
  if (step.kind === 'parallel' && step.branches.length > 0) return step.branches.map(({ first }) => first);
  return pastJoins(flow, step, targetsOf(step, by === 'forward' ? step.forward : undefined));
}

export function checkReachability(flow: Flow, findings: Findings): void {
  const joinless = allBranches(flow).filter(({ first, steps }) => {
    const inside = (name: string): string[] => (steps.includes(name) ? targetsOf(stepOf(flow, name)) : []);
    return [...reach([first], inside)].every((name) => name !== JOIN && isTarget(flow, name));
  });
  for (const { first, parallel } of joinless) {
    const message = `The branch that starts at "${first}" never reaches "${JOIN}".`;
    findings.error(['steps', parallel, 'parallel'], 'no-join', message);
  }
  if (joinless.length > 0 || !flow.steps.has(flow.start)) return;

  const next = new Map([...flow.steps.keys()].map((name) => [name, successors(flow, name, 'any')]));
  const targets = new Set([...next.values()].flat());
  // A target that does not exist is reported already, and might have been meant to lead anywhere.
  const unknown = [...targets].filter((name) => !isTarget(flow, name));
  const reachable = unknown.length > 0 ? targets.add(flow.start) : reach([flow.start], (name) => next.get(name) ?? []);
  const previous = new Map([...targets].map((name): [string, string[]] => [name, []]));
  for (const [from, names] of next) for (const name of names) previous.get(name)?.push(from);
  const ending = reach([...flow.outcomes, ...unknown], (name) => previous.get(name) ?? []);
  for (const name of flow.steps.keys()) {
    if (!reachable.has(name))
      findings.error(['steps', name], 'unreachable-step', `No path from the start leads to "${name}".`);
    if (!ending.has(name)) findings.error(['steps', name], 'no-outcome', `No outcome can be reached from "${name}".`);
  }
  for (const [n, outcome] of flow.outcomes.entries()) {
    if (!reachable.has(outcome))
      findings.warn(['outcomes', n], 'unreachable-outcome', `Nothing leads to the outcome "${outcome}".`);
  }
}

/** The actions of a step that can be taken with no decision by anyone but the initiator. */
export type ActionsAlone = (step: PeopleStep | CallStep) => string[];

/** Where a case can get to from `start` by such actions. Inside a branch, the search ends at its edge. */
export function reachAlone(flow: Flow, start: string, actionsAlone: ActionsAlone): Set<string> {
  const branch = flow.steps.get(start)?.branch;
  return reach([start], (name) => {
    const step = flow.steps.get(name);
    return step && step.branch === branch ? movesAlone(flow, step, actionsAlone) : [];
  });
}

export function movesAlone(flow: Flow, step: FlowStep, actionsAlone: ActionsAlone): string[] {
  if (step.kind === 'people' || step.kind === 'call')
    return actionsAlone(step).flatMap((action) => targetsOf(step, action));
  if (step.kind !== 'parallel') return targetsOf(step);
  const branches = step.branches.map((branch) => ({ branch, reached: reachAlone(flow, branch.first, actionsAlone) }));
  const escapes = branches.flatMap(({ branch, reached }) =>
    [...reached].filter((name) => name !== JOIN && !branch.steps.includes(name)),
  );
  const joins = branches.every(({ branch, reached }) => branch.when || reached.has(JOIN));
  return [...escapes, ...(joins ? targetsOf(step) : [])];
}
