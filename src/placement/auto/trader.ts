import { Layout } from '../layout.ts';
import { type Assignment, largest, NOWHERE, sum } from '../model.ts';
import type { Random } from '../random.ts';
import { sideChange } from '../score.ts';
import type { Search } from '../search.ts';
import { along, type TraderCooling } from './cooling.ts';
import { Members } from './members.ts';

/** The work of one iteration, where a step counts one and each link that it reads a little more. */
const EFFORT_PER_ITERATION = 8000;
const EFFORT_PER_LINK = 0.05;
const LARGEST_GROUP = 12;
const [GROUP_CHANCE, SWAP_CHANCE] = [0.25, 0.6];

/**
 * Anneals the whole cost, trading makespan against traffic and moving. The makespan is softened to
 * s · ln Σ exp(load / s), so that a step is rewarded for relieving any full node, not only the fullest.
 * A step sends a task, or a group that talks, to another node, and may bring another back.
 */
export class Trader {
  private readonly search: Search;
  private readonly random: Random;
  private readonly cooling: TraderCooling;
  private readonly layout: Layout;
  private readonly members: Members;
  private readonly record: Assignment;
  /** exp((load - peak) / softness) for each node. */
  private readonly terms: Float64Array;
  /** The tasks that the step under trial has moved. */
  private readonly moved = new Int32Array(2 * LARGEST_GROUP);
  private movedCount = 0;
  private recordCost = Number.NaN;
  private side = Number.NaN;
  private effort = Number.NaN;
  private softness = Number.NaN;
  private peak = Number.NaN;
  private termSum = Number.NaN;

  constructor(search: Search, cooling: TraderCooling) {
    this.search = search;
    this.random = search.random;
    this.cooling = cooling;
    this.layout = new Layout(search.model, search.best);
    this.record = this.layout.nodeOf.slice();
    this.recordCost = search.cost;
    this.side = search.cost - search.makespan;
    this.members = new Members(search.model.nodes, this.record, Int32Array.from(this.record.keys()));
    this.terms = new Float64Array(search.model.nodes);
  }

  /** `progress` runs from 0 to 1 over one cooling. */
  iterate(progress: number): void {
    const temperature = along(this.cooling.temperature, progress);
    this.softness = along(this.cooling.softness, progress);
    this.rescale();
    for (this.effort = 0; this.effort < EFFORT_PER_ITERATION; this.effort++) this.step(temperature);
    if (this.recordCost < this.search.cost) this.search.offer(this.record);
  }

  private step(temperature: number): void {
    const { random, layout, members } = this;
    const { nodeOf, freeSlots } = layout;
    const task = random.below(nodeOf.length);
    const from = nodeOf[task]!;
    const to = this.destination(task);
    if (to === from) return;

    const size = random.fraction() < GROUP_CHANCE ? 2 + random.below(LARGEST_GROUP - 1) : 1;
    const isSwap = members.count[to]! > 0 && (freeSlots[to]! < 1 || random.fraction() < SWAP_CHANCE);
    this.movedCount = 0;
    let side = this.send(task, to, size);
    const sent = this.movedCount;
    if (isSwap) side += this.send(members.pick(to, random.fraction()), from, sent);

    let fits = true;
    for (let index = 0; fits && index < this.movedCount; index++) fits = layout.isCovered(this.moved[index]!);
    const isTaken = fits && this.admitLoads(from, to, temperature * random.exponential() - side);
    for (let index = 0; index < this.movedCount; index++) {
      const other = this.moved[index]!;
      const origin = index < sent ? from : to;
      if (isTaken) members.move(other, origin, nodeOf[other]!);
      else layout.move(other, origin);
    }
    if (!isTaken) return;
    this.side += side;
    this.noteRecord();
  }

  /** Takes in the new loads of two nodes, unless they raise the soft makespan by `allowance` or more. */
  private admitLoads(from: number, to: number, allowance: number): boolean {
    const { terms, softness, peak } = this;
    const { load } = this.layout;
    const termFrom = Math.exp((load[from]! - peak) / softness);
    const termTo = Math.exp((load[to]! - peak) / softness);
    // Rounding can hide the other nodes beside one far fuller; the floor keeps that from looking like a vast gain.
    const termSum = Math.max(this.termSum - terms[from]! - terms[to]!, 1e-12 * this.termSum) + termFrom + termTo;
    if (!(softness * Math.log(termSum / this.termSum) < allowance)) return false;
    terms[from] = termFrom;
    terms[to] = termTo;
    this.termSum = termSum;
    if (termSum < 1e-3 || termSum > 1e6) this.rescale();
    return true;
  }

  /** Its current node, the node of a task that it talks to, or any node. */
  private destination(task: number): number {
    const { home, links, nodes } = this.search.model;
    const draw = this.random.fraction();
    const degree = links.start[task + 1]! - links.start[task]!;
    if (draw < 0.2 && home[task] !== NOWHERE && home[task] !== this.layout.nodeOf[task]) return home[task]!;
    if (draw < 0.6 && degree > 0)
      return this.layout.nodeOf[links.peer[links.start[task]! + this.random.below(degree)]!]!;
    return this.random.below(nodes);
  }

  /** Moves `task` and tasks linked to it on the same node, `size` at most. Returns the change in side costs. */
  private send(task: number, to: number, size: number): number {
    const { layout, moved } = this;
    const { start, peer } = this.search.model.links;
    const from = layout.nodeOf[task]!;
    const first = this.movedCount;
    let side = this.shift(task, to);
    for (let index = first; index < this.movedCount && this.movedCount < first + size; index++) {
      const end = start[moved[index]! + 1]!;
      for (let link = start[moved[index]!]!; link < end && this.movedCount < first + size; link++) {
        if (layout.nodeOf[peer[link]!] === from && !this.hasMoved(peer[link]!)) side += this.shift(peer[link]!, to);
      }
    }
    return side;
  }

  private hasMoved(task: number): boolean {
    for (let index = 0; index < this.movedCount; index++) if (this.moved[index] === task) return true;
    return false;
  }

  private shift(task: number, to: number): number {
    const { layout } = this;
    const { model } = layout;
    if (layout.time(task, to) >= this.recordCost) return Infinity;
    const side = sideChange(model, layout.nodeOf, task, to);
    this.effort += EFFORT_PER_LINK * (model.links.start[task + 1]! - model.links.start[task]!);
    this.moved[this.movedCount++] = task;
    layout.move(task, to);
    return side;
  }

  private rescale(): void {
    const { load } = this.layout;
    this.peak = largest(load);
    for (let node = 0; node < load.length; node++)
      this.terms[node] = Math.exp((load[node]! - this.peak) / this.softness);
    this.termSum = sum(this.terms);
  }

  private noteRecord(): void {
    const { load, nodeOf } = this.layout;
    const limit = this.recordCost * (1 - 1e-10) - this.side;
    for (let node = 0; node < load.length; node++) if (load[node]! >= limit) return;
    this.recordCost = largest(load) + this.side;
    this.record.set(nodeOf);
  }
}
