import type { Person } from '../../kernel/directory.ts';
import { groupBy } from '../../kernel/group.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type Steps, withoutPause } from '../../kernel/steps.ts';
import { type Directory, folded } from './directory.ts';

/** Active people with one id, or one address, in different letter case, or with one account at the provider, or whose managers form a loop. */
export const CONFLICT_KINDS = ['same-id', 'same-address', 'same-account', 'manager-loop'] as const;
export type Conflict = { kind: (typeof CONFLICT_KINDS)[number]; people: string[] };

type Standing = Pick<Person, 'id' | 'email' | 'manager' | 'active'>;

/** Those that were stored before they were refused. */
export function storedConflicts(directory: Directory): Conflict[] {
  const everyone = [...directory.people.values()];
  const active = everyone.filter((person) => person.active);
  return [
    ...sharing('same-id', active, ({ id }) => id),
    ...sharing('same-address', active, ({ email }) => email),
    ...withoutPause(loopsAbove(everyone, (id) => directory.person(id))),
  ];
}

/** The conflicts that saving these people would make. Each names one of them first. A stored one blocks no other change. */
export function newConflicts(directory: Directory, changed: ReadonlyMap<string, Standing>): Conflict[] {
  return withoutPause(newConflictsInSteps(directory, changed));
}

export function* newConflictsInSteps(directory: Directory, changed: ReadonlyMap<string, Standing>): Steps<Conflict[]> {
  const current = (id: string): Standing | undefined => changed.get(id) ?? directory.person(id);
  function* claims(
    kind: Conflict['kind'],
    field: 'id' | 'email',
    stored: (text: string) => readonly Person[],
  ): Steps<Conflict[]> {
    const claimOf = (person?: Standing): string => (person?.active ? folded(person[field] ?? '') : '');
    const claimants = new Map<string, string[]>();
    for (const person of changed.values()) {
      const text = claimOf(person);
      if (text !== '' && text !== claimOf(directory.person(person.id)))
        claimants.get(text)?.push(person.id) ?? claimants.set(text, [person.id]);
      yield;
    }
    const conflicts: Conflict[] = [];
    for (const [text, ids] of claimants) {
      const holders = stored(text).flatMap(({ id }) => (claimOf(current(id)) === text ? id : []));
      const people = [...new Set([...ids, ...holders])];
      if (people.length > 1) conflicts.push({ kind, people });
      yield;
    }
    return conflicts;
  }
  const isMoved = (id: string): boolean => changed.has(id) && current(id)?.manager !== directory.person(id)?.manager;
  const loops = yield* loopsAbove(
    [...changed.values()].filter(({ id }) => isMoved(id)),
    current,
  );
  return [
    ...(yield* claims('same-id', 'id', (id) => directory.withId(id))),
    ...(yield* claims('same-address', 'email', (address) => directory.withAddress(address))),
    ...loops.flatMap(({ kind, people: loop }) => {
      const start = loop.findIndex(isMoved);
      return start === -1 ? [] : [{ kind, people: [...loop.slice(start), ...loop.slice(0, start)] }];
    }),
  ];
}

export function refusalOf({ kind, people }: Conflict): Refusal {
  const [first = '', other = first] = people;
  const messages = {
    'same-id': `"${first}" and "${other}" differ only in letter case, and cannot both be active.`,
    'same-address': `"${first}" would have the mail address of "${other}". Two active people cannot share one.`,
    'same-account': `"${first}" and "${other}" are one account at the provider.`,
    'manager-loop': `Managers would form a loop: ${[...people.slice(0, 10), first].join(' → ')}.`,
  };
  return new Refusal('conflict', messages[kind], { reason: kind, person: other });
}

function sharing(
  kind: Conflict['kind'],
  people: Standing[],
  textOf: (person: Standing) => string | undefined,
): Conflict[] {
  const groups = groupBy(people.filter(textOf), (person) => folded(textOf(person) ?? ''));
  return [...groups.values()]
    .filter((group) => group.length > 1)
    .map((group) => ({ kind, people: group.map(({ id }) => id) }));
}

/** Walks up from each of them, and passes nobody twice. */
function* loopsAbove(starts: Standing[], person: (id: string) => Standing | undefined): Steps<Conflict[]> {
  const seen = new Set<string>();
  const loops: Conflict[] = [];
  for (const start of starts) {
    const chain: string[] = [];
    let id: string | undefined = start.id;
    for (; id !== undefined && !seen.has(id); id = person(id)?.manager) {
      seen.add(id);
      chain.push(id);
    }
    const entry = id === undefined ? -1 : chain.indexOf(id);
    if (entry !== -1) loops.push({ kind: 'manager-loop', people: chain.slice(entry) });
    yield;
  }
  return loops;
}
