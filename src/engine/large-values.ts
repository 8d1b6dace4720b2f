import type { Table } from '../storage/changes.ts';
import type { Reader } from '../storage/database.ts';
import type { Instance } from './instance.ts';
import { diffProjected, projectedIds } from './projection.ts';
import type { InstanceRun } from './run.ts';

type LargeValueRow = { instance: string; hash: string; content: string };
export const largeValues: Table<LargeValueRow, 'instance' | 'hash'> = {
  name: 'large_values',
  key: ['instance', 'hash'],
};

/** A `LargeValue` in a state's JSON. */
const REFERENCE = /"large":"([0-9a-f]{64})"(?:,"length":(\d+))?/g;

/** Stores each large value once, for as long as its instance's state names it. Gives their length in all. */
export function storeLargeValues(run: InstanceRun): number {
  const { id: instance, work } = run;
  const fresh = work.computed.largeValues;
  const stored = projectedIds(run, 'values');
  if (fresh.size + stored.length === 0) return 0;
  const held = [...run.savedState().matchAll(REFERENCE)].filter(
    ([, hash = '']) => fresh.has(hash) || stored.includes(hash),
  );
  const wanted = held.map(([, hash = '']) => hash);
  const { added, removed } = diffProjected(run, 'values', wanted);
  for (const hash of removed) work.changes.remove(largeValues, { instance, hash });
  for (const hash of added) work.changes.put(largeValues, { instance, hash, content: fresh.get(hash) ?? '' });
  return held.reduce((sum, [, , length = 0]) => sum + Number(length), 0);
}

export async function readLargeValue(reader: Reader, instance: string, hash: string): Promise<string> {
  const sql = 'SELECT content FROM large_values WHERE instance = ? AND hash = ?';
  const [row] = await reader.all<LargeValueRow>(sql, instance, hash);
  if (!row) throw new Error(`The instance has no stored value ${hash}.`);
  return row.content;
}

/** All that an instance holds now, by hash. */
export function readLargeValues(reader: Reader, instance: Instance): Promise<Map<string, string>> {
  return readByHashes(reader, instance.id, projectedIds(instance, 'values'));
}

/** Leaves out those that are not there. */
export async function readByHashes(
  reader: Reader,
  instance: string,
  hashes: readonly string[],
): Promise<Map<string, string>> {
  if (hashes.length === 0) return new Map();
  const sql = 'SELECT hash, content FROM large_values WHERE instance = ? AND hash IN ?';
  const rows = await reader.all<LargeValueRow>(sql, instance, hashes);
  return new Map(rows.map(({ hash, content }) => [hash, content]));
}
