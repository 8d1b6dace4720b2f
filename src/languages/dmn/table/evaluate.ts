import type { Element } from 'slimdom';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import type { Evaluator, Scope } from '../../shared/feel/compile.ts';
import { FeelFailure, quote, spend } from '../../shared/feel/evaluation.ts';
import { BUILT_IN_FUNCTIONS } from '../../shared/feel/functions/index.ts';
import { parseNumber } from '../../shared/feel/functions/numbers.ts';
import { dateTimeAt, instantOf, midnightOf, parseTemporal } from '../../shared/feel/temporal.ts';
import { convert, type Type, whyNot } from '../../shared/feel/types.ts';
import { equals, is, Num, textOf, type Value } from '../../shared/feel/values.ts';
import { CAMUNDA_DATE } from '../item-types.ts';
import type { Site } from '../site.ts';
import { checkTable } from './check.ts';
import { Column, eachRule, ruleSet } from './match.ts';
import { givesList, type Output, readTable, type Table } from './read.ts';

/** For each table that was asked, the rules whose outputs it gave, counted from 0. */
export type Firings = Map<Table, { owner: Site['owner']; rules: Set<number> }>;

// Tables are reached through FEEL's functions, which know nothing of rules.
let firings: Firings | undefined;

export function noting<Result>(into: Firings, work: () => Result): Result {
  const outer = firings;
  firings = into;
  try {
    return work();
  } finally {
    firings = outer;
  }
}

type Hit = { rule: number; values: Value[] };

export function* compileTable(site: Site, element: Element): Steps<Evaluator> {
  const table = yield* readTable(site, element);
  if (typeof table === 'function') return table;
  if (site.checksTables) checkTable(site, table);
  const { inputs, outputs, rules, hitPolicy, aggregation } = table;
  const { owner, model } = site;
  const columns = yield* mapInSteps(inputs, (input) => new Column(input));
  const varying = columns.flatMap((column, at) =>
    inputs[at]?.cells.every(({ constants }) => constants) ? [] : [{ column, at }],
  );
  const everyRule = [ruleSet(rules.length, () => true)];
  const isList = givesList(table);
  const hasFallback = outputs.some(({ fallback }) => fallback);

  const readers = inputs.map(({ text, evaluate, type, domain }, at): Evaluator => {
    const family = columns[at]?.family;
    const wanted = model.isCamunda ? type : domain;
    return (scope) => {
      const found = evaluate(scope);
      const given =
        family && domain.kind !== 'list' && Array.isArray(found) && found.length === 1 ? (found[0] ?? null) : found;
      // An absent variable named `count` or `date` must not be taken for the function of that name.
      const value = adapt(is(given, 'function') ? null : given, type, family, model.isCamunda);
      return Array.isArray(value) ? value : required(value, wanted, 'The input', text);
    };
  });
  const valuesOf = (entries: (Evaluator | undefined)[], scope: Scope): Value[] =>
    outputs.map(({ name, type }, at) => {
      const value = adapt(entries[at]?.(scope) ?? null, type, undefined, model.isCamunda);
      return required(value, type, 'The output', name || owner.name);
    });
  const shape = (values: Value[]): Value =>
    outputs.length === 1 ? (values[0] ?? null) : new Map(outputs.map(({ name }, at) => [name, values[at] ?? null]));

  return (scope) => {
    spend(1 + (columns.length * rules.length) / 1000);
    const values = readers.map((read) => read(scope));
    const hits: Hit[] = [];
    const sets = columns.length > 0 ? columns.map((column, at) => column.candidates(values[at] ?? null)) : everyRule;
    eachRule(sets, (rule) => {
      spend(1);
      if (!varying.every(({ column, at }) => column.passes(rule, values[at] ?? null, scope))) return false;
      hits.push({ rule, values: valuesOf(rules[rule]?.outputs ?? [], scope) });
      return hitPolicy === 'FIRST';
    });
    const chosen = choose(table, hits, owner.name);
    const fired = firings?.get(table) ?? { owner, rules: new Set() };
    firings?.set(table, fired);
    for (const { rule } of chosen) fired.rules.add(rule);

    if (chosen.length === 0 && hasFallback)
      return shape(
        valuesOf(
          outputs.map(({ fallback }) => fallback),
          scope,
        ),
      );
    if (!isList && !aggregation) return chosen[0] ? shape(chosen[0].values) : null;
    const results = chosen.map((hit) => shape(hit.values));
    return aggregation ? (BUILT_IN_FUNCTIONS.get(aggregation.toLowerCase())?.call([results]) ?? null) : results;
  };
}

function required(value: Value, type: Type, role: string, name: string): Value {
  const converted = convert(value, type);
  if (converted === undefined) throw new FeelFailure(whyNot(`${role} ${quote(name)}`, value, type));
  return converted;
}

const TEMPORAL = /date|time|duration/;

/** JSON has no dates, so a text is read as one where the column asks for one. Camunda also converts between simple types. */
function adapt(value: Value, type: Type, family: string | undefined, isCamunda: boolean): Value {
  if (value === null || (value instanceof Num && type.kind === 'number')) return value;
  if (type.kind === 'string')
    return isCamunda && (value instanceof Num || typeof value === 'boolean') ? textOf(value) : value;
  let adapted: Value = value;
  if (typeof value === 'string') {
    if (type.allows === CAMUNDA_DATE.allows || TEMPORAL.test(`${type.kind} ${family}`))
      adapted = parseTemporal(value) ?? value;
    else if (isCamunda && type.kind === 'number') return parseNumber(value) ?? value;
    else if (isCamunda && type.kind === 'boolean' && /^(true|false)$/i.test(value)) return value.length === 4;
  }
  if (!isCamunda || !family?.includes('date')) return adapted;
  // Camunda's dates are instants, which its tables may compare with any of FEEL's three forms. They are read in UTC.
  const moment = is(adapted, 'date') ? midnightOf(adapted, 0) : adapted;
  if (!is(moment, 'date and time')) return adapted;
  if (family === 'date') return { kind: 'date', days: moment.days };
  return dateTimeAt(instantOf(moment), family.startsWith('local') ? undefined : 0);
}

/** The hits that count, in the order in which they count. */
function choose({ hitPolicy, outputs }: Table, hits: Hit[], name: string): Hit[] {
  const [first] = hits;
  if (!first || hits.length === 1) return hits;
  if (hitPolicy === 'PRIORITY' || hitPolicy === 'OUTPUT ORDER') {
    const ranked = hits.map((hit) => ({
      ...hit,
      ranks: outputs.map((output, at) => rankOf(output, hit.values[at] ?? null)),
    }));
    ranked.sort((a, b) => a.ranks.reduce((order, rank, at) => order || rank - (b.ranks[at] ?? 0), 0));
    return hitPolicy === 'PRIORITY' ? ranked.slice(0, 1) : ranked;
  }
  const rival =
    hitPolicy === 'UNIQUE' ? hits[1] : hitPolicy === 'ANY' && hits.find(({ values }) => !equals(values, first.values));
  if (!rival) return hits;
  const demand = hitPolicy === 'UNIQUE' ? 'allows only one' : 'needs them to agree';
  throw new FeelFailure(
    `Rules ${first.rule + 1} and ${rival.rule + 1} of ${quote(name)} both match, and the hit policy ${hitPolicy} ${demand}.`,
  );
}

/** The place of a value among those that the output lists, the most important first. */
function rankOf({ type: { listed = [] } }: Output, value: Value): number {
  spend(listed.length / 4);
  const at = listed.findIndex((other) => equals(other, value));
  return at < 0 ? listed.length : at;
}
