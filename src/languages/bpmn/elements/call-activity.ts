import { isJsonObject, type JsonObject } from '../../../kernel/json.ts';
import { type Input, undoingOfAll } from '../../../kernel/machine.ts';
import { textOf } from '../el/values.ts';
import { type Call, Failure } from '../model.ts';
import type { Behaviour, Run } from '../run/run.ts';
import { catchersAbove, propagate, type Thrown } from '../run/throwing.ts';
import { evaluate, guardedIn, isGuarded, outgoingData, setVariables } from '../run/variables.ts';
import type { Token } from '../state.ts';

export const callActivity: Behaviour = {
  execute(run, token, element) {
    const call = element.call as Call;
    if (token.returned) {
      takeOutputs(run, token, token.returned);
      token.returned = undefined;
      return run.finish(token);
    }
    const process = textOf(evaluate(run, token, call.process));
    const key = (call.key && textOf(evaluate(run, token, call.key))) || undefined;
    const takesAll = call.outputs.some(({ target, isLocal }) => !target && !isLocal);
    const fromParent = {
      catchers: catchersAbove(run, token),
      isGuarded: isGuarded(run),
      guarded: takesAll ? [...guardedIn(run)] : undefined,
    };
    const start = { data: outgoingData(run, token, call.inputs), key, fromParent };
    token.child = run.nextKey();
    run.effects.push({ type: 'children', key: token.child, process, each: [start], mayRecurse: true });
  },
};

function takeOutputs(run: Run, token: Token, variables: JsonObject): void {
  const outputs = (run.elementOf(token).call as Call).outputs.map(({ target, value, isLocal }) => ({
    data: target && value ? { [target]: evaluate(run, token, value, variables) } : variables,
    isLocal,
  }));
  for (const { data, isLocal } of outputs) setVariables(run, token, data, isLocal);
}

/** A child has ended, could not start, or has thrown something that is caught here or further up. */
export function takeChildInput(run: Run, input: Input & { type: 'children' | 'report' }): void {
  const token = run.tokens.find(({ child }) => child === input.key);
  const undo = 'results' in input ? undoingOfAll(input.results) : [];
  if (!token) {
    if (undo.length > 0) run.effects.push({ type: 'undo', work: undo });
    return;
  }
  if (undo.length > 0) run.state.undo = [...undo, ...(run.state.undo ?? [])];
  const takesBack = (run.elementOf(token).call as Call).outputs.length > 0;
  if (input.type === 'report') {
    const { variables, isConfidential, ...thrown } = input.report;
    if (isConfidential && (takesBack || thrown.message !== undefined)) run.state.isGuarded = true;
    const data = isJsonObject(variables) ? variables : {};
    try {
      if (!run.process.isZeebe) takeOutputs(run, token, data);
    } catch (error) {
      // A child that fails has seldom set all that its normal end would give back.
      if (!(error instanceof Failure)) throw error;
      run.note({ type: 'outputs.skipped', step: run.elementOf(token).id });
    }
    propagate(run, token, thrown as Thrown);
    return;
  }
  token.child = undefined;
  const [result] = 'results' in input ? input.results : [];
  if (result?.status === 'completed') {
    if (result.isConfidential && takesBack) run.state.isGuarded = true;
    // A flow can end as rejected, so its caller must be able to ask.
    token.returned = result.outcome === null ? result.data : { ...result.data, outcome: result.outcome };
    run.schedule(token, 'execute');
    return;
  }
  token.phase = 'execute';
  token.fault =
    'failure' in input
      ? `The process could not be started. ${input.failure}`
      : `The instance ${result?.instance} that it called is ${result?.status}. A retry calls the process again.`;
}

/** What its children have done falls with an instance that does not complete. */
export function undoChildren({ state, effects }: Run): void {
  if (state.undo) effects.push({ type: 'undo', work: state.undo });
  state.undo = undefined;
}
