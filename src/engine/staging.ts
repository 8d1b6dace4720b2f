import { Refusal } from '../kernel/refusal.ts';
import type { Steps } from '../kernel/steps.ts';
import { keyOf, type Row, type Table } from '../storage/changes.ts';
import type { Reader } from '../storage/database.ts';
import { auditLog } from './audit.ts';
import { STAGED } from './catalog.ts';
import type { CatalogChange, Engine } from './engine.ts';
import { withPauses } from './pauses.ts';
import { catalog, outbox, stagedParts, touchedTopics } from './tables.ts';
import { Work } from './work.ts';

/** Rows that may reach their table after the commit. Nodes read the catalog's from the parts until then. */
const DEFERRED: readonly Table[] = [catalog, touchedTopics, outbox, auditLog];
/** So few are written by the commit itself. */
const FEW_ROWS = 2000;
const PART_CHARACTERS = 2 ** 17;
const MAX_LOSSES = 3;
/** A change that is drafted in less time than this may as a last resort be made while every other commit waits. */
const BRIEF_MS = 500;
/** A change that has staged nothing for this long may have lost its node. */
const ABANDONED_MS = 30_000;
const POLL_MS = 10_000;

class Overtaken extends Error {}

/**
 * Changes of the catalog that are too large to make while every other commit waits. Such a change is drafted outside any
 * transaction, and its rows are staged in parts. One small commit puts it into force, if the catalog is still as it was.
 * The rows then move to their tables, a part at a time.
 */
export class Staging {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
    engine.addLoop('staged changes', () => this.#finishAbandoned());
  }

  /** As `Engine.configure`, but `run` makes no query, and may take its time. */
  async configure<Result>(entry: CatalogChange, run: (work: Work) => Promise<Result>): Promise<Result> {
    let draftMs = 0;
    const timed = (work: Work): Promise<Result> => {
      const began = performance.now();
      return run(work).finally(() => {
        draftMs = Math.max(draftMs, performance.now() - began);
      });
    };
    for (let losses = 0; losses < MAX_LOSSES; losses++) {
      try {
        return await this.#attempt(entry, timed);
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
      }
    }
    if (draftMs < BRIEF_MS) return this.#engine.configure(entry, run);
    throw new Refusal('unavailable', 'People or settings kept changing meanwhile, so nothing was changed. Try again.');
  }

  async #attempt<Result>(entry: CatalogChange, run: (work: Work) => Promise<Result>): Promise<Result> {
    const engine = this.#engine;
    await engine.catalog.refresh();
    const { version, revision } = engine.catalog;
    const draft = Work.draft({ now: engine.database.now(), revision });
    const drafted = run(draft);
    // A refusal waits for the commit too: it may rest on a catalog that changed under it, or be for a repeat.
    const isStaged = await drafted.then(
      () => draft.changes.size > FEW_ROWS,
      () => false,
    );
    const change = engine.newId(draft.now);
    try {
      const parts = isStaged && engine.catalog.version === version ? await this.#stage(change, draft) : 0;
      return await engine.configure(entry, async (work) => {
        if (engine.catalog.version !== version || (await partsOf(work, change)).length !== parts) throw new Overtaken();
        work.adopt(draft);
        if (isStaged) engine.catalog.collection(STAGED).set(work, change, true);
        return drafted;
      });
    } finally {
      if (isStaged)
        await this.#finish(change).catch((err) => engine.log.warn({ err }, 'a staged change is left to be finished'));
    }
  }

  /** Gives the number of parts. */
  async #stage(change: string, draft: Work): Promise<number> {
    const engine = this.#engine;
    let count = 0;
    for (const table of DEFERRED) {
      for (const content of await withPauses(inParts(table, draft.changes.takePuts(table)))) {
        const id = `${change} ${String(count++).padStart(6, '0')}`;
        await engine.submit({}, ({ changes, now }) =>
          changes.put(stagedParts, { id, change, target: table.name, at: now, content }),
        );
      }
      if (table === catalog) await engine.catalog.readAhead(change);
    }
    return count;
  }

  /** Moves the rows of a change that is in force to their tables, and drops those of one that is not. */
  async #finish(change: string): Promise<void> {
    const engine = this.#engine;
    for (const id of await partsOf(engine.database, change)) {
      await engine.submit({}, async (work) => {
        const part = await work.lockedRow(stagedParts, id);
        if (!part) return;
        work.removeRow(stagedParts, id);
        const table = DEFERRED.find(({ name }) => name === part.target);
        if (!table || engine.catalog.collection(STAGED).get(change) === undefined) return;
        for (const row of JSON.parse(part.content)) work.changes.put(table, row);
      });
    }
    // It saves nodes that start later from looking for parts. Those that run need not know, so its revision stays.
    const sql = `UPDATE catalog SET value = 'false' WHERE shelf = ? AND name = ?
      AND NOT EXISTS (SELECT 1 FROM staged_parts WHERE change = catalog.name)`;
    await engine.submit({}, ({ changes }) => changes.run(sql, STAGED, change));
  }

  async #finishAbandoned(): Promise<number> {
    const { database } = this.#engine;
    const sql = 'SELECT change FROM staged_parts GROUP BY change HAVING max(at) < ?';
    for (const { change } of await database.all<{ change: string }>(sql, database.now() - ABANDONED_MS))
      await this.#finish(change);
    return POLL_MS;
  }
}

async function partsOf(reader: Reader, change: string): Promise<string[]> {
  const rows = await reader.all<{ id: string }>('SELECT id FROM staged_parts WHERE change = ? ORDER BY id', change);
  return rows.map(({ id }) => id);
}

/** Lists of rows as JSON. Of two rows with one key only the later is kept, so that the parts have no order. */
function* inParts(table: Table, rows: Row[]): Steps<string[]> {
  const texts = new Map<unknown, string>();
  for (const row of rows) {
    texts.set(keyOf(table, row), JSON.stringify(row));
    yield;
  }
  const parts: string[] = [];
  let [part, length] = [[] as string[], 0];
  for (const text of texts.values()) {
    part.push(text);
    length += text.length;
    if (length < PART_CHARACTERS) continue;
    parts.push(`[${part.join()}]`);
    [part, length] = [[], 0];
    yield;
  }
  return part.length > 0 ? [...parts, `[${part.join()}]`] : parts;
}
