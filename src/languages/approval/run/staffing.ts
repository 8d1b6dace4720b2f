import { taskIdOf } from '../../../kernel/ids.ts';
import { MAX_OFFERED_BY_NAME } from '../../../kernel/limits.ts';
import { forwardsWhenDue, hasTurns, type PeopleStep } from '../flow.ts';
import { addToRow, type OpenTask, peopleOn, type Visit } from '../state.ts';
import { carryVotes } from './carry.ts';
import { startClock } from './clock.ts';
import { orFault } from './expressions.ts';
import { activeMembers, chosenBy, excludedFrom, managersOf, membersOf, namesIn, successorOf } from './people.ts';
import { type Roster, rosterOf, type Seat } from './roster.ts';
import { type CaseRun, nextKey } from './run.ts';
import { quorumOf, tally } from './tally.ts';

/** Brings a visit in line with its votes and today's people: it is either decided, or has the right tasks open. */
export function staff(run: CaseRun, step: PeopleStep, visit: Visit): void {
  const { by } = step;
  if (by.kind === 'peopleFrom' || by.kind === 'roleFrom') {
    visit.role = orFault(visit, () => chosenBy(run, by))?.role;
    // Those who have voted so far must not pass for all of them.
    if (visit.fault) {
      visit.tasks = [];
      visit.clock = visit.wakeAt = undefined;
      return;
    }
  }
  if (step.askOnce) carryVotes(run, step, visit);
  const roster = rosterOf(run, step, visit);
  visit.quorum ??= quorumOf(step, roster);
  for (const vote of visit.votes) {
    if (vote.extra && roster.participants.some(({ id, extra }) => id === vote.seat && !extra)) vote.extra = undefined;
  }
  const result = tally(step, visit, roster);
  if ('action' in result) {
    visit.decided = result.action;
    return;
  }
  const serial = run.state.serial;
  const pooled = visit.tasks[0]?.pool;
  visit.tasks = tasksFor(run, step, visit, result.ask);
  if (visit.shortage && !result.shortage && forwardsWhenDue(step)) visit.clock = undefined;
  visit.shortage = result.shortage || undefined;
  visit.wakeAt = roster.changesAt;
  visit.watched = watchedPeople(run, step, roster);
  const asksSomeoneNew = run.state.serial > serial;
  const seat = hasTurns(step) ? result.ask[0]?.id : undefined;
  // Silence is consent only from those who have had the whole time to speak.
  const hadNoTime =
    asksSomeoneNew ||
    seat !== visit.clock?.seat ||
    (pooled && !result.ask.some(({ holder }) => pooled.includes(holder)));
  const restarts = forwardsWhenDue(step) ? hadNoTime : visit.clock?.overdue && asksSomeoneNew;
  if (step.due && (!visit.clock || restarts)) visit.clock = { ...startClock(run, step.due, run.now), seat };
  if (run.flow.hidden.length > 0) {
    run.state.shown ??= [];
    addToRow(run.state.shown, step.name, ...visit.tasks.flatMap((task) => peopleOn(task, run.directory)));
  }
}

function tasksFor(run: CaseRun, step: PeopleStep, visit: Visit, ask: readonly Seat[]): OpenTask[] {
  const sharing = step.mode === 'any' ? ask.filter(({ extra }) => !extra) : [];
  const existing = tasksBySeat(visit.tasks);
  const tasks = (sharing.length > 0 ? ask.filter(({ extra }) => extra) : ask).map((seat) => {
    const task = existing(seat.id) ?? { key: nextKey(run), seat: seat.id };
    assign(run, step, task, seat);
    return task;
  });
  if (sharing.length === 0) return tasks;

  const shared = existing(undefined) ?? { key: nextKey(run) };
  const claimant = sharing.find(({ id }) => id === shared.seat);
  shared.seat = claimant?.id;
  const { pool, role } = offerTo(run, step, sharing);
  shared.pool = pool;
  shared.role = role;
  assign(run, step, shared, claimant ?? (sharing.length === 1 ? sharing[0] : undefined));
  return [shared, ...tasks];
}

/** Finds a seat's task, or with no seat the shared one. Seats are mostly asked for in the order of their tasks. */
function tasksBySeat(tasks: OpenTask[]): (seat: string | undefined) => OpenTask | undefined {
  const seatOf = (task: OpenTask): string | undefined => (task.pool ? undefined : task.seat);
  let index: Map<string | undefined, OpenTask> | undefined;
  let at = 0;
  return (seat) => {
    const next = tasks[at];
    if (next && seatOf(next) === seat) return tasks[at++];
    index ??= new Map(tasks.map((task) => [seatOf(task), task]));
    return index.get(seat);
  };
}

/** A large role is stored once, with the exceptions beside it. */
function offerTo(run: CaseRun, step: PeopleStep, seats: Seat[]): Pick<OpenTask, 'pool' | 'role'> {
  const { flow, state, directory } = run;
  const { by } = step;
  const holders = seats.map(({ holder }) => holder);
  // What is hidden from a person, and whether their silence counts, depend on who exactly was asked.
  const needsNames = flow.hidden.length > 0 || forwardsWhenDue(step);
  const isNarrowed = state.successors || state.leavers?.some(({ group }) => group === step.group);
  if (holders.length <= MAX_OFFERED_BY_NAME || by.kind !== 'role' || by.sameDepartment || needsNames || isNarrowed)
    return { pool: holders, role: undefined };
  const excluded = excludedFrom(state, step);
  if (!state.joiners && seats.every(({ id, holder }) => id === holder))
    return { pool: [], role: { name: by.role, excluded, replaced: [] } };
  const others = new Set(holders);
  const replaced = activeMembers(directory, by.role).filter((id) => !others.delete(id) && !excluded.includes(id));
  return { pool: [...others], role: { name: by.role, excluded, replaced } };
}

function assign(run: CaseRun, step: PeopleStep, task: OpenTask, seat: Seat | undefined): void {
  if (seat?.through === 'absence' && seat.holder !== task.holder) {
    const id = taskIdOf(run.instance, task.key);
    run.events.push({ type: 'task.substituted', step: step.name, task: id, user: seat.holder, onBehalfOf: seat.id });
  }
  if (task.holder !== undefined && task.holder !== seat?.holder) task.released = undefined;
  task.holder = seat?.holder;
}

function watchedPeople(run: CaseRun, step: PeopleStep, { consulted }: Roster): string[] | undefined {
  const { state, directory } = run;
  const { by } = step;
  const people = [...consulted];
  if (by.kind !== 'role' || state.joiners || state.successors) {
    const covered = new Set(by.kind === 'role' ? directory.members(by.role) : []);
    people.push(
      ...membersOf(run, step)
        .map(({ id }) => id)
        .filter((id) => !covered.has(id)),
    );
  }
  if (by.kind === 'manager')
    people.push(state.initiator, ...managersOf(directory, state.initiator).slice(0, by.levels));
  if (by.kind === 'managersUntil') people.push(...managersOf(directory, state.initiator));
  if ('expression' in by) people.push(state.initiator);
  if (by.kind === 'field') people.push(...namesIn(state.data, by.field).map((id) => successorOf(state, id)));
  if ('sameDepartment' in by && by.sameDepartment) people.push(state.initiator);
  return people.length > 0 ? [...new Set(people)] : undefined;
}
