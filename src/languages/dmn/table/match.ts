import { MAX_TABLE_INDEX_BYTES } from '../../../kernel/limits.ts';
import { EMPTY_SCOPE, type Scope } from '../../shared/feel/compile.ts';
import { fault, quote, spend, withBudget } from '../../shared/feel/evaluation.ts';
import { compare, familyOf, type Value } from '../../shared/feel/values.ts';
import type { Input } from './read.ts';

/** One bit for each rule. */
export type RuleSet = Int32Array;

export function ruleSet(count: number, has: (rule: number) => boolean): RuleSet {
  const set = new Int32Array(Math.ceil(count / 32));
  for (let rule = 0; rule < count; rule++) if (has(rule)) set[rule >> 5] = (set[rule >> 5] as number) | (1 << rule);
  return set;
}

export function dropRule(set: RuleSet, rule: number): void {
  set[rule >> 5] = (set[rule >> 5] as number) & ~(1 << rule);
}

/** Those in all the sets, in order, until `visit` gives true. */
export function eachRule(sets: RuleSet[], visit: (rule: number) => boolean): void {
  const words = sets[0]?.length ?? 0;
  for (let at = 0; at < words; at++) {
    let word = -1;
    for (const set of sets) word &= set[at] as number;
    for (; word !== 0; word &= word - 1) if (visit(at * 32 + 31 - Math.clz32(word & -word))) return;
  }
}

/** The fixed values that a column's cells name, each once, and in order if they are of one kind. */
export function boundsOf(constants: Value[]): Value[] | undefined {
  const [first = null] = constants;
  if (constants.every((value) => typeof value === 'boolean')) return [...new Set(constants)].sort();
  if (constants.some((value) => compare(value, first) === null)) return undefined;
  const sorted = constants.toSorted((a, b) => compare(a, b) ?? 0);
  return sorted.filter((value, at) => at === 0 || compare(value, sorted[at - 1] ?? null) !== 0);
}

/**
 * Finds the rules whose cell in one column takes a value. The values that the cells name cut all values into classes, those
 * values and the stretches between them, and no fixed cell tells two of one class apart. So a class is tried once.
 */
export class Column {
  /** The kind of value that its fixed cells compare with, if that is one kind. */
  readonly family: string | undefined;
  readonly #input: Input;
  readonly #bounds: Value[] | undefined;
  readonly #isKept: boolean;
  readonly #byClass: (RuleSet | undefined)[] = [];
  readonly #costOfTrying: number;

  constructor(input: Input) {
    const constants = [...new Set(input.cells)].flatMap((cell) => cell.constants ?? []);
    this.#input = input;
    this.#bounds = boundsOf(constants);
    this.family = this.#bounds?.length ? familyOf(this.#bounds[0] ?? null) : undefined;
    this.#isKept = ((this.#bounds?.length ?? 0) * input.cells.length) / 4 <= MAX_TABLE_INDEX_BYTES;
    this.#costOfTrying = input.cells.reduce((sum, cell) => sum + 1 + (cell.constants?.length ?? 0), 0) / 4;
  }

  /** A rule whose cell is not fixed is among them, and must still be tried. */
  candidates(value: Value): RuleSet {
    const number = this.#classOf(value);
    if (number === undefined || !this.#isKept) return this.#try(value);
    // What was kept from earlier questions must not decide where this one's budget ends.
    this.#byClass[number] ??= withBudget(undefined, () => this.#try(value), Number.POSITIVE_INFINITY);
    return this.#byClass[number];
  }

  passes(rule: number, value: Value, scope: Scope): boolean {
    const cell = this.#input.cells[rule];
    return cell?.constants !== undefined || cell?.test(value, scope) === true;
  }

  #try(value: Value): RuleSet {
    const { cells } = this.#input;
    spend(this.#costOfTrying);
    return ruleSet(cells.length, (rule) => !cells[rule]?.constants || cells[rule].test(value, EMPTY_SCOPE) === true);
  }

  #classOf(value: Value): number | undefined {
    const bounds = this.#bounds;
    if (!bounds) return undefined;
    if (value === null) return 0;
    if (!this.family) return Array.isArray(value) ? undefined : 1;
    if (this.#input.domain.kind === 'list') return undefined;
    if (familyOf(value) !== this.family) {
      fault(
        `The input ${quote(this.#input.text)} is of the type ${familyOf(value)}, but its rules test for ${this.family}.`,
      );
      return undefined;
    }
    if (typeof value === 'boolean') return value ? 1 : 2;
    let [low, high] = [0, bounds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const order = compare(value, bounds[middle] as Value) as number;
      if (order === 0) return 2 * middle + 2;
      if (order < 0) high = middle;
      else low = middle + 1;
    }
    return 2 * low + 1;
  }
}
