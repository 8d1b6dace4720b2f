import type { Caller } from '../../kernel/directory.ts';
import type { JsonObject } from '../../kernel/json.ts';
import type { Input, Machine, StartInput, Step, StepContext } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { withoutPause } from '../../kernel/steps.ts';
import type { TaskForm } from '../../kernel/task.ts';
import { compileModels } from './compile.ts';
import { diagramOf, explain, seesAll, viewOf } from './describe.ts';
import { takeChildInput, undoChildren } from './elements/call-activity.ts';
import { formOf, takeTaskInput } from './elements/user-task.ts';
import { type Element, Failure, type Form, type Process } from './model.ts';
import { schemaOfFields } from './read/forms.ts';
import { advance } from './run/advance.ts';
import { cancelChildren } from './run/cancel.ts';
import { deliverMessage, deliverSignal, fireTimer, tryConditions } from './run/catching.ts';
import { acceptAnswer, valuesOf } from './run/forms.ts';
import { migrate, takeCommand } from './run/operate.ts';
import { reissueChanged } from './run/reissue.ts';
import { Run, Tree } from './run/run.ts';
import { isCaught, propagate } from './run/throwing.ts';
import { environmentOf, receive, setVariable, setVariables } from './run/variables.ts';
import type { State } from './state.ts';
import { nextTick } from './timers.ts';
import { waitsOf } from './waits.ts';

export const bpmnMachine: Machine<Process, State> = {
  language: 'bpmn',
  takesJobErrors: true,
  compile: (source) => withoutPause(compileModels(source)),
  compileInSteps: compileModels,

  nextStart({ starts }, schedule, after, since) {
    const start = starts.find(({ event, definition }) => event.id === schedule && definition.type === 'timer');
    if (start?.definition.type !== 'timer') return undefined;
    const { form } = start.definition;
    if (form === 'cycle') return nextTick(form, start.text, since, after);
    // A time that has passed is due at once.
    const at = Math.max(since, nextTick(form, start.text, since, Number.NEGATIVE_INFINITY) ?? since);
    return at > after ? at : undefined;
  },

  start(process, input, context) {
    if (input.type !== 'start') throw new Refusal('invalid', 'A BPMN process takes no SOAP message.');
    const { actor, key, fromParent } = input;
    const state: State = {
      format: 1,
      tokens: {},
      counter: 0,
      agenda: [],
      deferred: [],
      moves: 0,
      passed: {},
      initiator: actor.id,
      key,
    };
    Object.assign(state, fromParent);
    const step = stepWith(process, state, context, actor, (run) => begin(run, input));
    step.taskDetail = sourceOf(process);
    return step;
  },

  step: (process, state, input, context) =>
    stepWith(
      process,
      state,
      context,
      input.type === 'turn' ? 'same' : 'actor' in input ? input.actor : undefined,
      (run) => take(run, input),
    ),
  // It moves no token, so that a suspended instance stays where it is.
  migrate: (from, to, state, context) =>
    stepWith(to, state, { ...context, fuel: 0 }, 'same', (run) => migrate(run, from), from),
  waits: (process, state) => waitsOf(new Tree(process, state)),
  result: (process, state) => new Tree(process, state).root.variables ?? {},
  leftToUndo: (_, { undo = [] }) => undo,

  view: (process, state, viewer) => viewOf(new Tree(process, state), viewer),
  redact: (process, state, viewer, event) =>
    seesAll(new Tree(process, state), viewer)
      ? event
      : { ...event, changes: undefined, emptied: undefined, fired: undefined, role: undefined, members: undefined },
  form(process, state, taskKey) {
    const tree = new Tree(process, state);
    const token = tree.tokens.find(({ task }) => task?.key === taskKey);
    return shownForm(token && formOf(tree, token));
  },
  startForm: (process, viewer, directory) =>
    process.initial?.events.length === 0 && mayStart(process, viewer, directory)
      ? shownForm(process.initial.form)
      : undefined,
  explain: (process, state, reading) => explain(new Tree(process, state), reading),
  diagram: (process, state, reading) => diagramOf(new Tree(process, state), reading),
  stepTitles: ({ elements }) =>
    Object.fromEntries([...elements.values()].flatMap(({ id, name }) => (name ? [[id, name]] : []))),
  source: sourceOf,
  dossier(process, state, viewer) {
    const tree = new Tree(process, state);
    if (seesAll(tree, viewer)) return tree.root.variables ?? {};
    throw new Refusal(
      'forbidden',
      'The dossier holds variables that are hidden from you. Ask an administrator for it.',
    );
  },
};

function sourceOf({ hash }: Process): JsonObject {
  return { flowHash: hash, flowType: 'bpmn' };
}

function shownForm(form: Form | undefined): TaskForm {
  if (!form) return { editsData: true };
  const editable = form.fields.flatMap(({ name, isEditable }) => (isEditable ? name : []));
  return { schema: schemaOfFields(form.fields), editable, editsData: true };
}

