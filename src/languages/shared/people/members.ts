import type { DirectoryView } from '../../../kernel/directory.ts';

export type Members = {
  /** In the role's order. */
  active: readonly string[];
  isActive: ReadonlySet<string>;
  /** Whether any of them has an absence, at whatever time. */
  haveAbsences: boolean;
};

const known = new WeakMap<readonly string[], { directory: DirectoryView; revision?: number; members: Members }>();

/** A role's people. A role can be large, so this gives the same object for as long as the directory is unchanged. */
export function membersIn(directory: DirectoryView, role: string): Members {
  const listed = directory.members(role) ?? [];
  const { revision } = directory;
  const before = known.get(listed);
  if (before?.directory === directory && before.revision === revision) return before.members;
  let haveAbsences = false;
  const active = listed.filter((id) => {
    const person = directory.person(id);
    if (person?.active && person.absences.length > 0) haveAbsences = true;
    return person?.active;
  });
  const members = { active, isActive: new Set(active), haveAbsences };
  if (revision !== undefined) known.set(listed, { directory, revision, members });
  return members;
}
