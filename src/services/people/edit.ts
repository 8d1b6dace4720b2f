import { isDeepStrictEqual } from 'node:util';
import { audit } from '../../engine/audit.ts';
import type { CatalogChange, Engine } from '../../engine/engine.ts';
import { withPauses } from '../../engine/pauses.ts';
import type { Work } from '../../engine/work.ts';
import { type Absence, type Calendar, type Caller, type Person, topics } from '../../kernel/directory.ts';
import { MAX_ABSENCES, MAX_ROLE_MEMBERS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Steps } from '../../kernel/steps.ts';
import type { Core } from '../core.ts';
import { entriesFor } from './audit.ts';
import { newConflictsInSteps, refusalOf } from './conflicts.ts';
import { type Directory, folded, type LookupTable, type Role } from './directory.ts';

export type PersonFields = Pick<Person, 'name'> & Partial<Omit<Person, 'id' | 'absences'>>;

type Change<Result> = (edit: DirectoryEdit, work: Work) => Result | Promise<Result>;

/**
 * Changes the directory, and refuses the whole change if it ends with a new twin, shared address or loop of managers.
 * The audit log says what changed for each person and role.
 */
export function editDirectory<Result>(core: Core, entry: CatalogChange, change: Change<Result>): Promise<Result> {
  return core.engine.configure(...commandFor(core, entry, change));
}

/** The same for a change of thousands, which holds up nobody. It makes no query, and pauses as it goes. */
export function editDirectoryInBulk<Result>(core: Core, entry: CatalogChange, change: Change<Result>): Promise<Result> {
  return core.engine.staging.configure(...commandFor(core, entry, change));
}

function commandFor<Result>(
  core: Core,
  entry: CatalogChange,
  change: Change<Result>,
): [CatalogChange, (work: Work) => Promise<Result>] {
  const own = { ...entry };
  const run = async (work: Work): Promise<Result> => {
    const edit = new DirectoryEdit(core, work);
    const result = await change(edit, work);
    await withPauses(conclude(core, work, edit, own));
    return result;
  };
  return [own, run];
}

/** The edit's `own` entry in the audit log takes the detail of the person or role that it is about. */
function* conclude(core: Core, work: Work, edit: DirectoryEdit, own: CatalogChange): Steps<void> {
  const [conflict] = yield* newConflictsInSteps(core.directory, edit.changed);
  if (conflict) throw refusalOf(conflict);
  yield* followAccess(core, work, own.actor, edit.changed.values());
  for (const one of entriesFor(core.directory, edit)) {
    if (one.action === own.action && one.target === own.target) own.detail = one.detail;
    else audit(work, { ...one, actor: own.actor });
    yield;
  }
}

/** Takes away the sessions, tokens and password links that a change of these people makes unsafe. */
function* followAccess(core: Core, work: Work, actor: Caller, people: Iterable<Person>): Steps<void> {
  const [inactive, leavers, readdressed]: [string[], string[], string[]] = [[], [], []];
  for (const person of people) {
    yield;
    core.tokens.tellOfStops(work, person);
    const { id, active, email = '' } = person;
    const before = core.directory.person(id);
    if (!active) inactive.push(id);
    if ((!active && before?.active) || (!person.admin && before?.admin)) leavers.push(id);
    if (!before || folded(before.email ?? '') === folded(email)) continue;
    if (before.email) readdressed.push(id);
    if (email) core.accessNotices.tell(work, actor, before, 'address');
  }
  const revoke = (condition: string, ids: string[]): void => {
    if (ids.length > 0) work.changes.run(`DELETE FROM secrets WHERE ${condition} IN ?`, ids);
  };
  // Letting someone in again must not revive a session or a link that was the reason for shutting them out.
  revoke('person', inactive);
  // A leaver, or a former administrator, may have kept a link that they made for someone else.
  revoke("kind = 'link' AND issued_by", leavers);
  // Whoever reads a person's mail can set their password.
  revoke("kind = 'link' AND person", readdressed);
}

/** An id for a new person, as near to their name elsewhere as is valid and free. */
export function freeId(name: string, isTaken: (id: string) => boolean): string {
  const base =
    name
      .replace(/[\s/\p{C}]+/gu, '-')
      .replace(/^@+/, '')
      .slice(0, 100)
      .replace(/\p{Cs}/gu, '') || 'user';
  let id = base;
  for (let count = 2; isTaken(id); count++) id = `${base}-${count}`;
  return id;
}

/** A stored role that is already past the limit can still be saved, as long as it does not grow. */
export function excessOfRole(directory: Directory, name: string, size: number): string | undefined {
  if (size <= Math.max(MAX_ROLE_MEMBERS, directory.members(name)?.length ?? 0)) return undefined;
  return `The role "${name}" would have ${size} members, and a role may have ${MAX_ROLE_MEMBERS}.`;
}

function topicsOfRole(name: string): string[] {
  return [topics.role(name), topics.roleExceptNewcomers(name)];
}

/** Changes to the directory within one `Engine.configure`. Each reaches the running cases that it concerns. */
export class DirectoryEdit {
  readonly #engine: Engine;
  readonly #directory: Directory;
  readonly #work: Work;
  /** The directory shows a change only after the commit. */
  readonly #changed = new Map<string, Person>();
  readonly changedRoles = new Map<string, Role>();
  readonly #addedIds = new Map<string, string>();
  readonly #touched = new Set<string>();

  constructor({ engine, directory }: { engine: Engine; directory: Directory }, work: Work) {
    this.#engine = engine;
    this.#directory = directory;
    this.#work = work;
  }

  get changed(): ReadonlyMap<string, Person> {
    return this.#changed;
  }

