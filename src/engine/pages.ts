// Cuts the long collections in a JSON value into pages, and keeps the pages whose items have not changed.
import { sha256 } from '../kernel/hash.ts';
import { copyJson, isSameJson } from '../kernel/json.ts';

/** A collection of up to this many items is not paged. */
export const FEW_ITEMS = 64;
const PAGE_CHARACTERS = 8192;
const PAGE_ITEMS = 256;
/** Where the next unchanged page is looked for, from where it is expected. */
const NEARBY = [0, 1, 2, -1];

/** A page is named by its content, so a copy in memory is never out of date. Nobody changes its items. */
export type Page = { name: string; items: readonly unknown[]; length: number };
export type Pages = ReadonlyMap<string, Page>;

/** A collection that was taken out of a value. The items of an object are its entries. */
export type Paged = { path: string[]; pages: string[]; isObject?: true };

type Members = Record<string, unknown>;

/** The items of such a page are pairs that commands use without copying them, so their second halves are frozen. */
const SHARED = 'shared';

export function pageOf(name: string, text: string, items: unknown[] = JSON.parse(text)): Page {
  if (name.startsWith(SHARED)) for (const [, entry] of items as unknown[][]) Object.freeze(entry);
  return { name, items, length: text.length };
}

export function itemsIn(names: readonly string[], pages: Pages): unknown[] {
  const items: unknown[] = [];
  for (const name of names) items.push(...(pages.get(name) as Page).items);
  return items;
}

/** Undoes `PageCutter.split`, in a value of its own. */
export function joinPages(head: string, paged: readonly Paged[], pages: Pages): unknown {
  const root = { value: JSON.parse(head) };
  for (const { path, pages: names, isObject } of paged) {
    const [last = '', ...above] = ['value', ...path].reverse();
    const holder = above.reduceRight((outer, key) => outer[key] as Members, root as Members);
    const items = itemsIn(names, pages).map(copyJson);
    holder[last] = isObject ? Object.fromEntries(items as [string, unknown][]) : items;
  }
  return root.value;
}

export class PageCutter {
  /** Those of all that it has cut. */
  readonly pages = new Map<string, Page>();
  readonly #known: Pages;
  readonly #texts: Map<string, string>;

  /** `texts` is given the content of each page that it makes. */
  constructor(known: Pages, texts: Map<string, string>) {
    this.#known = known;
    this.#texts = texts;
  }

  /** Gives the value with null in place of each long collection. `before` is what this gave the last time. */
  split(whole: unknown, before: readonly Paged[] = []): { head: unknown; paged: Paged[] } {
    const earlier = new Map(before.map(({ path, pages }) => [JSON.stringify(path), pages]));
    const paged: Paged[] = [];
    const path: string[] = [];
    const visit = (value: object): unknown => {
      const isObject = !Array.isArray(value) || undefined;
      const items = isObject ? Object.entries(value).filter((entry) => entry[1] !== undefined) : (value as unknown[]);
      // A list of plain values is quick to write whole.
      if (items.length > FEW_ITEMS && typeof items[0] === 'object' && path.length > 0) {
        const pages = this.#cut(items, earlier.get(JSON.stringify(path)), 'page');
        if (pages) paged.push({ path: [...path], pages, isObject });
        return pages ? null : value;
      }
      let head = value as Members;
      for (const [at, item] of items.entries()) {
        const [key, member] = isObject ? (item as [string, unknown]) : [at, item];
        if (typeof member !== 'object' || member === null) continue;
        path.push(String(key));
        const rest = visit(member);
        path.pop();
        if (rest === member) continue;
        if (head === value) head = (isObject ? { ...value } : [...items]) as Members;
        head[key] = rest;
      }
      return head;
    };
    return { head: visit(whole as object), paged };
  }

  /** Gives the names of a list's pages, or nothing if it is too short for that. Its pairs must not change afterwards. */
  share(pairs: readonly [string, unknown][], before?: readonly string[]): string[] | undefined {
    return pairs.length > FEW_ITEMS ? this.#cut(pairs, before, SHARED) : undefined;
  }

  #cut(items: readonly unknown[], before: readonly string[] = [], kind: string): string[] | undefined {
    const old = before.map((name) => this.#known.get(name) as Page);
    const pages: Page[] = [];
    let [at, expected, passed] = [0, 0, 0];
    let loose = { texts: [] as string[], length: 0 };
    const loosen = (item: unknown): void => {
      const text = JSON.stringify(item) ?? 'null';
      loose.texts.push(text);
      loose.length += text.length;
    };
    const bind = (): void => {
      if (loose.texts.length === 0) return;
      const text = `[${loose.texts.join()}]`;
      const name = `${kind} ${sha256(text).slice(0, 32)}`;
      this.#texts.set(name, text);
      pages.push(pageOf(name, text, kind === SHARED ? items.slice(at - loose.texts.length, at) : undefined));
      loose = { texts: [], length: 0 };
    };
    while (at < items.length) {
      const offset = NEARBY.find((by) => old[expected + by]?.items.every((item, n) => isSameJson(items[at + n], item)));
      if (offset !== undefined) {
        const page = old[expected + offset] as Page;
        bind();
        pages.push(page);
        [at, expected, passed] = [at + page.items.length, expected + offset + 1, 0];
        continue;
      }
      // Otherwise a list that grows by one item at a time would get a page for each.
      const last = loose.texts.length === 0 ? pages.at(-1) : undefined;
      if (last && last.length < PAGE_CHARACTERS / 2 && last.items.length < PAGE_ITEMS / 2)
        pages.pop()?.items.forEach(loosen);
      loosen(items[at++]);
      if (++passed === old[expected]?.items.length) [expected, passed] = [expected + 1, 0];
      if (loose.length >= PAGE_CHARACTERS || loose.texts.length >= PAGE_ITEMS) bind();
    }
    bind();
    if (pages.length < 2) return undefined;
    for (const page of pages) this.pages.set(page.name, page);
    return pages.map(({ name }) => name);
  }
}
