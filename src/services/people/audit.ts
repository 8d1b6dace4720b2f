import { isDeepStrictEqual } from 'node:util';
import type { AuditEntry } from '../../engine/audit.ts';
import type { Person } from '../../kernel/directory.ts';
import type { Json } from '../../kernel/json.ts';
import type { Directory, Role } from './directory.ts';

type Edited = { changed: ReadonlyMap<string, Person>; changedRoles: ReadonlyMap<string, Role> };

const FIELDS = ['name', 'email', 'manager', 'department', 'language', 'active', 'admin'] as const;

/** An entry for each person and role that an edit has changed. The directory must still show them as they were. */
export function* entriesFor(
  directory: Directory,
  { changed, changedRoles }: Edited,
): Generator<Omit<AuditEntry, 'actor'>> {
  for (const { id, absences: _, ...fields } of changed.values()) {
    const before = directory.person(id);
    const changes: { field: string; from?: Json; to?: Json }[] = FIELDS.map((field) => ({
      field,
      from: before?.[field],
      to: fields[field],
    })).filter(({ from, to }) => from !== to);
    const [was, is] = [before?.attributes ?? {}, fields.attributes ?? {}];
    for (const name of Object.keys({ ...was, ...is })) {
      if (was[name] !== is[name]) changes.push({ field: `attributes.${name}`, from: was[name], to: is[name] });
    }
    if (changes.length > 0) yield { action: 'user.saved', target: id, detail: { ...fields, changes } };
  }
  for (const { name, members } of changedRoles.values()) {
    const before = directory.members(name);
    if (isDeepStrictEqual(before, members)) continue;
    const detail = { members, added: without(members, before), removed: without(before, members) };
    yield { action: 'role.saved', target: name, detail };
  }
}

function without(all: readonly string[] = [], some: readonly string[] = []): string[] {
  const unwanted = new Set(some);
  return all.filter((id) => !unwanted.has(id));
}
