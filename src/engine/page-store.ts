import { LRUCache } from 'lru-cache';
import type { Wait } from '../kernel/machine.ts';
import { type Database, OTHER_SERVER, type Reader } from '../storage/database.ts';
import type { Instance, InstanceMeta } from './instance.ts';
import { largeValues, readByHashes } from './large-values.ts';
import { FEW_ITEMS, type Page, PageCutter, type Pages, pageOf } from './pages.ts';
import type { InstanceRun } from './run.ts';
import { Work } from './work.ts';

/** A shorter state is written whole: a step changes a page or two, and each costs more than its share of the whole. */
const PAGED_STATE_CHARACTERS = 65_536;
const CACHED_INSTANCES = 256;
const CACHED_CHARACTERS = 8 * 2 ** 20;

/**
 * Stores the long collections of an instance's state and meta in pages, beside its large values. A save then writes only
 * the pages that have changed, and a load reads only those that this node does not hold.
 */
export class PageStore {
  readonly #cache = new LRUCache<string, Pages>({
    max: CACHED_INSTANCES,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (pages) => lengthOf(pages.values()),
  });

  constructor(database: Database) {
    // What is known of a shared item can rest on the directory's revision, whose numbers may now be used again.
    database.listen(OTHER_SERVER, () => this.#cache.clear());
  }

  /** False if a page is gone, as when a step has replaced it since the instance was read without a lock. */
  async load(reader: Reader, instance: Instance): Promise<boolean> {
    const { id, meta } = instance;
    const names = namesIn(meta);
    const cached = this.#cache.get(id);
    // A command's queries do not see its own writes.
    const fresh = reader instanceof Work ? reader.computed.pages : undefined;
    const missing = names.filter((name) => !cached?.has(name) && !fresh?.has(name));
    const stored = await readByHashes(reader, id, missing);
    if (missing.some((name) => !stored.has(name))) return false;
    const read = (name: string): Page => pageOf(name, (stored.get(name) ?? fresh?.get(name)) as string);
    instance.takePages(new Map(names.map((name) => [name, cached?.get(name) ?? read(name)])));
    // What a reader has may be older than what a command has left here.
    if (!cached || fresh) this.#cache.set(id, instance.pages);
    return true;
  }

  /** Gives the text for the row's `state`. */
  storeState(run: InstanceRun, state: unknown): string {
    const before = run.meta.paged?.state;
    const whole = before ? undefined : JSON.stringify(state);
    if (whole !== undefined && !isWorthPaging(whole, run.waits)) return whole;
    const cutter = new PageCutter(run.pages, run.work.computed.pages);
    const { head, paged } = cutter.split(state, before);
    this.#store(run, cutter, { state: paged.length > 0 ? paged : undefined });
    return whole !== undefined && paged.length === 0 ? whole : JSON.stringify(head);
  }

  /** Gives the text for the row's `ledger`. */
  storeMeta(run: InstanceRun): string {
    const { meta, openTasks } = run;
    const { involved, kept } = meta;
    const tasks = [...openTasks];
    kept.tasks = tasks.length > 0 ? tasks : undefined;
    if (!meta.paged && tasks.length <= FEW_ITEMS && involved.length <= FEW_ITEMS) return JSON.stringify(meta);
    const cutter = new PageCutter(run.pages, run.work.computed.pages);
    const lists = {
      tasks: cutter.share(tasks, meta.paged?.tasks),
      involved: cutter.share(involved, meta.paged?.involved),
    };
    this.#store(run, cutter, lists);
    if (lists.tasks) kept.tasks = undefined;
    return JSON.stringify(lists.involved ? { ...meta, involved: [] } : meta);
  }

  #store(run: InstanceRun, cutter: PageCutter, changed: NonNullable<InstanceMeta['paged']>): void {
    const { id: instance, meta, work, pages: before } = run;
    meta.paged = { ...meta.paged, ...changed };
    const pages = new Map(namesIn(meta).map((name) => [name, (cutter.pages.get(name) ?? before.get(name)) as Page]));
    for (const hash of before.keys()) if (!pages.has(hash)) work.changes.remove(largeValues, { instance, hash });
    for (const hash of pages.keys()) {
      if (!before.has(hash))
        work.changes.put(largeValues, { instance, hash, content: work.computed.pages.get(hash) as string });
    }
    run.pages = pages;
    if (pages.size > 0) this.#cache.set(instance, pages);
    else {
      meta.paged = undefined;
      this.#cache.delete(instance);
    }
  }
}

/** For a state that has no pages yet. One that waits for another turn is about to change all over. */
export function isWorthPaging(state: string, waits: readonly Wait[]): boolean {
  return state.length >= PAGED_STATE_CHARACTERS && !waits.some(({ kind }) => kind === 'turn');
}

/** The characters of an instance's state that are in pages. */
export function pagedLengthOf({ meta, pages }: Instance): number {
  const paged = meta.paged?.state;
  return paged ? lengthOf(paged.flatMap((one) => one.pages).map((name) => pages.get(name) as Page)) : 0;
}

function namesIn({ paged: { state = [], tasks = [], involved = [] } = {} }: InstanceMeta): string[] {
  return [...state.flatMap(({ pages }) => pages), ...tasks, ...involved];
}

function lengthOf(pages: Iterable<Page>): number {
  let length = 0;
  for (const page of pages) length += page.length;
  return length;
}
