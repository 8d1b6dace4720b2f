// Runs one long query of `SqliteDatabase.scans`, on a thread of its own.
import type { SqlParameter, StorageError } from './database.ts';
import { Connection } from './sqlite-connection.ts';

export type Scan = { file: string; sql: string; parameters: SqlParameter[] };
export type ScanOutcome = unknown[] | Pick<StorageError, 'kind' | 'message'>;

export default function scan({ file, sql, parameters }: Scan): ScanOutcome {
  const connection = new Connection(file);
  try {
    return connection.execute(sql, parameters);
  } catch (error) {
    const { kind, message } = error as StorageError;
    return { kind, message };
  } finally {
    connection.close();
  }
}
