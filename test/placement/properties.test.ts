import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALGORITHMS, type Problem, Refusal, type SolveOptions, solve } from '../../src/placement/index.ts';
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
