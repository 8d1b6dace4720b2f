import { Collection } from '../../engine/catalog.ts';
import type { Caller, Person } from '../../kernel/directory.ts';
import { Directory, type Role } from './directory.ts';
import { type ImportPlan, planImport } from './people-import.ts';
import { readPeopleSheet } from './people-sheet.ts';

/** A plan as it leaves a thread: as JSON, which is handed over and answered with far sooner than so many objects. */
export type PackedPlan = Pick<ImportPlan, 'problems'> & { json: string; rows: number; hasLeavers: boolean };

export function packPlan(csv: string, directory: Directory, actor: Caller): PackedPlan {
  const sheet = readPeopleSheet(csv);
  const plan = planImport(sheet, directory, actor);
  const hasLeavers = plan.people.some(({ id, fields }) => fields.active === false && directory.person(id)?.active);
  return { json: JSON.stringify(plan), rows: sheet.rows.length, problems: plan.problems, hasLeavers };
}

/** All that a plan reads of the directory. */
export function snapshotOf({ people, roles }: Directory): string {
  return JSON.stringify({ people: [...people.values()], roles: [...roles.values()] });
}

export function planFromSnapshot(csv: string, snapshot: string, actor: Caller): PackedPlan {
  const { people, roles }: { people: Person[]; roles: Role[] } = JSON.parse(snapshot);
  const directory = new Directory({ collection: (name) => new Collection(name) });
  const rowOf = (name: string, value: object) => ({ shelf: '', name, value: JSON.stringify(value), revision: 0 });
  for (const person of people) directory.people.load(rowOf(person.id, person));
  for (const role of roles) directory.roles.load(rowOf(role.name, role));
  return packPlan(csv, directory, actor);
}
