import type { Engine } from '../../engine/engine.ts';
import { deliverInput } from '../../engine/mailbox.ts';
import { readHistory } from '../../engine/queries.ts';
import { involvements } from '../../engine/tables.ts';
import type { Work } from '../../engine/work.ts';
import type { StoredEvent } from '../../kernel/history.ts';
import type { Json } from '../../kernel/json.ts';
import { ATTACHMENTS } from '../../languages/approval/file/schema.ts';
import type { Who } from '../../languages/approval/flow.ts';
import { audiencesOf } from '../../languages/approval/run/copies.ts';
import { stagesOf } from '../../languages/approval/run/path.ts';
import type { Change } from '../../languages/approval/run/revise.ts';
import { changesAfter } from '../../languages/shared/case-data/changes.ts';
import { isEmpty } from '../../languages/shared/case-data/content.ts';
import type { Core } from '../core.ts';
import { asCase, type Case, isCase } from './case.ts';
import { CASES_PER_BATCH } from './sweep.ts';

const IDLE_MS = 3_600_000;
const UPGRADE = { id: '@upgrade', admin: true };

/**
 * Finishes what a migration cannot do in SQL, since it needs each case's flow. Format 1 gave a role's copy to its
 * members of that day, showed hidden fields in a task that someone held in the initiator's place, let a case be
 * found by its title alone, and kept an approval whose content was edited later.
 */
export function upgradeCases({ engine }: Core): void {
  engine.addLoop('case upgrades', async () => {
    const sql = 'SELECT instance FROM cases_to_upgrade LIMIT ?';
    const rows = await engine.database.all<{ instance: string }>(sql, CASES_PER_BATCH);
    await Promise.all(
      rows.map(({ instance }) => engine.submit({ instances: [instance] }, (work) => upgrade(engine, work, instance))),
    );
    return rows.length > 0 ? 0 : IDLE_MS;
  });
}

async function upgrade(engine: Engine, work: Work, id: string): Promise<void> {
  work.changes.run('DELETE FROM cases_to_upgrade WHERE instance = ?', id);
  const run = await engine.open(work, id);
  if (!run || !isCase(run) || !run.isReadable) return;
  const { meta, row } = run;
  const { items: history } = await readHistory(work, id, { limit: meta.seq });
  const readers = new Set(history.flatMap((event) => readersAfter(asCase(engine, run), event)));
  for (const [person, relation] of meta.involved) {
    if (relation === 'copy' && !readers.has(person))
      work.changes.remove(involvements, { person, instance: id, relation });
  }
  meta.involved = meta.involved.filter(([person, relation]) => relation !== 'copy' || readers.has(person));
  for (const reader of readers) run.involve(reader, 'copy');
  // Saving writes the open tasks afresh, but would also restart a finished case's retention time.
  if (run.hasEnded) work.saveInstance({ ...row, search: run.searchText, ledger: engine.pages.storeMeta(run) });
  else await run.save();
  const steps = run.hasEnded ? [] : lateEdits(asCase(engine, run), history);
  if (steps.length > 0)
    await deliverInput(engine, work, id, { type: 'command', name: 'revise', actor: UPGRADE, args: { steps } });
}

/** What has changed since each step was decided. A program may have placed an order, so no case goes back past one. */
function lateEdits(found: Case, history: StoredEvent[]): [step: string, changes: Change[]][] {
  const steps = stagesOf(found).map(([step]) => step);
  return steps.slice(steps.findLastIndex(({ kind }) => kind === 'service') + 1).flatMap(({ name }) => {
    const decision = history.findLastIndex(
      ({ step, type, content }) => step === name && (content || type === 'step.skipped'),
    );
    const { fields, added, removed } = changesAfter(history, Math.max(decision, 0));
    const changes = [
      ...fields.map(({ field, before }) => ({ field, isNew: isEmpty(before as Json | undefined) })),
      ...[...added, ...removed].map((file) => ({ field: ATTACHMENTS, file: file.id, isNew: added.includes(file) })),
    ];
    return changes.length > 0 ? [[name, changes]] : [];
  });
}

function readersAfter(found: Case, { type, step: name, people, to }: StoredEvent): string[] {
  const { flow, state } = found;
  const step = flow.steps.get(name ?? '');
  let recipients: Who[] = [];
  if (type === 'case.copied') {
    recipients = (name === undefined ? flow.copyOnOutcome.get(state.outcome ?? '') : step?.copyTo) ?? [];
  } else if (type === 'task.escalated' && to === undefined) {
    const role = step?.kind === 'people' ? step.due?.escalateTo : undefined;
    if (typeof role === 'object') recipients = [{ kind: 'role', role: role.role, sameDepartment: false }];
  } else {
    return [];
  }
  const byRole = recipients.some(({ kind }) => kind === 'role');
  return byRole ? recipients.flatMap((who) => audiencesOf(found, who)) : (people as string[]);
}
