import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Database, OTHER_SERVER, type Reader } from '../storage/database.ts';
import { type CatalogRow, catalog } from './tables.ts';
import type { Work } from './work.ts';

/** One kind of thing in the catalog, by name. Values are shared: never change one in place. */
export class Collection<Value> {
  readonly #name: string;
  readonly #values = new Map<string, Value>();
  #revision = 0;
  #changes = 0;

  constructor(name: string) {
    this.#name = name;
  }

  /** The catalog revision that last changed this collection. */
  get revision(): number {
    return this.#revision;
  }

  /** Grows whenever this node's copy changes. */
  get changes(): number {
    return this.#changes;
  }

  get size(): number {
    return this.#values.size;
  }

  get(name: string): Value | undefined {
    return this.#values.get(name);
  }

  entries(): IterableIterator<[string, Value]> {
    return this.#values.entries();
  }

  values(): IterableIterator<Value> {
    return this.#values.values();
  }

  /** Only inside `Engine.configure`. `undefined` removes it. `get` shows the change after the commit. */
  set(work: Work, name: string, value: Value | undefined): void {
    const text = value === undefined ? null : JSON.stringify(value);
    work.changes.put(catalog, { shelf: this.#name, name, value: text, revision: work.revision + 1 });
  }

  /** Something worked out from the whole collection, and worked out again only after a change. */
  derive<Derived>(compute: () => Derived): () => Derived {
    let cached: { changes: number; value: Derived } | undefined;
    return () => {
      if (cached?.changes !== this.#changes) cached = { changes: this.#changes, value: compute() };
      return cached.value;
    };
  }

  load({ name, value, revision }: CatalogRow): void {
    if (value === null) this.#values.delete(name);
    else this.#values.set(name, JSON.parse(value));
    this.#revision = Math.max(this.#revision, revision);
    this.#changes++;
  }

  clear(): void {
    this.#values.clear();
    this.#revision = 0;
    this.#changes++;
  }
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

  constructor(database: Database) {
    this.#database = database;
    database.listen(OTHER_SERVER, () => this.#server++);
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

  async #load(reader: Reader): Promise<void> {
    // A standby that was behind gives the numbers of the revisions that it missed to other changes.
    const server = this.#server;
    const after = this.#loadedFrom === server ? this.#revision : 0;
    const rows = await reader.all<CatalogRow>('SELECT * FROM catalog WHERE revision > ?', after);
    if (server !== this.#server) return this.#load(reader);
    if (this.#loadedFrom !== server) {
      for (const collection of this.#collections.values()) collection.clear();
      this.#revision = 0;
      this.#loadedFrom = server;
      this.#version++;
    }
    // Another load may have overtaken this one.
    const known = this.#revision;
    for (const row of rows) {
      if (row.revision <= known) continue;
      this.collection(row.shelf).load(row);
      this.#version++;
      this.#revision = Math.max(this.#revision, row.revision);
    }
  }
}
