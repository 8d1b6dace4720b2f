import type { Logger } from 'pino';
import { Catalog } from '../engine/catalog.ts';
import { Engine } from '../engine/engine.ts';
import type { Machine } from '../kernel/machine.ts';
import type { Database } from '../storage/database.ts';
import { AccessNotices } from './people/access-notices.ts';
import { Directory } from './people/directory.ts';
import { Tokens } from './people/tokens.ts';
import { Vault } from './secrets/vault.ts';
import type { Settings } from './settings.ts';
import { cancelledCalls } from './tasks/cancel-calls.ts';
import { taskProjection } from './tasks/projection.ts';
import { ThreadPool } from './threads/pool.ts';

/** What every service builds on. */
export type Core = {
  settings: Settings;
  log: Logger;
  engine: Engine;
  directory: Directory;
  tokens: Tokens;
  accessNotices: AccessNotices;
  vault: Vault;
  threads: ThreadPool;
};

export type CoreOptions = {
  settings: Settings;
  log: Logger;
  database: Database;
  machines: readonly Machine[];
  fuel?: number;
  vault?: Vault;
  threads?: ThreadPool;
};

export async function createCore({
  settings,
  log,
  database,
  machines,
  fuel,
  vault = new Vault(),
  threads = new ThreadPool(),
}: CoreOptions): Promise<Core> {
  const catalog = new Catalog(database);
  const directory = new Directory(catalog);
  const messageTtlMs = Math.ceil(settings.messageTtl * 1000);
  const engine = new Engine({ database, catalog, directory, machines, threads, log, messageTtlMs, fuel });
  engine.addProjection(taskProjection);
  engine.addProjection(cancelledCalls);
  await catalog.refresh();
  const accessNotices = new AccessNotices();
  const tokens = new Tokens(catalog, directory, accessNotices, settings.adminToken);
  return { settings, log, engine, directory, tokens, accessNotices, vault, threads };
}
