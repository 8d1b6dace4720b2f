import { type ChangeGroup, onConflict, type Row } from './changes.ts';

export function translateQuery(sql: string): string {
  let position = 0;
  return sql
    .replaceAll('NOT IN ?', '<> ALL(?)')
    .replaceAll('IN ?', '= ANY(?)')
    .replaceAll('?', () => `$${++position}`);
}

/** Byte order makes ranges and cursors mean the same as in SQLite. */
export function translateSchema(sql: string): string {
  return sql
    .replace(/\bTEXT\b/g, 'TEXT COLLATE "C"')
    .replace(/\bBLOB\b/g, 'BYTEA')
    .replace(/\/\* PostgreSQL: (.+?) \*\//g, '$1')
    .replaceAll('WITHOUT ROWID', '');
}

/** Every row change of a batch as one statement, and so one round trip. No row is in two groups. */
export function writeStatement(unordered: ChangeGroup[]): { sql: string; parameters: string[] } {
  // In one order, so that batches of the same kinds of change share a prepared statement.
  const nameOf = ({ table, operation, columns }: ChangeGroup): string => `${table.name} ${operation} ${columns.length}`;
  const groups = unordered.toSorted((one, other) => (nameOf(one) < nameOf(other) ? -1 : 1));
  const parts = groups.map((group, index) => `write${index} AS (${groupStatement(group)})`);
  return {
    sql: `WITH ${parts.join()} SELECT`,
    parameters: groups.map(({ rows }) => jsonRows(rows)),
  };
}

function groupStatement(group: ChangeGroup): string {
  const { table, operation, columns } = group;
  const rows = `json_populate_recordset(NULL::${table.name}, ?) AS given`;
  if (operation === 'put') {
    return `INSERT INTO ${table.name} (${columns.join()}) SELECT ${columns.join()} FROM ${rows} ${onConflict(group)}`;
  }
  const byKey = table.key.map((column) => `stored.${column} = given.${column}`).join(' AND ');
  if (operation === 'remove') return `DELETE FROM ${table.name} AS stored USING ${rows} WHERE ${byKey}`;
  const assignments = columns.filter((column) => !table.key.includes(column)).map((name) => `${name} = given.${name}`);
  return `UPDATE ${table.name} AS stored SET ${assignments.join()} FROM ${rows} WHERE ${byKey}`;
}

/** For `json_populate_recordset`. */
export function jsonRows(rows: Row[]): string {
  return JSON.stringify(rows.map(withHexBytes));
}

function withHexBytes(row: Row): Row {
  let encoded = row;
  for (const column in row) {
    const value = row[column];
    if (value instanceof Uint8Array) encoded = { ...encoded, [column]: `\\x${Buffer.from(value).toString('hex')}` };
  }
  return encoded;
}
