import { Layout } from '../layout.ts';
import type { Model } from '../model.ts';

/** Keeps a task that takes no time from having an infinite worth for its time. */
const LEAST_SHARE = 1e-30;
/** Far above the rounding in a sum of times, so that whatever truly fits is seen to fit. */
const ROOM = 1 + 1e-11;

/** How hard to look: among how many kinds, in how many steps, and how near the best is near enough. */
export type Care = { width: number; steps: number; tolerance: number };

/** Finds the most valuable set of tasks that one node can take within a makespan, by branch and bound. */
export class Knapsack {
  /** The kinds of the best set found, each as often as it is taken. */
  readonly chosen: Int32Array;
  chosenCount = 0;
  /** What that set is worth. */
  best = Number.NaN;
  /** No set is worth more. */
  ceiling = Number.NaN;
  private readonly model: Model;
  private readonly kinds: readonly number[][];
  private readonly layout: Layout;
  private readonly unit: number;
  /** At `node * kinds + kind`: its time, in units. */
  private readonly shares: Float64Array;
  /** For each node, the kinds that it can take. The best ones of its last search come first, and so sort quickly. */
  private readonly orders: Int32Array[];
  private readonly counts: Int32Array;
  private readonly sizes: Int32Array;
  // The shortlist, by falling worth for the time.
  private readonly density: Float64Array;
  private readonly share: Float64Array;
  private readonly worth: Float64Array;
  private readonly left: Int32Array;
  private readonly path: Int32Array;
  private listed = 0;
  private node = 0;
  private steps = 0;
  /** Any room is counted as filled at the density of the best kind that is not on the shortlist. */
  private filler = Number.NaN;
  private tolerance = Number.NaN;

  constructor(model: Model, kinds: readonly number[][], longest: number) {
    const { nodes, times, busy } = model;
    this.model = model;
    this.kinds = kinds;
    this.layout = new Layout(model);
    this.unit = longest;
    this.sizes = new Int32Array(nodes);
    this.counts = Int32Array.from(kinds, (tasks) => tasks.length);
    this.shares = new Float64Array(nodes * kinds.length);
    const order = new Int32Array(kinds.length);
    this.orders = Array.from({ length: nodes }, (_, node) => {
      let count = 0;
      for (let kind = 0; kind < kinds.length; kind++) {
        const time = times[kinds[kind]![0]! * nodes + node]!;
        this.shares[node * kinds.length + kind] = Math.max(time / longest, LEAST_SHARE);
        if (busy[node]! + time <= longest * ROOM) order[count++] = kind;
      }
      return order.slice(0, count);
    });
    this.density = new Float64Array(kinds.length);
    this.share = new Float64Array(kinds.length);
    this.worth = new Float64Array(kinds.length);
    this.left = new Int32Array(kinds.length);
    this.path = new Int32Array(model.tasks);
    this.chosen = new Int32Array(model.tasks);
  }

  fill(node: number, makespan: number, worths: Float64Array, care: Care): void {
    const room = (makespan * ROOM - this.model.busy[node]!) / this.unit;
    this.node = node;
    this.tolerance = care.tolerance;
    // A fast node takes many tasks, and needs a list to match. Its last set tells how many.
    for (let isNarrow = true; isNarrow; ) {
      const width = care.width + ((this.sizes[node]! * 1.5) | 0);
      this.shortlist(room, worths, width);
      this.steps = care.steps + 2 * width;
      this.best = -1;
      this.ceiling = 0;
      this.extend(0, 0, room, 0);
      this.sizes[node] = this.chosenCount;
      isNarrow = this.listed === width && this.chosenCount >= width;
    }
  }

  private shortlist(room: number, worths: Float64Array, width: number): void {
    const { density, shares } = this;
    const order = this.orders[this.node]!;
    const row = this.node * this.kinds.length;
    let listed = 0;
    let filler = 0;
    for (let index = 0; index < order.length; index++) {
      const kind = order[index]!;
      const share = shares[row + kind]!;
      if (share > room || worths[kind]! <= filler * share) continue;
      const value = worths[kind]! / share;
      if (listed === width) {
        filler = Math.min(value, density[width - 1]!);
        if (filler === value) continue;
      } else listed++;
      let rank = listed - 1;
      order[index] = order[rank]!;
      for (; rank > 0 && density[rank - 1]! < value; rank--) {
        density[rank] = density[rank - 1]!;
        order[rank] = order[rank - 1]!;
      }
      density[rank] = value;
      order[rank] = kind;
    }
    for (let rank = 0; rank < listed; rank++) {
      this.share[rank] = shares[row + order[rank]!]!;
      this.worth[rank] = worths[order[rank]!]!;
      this.left[rank] = this.counts[order[rank]!]!;
    }
    this.listed = listed;
    this.filler = filler;
  }

  /** Tries every way to add kinds from `first` on to the `depth` tasks of `path`. */
  private extend(first: number, depth: number, room: number, value: number): void {
    const { share, worth, left, path, layout, node, listed } = this;
    const order = this.orders[node]!;
    const { hasLimits } = this.model;
    const isRecord = value > this.best;
    if (isRecord) this.best = value;
    this.ceiling = Math.max(this.ceiling, value + room * this.filler);
    for (let rank = first; rank < listed; rank++) {
      if (share[rank]! > room || left[rank] === 0) continue;
      const task = hasLimits ? this.kinds[order[rank]!]![left[rank]! - 1]! : 0;
      if (hasLimits && !layout.hasRoom(task, node)) continue;
      // One more task on the best set so far is better still, so that needs no bound.
      if (value < this.best) {
        const hope = value + this.relax(rank, room);
        if (hope <= this.best * this.tolerance || --this.steps < 0) {
          this.ceiling = Math.max(this.ceiling, hope);
          return;
        }
      }
      path[depth] = order[rank]!;
      left[rank]!--;
      if (hasLimits) layout.put(task, node);
      this.extend(rank, depth + 1, room - share[rank]!, value + worth[rank]!);
      if (hasLimits) layout.take(task);
      left[rank]!++;
    }
    if (!isRecord || value < this.best) return;
    this.chosenCount = depth;
    for (let index = 0; index < depth; index++) this.chosen[index] = path[index]!;
  }

  /** Dantzig's bound: what the kinds from `first` on would add if the last task could be cut to fit. */
  private relax(first: number, room: number): number {
    const { share, worth, left, listed } = this;
    let free = room;
    let value = 0;
    for (let rank = first; rank < listed; rank++) {
      if (share[rank]! > room) continue;
      const all = left[rank]! * share[rank]!;
      if (all >= free) return value + free * this.density[rank]!;
      free -= all;
      value += left[rank]! * worth[rank]!;
    }
    return value + free * this.filler;
  }
}
