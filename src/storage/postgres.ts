import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import {
  type Database,
  OTHER_SERVER,
  type Reader,
  type SqlParameter,
  StorageError,
  type Transaction,
} from './database.ts';
import { LastWriteFailure } from './disk.ts';
import { pendingMigrations, VERSION_TABLE } from './migrations/index.ts';
import { Client } from './postgres-client.ts';
import { failStorage, prepare, send } from './postgres-queries.ts';
import { findPrimary, ignore, requireFit, requirePrimary } from './postgres-servers.ts';
import { translateSchema } from './postgres-sql.ts';
import { CATALOG_LOCK, FROZEN_MS, NOW, PostgresTransaction, TRANSACTION_SETTINGS } from './postgres-transaction.ts';
import { connectionsOf } from './postgres-url.ts';

const MIGRATION_LOCK = '19526, 2';
const HINT_CHANNEL = 'leafcutter';
const RECONNECT_MS = 1000;
const POOL_WAIT_MS = 10_000;
const SEARCH_PAUSE_MS = 200;
const READ_ONLY = '25006';
const DISK_FULL = '53100';
/** Not sent as a start-up parameter, which PgBouncer would refuse. */
const SESSION_SETTINGS = `SET idle_in_transaction_session_timeout = ${FROZEN_MS}`;

export class PostgresDatabase implements Database {
  readonly dialect = 'postgres';
  readonly lanes = 2;
  readonly scans: Reader = this;
  readonly #ways: pg.ClientConfig[];
  readonly #Client: new () => pg.Client;
  readonly #clients = new Set<pg.Client>();
  readonly #readers: pg.Pool;
  readonly #writers: pg.Pool;
  readonly #hints = new EventEmitter();
  readonly #lastFailure = new LastWriteFailure();
  #primary: pg.ClientConfig;
  #server?: string;
  #search?: Promise<void>;
  #listener?: pg.Client;
  #clockOffset = 0;
  #isClosed = false;

  static async open(url: string): Promise<PostgresDatabase> {
    const ways = connectionsOf(url);
    const primary = await findPrimary(ways);
    await requireFit(primary);
    const database = new PostgresDatabase(ways, primary);
    try {
      await database.#migrate();
      await database.#listenForHints();
      // Outside a transaction, which would fail while another node changes the catalog.
      for (const { now } of await database.all<{ now: number }>(`SELECT ${NOW}`)) database.#setClock(now);
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(ways: pg.ClientConfig[], primary: pg.ClientConfig) {
    this.#ways = ways;
    this.#primary = primary;
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    types.setTypeParser(pg.types.builtins.NUMERIC, Number);
    const current = (): pg.ClientConfig => ({ ...this.#primary, types });
    const clients = this.#clients;
    // Each new connection goes to the server that is the primary by then.
    this.#Client = class extends Client {
      constructor(config?: pg.ClientConfig) {
        super({ ...config, ...current() });
        clients.add(this);
        // A broken connection also fails its next query, which is where it is handled.
        this.on('error', ignore).once('end', () => clients.delete(this));
      }
    };
    const poolOf = (config: pg.PoolConfig, settings: string): pg.Pool =>
      new pg.Pool({
        ...config,
        Client: this.#Client,
        connectionTimeoutMillis: POOL_WAIT_MS,
        onConnect: (client) => this.#admit(client, settings),
      }).on('error', ignore);
    this.#readers = poolOf({ max: 4 }, SESSION_SETTINGS);
    this.#writers = poolOf({ max: 6, pipeline: true }, `${SESSION_SETTINGS}; ${TRANSACTION_SETTINGS}`);
  }

  async #admit(client: pg.ClientBase, settings: string): Promise<void> {
    const server = await requirePrimary(client);
    if (server !== (this.#server ?? server)) {
      this.#dropConnections(client);
      this.#hints.emit(eventOf(OTHER_SERVER), '');
    }
    this.#server = server;
    await send(client, { text: settings });
  }

  /** Even those that are in use: after a failover their answers may never come. */
  #dropConnections(spared?: pg.ClientBase): void {
    for (const client of this.#clients) if (client !== spared) client.connection.stream.destroy();
  }

  /** The caller still gets its error. Whoever comes next may find the new primary. */
  #noteFailure(error: unknown): never {
    if (error instanceof StorageError && error.kind === 'unavailable' && !this.#isClosed) {
      const { code } = error.cause as pg.DatabaseError;
      if (code === DISK_FULL) this.#lastFailure.note(error);
      // The same address may lead to the primary by now, but never these connections.
      if (code === READ_ONLY) this.#dropConnections();
      this.#search ??= this.#findPrimary().finally(() => {
        this.#search = undefined;
      });
    }
    throw error;
  }

