import type { SqlParameter, SqlValue } from './database.ts';

export type Row = Record<string, SqlValue>;

export type Table<Columns extends Row = Row, Key extends keyof Columns & string = string> = {
  readonly name: string;
  readonly key: readonly Key[];
  /** A column that only grows. A `put` leaves a row alone in which it is greater. */
  readonly version?: string;
  /** Never set: it carries the row type. */
  readonly columns?: Columns;
};

export type Operation = 'put' | 'patch' | 'remove';
/** Rows of one table that take the same statement. */
export type ChangeGroup = { table: Table; operation: Operation; columns: string[]; rows: Row[] };
type Change = { table: Table; operation: Operation; row: Row };

/** Writes held back until commit, one per row, so that a whole batch takes a few statements. */
export class Changes {
  #rows: Change[] = [];
  /** Run in order, after the row changes. */
  readonly statements: { sql: string; parameters: SqlParameter[] }[] = [];

  get size(): number {
    return this.#rows.length + this.statements.length;
  }

  /** Inserts the row, or replaces the one with its key. */
  put<Columns extends Row, Key extends keyof Columns & string>(table: Table<Columns, Key>, row: Columns): void {
    this.#rows.push({ table, operation: 'put', row });
  }

  /** Sets some columns of a row, if it exists. */
  patch<Columns extends Row, Key extends keyof Columns & string>(
    table: Table<Columns, Key>,
    row: Pick<Columns, Key> & Partial<Columns>,
  ): void {
    this.#rows.push({ table, operation: 'patch', row: row as Row });
  }

  remove<Columns extends Row, Key extends keyof Columns & string>(
    table: Table<Columns, Key>,
    key: Pick<Columns, Key>,
  ): void {
    this.#rows.push({ table, operation: 'remove', row: key });
  }

  run(sql: string, ...parameters: SqlParameter[]): void {
    this.statements.push({ sql, parameters });
  }

  /** Whether it could change one of these rows. A statement could change any. */
  mayTouch(table: Table, ids: readonly string[]): boolean {
    return (
      this.statements.length > 0 ||
      this.#rows.some((change) => change.table === table && ids.includes(change.row.id as string))
    );
  }

  absorb(later: Changes): void {
    for (const change of later.#rows) this.#rows.push(change);
    for (const statement of later.statements) this.statements.push(statement);
  }

  /** Takes out the rows that were put into a table. */
  takePuts(table: Table): Row[] {
    const isTaken = (change: Change): boolean => change.table === table && change.operation === 'put';
    const taken = this.#rows.filter(isTaken);
    this.#rows = this.#rows.filter((change) => !isTaken(change));
    return taken.map(({ row }) => row);
  }

  groups(): ChangeGroup[] {
    const all: ChangeGroup[] = [];
    for (const [table, changes] of this.#merged()) {
      const groups = new Map<string, ChangeGroup>();
      for (const { operation, row } of changes.values()) {
        const shape = operation === 'patch' ? Object.keys(row).join() : operation;
        const group = groups.get(shape);
        if (group) group.rows.push(row);
        else {
          const columns = operation === 'remove' ? [...table.key] : Object.keys(row);
          groups.set(shape, { table, operation, columns, rows: [row] });
        }
      }
      all.push(...groups.values());
    }
    return all;
  }

  /** One change for each row, by table and key. */
  #merged(): Map<Table, Map<SqlValue | undefined, Change>> {
    const tables = new Map<Table, Map<SqlValue | undefined, Change>>();
    for (const change of this.#rows) {
      const { table, operation, row } = change;
      let changes = tables.get(table);
      if (!changes) {
        changes = new Map();
        tables.set(table, changes);
      }
      const key = keyOf(table, row);
      if (table.version && Number(changes.get(key)?.row[table.version]) > Number(row[table.version])) continue;
      const earlier = operation === 'patch' ? changes.get(key) : undefined;
      changes.set(key, earlier ? { table, operation: earlier.operation, row: { ...earlier.row, ...row } } : change);
    }
    return tables;
  }
}

export function keyOf({ key }: Table, row: Row): SqlValue | undefined {
  if (key.length === 1) return row[key[0] as string];
  let joined = '';
  for (const column of key) joined += `${row[column]}\0`;
  return joined;
}

/** The end of an INSERT that makes it a `put`, in both dialects. */
export function onConflict({ table, columns }: ChangeGroup): string {
  const updates = columns.filter((column) => !table.key.includes(column)).map((name) => `${name} = excluded.${name}`);
  const { name, key, version } = table;
  const unlessNewer = version ? ` WHERE ${name}.${version} <= excluded.${version}` : '';
  return `ON CONFLICT (${key.join()}) DO ${updates.length > 0 ? `UPDATE SET ${updates.join()}${unlessNewer}` : 'NOTHING'}`;
}
