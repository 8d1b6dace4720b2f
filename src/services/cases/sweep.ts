import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Engine } from '../../engine/engine.ts';
import type { Once } from '../../engine/idempotency.ts';
import type { Instance } from '../../engine/instance.ts';
import type { InstanceRun } from '../../engine/run.ts';
import type { InstanceRow } from '../../engine/tables.ts';
import type { JsonObject } from '../../kernel/json.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { activeVisits } from '../../languages/approval/state.ts';
import { containing } from '../../storage/search.ts';
import { asCase, isCase } from './case.ts';

const ROWS_PER_SCAN = 2_000;

/** Work over many cases takes this many at a time, so that other requests go on meanwhile. */
export const CASES_PER_BATCH = 100;

/** `cause` holds the refusal's stable `reason` and its parameters. */
type Refused = { id: string; reason: string; cause: JsonObject };
export type SweepResult = { changed: string[]; refused: Refused[] };

/** Changes a locked case, or returns false to pass it over. It may refuse. */
type Change = (run: InstanceRun) => boolean;

/**
 * The ids of instances that have not ended. The scan takes a stretch of rows at a time, wanted or not, so that no query
 * holds up the server. One whose state is in pages may be `mentioning` anyone.
 */
export async function findOpenInstances(
  { database }: Engine,
  { process, mentioning }: { process?: string; mentioning?: string },
): Promise<string[]> {
  const pattern = mentioning === undefined ? '%' : containing(JSON.stringify(mentioning));
  const scope = process === undefined ? [] : [process];
  const sql = `SELECT id, CASE WHEN status IN ('running', 'suspended') AND (state LIKE ? ESCAPE '!' OR ledger LIKE '%"paged":%')
    THEN 1 ELSE 0 END AS wanted
    FROM instances WHERE ${scope.length > 0 ? 'process = ? AND' : ''} id > ? ORDER BY id LIMIT ?`;
  const ids: string[] = [];
  for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
    const rows: { id: string; wanted: number }[] = await database.all(sql, pattern, ...scope, after, ROWS_PER_SCAN);
    ids.push(...rows.filter(({ wanted }) => wanted).map(({ id }) => id));
    after = rows[ROWS_PER_SCAN - 1]?.id;
  }
  return ids;
}

/** As last committed, a few at a time, so that other requests go on meanwhile. */
export async function* openInstances(engine: Engine): AsyncGenerator<Instance> {
  const ids = await findOpenInstances(engine, {});
  for (let done = 0; done < ids.length; done += CASES_PER_BATCH, await nextTurn()) {
    const sql = 'SELECT * FROM instances WHERE id IN ? ORDER BY id';
    for (const row of await engine.database.all<InstanceRow>(sql, ids.slice(done, done + CASES_PER_BATCH))) {
      const instance = await engine.instanceOf(row);
      if (instance) yield instance;
    }
  }
}

/** Applies `change` to each case in a command of its own, so that one refusal stops no other. A dry run stores nothing. */
export function sweep(engine: Engine, ids: string[], change: Change, dryRun = false): Promise<SweepResult> {
  return sweepInstances(engine, ids, (run) => isCase(run) && changeInPlace(engine, run, change), dryRun);
}

/** As `sweep`, for instances of any language. */
export async function sweepInstances(
  engine: Engine,
  ids: string[],
  change: Change,
  dryRun: boolean,
): Promise<SweepResult> {
  const result: SweepResult = { changed: [], refused: [] };
  async function visit(id: string): Promise<void> {
    try {
      const isChanged = await engine.submit({ instances: [id] }, async (work) => {
        const run = await engine.require(work, id);
        if (run.hasEnded) return false;
        if (!run.isReadable) throw new Refusal('conflict', 'It cannot be read.', { reason: 'unreadable' });
        if (!change(run)) return false;
        if (!dryRun) await run.save();
        return true;
      });
      if (isChanged) result.changed.push(id);
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind === 'unavailable') throw error;
      result.refused.push({ id, reason: error.message, cause: error.detail });
    }
  }
  for (let done = 0; done < ids.length; done += CASES_PER_BATCH) {
    await Promise.all(ids.slice(done, done + CASES_PER_BATCH).map(visit));
  }
  return result;
}

function changeInPlace(engine: Engine, run: InstanceRun, change: Change): boolean {
  const place = (): string => JSON.stringify(activeVisits(asCase(engine, run).state).map(({ step }) => step));
  const before = run.isActive ? undefined : place();
  if (!change(run)) return false;
  if (before === undefined || before === place()) return true;
  throw new Refusal('conflict', 'It is suspended or paused, and this would move it on. Resume it first.', {
    reason: 'would-move-on',
  });
}

/** A sweep spans many commits, so a repeated request must be recognised before the first of them. */
export async function sweepOnce<Result>(
  engine: Engine,
  once: Once | undefined,
  job: () => Promise<Result>,
): Promise<Result> {
  if (!once) return job();
  const earlier = await engine.database.all('SELECT id FROM idempotency_keys WHERE id = ?', once.id);
  const result = earlier.length === 0 ? await job() : undefined;
  return engine.submit({ once }, () => result as Result);
}
