import { LosslessNumber, parse as parseLosslessly } from 'lossless-json';
import { Decimal } from './decimal.ts';
import { messageOf, Refusal } from './refusal.ts';

/** A float keeps any number of up to 15 digits, unless its exponent is extreme. */
const MAY_BE_INEXACT = /[\d.]{16}|\d[eE][+-]?\d{3}/;

/** Whether a number would be written back with the value that this text has. */
export function isKeptExactly(text: string): boolean {
  const number = Number(text);
  if (number === 0) return !/^[^eE]*[1-9]/.test(text);
  return Number.isFinite(number) && new Decimal(text).eq(number);
}

export function inexactNumber(text: string): string {
  return `${text.slice(0, 50)} has more digits than a number can keep. Give it as text, or with at most 15 digits.`;
}

/** Reads JSON from outside. A number that would be rounded is refused by its field. `what` names the text in messages. */
export function parseJson(text: string, what: string, { mayRound = false } = {}): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal('malformed', `${what} is not JSON: ${messageOf(error)}`);
  }
  if (!mayRound && holdsNumber(value) && MAY_BE_INEXACT.test(text)) refuseInexact(text, what);
  return value;
}

/** Long digits are often inside a text, such as a whole file, and the exact parser is slow on those. */
function holdsNumber(root: unknown): boolean {
  const values = [root];
  for (const value of values) {
    if (typeof value === 'number') return true;
    if (typeof value === 'object' && value !== null) for (const member of Object.values(value)) values.push(member);
  }
  return false;
}

function refuseInexact(text: string, what: string): void {
  const parseNumber = (digits: string): unknown =>
    !MAY_BE_INEXACT.test(digits) || isKeptExactly(digits) ? 0 : new LosslessNumber(digits);
  try {
    const marked = parseLosslessly(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue });
    const [digits, ...path] = firstMarked(marked) ?? [];
    if (digits === undefined) return;
    const place = path.length > 0 ? `In "${path.reverse().join('.')}"` : `In ${what.toLowerCase()}`;
    throw new Refusal('invalid', `${place}, ${inexactNumber(digits)}`, { reason: 'inexact-number' });
  } catch (error) {
    throw error instanceof RangeError ? new Refusal('too-large', `${what} is nested too deeply.`) : error;
  }
}

/** Its digits, and then the keys that lead to it, innermost first. */
function firstMarked(value: unknown): string[] | undefined {
  if (value instanceof LosslessNumber) return [value.value];
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [key, member] of Object.entries(value)) {
    const found = firstMarked(member);
    if (found) return [...found, key];
  }
  return undefined;
}
