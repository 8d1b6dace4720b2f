import { isDeepStrictEqual } from 'node:util';
import type { Collection } from '../../../engine/collection.ts';
import type { Person } from '../../../kernel/directory.ts';
import { groupBy } from '../../../kernel/group.ts';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import { newConflictsInSteps, refusalOf } from '../../people/conflicts.ts';
import { type Directory, folded, type Role } from '../../people/directory.ts';
import { freeId } from '../../people/edit.ts';
import { personFieldsSchema } from '../../people/schemas.ts';
import { foldedDn, type LdapPerson } from './read.ts';

const DETAILS = ['email', 'department', 'manager'] as const;

/** Ties a person to their entry, with what the last sync found there. */
export type Link = { key: string; login: string; isEnabled: boolean; given: (typeof DETAILS)[number][] };

/** What the directory answered. `roles` holds the keys of each mapped role's members. */
export type Snapshot = { people: LdapPerson[]; roles: Map<string, Set<string>>; problems: string[] };

/** Only what would change. */
export type SyncPlan = { people: Person[]; links: Map<string, Link>; roles: Role[]; problems: string[] };

export function* planSync(snapshot: Snapshot, directory: Directory, stored: Collection<Link>): Steps<SyncPlan> {
  const problems = [...snapshot.problems];
  const ids = yield* identify(snapshot.people, directory, stored, problems);
  const idAt = new Map(yield* mapInSteps(snapshot.people, ({ dn, key }) => [foldedDn(dn), ids.get(key)] as const));
  const people = new Map<string, Person>();
  const links = new Map<string, Link>();

  for (const entry of snapshot.people) {
    yield;
    const id = ids.get(entry.key);
    if (id === undefined) continue;
    const { key, login, isEnabled } = entry;
    const [before, link] = [directory.person(id), stored.get(id)];
    const usable = (field: 'name' | 'email' | 'department'): string | undefined => {
      const { data, error } = personFieldsSchema.shape[field].safeParse(entry[field]);
      if (error) problems.push(`${login}: the ${field} "${entry[field]}" cannot be used.`);
      return data;
    };
    const manager = idAt.get(foldedDn(entry.managerDn ?? ''));
    if (entry.managerDn && isEnabled && !manager)
      problems.push(`${login}: the manager ${entry.managerDn} is not among the people.`);
    // Directories often name the top manager as their own.
    const details = {
      email: usable('email'),
      department: usable('department'),
      manager: manager === id ? undefined : manager,
    };
    // What the directory never held may have been entered here.
    const detail = (field: (typeof DETAILS)[number]): string | undefined =>
      details[field] ?? (link?.given.includes(field) ? undefined : before?.[field]);
    people.set(id, {
      ...(before ?? { id, admin: false, absences: [] }),
      name: usable('name') ?? before?.name ?? id,
      email: detail('email'),
      department: detail('department'),
      manager: detail('manager'),
      language: before?.language ?? personFieldsSchema.shape.language.safeParse(entry.language).data,
      // Someone whom an administrator has deactivated here stays so while nothing changes there.
      active: isEnabled && (link?.isEnabled === false || (before?.active ?? true)),
    });
    links.set(id, { key, login, isEnabled, given: DETAILS.filter((field) => details[field] !== undefined) });
  }
  for (const [id, link] of stored.entries()) {
    if (links.has(id)) continue;
    people.set(id, { ...directory.requirePerson(id), active: false });
    links.set(id, { ...link, isEnabled: false });
  }
  yield* leaveOutConflicts(people, directory, problems);

  const plan: SyncPlan = { people: [], links: new Map(), roles: [], problems };
  for (const [id, person] of people) {
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(person)), directory.person(id))) plan.people.push(person);
    const link = links.get(id);
    if (link && !isDeepStrictEqual(link, stored.get(id))) plan.links.set(id, link);
    yield;
  }
  for (const [name, keys] of snapshot.roles) {
    const wanted = new Set([...keys].flatMap((key) => ids.get(key) ?? []));
    // A role's order decides who acts first, and those who are not in the directory were put there by hand.
    const staying = (directory.members(name) ?? []).filter((id) => wanted.has(id) || !links.has(id));
    const members = [...new Set([...staying, ...wanted])];
    if (!isDeepStrictEqual(members, directory.members(name))) plan.roles.push({ name, members });
    yield;
  }
  return plan;
}

/** Each entry's person, by its key. A disabled account that was never here gets none. */
function* identify(
  entries: LdapPerson[],
  directory: Directory,
  stored: Collection<Link>,
  problems: string[],
): Steps<Map<string, string>> {
  const keys = new Set(entries.map(({ key }) => key));
  const ids = new Map([...stored.entries()].filter(([, { key }]) => keys.has(key)).map(([id, { key }]) => [key, id]));
  yield;
  const taken = new Set([...ids.values()].map(folded));
  const withLogin = groupBy(entries, ({ login }) => folded(login));
  for (const { key, login, email = '', isEnabled } of entries) {
    yield;
    if (ids.has(key)) continue;
    if ((withLogin.get(folded(login)) ?? []).length > 1) {
      problems.push(`${login} was left out, since several entries have that name.`);
      continue;
    }
    const hasName = (person: Person): boolean => folded(stored.get(person.id)?.login ?? person.id) === folded(login);
    const hasAddress = (person: Person): boolean => email !== '' && folded(person.email ?? '') === folded(email);
    // A leaver's name may have been given to a newcomer.
    const candidates = [...directory.withId(login), ...directory.withAddress(email)].filter(
      ({ id }) => !taken.has(folded(id)) && stored.get(id)?.isEnabled !== false,
    );
    const person =
      candidates.find((one) => hasName(one) && hasAddress(one)) ??
      // One sign alone must not give away an administrator's rights, or the place of another entry.
      candidates.find((one) => !one.admin && !stored.get(one.id) && isEnabled && (hasAddress(one) || !one.email));
    const namesake = candidates.find(({ id, active }) => active && !stored.get(id));
    if (!person && !isEnabled) continue;
    if (!person && namesake) {
      problems.push(
        `${login} was left out, since "${namesake.id}" here may be someone else. If they are one, give both the same name and address.`,
      );
      continue;
    }
    const id =
      person?.id ?? freeId(login, (wanted) => taken.has(folded(wanted)) || directory.withId(wanted).length > 0);
    ids.set(key, id);
    taken.add(folded(id));
  }
  return ids;
}

/** One wrong entry must not keep a leaver in, so only its own address or manager is left out. */
function* leaveOutConflicts(people: Map<string, Person>, directory: Directory, problems: string[]): Steps<void> {
  for (
    let conflicts = yield* newConflictsInSteps(directory, people);
    conflicts.length > 0;
    conflicts = yield* newConflictsInSteps(directory, people)
  ) {
    for (const conflict of conflicts) {
      const person = people.get(conflict.people[0] ?? '') as Person;
      const mended = { 'same-address': { email: undefined }, 'manager-loop': { manager: undefined } }[
        conflict.kind as string
      ];
      people.set(person.id, { ...person, ...(mended ?? { active: false }) });
      problems.push(refusalOf(conflict).message);
    }
  }
}
