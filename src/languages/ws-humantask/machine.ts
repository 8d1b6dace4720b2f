import { Interruption } from '../../kernel/effort.ts';
import type { Input, Machine, Step, StepContext, Wait } from '../../kernel/machine.ts';
import { messageOf, Refusal } from '../../kernel/refusal.ts';
import { withoutPause } from '../../kernel/steps.ts';
import { explainWaits } from '../shared/explain-waits.ts';
import type { InboundPayload, PartnerCall, ReplyPayload } from '../shared/soap/messages.ts';
import { splitName } from '../shared/xml/names.ts';
import { type CallbackAttempt, callKeyOf, waitOfCallback } from './callback.ts';
import type { TaskDefinition } from './model.ts';
import { CALLBACK_LINK, compileTaskFiles, type Service } from './package.ts';
import { NOBODY } from './people.ts';
import { faultOf, type RemoteRequest, type RemoteResult } from './remote.ts';
import { actOnTask } from './run/act.ts';
import { createTask, notify } from './run/create.ts';
import { factsOf } from './run/routing.ts';
import { formOfTask, titleOf, waitsOfTask } from './run/specs.ts';
import type { Host, Overrides, TaskEnd, TaskRecord } from './run/state.ts';
import { passTime } from './run/timers.ts';

type State = {
  format: 1;
  /** A notification keeps nothing. */
  task?: TaskRecord;
  /** Who waits for the result, and whether that is a people activity. */
  exchange?: string;
  isRemote?: boolean;
  delivery?: CallbackAttempt;
};

const stepNameOf = ({ task, notification }: Service): string => splitName((task ?? notification).name).local;

/** WS-HumanTask's tasks and notifications as web services. Each request starts an instance that holds one. */
export const humanTaskMachine: Machine<Service, State> = {
  language: 'human-task',
  compile: (source) => withoutPause(compileTaskFiles(source)),
  compileInSteps: compileTaskFiles,
  route: () => ({ correlations: [], starts: true }),

  start(service, input, context) {
    if (input.type !== 'message') throw new Refusal('invalid', 'A task is created with a message to its endpoint.');
    const { parts, headers = {}, sender, task: remote } = input.payload as InboundPayload & { task?: RemoteRequest };
    if (Object.hasOwn(headers, 'humanTaskRequestContext')) {
      throw new Refusal(
        'invalid',
        "Only a people activity of this engine may change a task's people. Remove the header humanTaskRequestContext.",
      );
    }
    const process = { initiator: sender, stakeholders: NOBODY, administrators: NOBODY };
    const overrides: Overrides = remote?.overrides ?? { people: {}, process };
    const state: State = { format: 1, exchange: input.exchange, isRemote: remote?.awaitsResult };
    const { step, host } = begin(service, state, context);
    if (service.task) {
      state.task = createTask(service.task, parts, overrides, host);
      return conclude(service, step, host);
    }
    if (state.isRemote) throw new Refusal('invalid', `${host.step} is a notification, and gives no result.`);
    notify(service.notification, { key: 'n', input: parts, overrides }, host);
    return Object.assign(step, { ending: { status: 'completed' } as const });
  },

  step(service, state, input, context) {
    const { step, host } = begin(service, state, context);
    const { task: definition } = service;
    const { task } = state;
    if (input.type === 'command' || input.type === 'message' || !definition || !task) {
      throw new Refusal('conflict', 'This instance only holds a task. Act on the task, or cancel it.');
    }
    if (task.end) return deliver(definition, step, input);
    if (input.type === 'task') step.taskDetail = actOnTask(definition, task, input, host);
    if (input.type === 'timer') passTime(definition, task, host);
    if (input.type === 'terminate') task.end = { state: 'EXITED', reason: "The task's instance was terminated." };
    return conclude(service, step, host);
  },

  waits(service, { task, delivery, exchange }): Wait[] {
    if (delivery) return [waitOfCallback(delivery, 'callback port')];
    const waits =
      service.task && task ? waitsOfTask(service.task, task, { prefix: '', step: stepNameOf(service) }) : [];
    return exchange ? [...waits, { kind: 'watch', topic: exchange }] : waits;
  },

  view: (service, { task, delivery }) => ({
    title: service.task && task && titleOf(service.task.name, task.texts),
    data: {},
    steps: [delivery ? CALLBACK_LINK : stepNameOf(service)],
  }),
  form: (service, { task }) => (service.task && task ? formOfTask(service.task, task) : {}),

  explain(service, state, reading) {
    const waits = humanTaskMachine.waits(service, state);
    return explainWaits(
      waits.map((wait) => [stepNameOf(service), wait]),
      reading,
    );
  },
  dossier: () => ({}),
};

