import { audit } from '../../engine/audit.ts';
import type { Engine } from '../../engine/engine.ts';
import { hasEnded } from '../../engine/instance.ts';
import { type InstanceRow, instances, involvements } from '../../engine/tables.ts';
import type { Work } from '../../engine/work.ts';
import { taskIdBounds } from '../../kernel/ids.ts';
import type { Core } from '../core.ts';
import { eraseTasks } from '../tasks/erase.ts';

const DAY_MS = 86_400_000;
const PAUSE_MS = 3_600_000;
const INSTANCES_PER_ROUND = 100;
const RETENTION = { id: '@retention', admin: false };

/** Deletes ended instances and dead letters that are older than `retainDays`, if that is set. It walks the table a little at a time. */
export function enforceRetention({ settings: { retainDays }, engine }: Core): void {
  if (retainDays === undefined) return;
  let after = '';
  engine.addLoop('retention', async () => {
    const cutoff = engine.database.now() - retainDays * DAY_MS;
    const rows = await engine.database.all<Pick<InstanceRow, 'id' | 'status' | 'started_at' | 'updated_at'>>(
      'SELECT id, status, started_at, updated_at FROM instances WHERE id > ? ORDER BY id LIMIT ?',
      after,
      INSTANCES_PER_ROUND,
    );
    const ids = rows.filter((row) => hasEnded(row) && row.updated_at < cutoff).map(({ id }) => id);
    if (ids.length > 0) {
      await engine.submit({ instances: ids }, async (work) => {
        for (const id of ids) await erase(engine, work, id);
        audit(work, {
          actor: RETENTION,
          action: 'instances.deleted',
          target: `${ids.length} instances`,
          detail: { ids },
        });
      });
    }
    if (after === '') {
      const sql = 'DELETE FROM messages WHERE dead_reason IS NOT NULL AND received_at < ?';
      await engine.submit({}, ({ changes }) => changes.run(sql, Math.floor(cutoff)));
    }
    // Ids follow the start time, so the rest are too young.
    const last = rows[INSTANCES_PER_ROUND - 1];
    after = last && last.started_at < cutoff ? last.id : '';
    return after ? 0 : PAUSE_MS;
  });
}

async function erase(engine: Engine, work: Work, id: string): Promise<void> {
  const run = await engine.open(work, id);
  if (!run) return;
  const { changes } = work;
  for (const [person, relation] of run.meta.involved) changes.remove(involvements, { person, instance: id, relation });
  await eraseTasks(work, id);
  for (const table of ['history', 'attachments', 'large_values'])
    changes.run(`DELETE FROM ${table} WHERE instance = ?`, id);
  changes.run('DELETE FROM drafts WHERE subject = ? OR (subject > ? AND subject < ?)', id, ...taskIdBounds(id));
  changes.remove(instances, { id });
}
