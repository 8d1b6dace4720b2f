import type { Catalog } from '../../engine/catalog.ts';
import type { Collection, Index } from '../../engine/collection.ts';
import type { Attributes, Calendar, Caller, DirectoryView, Person, TableShape } from '../../kernel/directory.ts';
import { plainLetters } from '../../kernel/plain-letters.ts';
import { Refusal } from '../../kernel/refusal.ts';

export type Role = { name: string; members: string[] };
export type LookupTable = TableShape & { rows: Attributes[] };

/** Ids and mail addresses that are equal in this form are one person's. */
export function folded(text: string): string {
  return text.normalize().toLowerCase();
}

const BY_ID: Index<Person> = ({ id }) => [folded(id)];
const BY_ADDRESS: Index<Person> = ({ email }) => (email ? [folded(email)] : []);
const BY_MANAGER: Index<Person> = ({ manager }) => (manager ? [folded(manager)] : []);
const ADMINISTRATORS: Index<Person> = ({ active, admin }) => (active && admin ? [''] : []);

type Searched = { person: Person; name: string; id: string; email: string };

/** People, roles, calendars and lookup tables, as the catalog holds them. */
export class Directory implements DirectoryView {
  readonly people: Collection<Person>;
  readonly roles: Collection<Role>;
  readonly calendars: Collection<Calendar>;
  readonly tables: Collection<LookupTable>;
  readonly #connections: Collection<unknown>;
  readonly #rowsByKey = new WeakMap<LookupTable, Map<string, Attributes>>();
  readonly #rolesByPerson: () => ReadonlyMap<string, string[]>;
  readonly #searched: () => Searched[];

  constructor(catalog: Pick<Catalog, 'collection'>) {
    this.people = catalog.collection('people');
    this.roles = catalog.collection('roles');
    this.calendars = catalog.collection('calendars');
    this.tables = catalog.collection('tables');
    this.#connections = catalog.collection('connections');
    const known = new WeakMap<Person, Searched>();
    this.#searched = this.people.derive(() =>
      Array.from(this.people.values(), (person) => {
        let searched = known.get(person);
        if (!searched) {
          const { name, id, email = '' } = person;
          searched = { person, name: plainLetters(name), id: plainLetters(id), email: plainLetters(email) };
          known.set(person, searched);
        }
        return searched;
      }),
    );
    this.#rolesByPerson = this.roles.derive(() => {
      const byPerson = new Map<string, string[]>();
      for (const { name, members } of this.roles.values()) {
        for (const member of members) byPerson.get(member)?.push(name) ?? byPerson.set(member, [name]);
      }
      return byPerson;
    });
  }

  get revision(): number {
    return Math.max(this.people.revision, this.roles.revision, this.calendars.revision, this.tables.revision);
  }

  person(id: string): Person | undefined {
    return this.people.get(id);
  }

  everyone(): Iterable<Person> {
    return this.people.values();
  }

  requirePerson(id: string): Person {
    const person = this.people.get(id);
    if (!person) throw new Refusal('not-found', `There is no user "${id}".`, { reason: 'no-such-person', person: id });
    return person;
  }

  /** Whoever has this id in any letter case. Only a database from before twins were refused has more than one. */
  withId(id: string): readonly Person[] {
    return this.#lookUp(BY_ID, id);
  }

  /** The active people with this address in any letter case, of whom the same holds. */
  withAddress(address: string): readonly Person[] {
    return this.everWithAddress(address).filter(({ active }) => active);
  }

  /** Deactivated people too. */
  everWithAddress(address: string): readonly Person[] {
    return this.#lookUp(BY_ADDRESS, address);
  }

  /** Those who name this manager, in any letter case. */
  withManager(id: string): readonly Person[] {
    return this.#lookUp(BY_MANAGER, id);
  }

  #lookUp(index: Index<Person>, text: string): Person[] {
    return this.people.lookUp(index, folded(text)).map((id) => this.requirePerson(id));
  }

  administrators(): readonly string[] {
    return this.people.lookUp(ADMINISTRATORS, '');
  }

  twinsOf(id: string): readonly string[] {
    const accounts = [...this.withId(id), ...this.withAddress(this.person(id)?.email ?? '')];
    return accounts.flatMap((account) => (account.id === id ? [] : account.id));
  }

  /** The stored spelling of an id that someone has typed. One that is nobody's comes back as it is. */
  idOf(typed: string): string {
    if (this.people.get(typed)) return typed;
    const all = this.withId(typed);
    const active = all.filter((person) => person.active);
    const [person, rival] = active.length > 0 ? active : all;
    if (person && rival)
      throw new Refusal('conflict', `"${typed}" could be ${person.id} or ${rival.id}. Spell it exactly.`, {
        reason: 'several-people',
        subject: typed,
      });
    return person?.id ?? typed;
  }

  members(role: string): readonly string[] | undefined {
    return this.roles.get(role)?.members;
  }

  rolesOf(person: string): readonly string[] {
    return this.#rolesByPerson().get(person) ?? [];
  }

  /** The ids of those whose name holds this word. */
  peopleNamed(word: string): string[] {
    const wanted = plainLetters(word);
    return this.#searched().flatMap(({ person, name }) => (name.includes(wanted) ? person.id : []));
  }

  /** Those who have every word in their name or id. Only an administrator may see addresses, and so search by them. */
  search(text: string, viewer: Caller): Person[] {
    const words = plainLetters(text).split(/[\s,]+/);
    return this.#searched().flatMap(({ person, name, id, email }) =>
      words.every((word) => name.includes(word) || id.includes(word) || (viewer.admin && email.includes(word)))
        ? person
        : [],
    );
  }

  roleNames(): string[] {
    return [...this.roles.values()].map(({ name }) => name);
  }

  calendar(name: string): Calendar | undefined {
    return this.calendars.get(name);
  }

  table(name: string): TableShape | undefined {
    const table = this.tables.get(name);
    return table && { key: table.key, columns: table.columns };
  }

  row(name: string, key: string): Attributes | undefined {
    const table = this.tables.get(name);
    if (!table) return undefined;
    const rows = this.#rowsByKey.get(table) ?? new Map(table.rows.map((row) => [String(row[table.key]), row]));
    this.#rowsByKey.set(table, rows);
    return rows.get(key);
  }

  connectionNames(): string[] {
    return Array.from(this.#connections.entries(), ([name]) => name);
  }
}
