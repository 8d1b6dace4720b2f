import { setImmediate as nextTurn } from 'node:timers/promises';
import { audiencesWith, type Caller } from '../kernel/directory.ts';
import type { StoredEvent } from '../kernel/history.ts';
import { LIGHT_STEP_MS, MAX_PAGE_SEARCH_MS } from '../kernel/limits.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { Database, Reader, SqlParameter } from '../storage/database.ts';
import { AFTER_ALL_IDS, type Page, type PageRequest, pageOf } from '../storage/page.ts';
import type { Engine } from './engine.ts';
import type { Instance } from './instance.ts';
import { firstIdAt, ID_SLACK_MS } from './new-id.ts';
import { searchConditions } from './search.ts';
import type { HistoryRow, InstanceRow, InstanceStatus, Relation } from './tables.ts';

export type InstanceFilter = {
  process?: string;
  deployment?: string;
  status?: InstanceStatus;
  initiator?: string;
  parent?: string;
  relation?: Relation;
  search?: string;
  outcome?: string;
  /** In ms since 1970. Each "after" includes its moment, and each "before" does not. */
  startedAfter?: number;
  startedBefore?: number;
  endedAfter?: number;
  endedBefore?: number;
  /** Leaves out those that the viewer sees only as an administrator, an owner or a reader. */
  onlyInvolved?: true;
  test?: (instance: Instance) => boolean;
};

/** A filter with few matches reads this many rows at a time, and lets other requests run in between. */
const WINDOW = 250;

/** Newest first. Administrators see all, unless they ask for their own by `relation`. */
export async function listInstances(
  engine: Engine,
  viewer: Caller,
  { limit, cursor, ...filter }: InstanceFilter & PageRequest,
): Promise<Page<Instance>> {
  const deadline = filter.test ? performance.now() + MAX_PAGE_SEARCH_MS : Number.POSITIVE_INFINITY;
  const items: Instance[] = [];
  for await (const { found, next } of scan(engine, viewer, filter, cursor, limit + 1)) {
    items.push(...found);
    if (items.length > limit) break;
    if (next !== undefined && performance.now() > deadline) return { items, next };
  }
  return pageOf(items, limit, ({ id }) => id);
}

/** All that `listInstances` would give, read as they are asked for. */
export async function* instancesMatching(
  engine: Engine,
  viewer: Caller,
  filter: InstanceFilter,
): AsyncGenerator<Instance> {
  for await (const { found } of scan(engine, viewer, filter)) yield* found;
}

/** With `wanted`, it stops when it has found that many. */
async function* scan(
  engine: Engine,
  viewer: Caller,
  filter: InstanceFilter,
  cursor = AFTER_ALL_IDS,
  wanted = Number.POSITIVE_INFINITY,
): AsyncGenerator<{ found: Instance[]; next?: string }> {
  const { database } = engine;
  const sources = candidatesFor(engine, viewer, filter);
  const matching = matchingQuery(engine, filter);
  const latest = Math.min(
    filter.startedBefore ?? Number.POSITIVE_INFINITY,
    filter.endedBefore ?? Number.POSITIVE_INFINITY,
  );
  const bound = Number.isFinite(latest) ? firstIdAt(latest + ID_SLACK_MS) : cursor;
  let before: string | undefined = [bound, cursor].sort()[0];
  for (let size = Math.min(wanted, WINDOW), left = wanted; before !== undefined && left > 0; size = WINDOW) {
    const window = new Set<string>();
    for (const { sql, parameters } of sources) {
      const rows: { id: string }[] = await database.all(`${sql} ORDER BY id DESC LIMIT ?`, before, ...parameters, size);
      for (const { id } of rows) window.add(id);
    }
    const ids = [...window].sort().reverse().slice(0, size);
    const found: Instance[] = [];
    let pauseAt = performance.now() + LIGHT_STEP_MS;
    for (const row of await database.all<InstanceRow>(
      `${matching.sql} ORDER BY id DESC`,
      ids,
      ...matching.parameters,
    )) {
      const instance = await engine.instanceOf(row);
      if (instance?.isVisibleTo(viewer) && (filter.test?.(instance) ?? true) && found.push(instance) === left) break;
      if (performance.now() > pauseAt) pauseAt = (await nextTurn(performance.now())) + LIGHT_STEP_MS;
    }
    left -= found.length;
    before = ids[size - 1];
    yield { found, next: before };
    if (size === WINDOW) await nextTurn();
  }
}

