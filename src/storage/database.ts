import type { Changes, Row, Table } from './changes.ts';

export type SqlValue = string | number | null | Uint8Array;
export type SqlParameter = SqlValue | readonly string[];

/**
 * Queries are written once for both databases, with `?` for parameters. `IN ?` takes a list of strings, and SQLite
 * ignores `FOR UPDATE [SKIP LOCKED]`, since it has one writer.
 */
export interface Reader {
  all<Found>(sql: string, ...parameters: SqlParameter[]): Promise<Found[]>;
}

export type Start = {
  /** The database's time when the transaction began, in ms since 1970. */
  now: number;
  /** The catalog's revision. Only an exclusive transaction changes it, so it holds until this one ends. */
  revision: number;
};

/** Reads and locks that are asked for together share a round trip, and are taken in that order. */
export interface Transaction extends Reader {
  readonly start: Promise<Start>;
  /** A write that the database refuses fails the next query, or the commit. */
  write(changes: Changes): void;
  /** Reads those of the rows that exist and meet the SQL `condition`, and holds them until the transaction ends. */
  lockRows<Columns extends Row & { id: string }>(
    table: Table<Columns, 'id'>,
    ids: readonly string[],
    condition?: string,
  ): Promise<Columns[]>;
  /** Waits for these names, and holds them until the transaction ends. */
  lock(names: readonly string[]): Promise<void>;
  /** From here on, a lock that is not free almost at once is a `transient` failure. */
  failFastOnLocks(): void;
}

export function byIdsQuery({ name }: Table, condition = 'TRUE'): string {
  return `SELECT * FROM ${name} WHERE id IN ? AND ${condition} ORDER BY id FOR UPDATE`;
}

/** A topic that is heard before the first query to a server that has restarted or taken over, and may have lost commits. */
export const OTHER_SERVER = 'other server';

export interface Database extends Reader {
  readonly dialect: 'sqlite' | 'postgres';
  /** How many transactions it pays to run at once. */
  readonly lanes: number;
  /** Its transactions run in the order in which they were asked for, and those that wait for the disk share a sync. */
  readonly isPipelined?: boolean;
  /** For a query that may read a whole table. Other requests do not wait for it. */
  readonly scans: Reader;
  /** The database's time, as far as this node knows it. */
  now(): number;
  /** An exclusive transaction runs while no other does, on any node. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>, exclusive?: boolean): Promise<Result>;
  /** Throws a `StorageError` if writes would fail now. It writes nothing itself. */
  checkWritable(): Promise<void>;
  /** A hint to every node, this one included. It may be lost, so listeners also poll. */
  notify(topic: string, text?: string): void;
  listen(topic: string, listener: (text: string) => void): void;
  close(): Promise<void>;
}

/** The database failed, so the whole transaction is void. A `transient` failure may pass if it is run again. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
  readonly kind: 'transient' | 'unavailable' | 'statement';

  constructor(kind: StorageError['kind'], cause: Error) {
    super(cause.message, { cause });
    this.kind = kind;
  }
}

/** Whether the database refused what was written, so that trying again would not help. */
export function isUnstorable(error: unknown): boolean {
  return error instanceof StorageError && error.kind === 'statement';
}

const MAY_BE_UNSTORABLE = /[\0\ud800-\udfff]/;

/** Free text as both databases can hold it in a column of its own. JSON text is always safe as it is. */
export function storableText(text: string): string {
  return MAY_BE_UNSTORABLE.test(text) ? text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD') : text;
}
