import { boundFrom } from '../bound.ts';
import { type Assignment, NOWHERE, sum } from '../model.ts';
import type { Prices } from '../prices.ts';
import type { Search } from '../search.ts';
import { along } from './cooling.ts';
import { type Care, Knapsack } from './knapsack.ts';

const ROUGH: Care = { width: 14, steps: 20, tolerance: 1.001 };
const THOROUGH: Care = { width: 64, steps: 1000, tolerance: 1.0002 };
const SWEEPS_PER_ITERATION = 5;
/** The share of its worth that a kind loses when all its tasks are taken, at the start of an appraisal and at its end. */
const [FIRST_STEPS, LATER_STEPS] = [
  [0.12, 0.008],
  [0.02, 0.002],
] as const;
const SKETCH_STEP = 0.02;
/** The makespan under trial lies a share above the bound that is between these. */
const [LEAST_STRIDE, LONGEST_STRIDE] = [0.001, 0.2];
/** The attempts at a proof in one iteration look at about this many pairs of a kind and a node. */
const PROOF_EFFORT = 60_000;
const MOST_ATTEMPTS = 20;
const LEAST_WORTH = 1e-12;
/** Far above the rounding in the sums of worths. */
const MARGIN = 1 - 1e-9;

/** A start for a search: a placement that may leave tasks out, each kind's worth, and each node's price for time. */
export type Sketch = { nodeOf: Assignment; worths: Float64Array; prices: Float64Array };

/**
 * Raises the lower bound towards that of the configuration linear program, which knows that tasks cannot be split.
 * Give each task any worth. If the most valuable sets that the nodes can each take within some makespan are together
 * worth less than all the tasks, no placement has that makespan.
 *
 * The worths come from multiplicative weights: node after node takes its best set, and what it takes loses worth.
 */
export class Appraiser {
  private readonly search: Search;
  private readonly kinds: readonly number[][];
  private readonly knapsack: Knapsack;
  /** For each kind, its worth now and its mean worth over the last sweeps. All the tasks together are worth 1. */
  private readonly running: Float64Array;
  private readonly worths: Float64Array;
  private stride = 4 * LEAST_STRIDE;
  private attempts = 0;
  private steps: readonly [number, number] = FIRST_STEPS;

  constructor(search: Search, kinds: readonly number[][], prices: Prices) {
    const { nodes, times, need, busy } = search.model;
    this.search = search;
    this.kinds = kinds;
    this.knapsack = new Knapsack(search.model, kinds, search.makespan);
    this.running = Float64Array.from(kinds, ([task]) => {
      let least = Infinity;
      for (let node = 0; node < nodes; node++) {
        const time = times[task! * nodes + node]!;
        if (busy[node]! + time > search.makespan / MARGIN) continue;
        // A node with time to spare has no price in the linear program, and a worth of nothing could never grow.
        const price = Math.max(prices.time[node]!, 0.01 / nodes / nodes);
        least = Math.min(least, price * time + prices.slot[node]! + prices.memory[node]! * need[task!]!);
      }
      return least / search.makespan;
    });
    this.worths = this.normalise(this.running).slice();
  }

  /** A few sweeps over the nodes, and then attempts at a proof. `progress` runs from 0 to 1 over one appraisal. */
  iterate(progress: number): void {
    if (this.isClosed()) return;
    const { search, knapsack, running, worths, kinds } = this;
    const step = along(this.steps, progress);
    const target = this.target();
    worths.fill(0);
    for (let sweep = 0; sweep < SWEEPS_PER_ITERATION && (sweep === 0 || !search.isLate()); sweep++) {
      for (let node = 0; node < search.model.nodes; node++) {
        knapsack.fill(node, target, running, ROUGH);
        for (let index = 0; index < knapsack.chosenCount; index++) {
          const kind = knapsack.chosen[index]!;
          running[kind]! *= 1 - step / kinds[kind]!.length;
        }
      }
      this.normalise(running);
      for (let kind = 0; kind < kinds.length; kind++) worths[kind]! += running[kind]!;
    }
    this.normalise(worths);
    const earned = Math.max(PROOF_EFFORT / kinds.length / search.model.nodes, 0.7);
    this.attempts = Math.min(this.attempts + earned, MOST_ATTEMPTS);
    this.prove();
  }

  /** Ends an appraisal with its best worths put to full use. A later one only refines them. */
  conclude(): void {
    this.attempts += 3;
    this.prove();
    this.steps = LATER_STEPS;
  }

  /** Gives each node in turn its most valuable set within `makespan`, among the tasks that are left. */
  sketch(makespan: number): Sketch {
    const { search, knapsack, kinds } = this;
    const { tasks, nodes, busy } = search.model;
    const prices = busy.map((load, node) => {
      knapsack.fill(node, search.lowerBound, this.worths, ROUGH);
      return knapsack.best / Math.max(search.lowerBound - load, 1e-3 * search.lowerBound);
    });
    const worths = this.worths.slice();
    const nodeOf = new Int32Array(tasks).fill(NOWHERE);
    const left = kinds.map((members) => members.slice());
    for (let seen = 0, node = search.random.below(nodes); seen < nodes; seen++, node = (node + 1) % nodes) {
      knapsack.fill(node, makespan, worths, ROUGH);
      for (let index = 0; index < knapsack.chosenCount; index++) {
        const kind = knapsack.chosen[index]!;
        const task = left[kind]!.pop();
        if (task !== undefined) nodeOf[task] = node;
        worths[kind]! *= left[kind]!.length === 0 ? 0 : 1 - SKETCH_STEP / kinds[kind]!.length;
      }
    }
    return { nodeOf, worths: this.worths, prices };
  }

  isClosed(): boolean {
    return this.search.lowerBound >= this.search.makespan * MARGIN;
  }

  private target(): number {
    const { lowerBound, makespan } = this.search;
    return Math.min(lowerBound * (1 + this.stride), makespan * (1 - 2e-10));
  }

  private prove(): void {
    const { search, knapsack } = this;
    while (this.attempts >= 1 && !search.isLate() && !this.isClosed()) {
      this.attempts--;
      const makespan = this.target();
      let total = 0;
      for (let node = 0; node < search.model.nodes; node++) {
        knapsack.fill(node, makespan, this.worths, THOROUGH);
        total += knapsack.ceiling;
      }
      if (total < MARGIN) {
        search.lowerBound = Math.max(search.lowerBound, boundFrom(search.model, makespan));
        // What the nodes can take grows about as the makespan does.
        this.stride = Math.min(Math.max(0.8 * (1 / total - 1), this.stride / 2, LEAST_STRIDE), LONGEST_STRIDE);
      } else if (this.stride > LEAST_STRIDE) this.stride = Math.max(this.stride / 4, LEAST_STRIDE);
      else return;
    }
  }

  private normalise(worths: Float64Array): Float64Array {
    const total = sum(worths.map((worth, kind) => Math.max(worth, LEAST_WORTH) * this.kinds[kind]!.length));
    for (let kind = 0; kind < worths.length; kind++) worths[kind] = Math.max(worths[kind]!, LEAST_WORTH) / total;
    return worths;
  }
}
