import { z } from 'zod';
import { whileLight, withPauses } from '../../engine/pauses.ts';
import { explanationSchema, graphSchema } from '../../kernel/describe.ts';
import type { DirectoryView, Person } from '../../kernel/directory.ts';
import { TOO_HEAVY } from '../../kernel/effort.ts';
import type { Json, JsonObject } from '../../kernel/json.ts';
import { MAX_REHEARSED_CASE_MS, MAX_TRIAL_ACTIONS, MAX_TRIAL_PEOPLE } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Steps } from '../../kernel/steps.ts';
import type { Titled } from '../../kernel/titles.ts';
import { advise } from '../../languages/approval/check/advise.ts';
import { checkTitle } from '../../languages/approval/check/title.ts';
import { compileFlowInSteps, type CompiledFlow as Draft } from '../../languages/approval/compile.ts';
import { explain } from '../../languages/approval/describe/explain.ts';
import { graphOf } from '../../languages/approval/describe/graph.ts';
import type { Flow } from '../../languages/approval/flow.ts';
import { Rehearsal } from '../../languages/approval/rehearsal.ts';
import { effectsOfEnd } from '../../languages/approval/run/undo.ts';
import { activeVisits } from '../../languages/approval/state.ts';
import { taskForm } from '../../languages/approval/view.ts';
import type { Decisions } from '../../languages/dmn/index.ts';
import { attributesSchema } from '../people/schemas.ts';

const DRAFT_FILE = 'draft.flow.yaml';

const name = z.string().min(1).max(200);
const fields = z.record(z.string(), z.unknown()) as unknown as z.ZodType<JsonObject, JsonObject>;

const actionSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('complete'),
    by: name,
    action: name,
    step: name.optional().describe('Needed only by someone with tasks in two branches.'),
    data: fields.optional(),
    comment: z.string().optional(),
    next: name.optional(),
  }),
  z.object({ type: z.literal('delegate'), by: name, to: name, step: name.optional() }),
  z.object({ type: z.literal('job'), step: name.optional(), action: name.optional(), data: fields.optional() }),
  z.object({ type: z.literal('answer'), step: name.optional(), body: z.unknown() }).describe("An HTTP step's answer."),
  z
    .object({
      type: z.literal('children'),
      step: name.optional(),
      endings: z.array(z.object({ outcome: name, data: fields.optional() })).min(1),
    })
    .describe('How the children of a step end, in order. The last stands for those after it too.'),
  z.object({ type: z.literal('message'), name, data: fields.optional() }),
  z.object({ type: z.literal('wait') }).describe('Lets time pass until the next reminder or due time.'),
]);

const pretendPerson = z.object({
  id: name,
  name: name.optional(),
  manager: name.optional(),
  department: name.optional(),
  attributes: attributesSchema.optional(),
  roles: z.array(name).max(MAX_TRIAL_PEOPLE).default([]),
});

export const trialSchema = z.object({
  text: z.string(),
  people: z
    .array(pretendPerson)
    .max(MAX_TRIAL_PEOPLE)
    .optional()
    .describe('Pretend people, in place of the real directory. Members of a role act in the order of this list.'),
  initiator: name,
  data: fields.default(() => ({})),
  actions: z.array(actionSchema).max(MAX_TRIAL_ACTIONS).default([]),
});

export const trialStateSchema = z.object({
  now: z.string(),
  outcome: z.string().nullable(),
  data: fields,
  steps: z.array(z.string()),
  tasks: z.array(
    z.object({
      step: z.string(),
      title: z.string(),
      people: z.array(z.string()),
      actions: z.array(z.string()),
      data: fields,
      form: fields,
    }),
  ),
  jobs: z.array(z.object({ step: z.string(), type: z.string(), actions: z.array(z.string()), data: fields })),
  calls: z
    .array(z.object({ step: z.string(), request: fields }))
    .describe('What HTTP steps would send. Nothing is sent.'),
  children: z.array(z.object({ step: z.string(), flow: z.string(), each: z.array(fields) })),
  messages: z.array(z.string()).describe('The names of those that it waits for.'),
  holds: z.array(z.object({ balance: z.string(), amount: z.string() })).describe('No balance is drawn on, or asked.'),
  undone: z.array(z.string()).describe('The steps that its end would undo.'),
  number: z.string().optional(),
  canWait: z.boolean(),
  incidents: z.array(z.string()),
  explanation: explanationSchema,
  graph: graphSchema,
  history: z.array(fields),
});

type Trial = z.output<typeof trialSchema>;
type TrialState = z.output<typeof trialStateSchema>;

/** The flows that a draft can call, and the decisions of the package in which it would be published. */
export type Neighbours = { peers?: ReadonlyMap<string, Flow>; decisions?: Decisions };