  async #findPrimary(): Promise<void> {
    const before = this.#primary;
    // While the present one can be written to, it stays.
    this.#primary = await findPrimary([...new Set([before, ...this.#ways])]).catch(() => before);
    if (this.#primary !== before) this.#dropConnections();
    await sleep(SEARCH_PAUSE_MS, undefined, { ref: false });
  }

  now(): number {
    return Date.now() + this.#clockOffset;
  }

  #setClock(now: number): void {
    this.#clockOffset = now - Date.now();
  }

  async all<Row>(sql: string, ...parameters: SqlParameter[]): Promise<Row[]> {
    return (await send(this.#readers, prepare(sql, parameters)).catch((error) => this.#noteFailure(error))).rows;
  }

  async transaction<Result>(work: (transaction: Transaction) => Promise<Result>, exclusive = false): Promise<Result> {
    const client = await this.#writers
      .connect()
      .catch(failStorage)
      .catch((error) => this.#noteFailure(error));
    let isBroken = false;
    try {
      const transaction = new PostgresTransaction(client, exclusive);
      transaction.start.then(({ now }) => this.#setClock(now), ignore);
      const result = await work(transaction);
      await transaction.commit();
      return result;
    } catch (error) {
      await send(client, { text: 'ROLLBACK' }).catch(() => {
        isBroken = true;
      });
      return this.#noteFailure(error);
    } finally {
      client.release(isBroken);
    }
  }

  async checkWritable(): Promise<void> {
    this.#lastFailure.throwIfRecent();
    // It locks no row, but a server that is read-only refuses it.
    await this.all('SELECT revision FROM catalog_revision WHERE revision < 0 FOR UPDATE');
  }

  /** Nodes that start together queue on the lock, and only the first finds work to do. */
  async #migrate(): Promise<void> {
    const client = await this.#readers.connect().catch(failStorage);
    try {
      await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK}); ${VERSION_TABLE}`);
      const pending = pendingMigrations((await client.query('SELECT version FROM migrations')).rows);
      if (pending.length > 0) await client.query(`SELECT pg_advisory_xact_lock(${CATALOG_LOCK})`);
      for (const sql of pending) await client.query(translateSchema(sql));
      await client.query('COMMIT');
    } finally {
      client.release(true);
    }
  }

  notify(topic: string, text = ''): void {
    this.all('SELECT pg_notify(?, ?)', HINT_CHANNEL, JSON.stringify([topic, text])).catch(ignore);
  }

  listen(topic: string, listener: (text: string) => void): void {
    this.#hints.on(eventOf(topic), listener);
  }

  /** Any client of the database can send anything on the channel. */
  #hear(payload = ''): void {
    try {
      const [topic, text] = JSON.parse(payload);
      if (typeof text === 'string') this.#hints.emit(eventOf(topic), text);
    } catch {
      // It was no hint of ours, and hints may be lost.
    }
  }

  async #listenForHints(): Promise<void> {
    if (this.#isClosed) return;
    const client = new this.#Client();
    this.#listener = client;
    client.on('notification', ({ payload }) => this.#hear(payload));
    client.once('end', () => setTimeout(() => this.#listenForHints().catch(ignore), RECONNECT_MS).unref());
    try {
      await client.connect();
      await client.query(`LISTEN ${HINT_CHANNEL}`);
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#listener?.end(), this.#readers.end(), this.#writers.end()]);
  }
}

/** No topic may be taken for an event with a meaning of its own, such as `error`. */
function eventOf(topic: string): string {
  return `hint ${topic}`;
}
