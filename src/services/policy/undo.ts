import type { Engine } from '../../engine/engine.ts';
import type { Projection } from '../../engine/projection.ts';
import { InstanceRun } from '../../engine/run.ts';
import type { Machine, Step, StepContext, Undoing, Wait } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { explainWaits } from '../../languages/shared/explain-waits.ts';
import { refund } from './balances.ts';

type Errand = Exclude<Undoing, { refund: unknown }>;
/** `work` begins with what is being undone now. */
type State = { format: 1; case: string; title: string; work: Errand[]; serial: number; failure?: string };

/** A case that has ended waits for nothing, so an instance of this machine undoes its steps, one after another. */
const undoMachine: Machine<undefined, State> = {
  language: 'undo',
  compile: () => ({ diagnostics: [], processes: [] }),

  start(_, input, context) {
    if (input.type !== 'message') throw new Refusal('invalid', 'Only the end of a case starts this.');
    return begin({ ...(input.payload as Pick<State, 'case' | 'title' | 'work'>), format: 1, serial: 0 }, context);
  },

  step(_, state, input, context) {
    const [current] = state.work;
    const idle = { state, effects: [], events: [] };
    if (input.type === 'terminate') return { ...idle, ending: { status: 'terminated' } };
    if (input.type === 'retry' && state.failure !== undefined) return begin(state, context);
    const isAnswer = (input.type === 'job' || input.type === 'answer') && input.key === String(state.serial);
    // Retrying what could not be prepared says that an administrator has seen to it.
    if (!current || !(isAnswer || (input.type === 'retry' && 'problem' in current))) return idle;
    if (input.type === 'answer' && 'failure' in input.result)
      return { ...idle, state: { ...state, failure: input.result.failure } };
    const next = begin({ ...state, work: state.work.slice(1) }, context);
    return {
      ...next,
      events: [{ type: 'step.undone', step: current.step, worker: 'worker' in input ? input.worker : undefined }],
    };
  },

  waits: (_, state) => [waitOf(state)],
  view: (_, { title, work }) => ({
    title: `Undoing: ${title}`,
    data: {},
    steps: work.slice(0, 1).map(({ step }) => step),
  }),
  explain: (_, state, reading) => explainWaits([[state.work[0]?.step ?? '', waitOf(state)]], reading),
};

function begin(before: State, { instance }: StepContext): Step<State> {
  const state = { ...before, serial: before.serial + 1, failure: undefined };
  const [current] = state.work;
  if (!current) return { state, effects: [], events: [], ending: { status: 'completed' } };
  if (!('request' in current)) return { state, effects: [], events: [] };
  const request = { ...current.request, key: `${instance}-${state.work.length}` };
  return {
    state,
    effects: [{ type: 'call', key: String(state.serial), transport: current.transport, request }],
    events: [],
  };
}

function waitOf({ case: own, work, serial, failure }: State): Wait {
  const current = work[0] as Errand;
  const { step, child: undoes = own } = current;
  const key = String(serial);
  if ('job' in current)
    return { ...current.job, kind: 'job', key, step, actions: ['done'], about: { ...current.job.about, undoes } };
  const problem = 'problem' in current ? `${current.problem} Undo it by hand if need be, and then retry.` : failure;
  if (problem === undefined) return { kind: 'call', key };
  return {
    kind: 'alert',
    key,
    code: 'undo-failed',
    step,
    message: `"${step}" of the case ${undoes} is not undone. ${problem}`,
  };
}

/** Starts the undoing in the commit that ends the case. */
export function undoProjection(engine: Engine): Projection {
  const process = engine.deployments.addBuiltIn('undo', undoMachine as Machine, undefined);
  async function start(run: InstanceRun, all: Undoing[]): Promise<void> {
    // Like a hold, an amount comes back at once, and does not wait for the other systems.
    const refunds = all.filter((one) => 'refund' in one);
    await refund(
      run.work,
      refunds.map((one) => one.refund),
    );
    if (refunds.length > 0)
      run.note({ type: 'spending.undone', children: [...new Set(refunds.map(({ child = run.id }) => child))] });
    const work = all.filter((one) => !('refund' in one));
    if (work.length === 0) return;
    const title = run.view({ id: '', admin: false })?.title ?? run.row.process;
    const payload = { case: run.id, title, work };
    const undoing = InstanceRun.start(engine, run.work, process, { type: 'message', channel: 'undo', payload });
    undoing.row.parent = run.id;
    await undoing.save();
    run.note({ type: 'case.undoing', steps: work.map(({ step }) => step), instance: undoing.id });
  }
  engine.startUndoing = start;
  return {
    async sync(run, _, effects) {
      for (const effect of effects) if (effect.type === 'undo') await start(run, effect.work);
    },
  };
}
