import { Layout } from '../layout.ts';
import { NOWHERE, sum } from '../model.ts';
import type { Search } from '../search.ts';
import type { Sketch } from './appraiser.ts';

// The shares below were found by measurement. A mean worth is that of an average task.

/** The work of one iteration, in nodes and sets of tasks that are looked at. */
const EFFORT_PER_ITERATION = 60_000;
/** How many sets of one node's tasks are tried as those that make room. */
const MOST_SETS = 100;
/** The most that a task's worth rises when it finds no place, and how far it falls back after an iteration. */
const [RISE, FALL] = [0.07, 0.06];
/** How much more than its own worth a task may push out, on average, in mean worths. */
const TEMPERATURE = 0.004;
/** Free time counts for this share of its price, and for less where it is under about `SLIVER` of the target. */
const [CREDIT, SLIVER] = [0.9, 0.02];
/** A task mostly tries the nodes that cost it at most this factor, plus so many mean worths, above its cheapest. */
const [NEAR_FACTOR, NEAR_MARGIN, FAR_CHANCE] = [1.12, 0.05, 0.1];

/**
 * Ejection search for a placement within a target makespan. No node is ever above the target, and the tasks that have no
 * room wait in a pool. One of them goes where the tasks that must make room are worth least, if that is less than its
 * own worth, and those join the pool. Otherwise its worth rises, so the awkward tasks come to stay.
 */
export class Ejector {
  private readonly search: Search;
  private readonly layout: Layout;
  private readonly kindOf: Int32Array;
  private readonly prices: Float64Array;
  private readonly usualWorth: Float64Array;
  private readonly worth: Float64Array;
  private readonly pool: number[] = [];
  /** Each node's tasks, by rising density. */
  private readonly held: number[][];
  /** Of a placed task: its time, and its worth for that time. */
  private readonly time: Float64Array;
  private readonly density: Float64Array;
  /** Of a node: the density of its first task, and the credit for its free time. */
  private readonly leastDensity: Float64Array;
  private readonly credit: Float64Array;
  /** The node that each task was just pushed out of, and may not go straight back to. */
  private readonly origin: Int32Array;
  private readonly everyNode: Int32Array;
  private readonly nearNodes: (Int32Array | undefined)[];
  private readonly path: number[] = [];
  private target = Number.NaN;
  // The best step so far for the task under trial.
  private least = Number.NaN;
  private chosen = NOWHERE;
  private ejected: number[] = [];
  private effort = 0;
  private effortAtLastSet = 0;

  constructor(search: Search, kinds: readonly number[][], { nodeOf, worths, prices }: Sketch, target: number) {
    const { model } = search;
    this.search = search;
    this.layout = new Layout(model);
    this.kindOf = new Int32Array(model.tasks);
    for (const [kind, tasks] of kinds.entries()) for (const task of tasks) this.kindOf[task] = kind;
    this.prices = prices;
    this.usualWorth = Float64Array.from(this.kindOf, (kind) => worths[kind]!);
    this.worth = this.usualWorth.slice();
    this.held = Array.from({ length: model.nodes }, () => []);
    this.time = new Float64Array(model.tasks);
    this.density = new Float64Array(model.tasks);
    this.leastDensity = new Float64Array(model.nodes);
    this.credit = new Float64Array(model.nodes);
    this.origin = new Int32Array(model.tasks).fill(NOWHERE);
    this.everyNode = Int32Array.from(prices.keys());
    this.nearNodes = kinds.map(() => undefined);
    this.target = target;
    for (const [task, node] of nodeOf.entries()) {
      if (node === NOWHERE) this.pool.push(task);
      else this.put(task, node);
    }
    this.aim(target);
  }

  aim(target: number): void {
    const { load } = this.layout;
    this.target = target;
    for (const [node, held] of this.held.entries()) {
      while (held.length > 0 && load[node]! > target) this.eject(held[0]!, node);
      this.credit[node] = this.creditFor(node, Math.max(target - load[node]!, 0));
    }
  }

  /** True once it has placed every task, and offered the result. */
  iterate(): boolean {
    const { pool, worth, search } = this;
    const { random } = search;
    for (this.effort = 0; pool.length > 0 && this.effort < EFFORT_PER_ITERATION; ) {
      const index = random.below(pool.length);
      const task = pool[index]!;
      this.least = worth[task]! + (TEMPERATURE / worth.length) * random.exponential();
      this.findRoom(task);
      if (this.chosen === NOWHERE) {
        this.origin[task] = NOWHERE;
        worth[task] = Math.min(worth[task]! * (1 + RISE * random.fraction()), 1e6);
        continue;
      }
      pool[index] = pool.at(-1)!;
      pool.pop();
      for (const other of this.ejected) this.eject(other, this.chosen);
      this.put(task, this.chosen);
    }
    this.settleWorths();
    if (pool.length === 0) search.offer(this.layout.nodeOf);
    return pool.length === 0;
  }

