import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Database, OTHER_SERVER, type Reader } from '../storage/database.ts';
import { Collection } from './collection.ts';
import type { CatalogRow } from './tables.ts';

/** The collection of staged changes that are in force, `true` until all their rows have moved. Also a hint's topic. */
export const STAGED = 'staged changes';

type Entry = Omit<CatalogRow, 'value'> & { value: unknown };

function entryOf({ shelf, name, value, revision }: CatalogRow): Entry {
  return { shelf, name, value: value === null ? undefined : JSON.parse(value), revision };
}

/**
 * What is read on every request and seldom changes: people, roles, tokens, deployments, settings. Each node holds it
 * in memory, and checks its revision in every transaction, so no decision rests on an old copy.
 */
export class Catalog {
  readonly #database: Database;
  readonly #collections = new Map<string, Collection<unknown>>();
  #revision = 0;
  #version = 0;
  /** How often the database's server has changed, and which of those servers the collections were loaded from. */
  #server = 0;
  #loadedFrom = 0;
  #nextCheck?: Promise<void>;
  #lastCheck: Promise<unknown> = Promise.resolve();
  /** The staged change that is expected next, and its entries. */
  #ahead: { change: string; entries?: Entry[] } = { change: '' };

  constructor(database: Database) {
    this.#database = database;
    database.listen(OTHER_SERVER, () => this.#server++);
    // Without it, this node reads the change when it finds it in force.
    database.listen(STAGED, (change) => void this.#readAhead(change).catch(() => undefined));
  }

  get revision(): number {
    return this.#revision;
  }

  /** Grows whenever this node's copy changes. Unlike a revision, it never comes again after a failover. */
  get version(): number {
    return this.#version;
  }

  collection<Value>(name: string): Collection<Value> {
    const collection = this.#collections.get(name) ?? new Collection(name);
    this.#collections.set(name, collection);
    return collection as Collection<Value>;
  }

  async catchUp(reader: Reader, revision: number): Promise<void> {
    if (revision > this.#revision || this.#loadedFrom !== this.#server) await this.#load(reader);
  }

  /** Takes in every change committed before this call. Callers that come together share one query. */
  refresh(): Promise<void> {
    this.#nextCheck ??= this.#lastCheck.then(async () => {
      await nextTurn();
      this.#nextCheck = undefined;
      return this.#load(this.#database);
    });
    this.#lastCheck = this.#nextCheck.catch(() => undefined);
    return this.#nextCheck;
  }

  /** Has every node read a staged change while it is not yet in force, so that no commit waits for that later. */
  async readAhead(change: string): Promise<void> {
    const own = this.#readAhead(change);
    this.#database.notify(STAGED, change);
    await own;
  }

  async #readAhead(change: string): Promise<void> {
    if (this.#ahead.change === change) return;
    const ahead: { change: string; entries?: Entry[] } = { change };
    this.#ahead = ahead;
    ahead.entries = await readStaged(this.#database, change);
  }

  async #load(reader: Reader): Promise<void> {
    // A standby that was behind gives the numbers of the revisions that it missed to other changes.
    const server = this.#server;
    const entries = await this.#entriesAfter(reader, this.#loadedFrom === server ? this.#revision : 0);
    if (server !== this.#server) return this.#load(reader);
    if (this.#loadedFrom !== server) {
      for (const collection of this.#collections.values()) collection.clear();
      this.#revision = 0;
      this.#loadedFrom = server;
      this.#version++;
    }
    // Another load may have overtaken this one.
    const known = this.#revision;
    for (const { shelf, name, value, revision } of entries) {
      if (revision <= known) continue;
      this.collection(shelf).load(name, value, revision);
      this.#version++;
      this.#revision = revision;
    }
    if (this.collection(STAGED).get(this.#ahead.change) !== undefined) this.#ahead.entries = undefined;
  }

  /** Oldest first. Rows move from their parts to the catalog meanwhile, so the catalog is read after the parts. */
  async #entriesAfter(reader: Reader, revision: number): Promise<Entry[]> {
    const staged = new Map([[this.#ahead.change, this.#ahead.entries]]);
    for (;;) {
      const rows = await reader.all<CatalogRow>('SELECT * FROM catalog WHERE revision > ?', revision);
      const changes = rows.filter(({ shelf, value }) => shelf === STAGED && value === 'true');
      const unread = changes.filter(({ name }) => !staged.get(name));
      for (const { name } of unread) staged.set(name, await readStaged(reader, name));
      if (unread.length > 0) continue;
      const entries = rows.map(entryOf).concat(...changes.map(({ name }) => staged.get(name) ?? []));
      return entries.sort((one, other) => one.revision - other.revision);
    }
  }
}

/** Those of its entries that have not moved yet. */
async function readStaged(reader: Reader, change: string): Promise<Entry[]> {
  const sql =
    "SELECT id, content FROM staged_parts WHERE change = ? AND target = 'catalog' AND id > ? ORDER BY id LIMIT 1";
  const entries: Entry[] = [];
  for (let after = ''; ; await nextTurn()) {
    const [part] = await reader.all<{ id: string; content: string }>(sql, change, after);
    if (!part) return entries;
    for (const row of JSON.parse(part.content)) entries.push(entryOf(row));
    after = part.id;
  }
}
