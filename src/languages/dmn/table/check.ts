import type { Diagnostic } from '../../../kernel/diagnostic.ts';
import { expectWork } from '../../../kernel/effort.ts';
import { MAX_TABLE_CHECK_STEPS, MAX_TABLE_FINDINGS } from '../../../kernel/limits.ts';
import { EMPTY_SCOPE } from '../../shared/feel/compile.ts';
import { FeelFailure, quote, recording, spend, withBudget } from '../../shared/feel/evaluation.ts';
import { OPERATORS } from '../../shared/feel/operators.ts';
import { parseDuration, parseTemporal } from '../../shared/feel/temporal.ts';
import { conforms } from '../../shared/feel/types.ts';
import { compare, equals, is, kindOf, Num, sourceOf, type Value } from '../../shared/feel/values.ts';
import { warningAt } from '../../shared/xml/source.ts';
import type { Site } from '../site.ts';
import { boundsOf, dropRule, eachRule, type RuleSet, ruleSet } from './match.ts';
import type { Input, Table } from './read.ts';

/** What a diagnostic about a table also has, so that an editor can say it in its own words. */
export type TableFinding = { decision: string; example?: string; rules?: number[] };
type Warn = (code: string, message: string, detail?: Partial<TableFinding>) => void;

/** A value that stands for all that the same rules take. A cell that is not fixed counts as taking it. */
type Sample = { value: Value; rules: RuleSet };
type Axis = { text: string; samples: Sample[] };

/** Warns of inputs that no rule takes, and of those that rules take which must not both match, with an example of each. */
export function checkTable(site: Site, table: Table): void {
  const { hitPolicy, outputs, element } = table;
  const warn: Warn = (code, message, { example, rules } = {}) => {
    const place = table.rules[(rules?.[1] ?? 0) - 1]?.element ?? element;
    const finding: Diagnostic & TableFinding = {
      ...warningAt(place, code, message),
      decision: site.owner.id,
      example,
      rules,
    };
    site.model.diagnostics.push(finding);
  };
  const name = quote(site.owner.name);
  if ((hitPolicy === 'PRIORITY' || hitPolicy === 'OUTPUT ORDER') && !outputs.some(({ type }) => type.listed?.length)) {
    warn(
      'no-priorities',
      `${name} ranks its rules by their outputs, but lists no output values. So the rules' order decides.`,
    );
  }
  if (!['UNIQUE', 'ANY', 'FIRST', 'PRIORITY'].includes(hitPolicy)) return;
  try {
    withBudget(undefined, () => search(table, name, warn), MAX_TABLE_CHECK_STEPS);
  } catch (error) {
    if (!(error instanceof FeelFailure)) throw error;
    warn('table-unchecked', `${name} has too many combinations of inputs to search them all for gaps and overlaps.`);
  }
}

function search(table: Table, name: string, warn: Warn): void {
  const { inputs, outputs, rules, hitPolicy } = table;
  // Columns with one expression have one value.
  const groups = [...new Set(inputs.map(({ text }) => text))].map((text) =>
    inputs.filter((input) => input.text === text),
  );
  const axes = groups.map((group) => axisOf(group, rules.length));
  const certain = ruleSet(rules.length, (rule) => inputs.every(({ cells }) => cells[rule]?.constants));
  const findsOverlaps = hitPolicy === 'UNIQUE' || hitPolicy === 'ANY';
  const results = hitPolicy === 'ANY' ? rules.map((rule) => fixedOutputsOf(rule.outputs)) : [];
  const clash = (a: number, b: number): boolean =>
    hitPolicy === 'UNIQUE' || (results[a] !== undefined && results[b] !== undefined && !equals(results[a], results[b]));
  const seen = new Set<string>();
  const pairs = new Set<string>();
  const path: Value[] = [];
  let gaps = outputs.some(({ fallback }) => fallback) ? MAX_TABLE_FINDINGS : 0;

  const example = (): string => {
    const values = axes.map(({ text, samples }, at) => [text, path[at] ?? samples[0]?.value ?? null] as const);
    const known = values.filter(([, value]) => value !== null);
    return known.map(([text, value]) => `${text} = ${sourceOf(value)}`).join(', ');
  };
  function reportOverlaps(matching: RuleSet): void {
    let first: number | undefined;
    eachRule([matching, certain], (rule) => {
      spend(1);
      first ??= rule;
      const pair = `${first + 1} and ${rule + 1}`;
      if (rule === first || pairs.has(pair) || !clash(first, rule)) return false;
      pairs.add(pair);
      const outcome = hitPolicy === 'ANY' ? 'with different outputs, so the decision fails' : 'so the decision fails';
      warn('table-overlap', `Rules ${pair} of ${name} both match ${example() || 'any input'}, ${outcome}.`, {
        example: example(),
        rules: [first + 1, rule + 1],
      });
      return pairs.size >= MAX_TABLE_FINDINGS;
    });
  }
  function visit(matching: RuleSet): void {
    const wantsOverlaps = findsOverlaps && pairs.size < MAX_TABLE_FINDINGS;
    if (!wantsOverlaps && gaps >= MAX_TABLE_FINDINGS) return;
    spend(1 + matching.length / 8);
    if (matching.every((word) => word === 0)) {
      if (gaps++ < MAX_TABLE_FINDINGS)
        warn('table-gap', `No rule of ${name} matches ${example() || 'any input'}.`, { example: example() });
      return;
    }
    spend(matching.length);
    if (seen.size === seen.add(`${path.length} ${matching.join()}`).size) return;
    const axis = axes[path.length];
    if (!axis && wantsOverlaps) reportOverlaps(matching);
    for (const sample of axis?.samples ?? []) {
      path.push(sample.value);
      visit(matching.map((word, at) => word & (sample.rules[at] as number)));
      path.pop();
    }
  }
  visit(ruleSet(rules.length, () => true));
}

