import { Layout } from '../layout.ts';
import { type Assignment, largest, NOWHERE } from '../model.ts';
import type { Random } from '../random.ts';
import type { Search } from '../search.ts';
import { type Candidates, candidatesOf, leaveDearNodes } from './candidates.ts';
import { along, type BalancerCooling } from './cooling.ts';
import { Members } from './members.ts';

const STEPS_PER_BATCH = 250;
const BATCHES_PER_ITERATION = 20;
/** How many of a node's tasks are tried as the one that makes room. */
const MOST_EJECTIONS = 32;
const [FINE_RISE, FINE_FALL, LEAST_FINE] = [1.05, 0.99, 0.3];
/** The scale is at most this share of what an average task adds to the makespan. */
const LARGEST_SCALE = 0.25;

/**
 * Anneals towards a makespan just below the best one. Its energy is the surcharges that the tasks pay plus a fine on
 * each node's load above the target; a node's fine grows while it stays above, and shrinks otherwise.
 * A step moves one task and, if that is too dear, passes one of the receiving node's tasks on or back.
 */
export class Balancer {
  private readonly search: Search;
  private readonly random: Random;
  private readonly cooling: BalancerCooling;
  private readonly layout: Layout;
  private readonly surcharges: Float64Array;
  private readonly candidates: Candidates;
  private readonly movable: Int32Array;
  private readonly members: Members;
  private readonly weights: Float64Array;
  private readonly fines: Float64Array;
  private readonly record: Assignment;
  /** The nodes that were above the target when the batch began. */
  private readonly overloaded: Int32Array;
  private overloadedCount = 0;
  // Fields that start as NaN are stored unboxed, so writing them allocates nothing.
  private makespan = Number.NaN;
  private target = Number.NaN;
  /** How much energy the rest of the step under trial may add. */
  private allowance = Number.NaN;

  constructor(search: Search, cooling: BalancerCooling, surcharges: Float64Array, weights: Float64Array) {
    this.search = search;
    this.random = search.random;
    this.cooling = cooling;
    this.surcharges = surcharges;
    this.weights = weights;
    this.fines = weights.slice();
    this.overloaded = new Int32Array(weights.length);
    this.layout = new Layout(search.model, search.best);
    const { nodeOf } = this.layout;
    this.record = nodeOf.slice();
    this.makespan = search.makespan;
    this.aim();

    if (cooling.startsRelaxed) leaveDearNodes(this.layout, surcharges, 0.01 * this.scale(), search.makespan);
    this.candidates = candidatesOf(search, nodeOf, surcharges, cooling.reach * this.scale());
    const { start } = this.candidates;
    this.movable = Int32Array.from(nodeOf.keys()).filter((task) => start[task + 1]! - start[task]! > 1);
    this.members = new Members(search.model.nodes, nodeOf, this.movable);
  }

  /** `progress` runs from 0 to 1 over one cooling. */
  iterate(progress: number): void {
    if (this.movable.length === 0) return;
    for (let batch = 0; batch < BATCHES_PER_ITERATION; batch++) {
      this.adjustFines(along(this.cooling.highestFine, progress));
      this.tryBatch(this.scale() * along(this.cooling.temperature, progress));
    }
    if (this.makespan < this.search.makespan) this.search.offer(this.record);
  }

  /** What a better placement can spend, for each node, on surcharges and idle time. */
  private scale(): number {
    const { lowerBound, model } = this.search;
    return Math.min(positive(this.makespan - lowerBound) / model.nodes, (LARGEST_SCALE * this.makespan) / model.tasks);
  }

  private aim(): void {
    const target = this.makespan - this.cooling.ambition * (this.makespan - this.search.lowerBound);
    this.target = this.search.model.hasWholeTimes ? Math.floor(target) : target;
  }

  private adjustFines(highest: number): void {
    const { fines, weights, target } = this;
    this.overloadedCount = 0;
    for (let node = 0; node < fines.length; node++) {
      const isOver = this.layout.load[node]! > target;
      if (isOver) this.overloaded[this.overloadedCount++] = node;
      const fine = fines[node]! * (isOver ? FINE_RISE : FINE_FALL);
      const ceiling = highest * Math.max(weights[node]!, 1 / fines.length);
      fines[node] = Math.min(Math.max(fine, LEAST_FINE * weights[node]!), ceiling);
    }
  }

