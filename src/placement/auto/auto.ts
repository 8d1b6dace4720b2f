import { boundFrom } from '../bound.ts';
import { searchExactly } from '../exact.ts';
import { type Prices, pricesBySpeed } from '../prices.ts';
import type { Search } from '../search.ts';
import { Balancer } from './balancer.ts';
import { surchargesOf } from './candidates.ts';
import { type BalancerCooling, drawBalancerCooling, drawTraderCooling, FIRST_COOLING } from './cooling.ts';
import { Fitter, hasFewTasksPerNode } from './fitter.ts';
import { growGroups } from './grow.ts';
import { level } from './level.ts';
import { Trader } from './trader.ts';

const QUICK_PROOF_EFFORT = 100_000;
const LONG_PROOF_EFFORT = 3_000_000;
const APPRAISAL_ITERATIONS = 30;
/** Each cooling is this much longer than the last, so a short budget and a long one are both well used. */
const GROWTH = 1.3;
/** This near the bound, more search is not worth the wait. */
const CLOSE_ENOUGH = 1 + 1e-6;

type Annealer = { iterate(progress: number): void };

/** Improves on `search.best` until the budget is spent or nothing better can exist. */
export function improve(search: Search, prices: Prices): void {
  const { model } = search;
  const isOptimal = searchExactly(search, prices.time, QUICK_PROOF_EFFORT) || anneal(search, prices);
  level(search);
  if (isOptimal && !model.hasSideCosts)
    search.lowerBound = Math.max(search.lowerBound, boundFrom(model, search.makespan));
}

/** True if it ends with a proof that the best placement is optimal. */
function anneal(search: Search, prices: Prices): boolean {
  if (isDone(search)) return false;
  const { model } = search;
  let surcharges: Float64Array | undefined;
  let weights: Float64Array | undefined;
  const balancer = (cooling: BalancerCooling): Balancer => {
    surcharges ??= surchargesOf(model, prices);
    // A node that its limits keep from filling up has no price, yet overloading it must still cost something.
    weights ??= pricesBySpeed(model).map((price, node) => Math.max(0.3 * price, prices.time[node]!));
    return new Balancer(search, cooling, surcharges, weights);
  };
  const fitter = hasFewTasksPerNode(model) && search.lowerBound > 0 ? new Fitter(search, prices) : undefined;
  const fitsFirst = fitter?.suitsAnnealing === false && !model.hasSideCosts;
  const appraise = (share: number): void => {
    if (!fitter || isDone(search)) return;
    cool(search, fitter.appraiser, APPRAISAL_ITERATIONS, share);
    fitter.appraiser.conclude();
  };

  if (!fitsFirst) cool(search, balancer(FIRST_COOLING), 4 + model.tasks / 100, 0.3);
  appraise(fitsFirst ? 0.35 : 0.1);
  if (fitter) cool(search, fitter, 50, fitsFirst ? 0.3 : 0.05);
  if (searchExactly(search, prices.time, LONG_PROOF_EFFORT, search.allot(0.3))) return true;
  if (model.links.peer.length > 0 && !isDone(search)) search.offer(growGroups(model, search.lowerBound));
  for (let round = 0; !isDone(search); round++) {
    const iterations = (10 + model.tasks / 30) * GROWTH ** round;
    if (model.hasSideCosts) {
      // Side costs can be so slight that balance alone decides, so the balancer keeps a turn.
      if (round % 4 === 2) cool(search, balancer(drawBalancerCooling(search)), iterations, 0.15);
      else cool(search, new Trader(search, drawTraderCooling(search)), iterations, 1);
    } else if (fitter && fitsFirst) {
      cool(search, fitter, 10 * iterations, 1);
      appraise(0.15);
      if (round % 4 === 3 && !isDone(search)) cool(search, balancer(drawBalancerCooling(search)), iterations, 0.15);
    } else {
      cool(search, balancer(drawBalancerCooling(search)), iterations, 1);
      if (fitter && round % 4 === 3) cool(search, fitter, iterations, 0.3);
    }
  }
  return false;
}

/** One cooling of so many iterations, sped up if it would take more than `share` of the budget that is left. */
function cool(search: Search, annealer: Annealer, iterations: number, share: number): void {
  const begun = search.spent();
  for (let done = 0, progress = 0; progress < 1 && !isDone(search); ) {
    annealer.iterate(progress);
    search.endIteration();
    progress = Math.max(++done / iterations, (search.spent() - begun) / (share * (1 - begun)));
  }
}

function isDone(search: Search): boolean {
  return search.spent() >= 1 || search.cost <= search.lowerBound * CLOSE_ENOUGH;
}
