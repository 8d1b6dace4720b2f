import { branchesAround, type Flow, type PeopleStep, peopleSteps, runSideBySide } from '../flow.ts';

/** Makes each step's `notBy` list every step whose actors it bars. */
export function completeExclusions(flow: Flow): void {
  const steps = peopleSteps(flow);
  const barring = steps.filter(({ notBy }) => notBy.length > 0);
  const barred = new Map(
    barring.map((step) => [step, new Set(steps.filter((other) => isBarredBy(flow, step, other)))]),
  );
  for (const step of steps) {
    // Branches run in any order, so someone could otherwise escape `notBy` by acting in the forbidden step first.
    const mirrored = barring.filter((other) => barred.get(other)?.has(step) && runSideBySide(flow, step, other));
    step.notBy = [...new Set([...(barred.get(step) ?? []), ...mirrored])].map(({ name }) => name);
  }
}

/** Nobody acts in a parallel step itself, so its name stands for the other steps in its branches. */
function isBarredBy(flow: Flow, step: PeopleStep, other: PeopleStep): boolean {
  const around = other === step ? [] : branchesAround(flow, other);
  return step.notBy.includes(other.name) || around.some(({ parallel }) => step.notBy.includes(parallel));
}
