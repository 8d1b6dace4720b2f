import type { Diagnostic } from '../../../kernel/diagnostic.ts';
import type { DirectoryView } from '../../../kernel/directory.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import { workingDayMs } from '../../shared/people/working-time.ts';
import { requiredOf } from '../file/fields.ts';
import type { Path } from '../file/findings.ts';
import { type CallStep, type Flow, grantedOutcomes, type PeopleStep, peopleSteps, type Who } from '../flow.ts';
import { activeMembers } from '../run/people.ts';
import { adviseOnNames } from './policy.ts';
import { reachAlone } from './reachability.ts';
import { checkReminders, needsCalendar } from './reminders.ts';

/** Warnings that depend on who works here today. */
export function advise(
  flow: Flow,
  directory: DirectoryView,
  peers: ReadonlyMap<string, Flow> = new Map(),
): Diagnostic[] {
  const findings = flow.findings();
  adviseOnNames(flow, directory, peers, findings);
  for (const [at, role] of rolesNamed(flow)) {
    if (!role) continue;
    if (!directory.members(role))
      findings.warn(
        at,
        'empty-role',
        `The role "${role}" does not exist yet, so it is empty.${didYouMean(role, directory.roleNames?.() ?? [])}`,
      );
    else if (activeMembers(directory, role).length === 0)
      findings.warn(at, 'empty-role', `The role "${role}" has no active member.`);
  }
  for (const { name, by, mode, due } of peopleSteps(flow)) {
    if (due?.calendar !== undefined && !directory.calendar(due.calendar)) {
      findings.warn(['steps', name, 'due'], 'unknown-calendar', `The calendar "${due.calendar}" does not exist yet.`);
    }
    if (typeof mode === 'string' || mode.percent || by.kind === 'field' || 'expression' in by) continue;
    const size = by.kind === 'role' ? activeMembers(directory, by.role).length : 1;
    if (mode.quorum > size) {
      findings.warn(
        ['steps', name, 'mode'],
        'quorum-too-large',
        `The quorum is ${mode.quorum}, but only ${size} can vote.`,
      );
    }
  }
  checkReminders(flow, findings, (due) => {
    const calendar = needsCalendar(due) ? directory.calendar(due.calendar ?? '') : undefined;
    return calendar && workingDayMs(calendar);
  });
  const granted = grantedOutcomes(flow);
  const alone = reachedAlone(flow, directory, peers);
  for (const [n, outcome] of flow.outcomes.entries()) {
    if (!alone.has(outcome) || !granted.includes(outcome)) continue;
    const message = `A case can end as "${outcome}" on a path on which nobody but the initiator acts.`;
    findings.warn(['outcomes', n], 'initiator-only-path', message);
  }
  return findings.diagnostics;
}

/** A call is passed alone in the ways in which its child can end alone, and with `each` also when there is no item. */
function reachedAlone(
  flow: Flow,
  directory: DirectoryView,
  peers: ReadonlyMap<string, Flow>,
  known = new Map<string, Set<string>>(),
): Set<string> {
  const earlier = known.get(flow.name);
  if (earlier) return earlier;
  known.set(flow.name, new Set());
  function callsAlone(step: CallStep): string[] {
    const child = peers.get(step.flow);
    const outcomes = child
      ? [...reachedAlone(child, directory, peers, known)].filter((name) => child.outcomes.includes(name))
      : [];
    if (!step.each) return outcomes;
    const list = /^data\.(\w+)$/.exec(step.each.text.trim())?.[1] ?? '';
    const hasItems = requiredOf(flow.form.schema).includes(list) && Number(flow.form.fields.get(list)?.minItems) > 0;
    return outcomes.length > 0 || !hasItems ? [step.forward] : [];
  }
  const reached = reachAlone(flow, flow.start, (step) =>
    step.kind === 'call' ? callsAlone(step) : actionsAlone(step, directory),
  );
  known.set(flow.name, reached);
  return reached;
}

function* rolesNamed(flow: Flow): Generator<[Path, string]> {
  function* among(at: Path, people: Who[]): Generator<[Path, string]> {
    for (const who of people) if ('role' in who && who.role !== undefined) yield [at, who.role];
  }
  for (const key of ['startBy', 'owners', 'readers'] as const) for (const role of flow[key] ?? []) yield [[key], role];
  if (flow.schedule) yield [['schedule', 'for'], flow.schedule.role];
  for (const [outcome, people] of flow.copyOnOutcome) yield* among(['copyOnOutcome', outcome], people);
  for (const step of flow.steps.values()) {
    yield* among(['steps', step.name, 'copyTo'], step.copyTo);
    if (step.kind !== 'people') continue;
    yield* among(['steps', step.name, 'by'], [step.by]);
    if (typeof step.standIns === 'object' && 'role' in step.standIns)
      yield [['steps', step.name, 'standIns'], step.standIns.role];
    if (typeof step.due?.escalateTo === 'object') yield [['steps', step.name, 'due'], step.due.escalateTo.role];
  }
}

function actionsAlone(step: PeopleStep, directory: DirectoryView): string[] {
  const { by, mode, forward } = step;
  const actions = [...step.routes.keys()];
  if (by.kind === 'initiator') return actions;
  const members = by.kind === 'role' ? activeMembers(directory, by.role) : undefined;
  const alone = step.due?.action === undefined ? [] : [step.due.action];
  const mayBeVacant =
    by.kind === 'role' ? directory.members(by.role) && !members?.length : by.kind === 'field' || 'expression' in by;
  if (step.skipIfNobody && mayBeVacant) alone.push(forward);
  if (!step.initiatorMayAct || by.kind === 'manager' || by.kind === 'managersUntil' || members?.length === 0)
    return alone;
  const size = members?.length ?? 1;
  const needed = typeof mode === 'string' ? size : mode.percent ? (mode.quorum * size) / 100 : mode.quorum;
  const oneIsEnough = mode === 'any' || needed <= 1 || (by.kind === 'role' && by.sameDepartment);
  return [...alone, ...actions.filter((action) => oneIsEnough || action !== forward)];
}
