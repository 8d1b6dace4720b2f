import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fitter } from '../../src/placement/auto/fitter.ts';
import { kindsOf } from '../../src/placement/auto/kinds.ts';
import { Knapsack } from '../../src/placement/auto/knapsack.ts';
import { boundFrom } from '../../src/placement/bound.ts';
import { ALGORITHMS, type Problem, Refusal, type SolveOptions, solve } from '../../src/placement/index.ts';
import { modelOf } from '../../src/placement/model.ts';
import { pack } from '../../src/placement/packing.ts';
import { findPrices } from '../../src/placement/prices.ts';
import { Search } from '../../src/placement/search.ts';
import { bruteForce, judge, problems } from './problems.ts';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 90);
const options = { seed: 7, numRuns: RUNS };
const ROUNDING = 1 + 1e-9;

function attempt(problem: Problem, settings: SolveOptions) {
  try {
    return solve(problem, { iterations: 8, colony: { ants: 3 }, ...settings });
  } catch (error) {
    if (error instanceof Refusal && error.message.startsWith('The tasks cannot be placed')) return undefined;
    throw error;
  }
}

function expectNear(actual: number, expected: number) {
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-9 * expected);
}

test.each(ALGORITHMS)('%s keeps every limit and reports its true score', (algorithm) => {
  let placed = 0;
  const property = fc.property(problems(60, 20), fc.nat(), (problem, seed) => {
    const placement = attempt(problem, { algorithm, seed });
    if (!placement) return;
    placed++;
    const score = judge(problem, placement.assignment)!;
    expect(score).toBeDefined();
    expectNear(placement.makespan, score.makespan);
    expectNear(placement.cost, score.cost);
    expect(Math.max(...Object.values(placement.loads))).toBe(placement.makespan);
    expect(placement.lowerBound).toBeLessThanOrEqual(placement.makespan);
  });
  fc.assert(property, { ...options, numRuns: RUNS / 3 });
  expect(placed).toBeGreaterThan(RUNS / 6);
});

test('auto is never worse than greedy, even with no time at all', () => {
  const property = fc.property(problems(60, 8), fc.boolean(), (problem, failsFast) => {
    const greedy = attempt(problem, { algorithm: 'greedy' });
    const auto = attempt(problem, failsFast ? { timeMs: 0, now: () => 0 } : {});
    expect(auto?.cost ?? Infinity).toBeLessThanOrEqual(greedy?.cost ?? Infinity);
  });
  fc.assert(property, { ...options, numRuns: RUNS / 2 });
});

test('on small problems auto is optimal, no bound is above the optimum, and only what cannot fit is refused', () => {
  const property = fc.property(problems(6, 4), (problem) => {
    const least = bruteForce(problem);
    for (const algorithm of ALGORITHMS) {
      const placement = attempt(problem, { algorithm });
      expect(placement === undefined).toBe(least.cost === Infinity);
      if (!placement) continue;
      expect(placement.lowerBound).toBeLessThanOrEqual(least.makespan);
      if (algorithm === 'auto') expect(placement.cost).toBeLessThanOrEqual(least.cost * ROUNDING);
    }
  });
  fc.assert(property, { ...options, numRuns: 2 * RUNS });
});

