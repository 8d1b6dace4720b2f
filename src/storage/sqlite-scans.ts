import { Piscina } from 'piscina';
import { type Reader, type SqlParameter, StorageError } from './database.ts';
import type { Scan, ScanOutcome } from './sqlite-scan-main.ts';

// A thread cannot load TypeScript, so this names the built file, from `src/` and `dist/` alike.
const MAIN = new URL('../../dist/storage/sqlite-scan-main.js', import.meta.url);
const IDLE_MS = 60_000;

/** SQLite holds the thread that asks it, so queries that may read a whole table are asked on others. */
export class SqliteScans implements Reader {
  readonly #file: string;
  #pool?: Piscina<Scan, ScanOutcome>;

  constructor(file: string) {
    this.#file = file;
  }

  async all<Row>(sql: string, ...parameters: SqlParameter[]): Promise<Row[]> {
    this.#pool ??= new Piscina({
      filename: MAIN.href,
      minThreads: 0,
      maxThreads: 2,
      idleTimeout: IDLE_MS,
      execArgv: [],
    });
    const outcome = await this.#pool.run({ file: this.#file, sql, parameters });
    if (!Array.isArray(outcome)) throw new StorageError(outcome.kind, new Error(outcome.message));
    return outcome as Row[];
  }

  async close(): Promise<void> {
    await this.#pool?.close({ force: true });
  }
}