/** Undefined if they depend on an input. */
function fixedOutputsOf(entries: Table['rules'][number]['outputs']): Value[] | undefined {
  const findings = { faults: [], warnings: [] };
  try {
    const values = withBudget(
      undefined,
      () => recording(findings, () => entries.map((entry) => entry(EMPTY_SCOPE))),
      1000,
    );
    return findings.faults.length + findings.warnings.length === 0 ? values : undefined;
  } catch (error) {
    if (error instanceof FeelFailure) return undefined;
    throw error;
  }
}

function axisOf(group: Input[], count: number): Axis {
  const named = group.flatMap(({ cells, domain }) => [
    ...(domain.listed ?? []),
    ...[...new Set(cells)].flatMap((cell) => cell.constants ?? []),
  ]);
  const kind = group[0]?.domain.kind ?? 'Any';
  const bounds = boundsOf(named);
  const candidates = bounds ? samplesAround(bounds, kind) : named.filter((value) => value !== null);
  const values = candidates.filter((value) => group.every(({ domain }) => conforms(value, domain)));
  spend((values.length * count) / 4);
  const samples = new Map<string, Sample>();
  for (const sample of samplesOf(group, values.length > 0 ? values : [null], count, bounds !== undefined)) {
    const key = Buffer.from(sample.rules.buffer).toString('latin1');
    if (!samples.has(key)) samples.set(key, sample);
  }
  return { text: group[0]?.text ?? '', samples: [...samples.values()] };
}

/** Among values that have an order, a fixed cell changes its verdict only at those that it names. So it is tried once in each stretch. */
function samplesOf(group: Input[], values: Value[], count: number, isOfOneKind: boolean): Sample[] {
  const everyRule = ruleSet(count, () => true);
  const samples = values.map((value) => ({ value, rules: everyRule.slice() }));
  // The two truth values have no order.
  const hasOrder = isOfOneKind && values.length > 2;
  const sorted = hasOrder ? samples.toSorted((a, b) => compare(a.value, b.value) ?? 0) : samples;
  const everyPlace = [...sorted.keys()];
  for (const [rule, { constants, test }] of group.flatMap(({ cells }) => [...cells.entries()])) {
    if (!constants) continue;
    expectWork();
    const starts = hasOrder
      ? [0, ...constants.flatMap((named) => stretchOf(named, sorted))].sort((a, b) => a - b)
      : everyPlace;
    for (const [index, start] of starts.entries()) {
      const end = starts[index + 1] ?? sorted.length;
      if (start === end || test(sorted[start]?.value ?? null, EMPTY_SCOPE) === true) continue;
      for (let at = start; at < end; at++) dropRule((sorted[at] as Sample).rules, rule);
    }
  }
  return samples;
}

/** Where the samples that equal a value begin, and where the greater ones do. */
function stretchOf(value: Value, sorted: Sample[]): [number, number] {
  const orderAt = (at: number): number => compare(sorted[at]?.value ?? null, value) ?? 1;
  let [start, high] = [0, sorted.length];
  while (start < high) {
    const middle = (start + high) >> 1;
    if (orderAt(middle) < 0) start = middle + 1;
    else high = middle;
  }
  let end = start;
  while (orderAt(end) === 0) end++;
  return [start, end];
}

const ANY_VALUE: Record<string, Value> = {
  number: new Num(0),
  string: 'other',
  date: parseTemporal('2000-01-01'),
  time: parseTemporal('12:00:00'),
  'date and time': parseTemporal('2000-01-01T12:00:00'),
  'days and time duration': parseTemporal('P1D'),
  'years and months duration': parseTemporal('P1M'),
};

/** Each bound, and a value in each stretch before, between and after them that has one. */
function samplesAround(bounds: Value[], kind: string): Value[] {
  const [first] = bounds;
  if (typeof first === 'boolean' || kind === 'boolean') return [true, false];
  if (first === undefined) return [ANY_VALUE[kind] ?? 'other'];
  const samples: Value[] = [];
  for (let at = 0; at <= bounds.length; at++) {
    const [low, high] = [bounds[at - 1], bounds[at]];
    const isBetween = (value: Value): boolean =>
      value !== null &&
      (low === undefined || (compare(value, low) ?? 0) > 0) &&
      (high === undefined || (compare(value, high) ?? 0) < 0);
    const between = near(low, high).find(isBetween);
    if (between !== undefined) samples.push(between);
    if (high !== undefined) samples.push(high);
  }
  // Of the texts that no rule names, the plainest is shown.
  return typeof first === 'string' ? [...bounds, 'other', ...samples] : samples;
}

function near(low: Value | undefined, high: Value | undefined): Value[] {
  const bound = low ?? high ?? null;
  if (typeof bound === 'string') return low === undefined ? [''] : [`${bound} `];
  if (bound instanceof Num) {
    const whole = low === undefined ? bound.ceil().minus(1) : bound.floor().plus(1);
    return low instanceof Num && high instanceof Num ? [whole, low.plus(high).div(2)] : [whole];
  }
  const steps = is(bound, 'years and months duration')
    ? ['P1M']
    : kindOf(bound) === 'date'
      ? ['P1D']
      : ['PT1S', 'PT0.001S'];
  return steps.map((step) => OPERATORS[low === undefined ? '-' : '+'](bound, parseDuration(step)));
}
