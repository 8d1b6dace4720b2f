import { catalog } from './tables.ts';
import type { Work } from './work.ts';

/** Gives the keys under which a value is looked up, each once. */
export type Index<Value> = (value: Value, name: string) => string[];

/** After so many changes with no look-up, the indexes are built again when they are next wanted. */
const CHANGES_INDEXED = 1000;

/** One kind of thing in the catalog, by name. Values are shared: never change one in place. */
export class Collection<Value> {
  readonly #name: string;
  readonly #values = new Map<string, Value>();
  #revision = 0;
  #changes = 0;
  readonly #indexes = new Map<Index<Value>, Map<string, string[]>>();
  #changesAtLookUp = 0;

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

  /** The names of those that have this key. Give the same `index` each time: it is built once, and follows changes. */
  lookUp(index: Index<Value>, key: string): readonly string[] {
    let names = this.#indexes.get(index);
    if (!names) {
      names = new Map();
      for (const [name, value] of this.#values)
        for (const one of index(value, name)) names.get(one)?.push(name) ?? names.set(one, [name]);
      this.#indexes.set(index, names);
    }
    this.#changesAtLookUp = this.#changes;
    return names.get(key) ?? [];
  }

  #reindex(name: string, before: Value | undefined, after: Value | undefined): void {
    if (this.#changes - this.#changesAtLookUp > CHANGES_INDEXED) this.#indexes.clear();
    for (const [index, names] of this.#indexes) {
      const [was = [], is = []] = [before, after].map((value) => (value === undefined ? [] : index(value, name)));
      for (const key of was.filter((one) => !is.includes(one))) {
        const others = (names.get(key) ?? []).filter((other) => other !== name);
        names.set(key, others);
      }
      for (const key of is) if (!was.includes(key)) names.set(key, [...(names.get(key) ?? []), name]);
    }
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

  load(name: string, value: Value | undefined, revision = 0): void {
    if (this.#indexes.size > 0) this.#reindex(name, this.#values.get(name), value);
    if (value === undefined) this.#values.delete(name);
    else this.#values.set(name, value);
    this.#revision = Math.max(this.#revision, revision);
    this.#changes++;
  }

  clear(): void {
    this.#values.clear();
    this.#indexes.clear();
    this.#revision = 0;
    this.#changes++;
  }
}