  /** The stored spelling of an id, also of someone whom this edit has added. */
  idOf(typed: string): string {
    return this.#addedIds.get(folded(typed)) ?? this.#directory.idOf(typed);
  }

  person(id: string): Person | undefined {
    return this.#changed.get(id) ?? this.#directory.person(id);
  }

  /** Replaces a person's details. Leaving out `active`, `admin`, `language` or `attributes` keeps them, so none changes by accident. */
  putPerson(typed: string, { name, email, manager, department, ...rest }: PersonFields): Person {
    const id = this.idOf(typed);
    const before = this.person(id);
    if (!before) this.#add(id);
    return this.#store({
      id,
      name,
      email,
      manager: manager && this.idOf(manager),
      department,
      language: rest.language ?? before?.language,
      active: rest.active ?? before?.active ?? true,
      admin: rest.admin ?? before?.admin ?? false,
      absences: before?.absences ?? [],
      attributes: rest.attributes ?? before?.attributes,
    });
  }

  setAbsences(id: string, absences: Absence[]): Person {
    const person = this.person(id) ?? this.#directory.requirePerson(id);
    if (absences.length > MAX_ABSENCES)
      throw new Refusal('invalid', `A person may have ${MAX_ABSENCES} absences.`, {
        reason: 'too-many-absences',
        limit: MAX_ABSENCES,
      });
    const inOrder = absences
      .map((absence) => ({ ...absence, substitute: this.idOf(absence.substitute) }))
      .sort((a, b) => a.from - b.from);
    for (const [index, absence] of inOrder.entries()) {
      const { substitute, from, until } = absence;
      if (substitute === id)
        throw new Refusal('invalid', 'Nobody can be their own substitute.', { reason: 'own-substitute' });
      // One whose substitute has left since must not block changes to the others.
      if (!this.person(substitute)?.active && !person.absences.some((stored) => isDeepStrictEqual(stored, absence)))
        throw new Refusal('invalid', `The substitute "${substitute}" is not an active user.`, {
          reason: 'inactive',
          person: substitute,
        });
      if (until <= from)
        throw new Refusal('invalid', 'An absence must end after it begins.', { reason: 'ends-before-start' });
      if (from < (inOrder[index - 1]?.until ?? from))
        throw new Refusal('invalid', 'Two absences overlap.', { reason: 'absences-overlap' });
    }
    return this.#store({ ...person, absences: inOrder });
  }

  putRole(name: string, typed: string[]): Role {
    const excess = excessOfRole(this.#directory, name, typed.length);
    if (excess)
      throw new Refusal('invalid', excess, { reason: 'role-too-large', subject: name, limit: MAX_ROLE_MEMBERS });
    const members = typed.map((member) => this.idOf(member));
    const seen = new Set<string>();
    for (const member of members) {
      if (!this.person(member))
        throw new Refusal('invalid', `There is no user "${member}". Add them first.`, {
          reason: 'no-such-person',
          person: member,
        });
      if (seen.has(member))
        throw new Refusal('invalid', `"${member}" is listed twice.`, { reason: 'listed-twice', person: member });
      seen.add(member);
    }
    const role = { name, members };
    const before = new Set(this.#directory.members(name));
    const hasLeaver = [...before].some((id) => !seen.has(id));
    if (hasLeaver || members.some((id) => !before.has(id) && this.person(id)?.absences.length))
      this.#touch([topics.roleExceptNewcomers(name)]);
    this.changedRoles.set(name, role);
    this.#directory.roles.set(this.#work, name, role);
    this.#touch([topics.role(name)]);
    return role;
  }

  /** Puts one person in or out of a role. The others keep their order, and a newcomer is last. */
  setMembership(role: string, person: string, isMember: boolean): void {
    const members = this.#directory.members(role) ?? [];
    if (members.includes(person) === isMember) return;
    this.putRole(role, isMember ? [...members, person] : members.filter((member) => member !== person));
  }

  freeId(name: string): string {
    return freeId(name, (id) => this.#addedIds.has(folded(id)) || this.#directory.withId(id).length > 0);
  }

  removeRole(name: string): void {
    if (!this.#directory.roles.get(name))
      throw new Refusal('not-found', `There is no role "${name}".`, { reason: 'no-such-role', subject: name });
    this.#directory.roles.set(this.#work, name, undefined);
    this.#touch(topicsOfRole(name));
  }

  /** `undefined` removes it. */
  putCalendar(name: string, calendar: Calendar | undefined): void {
    this.#directory.calendars.set(this.#work, name, calendar);
    this.#touch([topics.calendar(name)]);
  }

  /** `undefined` removes it. */
  putTable(name: string, table: LookupTable | undefined): void {
    this.#directory.tables.set(this.#work, name, table);
    this.#touch([topics.table(name)]);
  }

  /** A manager may be named before they are added, and in another letter case. */
  #add(id: string): void {
    this.#addedIds.set(folded(id), id);
    for (const report of this.#directory.withManager(id)) {
      if (report.manager !== id && !this.#changed.has(report.id)) this.#store({ ...report, manager: id });
    }
  }

  #touch(all: string[]): void {
    const fresh = all.filter((topic) => !this.#touched.has(topic));
    for (const topic of fresh) this.#touched.add(topic);
    this.#engine.watchers.touch(this.#work, fresh);
  }

  #store(person: Person): Person {
    const { id } = person;
    this.#changed.set(id, person);
    this.#directory.people.set(this.#work, id, person);
    this.#touch([topics.person(id), ...this.#directory.rolesOf(id).flatMap(topicsOfRole)]);
    return person;
  }
}