function begin(service: Service, state: State, context: StepContext): { step: Step<State>; host: Host } {
  const step: Step<State> = { state, effects: [], events: [] };
  const unknown = (name: string): never => {
    throw new Error(`There is no ${name} here.`);
  };
  const host: Host = {
    context,
    effects: step.effects,
    prefix: '',
    step: stepNameOf(service),
    log: (event) => void step.events.push(event),
    evaluate({ text, evaluate }, functions) {
      try {
        return evaluate({
          now: context.now,
          variable: unknown,
          call: (name, args) => functions(name, args) ?? unknown(name),
        });
      } catch (error) {
        if (error instanceof Interruption) throw error;
        throw new Refusal('invalid', `"${text}" cannot be evaluated. ${messageOf(error)}`);
      }
    },
  };
  return { step, host };
}

/** Once the task has ended, tells whoever waits for it. */
function conclude({ task: definition, bindings }: Service, step: Step<State>, host: Host): Step<State> {
  const { task, exchange, isRemote } = step.state;
  if (!definition || !task?.end) return step;
  const { end } = task;
  if (exchange !== undefined) {
    const result: RemoteResult = { end, facts: factsOf(definition, task, host) };
    step.effects.push({ type: 'reply', exchange, payload: isRemote ? result : replyOf(end) });
  } else if (end.state === 'COMPLETED' && bindings.invokes.length > 0) return callBack(definition, step, 0);
  if (end.state === 'ERROR') host.log({ type: 'fault.thrown', step: host.step, comment: end.reason });
  return finish(step, end);
}

function replyOf(end: TaskEnd): ReplyPayload {
  if (end.state === 'COMPLETED') return { parts: end.output };
  return { fault: faultOf(end.state === 'OBSOLETE' ? { state: 'EXITED', reason: 'The task was skipped.' } : end) };
}

function finish(step: Step<State>, end: TaskEnd): Step<State> {
  if (end.state === 'COMPLETED') step.ending = { status: 'completed', outcome: end.outcome };
  else if (end.state === 'OBSOLETE' || end.state === 'EXITED') step.ending = { status: 'terminated' };
  else step.ending = { status: 'faulted', outcome: splitName(faultOf(end).name).local };
  return step;
}

function deliver(definition: TaskDefinition, step: Step<State>, input: Input): Step<State> {
  const { delivery, task } = step.state;
  if (input.type === 'terminate') step.ending = { status: 'terminated' };
  if (input.type === 'retry' && delivery?.failure !== undefined) return callBack(definition, step, delivery.round + 1);
  if (input.type !== 'answer' || !delivery || !task?.end || input.key !== callKeyOf(delivery)) return step;
  const { result } = input;
  const answer = 'answer' in result ? (result.answer as ReplyPayload) : { fault: { name: '', text: result.failure } };
  if (!('fault' in answer)) return finish(step, task.end);
  delivery.failure = answer.fault.text || answer.fault.name;
  return step;
}

function callBack({ callback }: TaskDefinition, step: Step<State>, round: number): Step<State> {
  const parts = step.state.task?.root.verdict?.output ?? {};
  const request: PartnerCall = { partnerLink: CALLBACK_LINK, portType: '', operation: '', parts, ...callback };
  step.state.delivery = { round };
  step.effects.push({ type: 'call', key: callKeyOf({ round }), transport: 'soap', request });
  return step;
}
