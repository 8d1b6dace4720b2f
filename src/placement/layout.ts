import { type Assignment, type Model, NOWHERE } from './model.ts';
import { covers, release } from './resources.ts';

/** An assignment in the making, with what it uses of each node. */
export class Layout {
  readonly model: Model;
  readonly nodeOf: Assignment;
  readonly load: Float64Array;
  readonly freeSlots: Float64Array;
  readonly freeMemory: Float64Array;
  readonly freeResources: Float64Array;

  constructor(model: Model, from?: Assignment) {
    this.model = model;
    this.nodeOf = new Int32Array(model.tasks).fill(NOWHERE);
    this.load = model.busy.slice();
    this.freeSlots = model.slots.slice();
    this.freeMemory = model.memory.slice();
    this.freeResources = model.resources.stock.slice();
    for (let task = 0; from && task < model.tasks; task++) this.put(task, from[task]!);
  }

  time(task: number, node: number): number {
    return this.model.times[task * this.model.nodes + node]!;
  }

  fits(task: number, node: number): boolean {
    return this.hasRoom(task, node) && this.time(task, node) < Infinity;
  }

  /** Whether the node's slots, memory and resources allow one more task. */
  hasRoom(task: number, node: number): boolean {
    const { need, hasResources, resources } = this.model;
    if (this.freeSlots[node]! < 1 || this.freeMemory[node]! < need[task]!) return false;
    return !hasResources || covers(resources, this.freeResources, task, node);
  }

  /** Whether they allow `task` in place of `leaving`. */
  hasRoomInstead(task: number, node: number, leaving: number): boolean {
    const { need, hasResources, resources } = this.model;
    if (this.freeMemory[node]! + need[leaving]! < need[task]!) return false;
    return !hasResources || covers(resources, this.freeResources, task, node, leaving);
  }

  /** Whether a placed task's node has enough of all that the task takes. */
  isCovered(task: number): boolean {
    const node = this.nodeOf[task]!;
    const { names, start, kind } = this.model.resources;
    for (let entry = start[task]!; entry < start[task + 1]!; entry++)
      if (this.freeResources[node * names.length + kind[entry]!]! < 0) return false;
    return this.freeSlots[node]! >= 0 && this.freeMemory[node]! >= 0;
  }

  put(task: number, node: number): void {
    this.nodeOf[task] = node;
    this.load[node]! += this.time(task, node);
    this.freeSlots[node]!--;
    this.freeMemory[node]! -= this.model.need[task]!;
    if (this.model.hasResources) release(this.model.resources, this.freeResources, task, node, -1);
  }

  take(task: number): void {
    const node = this.nodeOf[task]!;
    this.nodeOf[task] = NOWHERE;
    this.load[node]! -= this.time(task, node);
    this.freeSlots[node]!++;
    this.freeMemory[node]! += this.model.need[task]!;
    if (this.model.hasResources) release(this.model.resources, this.freeResources, task, node, 1);
  }

  move(task: number, node: number): void {
    this.take(task);
    this.put(task, node);
  }
}

/** Whether every task is placed within every hard limit. */
export function isValid(model: Model, nodeOf: Assignment): boolean {
  const layout = new Layout(model);
  for (let task = 0; task < model.tasks; task++) {
    if (nodeOf[task] === NOWHERE || !layout.fits(task, nodeOf[task]!)) return false;
    layout.put(task, nodeOf[task]!);
  }
  return true;
}

/**
 * Places tasks one by one, each where `badness` is least among the nodes with room. Nothing if one has no room.
 * `layout` holds the tasks that are placed already.
 */
export function placeInOrder(
  model: Model,
  order: Iterable<number>,
  badness: (layout: Layout, task: number, node: number) => number,
  layout = new Layout(model),
): Assignment | undefined {
  for (const task of order) {
    let chosen = NOWHERE;
    let least = Infinity;
    for (let node = 0; node < model.nodes; node++) {
      if (!layout.fits(task, node)) continue;
      const value = badness(layout, task, node);
      if (chosen === NOWHERE || value < least) {
        chosen = node;
        least = value;
      }
    }
    if (chosen === NOWHERE) return undefined;
    layout.put(task, chosen);
  }
  return layout.nodeOf;
}
