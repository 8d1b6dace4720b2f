import { groupBy } from '../../kernel/group.ts';
import type { Core } from '../core.ts';
import type { ImportChanges } from '../people/people-import.ts';
import { tasksHeldBy } from './hand-over.ts';

/** Someone whom an import deactivates, and what would still depend on them after it. */
export type Leaver = { id: string; tasks: number; reports: string[]; covered: string[]; roles: string[] };

export async function leaversOf({ engine, directory }: Core, plan: ImportChanges): Promise<Leaver[]> {
  const leaving = plan.people.filter(({ id, fields }) => fields.active === false && directory.person(id)?.active);
  if (leaving.length === 0) return [];
  const after = new Map([...directory.people.values()].map((person) => [person.id, person]));
  for (const { id, fields } of plan.people)
    after.set(id, { admin: false, absences: [], ...after.get(id), ...fields, id, active: fields.active ?? true });
  const staying = [...after.values()].filter(({ active }) => active);
  const reportsOf = groupBy(staying, ({ manager }) => manager ?? '');
  const now = engine.database.now();
  const absences = staying.flatMap(({ id, absences }) =>
    absences.filter(({ until }) => until > now).map(({ substitute }) => ({ id, substitute })),
  );
  const coveredBy = groupBy(absences, ({ substitute }) => substitute);
  const removed = new Map(plan.roles.map(({ name, removed }) => [name, new Set(removed)]));
  const idsOf = (people: { id: string }[] = []): string[] => [...new Set(people.map(({ id }) => id))];

  const leavers: Leaver[] = [];
  for (const { id } of leaving) {
    const tasks = (await tasksHeldBy(engine, id)).length;
    const [reports, covered] = [idsOf(reportsOf.get(id)), idsOf(coveredBy.get(id))];
    const roles = directory.rolesOf(id).filter((role) => !removed.get(role)?.has(id));
    if (tasks + reports.length + covered.length + roles.length > 0)
      leavers.push({ id, tasks, reports, covered, roles });
  }
  return leavers;
}
