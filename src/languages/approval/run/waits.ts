import { roleAudience, topics } from '../../../kernel/directory.ts';
import type { JsonObject } from '../../../kernel/json.ts';
import type { Wait } from '../../../kernel/machine.ts';
import { without } from '../../shared/case-data/content.ts';
import { type Flow, type PeopleStep, stepOf } from '../flow.ts';
import { translationsOfTask } from '../localize.ts';
import { activeVisits, type CaseState, type Visit } from '../state.ts';
import { titleOf } from '../view.ts';
import { nextAlarm } from './clock.ts';
import { accessAt } from './hiding.ts';
import { excludedFrom } from './people.ts';

export function waitsOf(flow: Flow, state: CaseState): Wait[] {
  const waits: Wait[] = [];
  const watched = new Set<string>();
  function followInputs(): void {
    for (const table of flow.tables) watched.add(topics.table(table));
    watched.add(topics.person(state.initiator));
  }
  for (const { spendOn, ...drawing } of state.holds ?? []) waits.push({ kind: 'hold', ...drawing });
  for (const visit of activeVisits(state)) {
    const step = stepOf(flow, visit.step);
    if (visit.fault) {
      waits.push(alert(visit, visit.fault.code, visit.fault.message));
      // What the expression lacks may come with a table's next row, or the initiator's next attribute.
      if (visit.fault.code === 'condition-failed') followInputs();
    } else if (step.kind === 'wait' && step.message !== undefined) {
      waits.push({ kind: 'event', name: step.message, correlation: state.number });
    } else if ((step.kind === 'http' || step.kind === 'call') && visit.job !== undefined) {
      waits.push({ kind: step.kind === 'http' ? 'call' : 'children', key: visit.job });
    } else if (step.kind === 'service' && visit.job !== undefined) {
      const { name, type, attempts, backoffMs } = step;
      const data = without(state.data, step.hide);
      waits.push({
        kind: 'job',
        key: visit.job,
        step: name,
        type,
        data,
        actions: [...step.routes.keys()],
        attempts,
        backoffMs,
        about: state.number === undefined ? undefined : { number: state.number },
      });
    } else if (step.kind === 'people') {
      for (const spec of specs(flow, state, step, visit)) waits.push(spec);
      waits.push(...alerts(step, visit));
      if ('role' in step.by && step.by.role !== undefined) watched.add(topicOfRole(step.by.role, visit));
      if (visit.role !== undefined) watched.add(topics.role(visit.role));
      const { standIns } = step;
      if (typeof standIns === 'object' && 'role' in standIns) watched.add(topics.role(standIns.role));
      if ('expression' in step.by || typeof standIns === 'object') followInputs();
      if (step.due?.calendar !== undefined) watched.add(topics.calendar(step.due.calendar));
      for (const person of visit.watched ?? []) watched.add(topics.person(person));
    }
  }
  for (const topic of watched) waits.push({ kind: 'watch', topic });
  const at = nextAlarm(state);
  if (at !== undefined) waits.push({ kind: 'timer', key: String(at), at });
  return waits;
}

/** A newcomer changes nothing in an offer to the whole role, unless they have a part in the step already. */
function topicOfRole(role: string, { tasks: [task, extra] }: Visit): string {
  return task?.role && task.pool?.length === 0 && !extra ? topics.roleExceptNewcomers(role) : topics.role(role);
}

function specs(flow: Flow, state: CaseState, step: PeopleStep, { tasks, clock }: Visit): Wait[] {
  const actions = [...step.routes.keys()];
  const excluded = excludedFrom(state, step);
  const translations = translationsOfTask(flow, step);
  const subject = titleOf(flow, state);
  const dataFor = (people: string[]): JsonObject => without(state.data, accessAt(flow, state, step, people).hide);
  // Only the requester's own step shows each person something else.
  const shared = step.by.kind === 'initiator' ? undefined : dataFor([]);
  return tasks.map(({ key, firstKey, holder, pool, role, released }) => ({
    kind: 'task',
    key,
    firstKey,
    step: step.name,
    title: step.title,
    subject,
    number: state.number,
    actions,
    translations,
    isRequesters: step.by.kind === 'initiator' || undefined,
    data: shared ?? dataFor(pool ?? [holder as string]),
    candidates: { users: pool ?? [holder as string], roles: role ? [role.name] : [] },
    replaced: role?.replaced,
    readers: role && [roleAudience(role.name)],
    excluded,
    owner: released ? null : (holder ?? null),
    dueAt: clock?.dueAt,
  }));
}

function alerts({ name, by, mode, due }: PeopleStep, visit: Visit): Wait[] {
  const raised: Wait[] = [];
  if (visit.shortage) {
    const message =
      typeof mode === 'string' || visit.quorum === undefined
        ? `Nobody ${by.kind === 'managersUntil' ? 'above the initiator has the authority to' : 'can'} decide the step "${name}".`
        : `The step "${name}" needs ${visit.quorum} to agree, and too few people can vote.`;
    raised.push(alert(visit, 'nobody', message));
  }
  if (visit.clock && visit.clock.dueAt === undefined) {
    const message = `The step "${name}" has no due time: the calendar "${due?.calendar}" is missing, or has too little working time.`;
    raised.push(alert(visit, 'no-calendar', message));
  }
  return raised;
}

function alert({ step }: Visit, code: string, message: string): Wait {
  return { kind: 'alert', key: `${code}:${step}`, code, message, step };
}
