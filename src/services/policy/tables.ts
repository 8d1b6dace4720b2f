import { isDeepStrictEqual } from 'node:util';
import type { Attributes } from '../../kernel/directory.ts';
import { MAX_LOOKUP_COLUMNS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { didYouMean } from '../../kernel/suggest.ts';
import type { LookupTable } from '../people/directory.ts';

/** Refuses rows of which one has no key, or two have the same. */
export function tableOf(key: string, rows: Attributes[]): LookupTable {
  const columns = [...new Set([key, ...rows.flatMap((row) => Object.keys(row))])];
  if (columns.length > MAX_LOOKUP_COLUMNS)
    throw new Refusal('too-large', `A table may have ${MAX_LOOKUP_COLUMNS} columns.`, {
      reason: 'too-many-columns',
      limit: MAX_LOOKUP_COLUMNS,
    });
  const seen = new Map<string, number>();
  for (const [index, row] of rows.entries()) {
    const value = Object.hasOwn(row, key) ? String(row[key]) : '';
    if (value === '') {
      const message = `Row ${index + 1} has no "${key}".${didYouMean(
        key,
        Object.keys(row).filter((name) => name !== key),
      )}`;
      throw new Refusal('invalid', message, { reason: 'row-without-key', subject: key, row: index + 1 });
    }
    const twin = seen.get(value);
    if (twin !== undefined) {
      const message = `Rows ${twin + 1} and ${index + 1} both have the ${key} "${value}".`;
      throw new Refusal('invalid', message, { reason: 'duplicate-key', subject: value, row: index + 1 });
    }
    seen.set(value, index);
  }
  return { key, columns, rows };
}

/** The keys of the rows that differ. */
export type Differences = Record<'added' | 'changed' | 'removed', string[]>;

export function differences(before: LookupTable | undefined, after: LookupTable): Differences {
  const byKey = (table?: LookupTable): Map<string, Attributes> =>
    new Map(table?.rows.map((row) => [String(row[table.key] ?? ''), row]));
  const [old, fresh] = [byKey(before), byKey(after)];
  return {
    added: [...fresh.keys()].filter((key) => !old.has(key)),
    changed: [...fresh.keys()].filter(
      (key) => old.has(key) && !isDeepStrictEqual({ ...old.get(key) }, { ...fresh.get(key) }),
    ),
    removed: [...old.keys()].filter((key) => !fresh.has(key)),
  };
}