// `solve` settles problems this small by branch and bound, so these two call the parts for few tasks directly.
test('the knapsack bound is never above the optimum, and the ejection search nearly always finds that', () => {
  const seen = { open: 0, raised: 0, solved: 0 };
  const property = fc.property(problems(7, 3), fc.boolean(), (drawn, hasTwins) => {
    const tasks = drawn.tasks.map(({ id }, index) => ({ ...drawn.tasks[hasTwins ? index % 3 : index], id }));
    const problem = { ...drawn, tasks, traffic: undefined, current: undefined };
    const least = bruteForce(problem).makespan;
    if (least === Infinity) return;
    const model = modelOf(problem);
    const search = new Search(model, 1, { iterations: 1, timeMs: Infinity, elapsedMs: () => 0 });
    pack(search);
    const { prices, floor } = findPrices(model, () => 0);
    const linear = boundFrom(model, floor);
    if (linear === 0 || search.makespan <= linear * 1.01) return;
    search.lowerBound = linear;
    const fitter = new Fitter(search, prices);
    for (let round = 0; round < 15; round++) fitter.appraiser.iterate(round / 15);
    for (let round = 0; round < 12 && search.makespan > least * ROUNDING; round++) fitter.iterate();
    expect(search.lowerBound).toBeLessThanOrEqual(least);
    seen.open++;
    seen.raised += +(search.lowerBound > linear * 1.01);
    seen.solved += +(search.makespan <= least * ROUNDING);
  });
  fc.assert(property, { ...options, numRuns: 4 * RUNS });
  expect(seen.raised).toBeGreaterThan(Math.max(seen.open / 2, RUNS / 4));
  expect(seen.solved).toBeGreaterThan(0.9 * seen.open);
});

test("no set of tasks that a node can take is worth more than the knapsack's ceiling, however little care it takes", () => {
  const cares = fc.record({
    width: fc.integer({ min: 1, max: 8 }),
    steps: fc.nat(5),
    tolerance: fc.constantFrom(1, 1.2),
  });
  const values = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 9, maxLength: 9 });
  const property = fc.property(
    problems(9, 1),
    values,
    cares,
    fc.integer({ min: 60, max: 120 }),
    (drawn, worths, care, makespan) => {
      const problem = { ...drawn, times: undefined, traffic: undefined, current: undefined };
      const model = modelOf(problem);
      const kinds = kindsOf(model);
      const knapsack = new Knapsack(model, kinds, makespan);
      knapsack.fill(0, makespan, Float64Array.from(worths), care);
      let most = 0;
      for (let set = 0; set < 2 ** model.tasks; set++) {
        const isIn = (task: number) => (set >> task) & 1;
        const tasks = problem.tasks.filter((_, task) => isIn(task));
        const score = judge({ ...problem, tasks }, Object.fromEntries(tasks.map(({ id }) => [id, 'n0'])));
        const worth = kinds.reduce((all, members, kind) => all + worths[kind]! * members.filter(isIn).length, 0);
        if (score && score.makespan <= makespan) most = Math.max(most, worth);
      }
      expect(knapsack.best).toBeLessThanOrEqual(most);
      expect(knapsack.ceiling * ROUNDING).toBeGreaterThanOrEqual(most);
    },
  );
  fc.assert(property, { ...options, numRuns: 2 * RUNS });
});

test('a seed and an iteration budget fix the answer, whatever the clock says', () => {
  const property = fc.property(problems(60, 6), fc.constantFrom('auto', 'paper'), (problem, algorithm) => {
    let time = 0;
    const now = () => (time += 1 + (time % 7));
    expect(attempt(problem, { algorithm, now, timeMs: 3_600_000 })).toEqual(attempt(problem, { algorithm }));
  });
  fc.assert(property, { ...options, numRuns: RUNS / 5 });
});

test('tasks are placed when a valid placement is known to fill every node to the brim', () => {
  const bins = fc.array(fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 2, maxLength: 6 }), {
    minLength: 2,
    maxLength: 15,
  });
  const property = fc.property(bins, fc.boolean(), (contents, isMemory) => {
    const sized = (size: number) => (isMemory ? { memory: size } : { resources: { disk: size } });
    const problem = {
      nodes: contents.map((sizes, index) => ({ id: `n${index}`, slots: 6, ...sized(sizes.reduce((a, b) => a + b)) })),
      tasks: contents
        .flat()
        .sort()
        .map((size, index) => ({ id: `t${index}`, ...sized(size) })),
    };
    expect(judge(problem, solve(problem, { algorithm: 'greedy' }).assignment)).toBeDefined();
  });
  fc.assert(property, { ...options, numRuns: RUNS / 3 });
});