  private findRoom(task: number): void {
    const { layout, target, leastDensity, credit } = this;
    const { random, model } = this.search;
    const { nodes, times, busy } = model;
    const list = random.fraction() < FAR_CHANCE ? this.everyNode : this.near(task);
    const origin = this.origin[task]!;
    this.chosen = NOWHERE;
    this.effort += list.length + 8;
    for (let left = list.length, at = random.below(left); left > 0; left--, at = at + 1 === list.length ? 0 : at + 1) {
      const node = list[at]!;
      const time = times[task * nodes + node]!;
      if (busy[node]! + time > target) continue;
      const excess = layout.load[node]! + time - target;
      if (excess <= 0 && layout.hasRoom(task, node)) {
        const cost = credit[node]! - this.creditFor(node, -excess);
        if (cost < this.least) this.choose(node, cost);
      } else if (node !== origin && (excess <= 0 || credit[node]! + excess * leastDensity[node]! < this.least)) {
        this.effortAtLastSet = this.effort + MOST_SETS;
        this.makeRoom(task, node, 0, excess, credit[node]!);
      }
    }
  }

  /** Tries the ways to add the node's tasks from `first` on to those of `path`, which lose `lost`. */
  private makeRoom(task: number, node: number, first: number, excess: number, lost: number): void {
    const { layout, path, worth, kindOf } = this;
    const { hasLimits } = this.search.model;
    const held = this.held[node]!;
    for (let index = first; index < held.length && this.effort++ < this.effortAtLastSet; index++) {
      const other = held[index]!;
      if (excess > 0 && lost + excess * this.density[other]! >= this.least) return;
      const total = lost + worth[other]!;
      const rest = excess - this.time[other]!;
      const cost = rest < 0 ? total - this.creditFor(node, -rest) : total;
      if (cost >= this.least || kindOf[other] === kindOf[task]) continue;
      const load = layout.load[node]!;
      path.push(other);
      if (hasLimits) layout.take(other);
      if (rest > 0 || (hasLimits && !layout.hasRoom(task, node))) this.makeRoom(task, node, index + 1, rest, total);
      else this.choose(node, cost);
      if (hasLimits) layout.put(other, node);
      layout.load[node] = load;
      path.pop();
    }
  }

  private choose(node: number, cost: number): void {
    this.least = cost;
    this.chosen = node;
    this.ejected = this.path.slice();
  }

  /** With it, a long task can make way for two short ones, one step at a time. */
  private creditFor(node: number, free: number): number {
    return CREDIT * this.prices[node]! * free * (free / (free + SLIVER * this.target));
  }

  private near(task: number): Int32Array {
    const known = this.nearNodes[this.kindOf[task]!];
    if (known) return known;
    const { prices, target } = this;
    const { tasks, nodes, times, busy } = this.search.model;
    const costOn = (node: number): number => {
      const time = times[task * nodes + node]!;
      return busy[node]! + time <= target ? prices[node]! * time : Infinity;
    };
    let least = Infinity;
    for (let node = 0; node < nodes; node++) least = Math.min(least, costOn(node));
    const near: number[] = [];
    for (let node = 0; node < nodes; node++)
      if (costOn(node) <= least * NEAR_FACTOR + NEAR_MARGIN / tasks) near.push(node);
    this.nearNodes[this.kindOf[task]!] = Int32Array.from(near);
    return this.near(task);
  }

  /** Scales the worths to add up to 1 again, as the prices assume, and lets old rises fade. */
  private settleWorths(): void {
    const { worth, usualWorth, density } = this;
    const total = sum(worth);
    for (let task = 0; task < worth.length; task++) {
      worth[task] = ((1 - FALL) * worth[task]!) / total + FALL * usualWorth[task]!;
      density[task] = this.densityOf(task);
    }
    for (let node = 0; node < this.held.length; node++) {
      const held = this.held[node]!;
      for (let rank = 0; rank < held.length; rank++) this.sortIn(held[rank]!, node, rank);
    }
  }

  private densityOf(task: number): number {
    return this.worth[task]! / Math.max(this.time[task]!, 1e-30 * this.target);
  }

  /** Puts `task` in its place among the node's first `count` tasks. */
  private sortIn(task: number, node: number, count: number): void {
    const { density } = this;
    const held = this.held[node]!;
    let rank = count;
    for (; rank > 0 && density[held[rank - 1]!]! > density[task]!; rank--) held[rank] = held[rank - 1]!;
    held[rank] = task;
    this.leastDensity[node] = density[held[0]!]!;
  }

  private eject(task: number, node: number): void {
    const held = this.held[node]!;
    for (let index = held.indexOf(task) + 1; index < held.length; index++) held[index - 1] = held[index]!;
    held.pop();
    this.layout.take(task);
    this.origin[task] = node;
    this.pool.push(task);
  }

  private put(task: number, node: number): void {
    const { layout } = this;
    layout.put(task, node);
    this.time[task] = layout.time(task, node);
    this.density[task] = this.densityOf(task);
    this.sortIn(task, node, this.held[node]!.length);
    this.credit[node] = this.creditFor(node, Math.max(this.target - layout.load[node]!, 0));
  }
}