/** Queries for the ids, below a given one, among which all that the viewer may see are. */
function candidatesFor({ directory, deployments }: Engine, viewer: Caller, filter: InstanceFilter): Query[] {
  const { process, parent, relation, startedAfter } = filter;
  const first = startedAfter === undefined ? undefined : firstIdAt(startedAfter - ID_SLACK_MS);
  const all = (name?: string): Query =>
    where('SELECT id FROM instances WHERE id < ?', { 'id > ?': first, 'process = ?': name, 'parent = ?': parent });
  const involving = (condition: Record<string, SqlParameter>): Query =>
    where('SELECT DISTINCT instance AS id FROM involvements WHERE instance < ?', {
      'instance > ?': first,
      ...condition,
      'relation = ?': relation,
    });
  // A person's own, which may be a million, are read in the index's order. Among several they would all be sorted.
  const roles = audiencesWith(viewer.id, directory).filter((audience) => audience !== viewer.id);
  const involved = [involving({ 'person = ?': viewer.id })];
  if (roles.length > 0) involved.push(involving({ 'person IN ?': roles }));
  if (relation || filter.onlyInvolved) return involved;
  if (viewer.admin) return [all(process)];
  const read = deployments.readBy(viewer.id);
  if (process === undefined) return [...involved, ...read.map(all)];
  return read.includes(process) ? [all(process)] : involved;
}

function matchingQuery(engine: Engine, filter: InstanceFilter): Query {
  const ended = "status NOT IN ('running', 'suspended') AND updated_at";
  const matching = where('SELECT * FROM instances WHERE id IN ?', {
    'process = ?': filter.process,
    'deployment = ?': filter.deployment,
    'status = ?': filter.status,
    'outcome = ?': filter.outcome,
    'initiator = ?': filter.initiator,
    'parent = ?': filter.parent,
    'started_at >= ?': filter.startedAfter,
    'started_at < ?': filter.startedBefore,
    [`${ended} >= ?`]: filter.endedAfter,
    [`${ended} < ?`]: filter.endedBefore,
  });
  for (const [sql, ...values] of searchConditions(engine, filter.search, 'instances', (word) => [
    "search LIKE ? ESCAPE '!'",
    word,
  ])) {
    matching.sql += ` AND ${sql}`;
    matching.parameters.push(...values);
  }
  return matching;
}

type Query = { sql: string; parameters: SqlParameter[] };

/** Adds each condition whose value is given. */
function where(sql: string, conditions: Record<string, SqlParameter | undefined>): Query {
  const given = Object.entries(conditions).filter((entry): entry is [string, SqlParameter] => entry[1] !== undefined);
  return {
    sql: [sql, ...given.map(([condition]) => condition)].join(' AND '),
    parameters: given.map(([, value]) => value),
  };
}

/** Oldest first, as stored: nothing is hidden yet. */
export async function readHistory(
  reader: Reader,
  id: string,
  { limit, cursor = '0' }: PageRequest,
): Promise<Page<StoredEvent>> {
  const after = Number(cursor);
  if (!Number.isSafeInteger(after)) throw new Refusal('invalid', 'The cursor is not one that this list gave.');
  const rows = await reader.all<HistoryRow>(
    'SELECT events FROM history WHERE instance = ? AND last_seq > ? ORDER BY last_seq LIMIT ?',
    id,
    after,
    limit + 1,
  );
  const events = rows.flatMap((row): StoredEvent[] => JSON.parse(row.events)).filter(({ seq }) => seq > after);
  return pageOf(events, limit, ({ seq }) => String(seq));
}

/** Newest first, for a table whose `id` sorts by time. */
export async function listNewest<Row extends { id: string }>(
  { scans }: Database,
  table: string,
  { limit, cursor = AFTER_ALL_IDS }: PageRequest,
  [condition, ...parameters]: readonly [string, ...SqlParameter[]] = ['TRUE'],
): Promise<Page<Row>> {
  const sql = `SELECT * FROM ${table} WHERE id < ? AND ${condition} ORDER BY id DESC LIMIT ?`;
  return pageOf(await scans.all<Row>(sql, cursor, ...parameters, limit + 1), limit, ({ id }) => id);
}
