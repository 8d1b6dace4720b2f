import { expect, test } from 'vitest';
import * as limits from '../../src/kernel/limits.ts';

type Name = keyof typeof limits;
const VALUES = { ...limits };

export const times = (count: number, make = (index: number): unknown => index) =>
  Array.from({ length: count }, (_, index) => make(index));
export const nested = (depth: number) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
export const x = (length: number) => 'x'.repeat(length);
export const chinese = (length: number) => '字'.repeat(length);
export const names = (count: number, prefix = 'u') => times(count, (index) => `${prefix}${index}`);
export const fields = (count: number, value: unknown = 1) =>
  Object.fromEntries(names(count, 'f').map((name) => [name, value]));

/** Why an attempt failed, if it did: it threw, gave false, or got an answer that refuses. */
async function refusalOf(attempt: () => unknown) {
  try {
    const result = await attempt();
    if (result?.status === 500 && !result.text.includes('Fault')) expect.fail(result.text);
    return result === false ? 'false' : result?.status >= 300 ? `${result.status} ${result.text}` : undefined;
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError || error.name === 'AssertionError') throw error;
    return String(error);
  }
}

/** The same attempt is taken at the limit, and refused just past it. */
export function holds(name: Name, way: string, attempt: (size: number) => unknown, past = (size: number) => size + 1) {
  test(`${name} holds in ${way}`, async () => {
    expect((await refusalOf(() => attempt(VALUES[name])))?.slice(0, 400)).toBeUndefined();
    expect(await refusalOf(() => attempt(past(VALUES[name])))).toBeDefined();
  });
}

/** All is kept at the limit, and no more just past it. */
export function caps(name: Name, way: string, kept: (size: number) => unknown) {
  test(`${name} caps ${way}`, async () => {
    expect([await kept(VALUES[name]), await kept(VALUES[name] + 1)]).toEqual([VALUES[name], VALUES[name]]);
  });
}

/** What is measured is the limit. */
export function equals(name: Name, what: string, measure: (limit: number) => unknown) {
  test(`${name} is ${what}`, async () => expect(await measure(VALUES[name])).toBe(VALUES[name]));
}

/** How often an attempt succeeds before it is first refused. */
export async function untilRefused(limit: number, attempt: (index: number) => unknown) {
  let count = 0;
  while (count <= limit && (await refusalOf(() => attempt(count))) === undefined) count++;
  return count;
}
