import type { Json } from '../kernel/json.ts';
import type { SqlParameter } from '../storage/database.ts';
import { containing, searchWords } from '../storage/search.ts';
import type { Engine } from './engine.ts';

export type Condition = [sql: string, ...parameters: SqlParameter[]];

const SEARCHED_CHARACTERS = 4000;

/** What is stored for searching: the values, in lower case. */
export function searchTextOf(value: Json | undefined): string {
  return wordsOf(value).slice(0, SEARCHED_CHARACTERS).toLowerCase();
}

function wordsOf(value: Json | undefined): string {
  if (typeof value !== 'object' || value === null) return `${value ?? ''}`;
  let words: string | undefined;
  for (const part of Array.isArray(value) ? value : Object.values(value)) {
    words = words === undefined ? wordsOf(part) : `${words} ${wordsOf(part)}`;
    if (words.length >= SEARCHED_CHARACTERS) break;
  }
  return words ?? '';
}

/**
 * A condition for each word, on rows with a `process` and an `initiator`. Names and titles change, so they are looked
 * up now and not stored. `holds` says how to find a pattern in a row's stored text.
 */
export function searchConditions(
  { directory, deployments }: Engine,
  text: string | undefined,
  table: string,
  holds: (pattern: string) => Condition,
): Condition[] {
  return searchWords(text).map((word) => {
    const people = directory.peopleNamed(word);
    const processes = deployments.processesTitled(word);
    const choices = spellingsOf(word).map((spelling) => holds(containing(spelling)));
    if (people.length > 0) choices.push([`${table}.initiator IN ?`, people]);
    if (processes.length > 0) choices.push([`${table}.process IN ?`, processes]);
    return [`(${choices.map(([sql]) => `(${sql})`).join(' OR ')})`, ...choices.flatMap(([, ...values]) => values)];
  });
}

/** A list prints 10500.5 as 10,500.50 or 10.500,5. */
function spellingsOf(word: string): string[] {
  const numbers = [
    /^(-?\d{1,3}(?:[,'’]\d{2,3})*|\d+)(?:\.(\d+))?$/,
    /^(-?\d{1,3}(?:\.\d{3})*|\d+)(?:,(\d+))?$/,
  ].flatMap((pattern) => {
    const [, whole, fraction = ''] = pattern.exec(word) ?? [];
    return whole ? `${whole.replace(/[,.'’]/g, '')}.${fraction}`.replace(/\.?0*$/, '') : [];
  });
  return [...new Set([word, ...numbers])];
}
