import { type Compare, type Filter, parse } from 'scim2-parse-filter';
import { isJsonObject } from '../../../kernel/json.ts';
import { messageOf, Refusal } from '../../../kernel/refusal.ts';
import { folded } from '../../people/directory.ts';
import { locate } from './attributes.ts';
import type { Equality } from './resource.ts';

export type Test = (value: unknown) => boolean;
/** A path such as `emails[type eq "work"].value` is an attribute, a filter and a part. */
export type Path = { attribute: string; filter?: Filter; part?: string };

const QUOTED = /"(?:[^"\\]|\\.)*"/gs;
/** Letter case counts only in ids, of which two stored ones may differ in nothing else. */
const EXACT = /^(id|externalId|(members|.*manager)(\.value)?)$/;
const COMPARISONS: Record<Exclude<Compare['op'], 'ne'>, (held: string, wanted: string) => boolean> = {
  eq: (held, wanted) => held === wanted,
  co: (held, wanted) => held.includes(wanted),
  sw: (held, wanted) => held.startsWith(wanted),
  ew: (held, wanted) => held.endsWith(wanted),
  gt: (held, wanted) => held > wanted,
  ge: (held, wanted) => held >= wanted,
  lt: (held, wanted) => held < wanted,
  le: (held, wanted) => held <= wanted,
};

export function parseFilter(text: string): Test {
  return testOf(parsed(text, 'invalidFilter'));
}

/** What a filter such as `userName eq "ann"` asks for. */
export function equalityIn(text: string): Equality | undefined {
  const filter = parsed(text, 'invalidFilter');
  if (filter.op !== 'eq' || filter.compValue === null) return undefined;
  return [locate(filter.attrPath)?.join('.') ?? '', String(filter.compValue)];
}

/** A path is a filter that lacks its last operator. */
export function parsePath(text: string): Path {
  const filter = parsed(text.endsWith(']') ? text : `${text} pr`, 'invalidPath');
  if (filter.op === 'pr') return { attribute: filter.attrPath };
  if (filter.op === '[]') return { attribute: filter.attrPath, filter: filter.valFilter };
  const [items, part, more] = filter.op === 'and' ? filter.filters : [];
  if (items?.op === '[]' && part?.op === 'pr' && !more && part.attrPath.startsWith(`${items.attrPath}.`))
    return { attribute: items.attrPath, filter: items.valFilter, part: part.attrPath.slice(items.attrPath.length + 1) };
  throw new Refusal('malformed', `"${text}" is not the path of an attribute.`, { scimType: 'invalidPath' });
}

/** `within` is the list whose items it tests. */
export function testOf(filter: Filter, within?: string): Test {
  if (filter.op === 'and' || filter.op === 'or') {
    const tests = filter.filters.map((part) => testOf(part, within));
    return (value) => tests[filter.op === 'and' ? 'every' : 'some']((test) => test(value));
  }
  if (filter.op === 'not' || filter.op === 'ne') {
    const test = testOf(filter.op === 'not' ? filter.filter : { ...filter, op: 'eq' }, within);
    return (value) => !test(value);
  }
  const { attrPath } = filter as Compare;
  const keys = locate(within ? `${within}.${attrPath}` : attrPath);
  if (!keys) throw new Refusal('malformed', `"${attrPath}" is not kept here.`, { scimType: 'invalidFilter' });
  const valuesIn = (value: unknown): unknown[] => (within ? keys.slice(-1) : keys).reduce(membersOf, [value]);
  if (filter.op === '[]') {
    const test = testOf(filter.valFilter, attrPath);
    return (value) => valuesIn(value).some(test);
  }
  const { op, compValue } = filter as Compare;
  if (filter.op === 'pr' || compValue === null) return (value) => valuesIn(value).length > 0 === (filter.op === 'pr');
  const textOf = (value: unknown): string => {
    // A member or a manager is compared by its value.
    const text = String(isJsonObject(value) ? value.value : value);
    return EXACT.test(keys.join('.')) ? text : folded(text);
  };
  const compare = COMPARISONS[op as keyof typeof COMPARISONS];
  return (value) => valuesIn(value).some((held) => compare(textOf(held), textOf(compValue)));
}

function membersOf(values: unknown[], key: string): unknown[] {
  return values.flatMap((value) => (isJsonObject(value) ? (value[key] ?? []) : []) as unknown);
}

/** The library reads no escape but `\"`, so it is given a number in place of each string, and JSON reads those. */
function parsed(text: string, scimType: string): Filter {
  try {
    const strings: string[] = [];
    const numbered = text.replace(QUOTED, (quoted) => `"${strings.push(JSON.parse(quoted)) - 1}"`);
    if (numbered.split('"').length !== 2 * strings.length + 1) throw new Error('A quote is not closed.');
    return JSON.parse(JSON.stringify(parse(numbered)), (key, value) =>
      key === 'compValue' && typeof value === 'string' ? strings[Number(value)] : value,
    );
  } catch (error) {
    throw new Refusal('malformed', `${text} cannot be read: ${messageOf(error)}`, { scimType });
  }
}
