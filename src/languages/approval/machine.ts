import type { Caller, DirectoryView } from '../../kernel/directory.ts';
import type { JsonObject } from '../../kernel/json.ts';
import { type Input, type Machine, undoingOfAll } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { withoutPause } from '../../kernel/steps.ts';
import { inZone, timestamp } from './cel/time.ts';
import { advise } from './check/advise.ts';
import { compileFlows } from './compile.ts';
import { abilitiesOf } from './describe/abilities.ts';
import { explain } from './describe/explain.ts';
import { graphOf } from './describe/graph.ts';
import type { Flow } from './flow.ts';
import { localize } from './localize.ts';
import { migrateCase } from './migrate.ts';
import { type FromParent, takeResults } from './run/children.ts';
import { nextAlarm, resetClocks } from './run/clock.ts';
import { runCommand } from './run/commands.ts';
import { takeStartData } from './run/data.ts';
import { passTime } from './run/deadlines.ts';
import { hiddenFrom } from './run/hiding.ts';
import { enter } from './run/navigate.ts';
import { awaiting, finishJob, takeAnswer, takeMessage } from './run/programs.ts';
import { finishRun, settle } from './run/recall.ts';
import { beginRun, type CaseRun } from './run/run.ts';
import { actOnTask } from './run/tasks.ts';
import { leftToUndo } from './run/undo.ts';
import { waitsOf } from './run/waits.ts';
import { type CaseState, visitsIn } from './state.ts';
import { redactEvent, taskForm, viewCase, visibleForm } from './view.ts';

/** Approval flows. The size of a flow bounds the work of one input, so it needs no fuel and never waits for a turn. */
export const approvalMachine: Machine<Flow, CaseState> = {
  language: 'approval',
  compile: (source) => withoutPause(compileFlows(source)),
  compileInSteps: compileFlows,
  advise,
  nextStart: ({ schedule }, _, after, since) => schedule?.tickAfter(Math.max(after, since)),

  numbering({ numbering }, { now, directory }) {
    if (!numbering) return undefined;
    const zone = directory.calendar(numbering.calendar ?? '')?.timeZone;
    const { year, month } = inZone(timestamp(BigInt(Math.floor(now)) * 1_000_000n), zone);
    const dated = (text: string): string =>
      text.replaceAll('{year}', String(year)).replaceAll('{month}', String(month).padStart(2, '0'));
    return { prefix: dated(numbering.prefix), digits: numbering.digits, suffix: dated(numbering.suffix) };
  },

  start(flow, input, context) {
    if (input.type !== 'start') throw new Refusal('invalid', 'An approval is started by a person, not by a message.');
    const { actor, data, salt, number, parent, trigger } = input;
    if (input.key !== undefined) throw new Refusal('invalid', 'A case takes no "key". Its flow can give it a number.');
    // `startBy` says who may ask for it, and the flow's author has asked for these.
    if (parent === undefined && !trigger && !mayStart(flow, actor, context.directory)) {
      throw new Refusal(
        'forbidden',
        `"${flow.name}" can be started only by ${flow.startBy?.join(', ') ?? 'active users'}.`,
        { reason: 'may-not-start' },
      );
    }
    const state: CaseState = { format: 1, initiator: actor.id, salt, data, serial: 0, trail: [], path: [], number };
    if (parent !== undefined) state.isChild = true;
    const run = beginRun(flow, state, context);
    const { initiatorsSuccessor, secretInputs } = (input.fromParent ?? {}) as FromParent;
    if (initiatorsSuccessor !== undefined) {
      state.successors = [{ from: actor.id, to: initiatorsSuccessor }];
      run.effects.push({ type: 'involve', person: initiatorsSuccessor, as: 'participant' });
    }
    takeStartData(run, secretInputs);
    const changes = state.data;
    state.visit = enter(run, flow.start);
    settle(run);
    return finishRun(run, { changes, salt, flowHash: flow.hash });
  },

  step(flow, state, input, context) {
    const run = beginRun(flow, state, context);
    const taskDetail = take(run, input);
    settle(run);
    return finishRun(run, taskDetail);
  },

  resume(flow, state, context) {
    const run = beginRun(flow, state, context);
    for (const { clock } of visitsIn(state.visit)) if (clock) clock.since = run.now;
    resetClocks(run);
    return finishRun(run);
  },

  waits: waitsOf,
  leftToUndo,
  migrate: migrateCase,
  localize,
  view: viewCase,
  redact: redactEvent,
  form: taskForm,

  explain: (flow, state, { directory, now, viewer, abandonedJobs }) =>
    explain({ flow, state, directory, now }, viewer, abandonedJobs),
  graph: graphOf,
  caseForm: (flow, state, viewer) => ({
    title: flow.title,
    schema: visibleForm(flow, state, viewer),
    labels: flow.labels,
  }),
  abilities: (flow, state, { directory, now, viewer, isActive }) =>
    abilitiesOf({ flow, state, directory, now }, viewer, isActive),

  dossier(flow, state, viewer) {
    if (hiddenFrom(flow, state, viewer).length === 0) return state.data;
    const message = 'A dossier holds every field, and some are hidden from you. Ask an administrator for it.';
    throw new Refusal('forbidden', message);
  },
};

export function mayStart({ startBy }: Flow, caller: Caller, directory: DirectoryView): boolean {
  const isActive = directory.person(caller.id)?.active ?? caller.admin;
  return isActive && (!startBy || directory.rolesOf(caller.id).some((role) => startBy.includes(role)));
}

function take(run: CaseRun, input: Input): JsonObject | undefined {
  switch (input.type) {
    case 'task':
      // Who may act is decided now, whatever was true when the task was offered.
      settle(run);
      return actOnTask(run, input);
    case 'command':
      runCommand(run, input.name, input.actor, input.args);
      break;
    case 'job':
      finishJob(run, input);
      break;
    case 'answer':
      takeAnswer(run, input);
      break;
    case 'event':
      takeMessage(run, input);
      break;
    case 'children': {
      const { step, visit } = awaiting(run, input.key);
      if (visit && step?.kind === 'call') takeResults(run, step, visit, input);
      else if ('results' in input) run.effects.push({ type: 'undo', work: undoingOfAll(input.results) });
      break;
    }
    case 'timer': {
      const at = nextAlarm(run.state);
      if (at === undefined || input.key !== String(at)) break;
      run.now = Math.max(run.now, at);
      resetClocks(run);
      settle(run);
      passTime(run);
      break;
    }
    case 'retry':
      for (const visit of visitsIn(run.state.visit)) visit.fault = undefined;
      resetClocks(run);
      break;
    case 'refresh':
      for (const visit of visitsIn(run.state.visit))
        if (visit.fault?.code === 'condition-failed') visit.fault = undefined;
      resetClocks(run);
      break;
    case 'terminate':
      run.state.visit = undefined;
      break;
    case 'message':
      throw new Refusal('invalid', 'An approval receives no messages.');
  }
  return undefined;
}
