import { EventEmitter } from 'node:events';
import { appendFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import Sqlite from 'better-sqlite3';
import { Refusal } from '../kernel/refusal.ts';
import { type Database, type Reader, type SqlParameter, StorageError, type Transaction } from './database.ts';
import { LastWriteFailure, requireRoom, unwritable } from './disk.ts';
import { Connection } from './sqlite-connection.ts';
import { SqliteScans } from './sqlite-scans.ts';
import { CommitThread } from './sqlite-thread.ts';
import { SqliteTransaction } from './sqlite-transaction.ts';

export const SQLITE_FILE = 'leafcutter.db';

export class SqliteDatabase implements Database {
  readonly dialect = 'sqlite';
  readonly now: () => number;
  readonly #folder?: string;
  readonly #lastFailure = new LastWriteFailure();
  readonly #guard?: Sqlite.Database;
  readonly #writer: Connection;
  /** Its own connection, so that a read never sees a batch that may still be rolled back. */
  readonly #reader: Connection;
  readonly #thread?: CommitThread;
  readonly #scans?: SqliteScans;
  readonly #hints = new EventEmitter();
  #lastTurn: Promise<unknown> = Promise.resolve();
  /** Read again after each exclusive transaction. */
  #revision?: number;
  #isClosed = false;

  /** With no folder the database lives in memory. */
  constructor(folder?: string, now: () => number = Date.now) {
    this.now = now;
    this.#folder = folder;
    if (folder !== undefined) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      this.#guard = guardFolder(folder);
      // SQLite would let everyone read a new file, and gives its journal the same mode.
      appendFileSync(path.join(folder, SQLITE_FILE), '', { mode: 0o600 });
    }
    const file = folder === undefined ? ':memory:' : path.join(folder, SQLITE_FILE);
    this.#writer = new Connection(file);
    try {
      this.#writer.migrate();
    } catch (error) {
      this.#writer.close();
      this.#guard?.close();
      throw error;
    }
    this.#reader = folder === undefined ? this.#writer : new Connection(file);
    if (folder === undefined) return;
    this.#thread = new CommitThread(file);
    this.#scans = new SqliteScans(file);
  }

  get scans(): Reader {
    return this.#scans ?? this;
  }

  get isPipelined(): boolean {
    return this.#thread !== undefined;
  }

  get lanes(): number {
    return this.#thread ? 2 : 1;
  }

  async all<Row>(sql: string, ...parameters: SqlParameter[]): Promise<Row[]> {
    if (this.#reader === this.#writer) await this.#lastTurn;
    return this.#reader.execute(sql, parameters);
  }

  async transaction<Result>(work: (transaction: Transaction) => Promise<Result>, exclusive = false): Promise<Result> {
    // A request whose caller has hung up can outlast the server.
    if (this.#isClosed) throw new StorageError('unavailable', new Error('The database is closed.'));
    const turn = this.#lastTurn.then(() => this.#run(work, exclusive));
    this.#lastTurn = turn.catch(() => undefined);
    try {
      const { result, durable } = await turn;
      await durable;
      if (durable) this.#lastFailure.forget();
      return result;
    } catch (error) {
      if (this.#folder === undefined || !(error instanceof StorageError) || error.kind !== 'unavailable') throw error;
      throw this.#lastFailure.note(unwritable(this.#folder, error));
    }
  }

  async checkWritable(): Promise<void> {
    if (this.#folder !== undefined) requireRoom(this.#folder);
    this.#lastFailure.throwIfRecent();
    await this.all('SELECT revision FROM catalog_revision');
  }

  async #run<Result>(
    work: (transaction: Transaction) => Promise<Result>,
    exclusive: boolean,
  ): Promise<{ result: Result; durable?: Promise<void> }> {
    try {
      this.#revision ??=
        this.#writer.execute<{ revision: number }>('SELECT revision FROM catalog_revision')[0]?.revision ?? 0;
      const transaction = new SqliteTransaction(this.#writer, this.#thread, {
        now: this.now(),
        revision: this.#revision,
      });
      if (exclusive) this.#revision = undefined;
      const result = await work(transaction);
      const { durable } = transaction.commit();
      if (exclusive) await durable;
      return { result, durable };
    } catch (error) {
      this.#writer.rollBack();
      throw error;
    }
  }

  notify(topic: string, text = ''): void {
    this.#hints.emit(topic, text);
  }

  listen(topic: string, listener: (text: string) => void): void {
    this.#hints.on(topic, listener);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#lastTurn;
    await this.#scans?.close();
    await this.#thread?.close();
    this.#reader.close();
    this.#writer.close();
    this.#guard?.close();
  }
}

/** A lock that the operating system frees when its holder dies. */
export function guardFolder(folder: string): Sqlite.Database {
  const guard = new Sqlite(path.join(folder, 'leafcutter.lock'), { timeout: 1000 });
  try {
    guard.exec('BEGIN EXCLUSIVE');
    return guard;
  } catch (error) {
    guard.close();
    if (!(error instanceof Sqlite.SqliteError) || error.code !== 'SQLITE_BUSY') throw error;
    throw new Refusal(
      'conflict',
      `Another server is using ${folder}. For several nodes, use --database with PostgreSQL.`,
    );
  }
}

/** Makes the file if need be, and brings it to this program's format. */
export function migrateFile(file: string): void {
  const connection = new Connection(file);
  try {
    connection.migrate();
  } finally {
    connection.close();
  }
}