/** A failure in taking an input is its sender's to hear of. One in moving a token afterwards is an incident. */
function stepWith(
  process: Process,
  state: State,
  context: StepContext,
  by: Caller | 'same' | undefined,
  act: (run: Run) => void,
  from = process,
): Step<State> {
  const { counter } = state;
  const run = new Run(process, state, context);
  if (by !== 'same')
    Object.assign(state, { moves: 0, user: by?.isPlayed || by?.id.startsWith('@') ? undefined : by?.id });
  try {
    act(run);
  } catch (error) {
    throw error instanceof Failure ? new Refusal('invalid', error.message) : error;
  }
  advance(run);
  reissueChanged(run, from, counter);
  if (run.ending && run.ending.status !== 'completed') undoChildren(run);
  run.recordVariables();
  return { state, taskDetail: run.taskDetail, effects: run.effects, events: run.events, ending: run.ending };
}

function mayStart({ starters }: Process, { id, admin }: Caller, directory: StepContext['directory']): boolean {
  return (
    !starters ||
    admin ||
    starters.users.includes(id) ||
    directory.rolesOf(id).some((role) => starters.roles.includes(role))
  );
}

function begin(run: Run, { actor, data, trigger, parent }: StartInput): void {
  const { process, state, context } = run;
  const event = trigger ? startEventFor(process, trigger) : process.initial;
  if (!event) throw new Refusal('invalid', `"${process.root.id}" starts only with one of its messages or signals.`);
  const isByPerson = !trigger && parent === undefined;
  if (isByPerson && !mayStart(process, actor, context.directory))
    throw new Refusal('forbidden', `You are not among those who may start "${process.root.id}".`, {
      reason: 'not-a-starter',
    });
  // Otherwise anyone could skip the message or the time that the process is meant to wait for.
  if (isByPerson && event.events.length > 0 && !actor.admin && !actor.isPlayed)
    throw new Refusal('forbidden', `Only its start event, or an administrator, starts "${process.root.id}".`, {
      reason: 'not-a-starter',
    });
  const root = run.spawn(undefined, process.root, { startAt: event.key, variables: {} });
  const environment = environmentOf(run, root);
  // A test gives what a form that we lack would have sent.
  const form = isByPerson && !(actor.isPlayed && event.form?.fields.length === 0) ? event.form : undefined;
  const given: JsonObject = form ? acceptAnswer(form, valuesOf(form, environment), data, actor, environment) : data;
  setVariables(run, root, given);
  if (isByPerson && (process.hasForms || process.hasCalls)) state.given = given;
  // Nobody may pass for another initiator, unless they are trusted with all variables anyway.
  const mayName = !isByPerson || actor.admin || actor.isPlayed;
  if (event.initiator && !(mayName && Object.hasOwn(given, event.initiator)))
    setVariable(run, root, event.initiator, actor.id.startsWith('@') ? null : actor.id);
}

function startEventFor({ starts }: Process, { kind, name }: NonNullable<StartInput['trigger']>): Element | undefined {
  return starts.find(({ event, definition, text }) =>
    kind === 'schedule' ? event.id === name : definition.type === kind && text === name,
  )?.event;
}

function take(run: Run, input: Input): void {
  switch (input.type) {
    case 'task':
      takeTaskInput(run, input);
      return;
    case 'job':
      takeJobResult(run, input);
      return;
    case 'children':
    case 'report':
      takeChildInput(run, input);
      return;
    case 'timer':
      fireTimer(run);
      return;
    case 'command':
      takeCommand(run, input);
      return;
    case 'event':
      if (input.isSignal) deliverSignal(run, input.name, input.data);
      else if (!deliverMessage(run, input.name, input.correlation, input.data))
        throw new Refusal('conflict', `The instance does not wait for "${input.name}" now.`, { reason: 'not-waiting' });
      return;
    case 'retry':
      for (const token of run.tokens.reverse()) {
        if (token.fault !== undefined) run.schedule(Object.assign(token, { fault: undefined }), token.phase);
        tryConditions(run, token, token.subscriptions?.filter(({ fault }) => fault !== undefined) ?? []);
      }
      return;
    case 'terminate':
      run.ending = { status: 'terminated' };
      cancelChildren(run, run.root);
      return;
  }
}

function takeJobResult(run: Run, { key, worker, action, data = {}, local = {}, error }: Input & { type: 'job' }): void {
  const token = run.tokens.find(({ job }) => job?.key === key);
  if (!token) return;
  if (action !== undefined) throw new Refusal('invalid', 'A BPMN job has no actions. Give variables, or an error.');
  token.job = undefined;
  run.note({ type: 'job.completed', step: run.elementOf(token).id, worker });
  if (error) {
    const thrown = { type: 'error', ...error } as const;
    if (isCaught(run, token, thrown)) propagate(run, token, thrown, data);
    else {
      // Operaton would end the token here, and the process would go on as if the work had been done.
      token.fault = `Its worker threw the error "${error.code}", which nothing catches. A retry offers the job again.`;
      if (token.phase === 'waiting') token.phase = 'execute';
      else token.listeners = (token.listeners ?? 1) - 1;
    }
    return;
  }
  receive(run, token, data);
  setVariables(run, token, local, true);
  if (token.phase === 'waiting') run.finish(token);
  else run.schedule(token, token.phase);
}