export function compileDraft(text: string, { decisions }: Neighbours = {}): Promise<Draft> {
  return withPauses(compileFlowInSteps(DRAFT_FILE, text, false, () => decisions));
}

export function requireRunnable({ flow, diagnostics }: Draft): Flow {
  if (flow) return flow;
  throw new Refusal('invalid', 'The flow has errors, so it cannot be tried.', { diagnostics, reason: 'flow-errors' });
}

/** Everything that deploying this text would report. */
export function checkFlowText(
  { flow, outline, diagnostics }: Draft,
  directory: DirectoryView,
  others: Titled[],
  { peers }: Neighbours = {},
): Draft {
  const advice = outline ? [...advise(outline, directory, peers), ...checkTitle(outline, others)] : [];
  return { flow, diagnostics: [...diagnostics, ...advice] };
}

/** Runs an unsaved flow on the real directory, or with pretend people and the real calendars and tables. It stores nothing. */
export async function tryOut(flow: Flow, trial: Trial, live: DirectoryView, now: number): Promise<TrialState> {
  const directory = trial.people ? pretendDirectory(trial.people, live) : live;
  let position: number | undefined;
  function* play(): Steps<TrialState> {
    const rehearsal = new Rehearsal(flow, directory, { by: trial.initiator, data: trial.data, now });
    for (const [index, action] of trial.actions.entries()) {
      yield;
      position = index;
      if (action.type === 'complete') rehearsal.complete(action.by, action);
      else if (action.type === 'delegate') rehearsal.delegate(action.by, action.to, action.step);
      else if (action.type === 'job') rehearsal.finishJob(action);
      else if (action.type === 'answer') rehearsal.answer(action.step, (action.body ?? null) as Json);
      else if (action.type === 'children') rehearsal.endChildren(action.step, action.endings);
      else if (action.type === 'message') rehearsal.send(action.name, action.data);
      else rehearsal.wait();
    }
    return describe(rehearsal);
  }
  try {
    const state = await withPauses(whileLight(play(), MAX_REHEARSED_CASE_MS));
    if (state !== TOO_HEAVY) return state;
    throw new Refusal('invalid', 'Its expressions take too long here for a trial run. Try it with less data.', {
      reason: 'trial-too-slow',
    });
  } catch (error) {
    throw error instanceof Refusal
      ? new Refusal('invalid', error.message, { ...error.detail, action: position })
      : error;
  }
}

function pretendDirectory(people: NonNullable<Trial['people']>, live: DirectoryView): DirectoryView {
  const byId = new Map<string, Person & { roles: string[] }>(
    people.map((person) => [
      person.id,
      { ...person, name: person.name ?? person.id, active: true, admin: false, absences: [] },
    ]),
  );
  return {
    person: (id) => byId.get(id),
    members: (role) => [...byId.values()].filter(({ roles }) => roles.includes(role)).map(({ id }) => id),
    rolesOf: (id) => byId.get(id)?.roles ?? [],
    calendar: (calendar) => live.calendar(calendar),
    table: (table) => live.table?.(table),
    row: (table, key) => live.row?.(table, key),
  };
}

function describe(rehearsal: Rehearsal): TrialState {
  const { flow, state, history, context } = rehearsal;
  return {
    now: new Date(context.now).toISOString(),
    outcome: state.outcome ?? null,
    data: state.data,
    steps: activeVisits(state).map(({ step }) => step),
    tasks: rehearsal.waits('task').map(({ key, step, title, actions, data }) => {
      return {
        step,
        title,
        people: [...rehearsal.peopleOn(key)],
        actions,
        data,
        form: taskForm(flow, state, key),
      };
    }),
    jobs: rehearsal.waits('job').map(({ step, type, actions, data }) => ({ step, type, actions, data })),
    calls: rehearsal.underWay.flatMap(({ step, effect }) =>
      effect.type === 'call' ? { step, request: effect.request as JsonObject } : [],
    ),
    children: rehearsal.underWay.flatMap(({ step, effect }) =>
      effect.type === 'children' ? { step, flow: effect.process, each: effect.each.map(({ data }) => data) } : [],
    ),
    messages: rehearsal.waits('event').map(({ name }) => name),
    holds: (state.holds ?? []).map(({ balance, amount }) => ({ balance, amount })),
    undone: (state.visit ? [] : effectsOfEnd({ ...context, flow, state })).flatMap((effect) =>
      effect.type === 'undo' ? effect.work.map(({ step }) => step) : [],
    ),
    number: state.number,
    canWait: rehearsal.waits('timer').length > 0,
    incidents: rehearsal.waits('alert').map(({ message }) => message),
    explanation: explain({ ...context, flow, state }, { id: '', admin: true }),
    graph: graphOf(flow, state),
    history,
  };
}
