import { improve } from './auto/auto.ts';
import { hasFewTasksPerNode } from './auto/fitter.ts';
import { longestFirst, minMin, roundRobin } from './baselines.ts';
import { boundFrom } from './bound.ts';
import { COLONY_ITERATIONS, colonyOf, runColony } from './colony/colony.ts';
import { isValid } from './layout.ts';
import { type Model, modelOf, NOWHERE } from './model.ts';
import { checkCapacity, pack } from './packing.ts';
import { findPrices } from './prices.ts';
import type { Placement, Problem, Settings } from './schema.ts';
import { scoreOf } from './score.ts';
import { type Progress, Search } from './search.ts';
import { checkProblem, checkSettings } from './validate.ts';

export const DEFAULT_TIME_MS = 1000;
/** The budget of `auto` when there is no clock. */
const DEFAULT_ITERATIONS = 200;
const PRICING_SHARE = 0.35;
/** Where the prices are only the start for a better bound. */
const ROUGH_PRICING_SHARE = 0.08;

export type SolveOptions = Settings & {
  /** A clock in milliseconds, such as `() => performance.now()`. `timeMs` needs one. */
  now?: () => number;
  /** Called after each iteration. */
  onProgress?: (progress: Progress) => void;
};

/** Places every task. Throws a `Refusal` if the input is faulty or the tasks do not fit. */
export function solve(problem: Problem, { now, onProgress, ...given }: SolveOptions = {}): Placement {
  const started = now?.() ?? 0;
  const settings = checkSettings(given);
  if (settings.timeMs !== undefined && !now) throw new TypeError('"timeMs" needs a clock: pass "now" as well.');
  const { algorithm = 'auto', seed = 1 } = settings;
  const model = modelOf(checkProblem(problem));
  checkCapacity(model);

  const elapsedMs = (): number => (now?.() ?? 0) - started;
  const search = new Search(model, seed, { ...budgetOf(settings, now !== undefined), elapsedMs }, onProgress);
  if (algorithm === 'round-robin') search.offer(roundRobin(model));
  if (algorithm === 'auto' && !model.home.includes(NOWHERE)) search.offer(model.home);
  if (algorithm === 'auto' || algorithm === 'greedy') {
    const [first, second] = [longestFirst(model), minMin(model)];
    search.offer(first);
    search.offer(second);
    // `auto` packs whenever `greedy` would, even with a valid `current`, so that it never starts from worse.
    if (!first && !second) pack(search);
  }

  const pricingShare = algorithm === 'auto' && hasFewTasksPerNode(model) ? ROUGH_PRICING_SHARE : PRICING_SHARE;
  const { prices, floor } = findPrices(model, search.allot(pricingShare));
  search.lowerBound = boundFrom(model, floor);
  search.report();
  if (algorithm === 'paper' || algorithm === 'standard') runColony(search, colonyOf(algorithm, settings.colony));
  if (!search.best) pack(search);
  if (algorithm === 'auto') improve(search, prices);
  search.report();
  return { ...describe(search), ...describeCurrent(model), algorithm, seed };
}

function budgetOf(settings: Settings, hasClock: boolean): { iterations: number; timeMs: number } {
  const { algorithm = 'auto', iterations, timeMs = hasClock && !iterations ? DEFAULT_TIME_MS : Infinity } = settings;
  const usual = algorithm !== 'auto' ? COLONY_ITERATIONS : hasClock ? Infinity : DEFAULT_ITERATIONS;
  return { iterations: iterations ?? usual, timeMs };
}

function describe({ model, best, lowerBound }: Search): Omit<Placement, 'algorithm' | 'seed'> {
  const { tasks, nodes } = model.problem;
  const { loads, makespan, cost, crossingRate, moved } = scoreOf(model, best!);
  return {
    assignment: Object.fromEntries(tasks.map(({ id }, task) => [id, nodes[best![task]!]!.id])),
    makespan,
    lowerBound,
    cost,
    loads: Object.fromEntries(nodes.map(({ id }, node) => [id, loads[node]!])),
    crossingRate,
    moved,
  };
}

function describeCurrent(model: Model): Pick<Placement, 'current'> {
  if (!model.problem.current || model.home.includes(NOWHERE)) return {};
  const { makespan, cost } = scoreOf(model, model.home);
  return { current: { makespan, cost, valid: isValid(model, model.home) } };
}
