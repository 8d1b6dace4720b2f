import type { Json } from '../../../kernel/json.ts';
import { MAX_CHILDREN } from '../../../kernel/limits.ts';
import { type ChildResult, type Input, undoingOfAll } from '../../../kernel/machine.ts';
import { contentHash } from '../../shared/case-data/content.ts';
import { toJson } from '../cel/to-json.ts';
import { show, type Value } from '../cel/values.ts';
import { type CallStep, secretInputsOf } from '../flow.ts';
import type { Visit } from '../state.ts';
import { setFields } from './data.ts';
import { answerAs, orFault } from './expressions.ts';
import { successorOf } from './people.ts';
import { inputsFor } from './requests.ts';
import { type CaseRun, nextKey } from './run.ts';
import { inheritUndo, undoReplaced } from './undo.ts';

/** What a case tells its child: who has taken the initiator's place, and the inputs that the initiator may not see. */
export type FromParent = { initiatorsSuccessor?: string; secretInputs?: string[] };

/** Starts a child for each item that has no result yet. A step with no `each` has one item. */
export function startChildren(run: CaseRun, step: CallStep, visit: Visit): void {
  const successor = successorOf(run.state, run.state.initiator);
  const secretInputs = secretInputsOf(run.flow, step);
  const fromParent: FromParent = {
    ...(successor !== run.state.initiator && { initiatorsSuccessor: successor }),
    ...(secretInputs.length > 0 && { secretInputs }),
  };
  const told = Object.keys(fromParent).length > 0 && { fromParent };
  const each = orFault(visit, () => {
    const items = step.each ? answerAs(run, step.each, itemsOf) : [null];
    if (!visit.results) undoReplaced(run, step);
    visit.results ??= items.map(() => null);
    const open = items.filter((_, n) => !visit.results?.[n]);
    return open.map((item) => ({ data: inputsFor(run, step.with, { item }), ...told }));
  });
  if (!each?.length) return;
  visit.job = nextKey(run);
  const isConfidential = secretInputsOf(run.flow, step, run.flow.hidden).length > 0 || undefined;
  // Only a flow ends with an outcome, and keeps to the initiator's exclusion and to what is hidden from them.
  run.effects.push({
    type: 'children',
    key: visit.job,
    process: step.flow,
    each,
    isConfidential,
    isOfOwnLanguage: true,
  });
  run.events.push({ type: 'children.started', step: step.name, flow: step.flow, count: each.length });
}

function itemsOf(value: Value): Json[] {
  if (!Array.isArray(value)) throw new Error(`It gave ${show(value)}, not a list.`);
  if (value.length > MAX_CHILDREN)
    throw new Error(`It gave ${value.length} items, and a step may have ${MAX_CHILDREN}.`);
  return toJson(value) as Json[];
}

export function takeResults(
  run: CaseRun,
  step: CallStep,
  visit: Visit,
  input: Extract<Input, { type: 'children' }>,
): void {
  visit.job = undefined;
  if ('failure' in input) {
    visit.fault = { code: 'step-failed', message: `"${step.flow}" could not be started. ${input.failure}` };
    return;
  }
  // A child that was ended early has decided nothing, so a retry starts it again.
  const isUsable = ({ outcome }: ChildResult): boolean =>
    outcome !== null && (step.each !== undefined || step.routes.has(outcome));
  inheritUndo(run, step, input.results.filter(isUsable));
  const wasted = undoingOfAll(input.results.filter((result) => !isUsable(result)));
  if (wasted.length > 0) run.effects.push({ type: 'undo', work: wasted });
  const fresh = input.results.map(({ undo, ...result }) => result).values();
  visit.results = visit.results?.map((known) => {
    const result: ChildResult | undefined = known ? undefined : fresh.next().value;
    return known ?? (result && isUsable(result) ? result : null);
  });
  const stray = input.results.find((result) => !isUsable(result));
  if (!stray) {
    finishChildren(run, step, visit);
    return;
  }
  const how =
    stray.outcome === null ? 'was ended early' : `ended as "${stray.outcome}", for which this step has no action`;
  visit.fault = { code: 'step-failed', message: `The child ${stray.instance} ${how}. A retry starts it again.` };
}

/** Once every item has its result. */
export function finishChildren(run: CaseRun, step: CallStep, visit: Visit): void {
  const { into } = step;
  const results = visit.results?.filter((result) => result !== null) ?? [];
  const recorded = setFields(run, visit, () =>
    into === undefined ? {} : { [into]: results.map(({ outcome, data }) => ({ outcome, data })) },
  );
  if (!recorded) return;
  const action = step.each ? step.forward : (results[0]?.outcome ?? '');
  Object.assign(visit, { decided: action, results: undefined });
  const children = results.map(({ instance, outcome }) => ({ instance, outcome }));
  run.events.push({
    type: 'children.ended',
    step: step.name,
    action,
    children,
    ...recorded,
    content: contentHash(run.state),
  });
}