  private tryBatch(temperature: number): void {
    const { random, surcharges, fines, movable, members, overloaded, overloadedCount } = this;
    const { layout } = this;
    const { nodeOf, load } = layout;
    const { nodes, times, hasLimits } = this.search.model;
    const { start, node: candidate } = this.candidates;

    for (let step = 0; step < STEPS_PER_BATCH; step++) {
      const { target } = this;
      // Every other step draws by node, or a node with few tasks would wait long for relief.
      const node = step & 1 ? overloaded[random.below(overloadedCount)]! : NOWHERE;
      const isUrgent = node !== NOWHERE && load[node]! > target && members.count[node]! > 0;
      const task = isUrgent ? members.pick(node, random.fraction()) : movable[random.below(movable.length)]!;
      const from = nodeOf[task]!;
      let to = candidate[start[task]! + random.below(start[task + 1]! - start[task]! - 1)]!;
      // The way out of a full node may be dearer than any candidate.
      if (isUrgent && (step & 7) === 1) to = random.below(nodes);
      if (to === from) to = candidate[start[task + 1]! - 1]!;
      if (to === from) continue;

      const row = task * nodes;
      const overFrom = load[from]! - target;
      const overTo = load[to]! - target;
      const relief = fines[from]! * (positive(overFrom) - positive(overFrom - times[row + from]!));
      const surcharge = surcharges[row + to]! - surcharges[row + from]!;
      const allowance = temperature * random.exponential() + relief - surcharge + fines[to]! * positive(overTo);
      const fine = fines[to]! * positive(overTo + times[row + to]!);
      if (fine < allowance && (!hasLimits || layout.hasRoom(task, to))) {
        this.move(task, to);
        this.noteRecord();
      } else if (allowance > -temperature) {
        this.allowance = allowance;
        this.tryEjecting(task, to);
      }
    }
  }

  /** Moves `task` to `to` if one of the tasks there can leave cheaply enough. */
  private tryEjecting(task: number, to: number): void {
    const { surcharges, fines, members, target } = this;
    const { layout } = this;
    const { nodeOf, load } = layout;
    const { nodes, times, hasLimits } = this.search.model;
    const { start, node: candidate } = this.candidates;
    const from = nodeOf[task]!;
    const overFrom = load[from]! - times[task * nodes + from]! - target;
    const overTo = load[to]! + times[task * nodes + to]! - target;
    const count = members.count[to]!;
    const first = to * members.stride + (count > MOST_EJECTIONS ? this.random.below(count - MOST_EJECTIONS + 1) : 0);
    const end = first + Math.min(count, MOST_EJECTIONS);

    let least = this.allowance;
    let ejected = NOWHERE;
    let refuge = NOWHERE;
    for (let member = first; member < end; member++) {
      const other = members.task[member]!;
      const row = other * nodes;
      const lifted = fines[to]! * positive(overTo - times[row + to]!) - surcharges[row + to]!;
      if (lifted >= least || (hasLimits && !layout.hasRoomInstead(task, to, other))) continue;

      const back = lifted + surcharges[row + from]! + fines[from]! * growth(overFrom, times[row + from]!);
      if (back < least && (!hasLimits || layout.hasRoomInstead(other, from, task))) {
        least = back;
        ejected = other;
        refuge = from;
      }
      for (let choice = start[other]!; choice < start[other + 1]!; choice++) {
        const next = candidate[choice]!;
        const onward =
          lifted + surcharges[row + next]! + fines[next]! * growth(load[next]! - target, times[row + next]!);
        if (onward >= least || next === to || next === from || (hasLimits && !layout.hasRoom(other, next))) continue;
        least = onward;
        ejected = other;
        refuge = next;
      }
    }
    if (ejected === NOWHERE) return;
    this.move(task, to);
    this.move(ejected, refuge);
    this.noteRecord();
  }

  private move(task: number, to: number): void {
    this.members.move(task, this.layout.nodeOf[task]!, to);
    this.layout.move(task, to);
  }

  private noteRecord(): void {
    const { load, nodeOf } = this.layout;
    const limit = this.makespan * (1 - 1e-10);
    for (let node = 0; node < load.length; node++) if (load[node]! >= limit) return;
    this.makespan = largest(load);
    this.record.set(nodeOf);
    this.aim();
  }
}

/** How much of `time` lies above the target, on a node that is `over` it already. */
function growth(over: number, time: number): number {
  return positive(over + time) - positive(over);
}

/** max(0, value) without a branch, which the processor could not predict. */
function positive(value: number): number {
  return (value + Math.abs(value)) * 0.5;
}
