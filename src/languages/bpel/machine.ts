import type { Machine, Step } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { withoutPause } from '../../kernel/steps.ts';
import { explainWaits } from '../shared/explain-waits.ts';
import type { InboundPayload } from '../shared/soap/messages.ts';
import { taskForm } from '../ws-humantask/index.ts';
import { compilePackage } from './compile/index.ts';
import type { Definition } from './compile/model.ts';
import { formOfPeopleTask } from './people/activity.ts';
import { BEHAVIOURS } from './run/activities/index.ts';
import { routeAmong } from './run/correlation.ts';
import { callFunction } from './run/functions.ts';
import { isTaskResult } from './run/inbound.ts';
import { applyInput, receivedOf } from './run/inputs.ts';
import { outlineOf, viewOf } from './run/inspect.ts';
import { launch, work } from './run/lifecycle.ts';
import { messageFrom } from './run/message.ts';
import { failRefusedRequests } from './run/requests.ts';
import { ProcessRun } from './run/run.ts';
import { emptyState, type State } from './run/state.ts';
import { waitsBySteps, waitsOf } from './run/waits.ts';

const SEMANTICS = { behaviours: BEHAVIOURS, callFunction };

export type { Definition } from './compile/model.ts';
export type { State } from './run/state.ts';

/** WS-BPEL 2.0. `builtIns` maps a namespace to the text of a WSDL that processes may import by that namespace alone. */
export function createBpelMachine(builtIns: Record<string, string>): Machine<Definition, State> {
  return {
    language: 'bpel',
    compile: (source) => withoutPause(compilePackage(source, builtIns)),
    compileInSteps: (source) => compilePackage(source, builtIns),

    route({ channels, bindings }, { channel, payload }) {
      const { waiting = [], starts = false } = channels.get(channel) ?? {};
      if (waiting.some(isTaskResult)) return { correlations: [], starts: false };
      return routeAmong(waiting, starts && !bindings.retired, messageFrom(payload as InboundPayload));
    },

    start(definition, input, context) {
      if (input.type !== 'message' || !definition.channels.get(input.channel)?.starts) {
        throw new Refusal('invalid', `${definition.name} starts only with a message to one of its start activities.`);
      }
      const run = new ProcessRun(definition, emptyState(receivedOf(definition, input)), context, SEMANTICS);
      launch(run, undefined, definition.root);
      return proceed(run);
    },

    step(definition, state, input, context) {
      const run = new ProcessRun(definition, state, context, SEMANTICS);
      applyInput(run, input);
      return proceed(run);
    },

    waits: waitsOf,
    view: viewOf,
    explain: (definition, state, reading) => explainWaits(waitsBySteps(definition, state), reading),
    outline: outlineOf,
    // Its variables are not in its history, which everyone in it may read.
    dossier: () => ({}),

    form(definition, state, taskKey) {
      const held = state.tasks.find(({ key }) => key === taskKey);
      return formOfPeopleTask(definition, state, taskKey) ?? taskForm(held?.data ?? {});
    },
  };
}

function proceed(run: ProcessRun): Step<State> {
  work(run);
  if (!run.state.agenda.some((id) => run.frames.get(id))) failRefusedRequests(run);
  return run.toStep();
}
