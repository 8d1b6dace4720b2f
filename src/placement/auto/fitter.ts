import type { Model } from '../model.ts';
import type { Prices } from '../prices.ts';
import type { Search } from '../search.ts';
import { Appraiser } from './appraiser.ts';
import { Ejector } from './ejector.ts';
import { kindsOf } from './kinds.ts';

const MOST_TASKS_PER_NODE = 8;
/** Beyond this many pairs of a task and a node, a usual budget allows too few sweeps to be of use. */
const MOST_PAIRS = 1e6;
/** A target lies this share of the way from the best makespan to the bound. Each failure halves the share. */
const [FIRST_AMBITION, FRESH_AMBITION, LEAST_AMBITION] = [0.7, 0.4, 0.1];

/** With few tasks to a node, which of them fit together matters more than any price of time. */
export function hasFewTasksPerNode({ tasks, nodes }: Model): boolean {
  return tasks <= MOST_TASKS_PER_NODE * nodes && tasks * nodes <= MOST_PAIRS;
}

/** Sets an ejection search ever lower targets, and starts a fresh one from the appraiser's worths when it is stuck. */
export class Fitter {
  readonly appraiser: Appraiser;
  /** Many different tasks on nodes that differ only in speed can fill each node almost exactly, as annealing does best. */
  readonly suitsAnnealing: boolean;
  private readonly search: Search;
  private readonly kinds: number[][];
  private ejector: Ejector | undefined;
  private ambition = FIRST_AMBITION;
  /** The iterations that are left for the present target. */
  private patience = 0;

  constructor(search: Search, prices: Prices) {
    const { model } = search;
    this.search = search;
    this.kinds = kindsOf(model);
    this.appraiser = new Appraiser(search, this.kinds, prices);
    this.suitsAnnealing = !model.problem.times && this.kinds.length > model.tasks / 2;
  }

  iterate(): void {
    const { search, appraiser } = this;
    if (appraiser.isClosed()) return;
    if (!this.ejector) {
      const target = this.nextTarget();
      this.ejector = new Ejector(search, this.kinds, appraiser.sketch(target), target);
    }
    if (this.ejector.iterate()) this.ejector.aim(this.nextTarget());
    else if (--this.patience <= 0) {
      this.ambition /= 2;
      if (this.ambition > LEAST_AMBITION) this.ejector.aim(this.nextTarget());
      else {
        this.ambition = FRESH_AMBITION;
        this.ejector = undefined;
      }
    }
  }

  private nextTarget(): number {
    const { makespan, lowerBound, model } = this.search;
    this.patience = (2 + (model.tasks * model.nodes) / 30_000) / this.ambition;
    const target = makespan - this.ambition * (makespan - lowerBound);
    return model.hasWholeTimes ? Math.floor(target) : target;
  }
}
