import { type DirectoryView, topics } from '../../kernel/directory.ts';
import type { Wait } from '../../kernel/machine.ts';
import { ADMINISTRATORS, type TaskSpec } from '../../kernel/task.ts';
import { absenceOf, type Cover, coverFor } from '../../languages/shared/people/substitutes.ts';
import { isCandidate, isDelegatee, mayHold } from './people.ts';
import { extrasOf, type OpenTask } from './task.ts';

type Context = { directory: DirectoryView; now: number };

/** Settles who holds a task whose machine leaves that to the task manager. Gives what could change the answer. */
export function assign(task: OpenTask, spec: TaskSpec, isNew: boolean, context: Context): Wait[] {
  const { directory } = context;
  const { awaits, round } = spec.profile ?? {};
  const isFresh = isNew || round !== task.round;
  task.round = round;
  if (task.extras) task.extras.standIns = undefined;
  if (awaits) {
    task.state = 'CREATED';
    return awaits === 'nomination' ? [nobodyAlert(spec, 'Nominate someone.')] : [];
  }
  const holder = task.reservedFor ?? task.owner;
  if (isFresh || (holder !== null && !mayKeep(task, spec, holder, directory))) handTo(task, null);
  if (task.owner === null) {
    if (spec.candidates.roles.includes(ADMINISTRATORS)) return [];
    const [first, second] = candidatesOf(spec, directory);
    if (first === undefined) {
      return [...watchesFor(spec, spec.candidates.users), nobodyAlert(spec, 'Add someone, or delegate it.')];
    }
    if (second !== undefined || !isFresh) return offer(task, spec, context);
    Object.assign(task, { owner: first, state: 'RESERVED' });
  }
  return coverOwner(task, spec, context);
}

/** While its owner is away, a task is their substitute's. */
function coverOwner(task: OpenTask, spec: TaskSpec, context: Context): Wait[] {
  const own = task.reservedFor ?? task.owner ?? '';
  const { keptUntil = 0 } = task;
  const cover =
    keptUntil > context.now ? { holder: own, consulted: [own], changesAt: keptUntil } : coverOf(own, spec, context);
  if (cover.holder !== task.owner) Object.assign(task, { owner: cover.holder, reservedFor: own, state: 'RESERVED' });
  return waitsFor(spec, [cover]);
}

/** While all its candidates are away, a task is offered to their substitutes too. */
function offer(task: OpenTask, spec: TaskSpec, context: Context): Wait[] {
  const covers: Cover[] = [];
  for (const candidate of candidatesOf(spec, context.directory)) {
    const cover = coverOf(candidate, spec, context);
    // A person is watched only while the answer rests on them, however large the role.
    if (!absenceOf(candidate, context)) return waitsFor(spec, [cover]);
    covers.push(cover);
  }
  const standIns = covers.map(({ holder }) => holder).filter((id) => !isCandidate(spec, id, context.directory));
  if (standIns.length > 0) extrasOf(task).standIns = [...new Set(standIns)];
  return waitsFor(spec, covers);
}

function coverOf(person: string, spec: TaskSpec, context: Context): Cover {
  const { directory } = context;
  return coverFor(person, context, (id) => mayHold(spec, id, directory) && isDelegatee(spec, id, directory));
}

function waitsFor(spec: TaskSpec, covers: Cover[]): Wait[] {
  const watches = watchesFor(
    spec,
    covers.flatMap(({ consulted }) => consulted),
  );
  const at = covers.reduce((earliest, { changesAt }) => Math.min(earliest, changesAt), Number.POSITIVE_INFINITY);
  return Number.isFinite(at) ? [...watches, { kind: 'timer', key: spec.key, at }] : watches;
}

/** A change of hands that nobody asked for. The last owner's suspension must not hold up the next. */
export function handTo(task: OpenTask, owner: string | null): void {
  task.state = owner === null ? 'READY' : 'RESERVED';
  task.owner = owner;
  task.delegated = task.reservedFor = task.keptUntil = undefined;
  if (task.extras) task.extras.suspension = undefined;
}

function mayKeep(task: OpenTask, spec: TaskSpec, holder: string, directory: DirectoryView): boolean {
  return task.delegated ? mayHold(spec, holder, directory) : isCandidate(spec, holder, directory);
}

/** Those who could take it now, each once. */
export function* candidatesOf(spec: TaskSpec, directory: DirectoryView): Generator<string> {
  const seen = new Set(spec.replaced);
  const membersOf = (role: string): readonly string[] =>
    (role === ADMINISTRATORS ? directory.administrators?.() : directory.members(role)) ?? [];
  for (const people of [spec.candidates.users, ...spec.candidates.roles.map(membersOf)]) {
    for (const person of people) {
      if (!seen.has(person) && mayHold(spec, person, directory)) yield person;
      seen.add(person);
    }
  }
}

function watchesFor({ candidates, profile }: TaskSpec, people: string[]): Wait[] {
  const roles = [...candidates.roles, ...(profile?.excludedRoles ?? [])];
  return [...roles.map(topics.role), ...people.map(topics.person)].map((topic) => ({ kind: 'watch', topic }));
}

function nobodyAlert({ key, step, title, candidates }: TaskSpec, advice: string): Wait {
  const named = [...candidates.users, ...candidates.roles.map((role) => `the role ${role}`)].join(', ') || 'nobody';
  const message = `No active person may take "${title}", which is offered to ${named}. ${advice}`;
  return { kind: 'alert', key: `nobody ${key}`, code: 'nobody', message, step };
}
