import { covers, type Resources, ROUNDING_ALLOWANCE, resourcesOf, totalNeeds } from './resources.ts';
import type { Problem } from './schema.ts';

/** A node with no free CPU counts as having this much: it is the last resort, and its times stay finite. */
const LEAST_FREE_CPU = 1e-6;
const DEFAULT_TRAFFIC_COST = 0.001;
/** By default a move wastes this share of a typical task's time, and the nodes bear that together. */
const DEFAULT_MOVE_SHARE = 0.1;

export const NOWHERE = -1;

/** The node of each task, by index. */
export type Assignment = Int32Array;

/** A checked problem in typed arrays, with tasks and nodes as indexes. */
export type Model = {
  readonly problem: Problem;
  readonly tasks: number;
  readonly nodes: number;
  /** At `task * nodes + node`; infinite where the task could not run even alone. */
  readonly times: Float64Array;
  /** Each task's least time on any node. */
  readonly shortest: Float64Array;
  readonly busy: Float64Array;
  /** Whether a node has no free CPU, and no given times say otherwise. */
  readonly isStarved: readonly boolean[];
  readonly slots: Float64Array;
  readonly memory: Float64Array;
  readonly need: Float64Array;
  readonly resources: Resources;
  readonly hasResources: boolean;
  /** Whether slots, memory or resources can keep a task off a node. */
  readonly hasLimits: boolean;
  /** Each task's current node, or `NOWHERE`. */
  readonly home: Assignment;
  readonly moveCost: Float64Array;
  readonly trafficCost: number;
  readonly links: Links;
  /** Whether the cost can differ from the makespan. */
  readonly hasSideCosts: boolean;
  /** Whether every load is a whole number. */
  readonly hasWholeTimes: boolean;
};

/** A task's links are `start[task]` up to `start[task + 1]`. Each is listed at both of its ends. */
type Links = { readonly start: Int32Array; readonly peer: Int32Array; readonly rate: Float64Array };

export function modelOf(problem: Problem): Model {
  const { tasks, nodes, trafficCost = DEFAULT_TRAFFIC_COST } = problem;
  const nodeIndex = indexById(nodes);
  const need = Float64Array.from(tasks, (task) => task.memory ?? 0);
  const allowance = need.every(Number.isInteger) ? 1 : ROUNDING_ALLOWANCE;
  const memory = Float64Array.from(nodes, (node) => (node.memory ?? Infinity) * allowance);
  const busy = Float64Array.from(nodes, (node) => node.busy ?? 0);
  const slots = Float64Array.from(nodes, (node) => node.slots ?? Infinity);
  const resources = resourcesOf(problem);
  const hasResources = resources.names.length > 0;

  const times = new Float64Array(tasks.length * nodes.length).fill(Infinity);
  const shortest = new Float64Array(tasks.length).fill(Infinity);
  const everyNode = [...nodes.keys()];
  for (const [task, { nodes: allowed }] of tasks.entries()) {
    for (const node of allowed?.map((id) => nodeIndex.get(id)!) ?? everyNode) {
      if (slots[node] === 0 || need[task]! > memory[node]!) continue;
      if (hasResources && !covers(resources, resources.stock, task, node)) continue;
      const time = expectedTime(problem, task, node);
      times[task * nodes.length + node] = time;
      if (time < shortest[task]!) shortest[task] = time;
    }
  }

  const current = new Map(Object.entries(problem.current ?? {}));
  const home = Int32Array.from(tasks, ({ id }) => nodeIndex.get(current.get(id)!) ?? NOWHERE);
  const usualMoveCost = problem.moveCost ?? (DEFAULT_MOVE_SHARE * sum(shortest)) / tasks.length / nodes.length;
  const moveCost = Float64Array.from(tasks, (task) => (current.has(task.id) ? (task.moveCost ?? usualMoveCost) : 0));
  const links = linksOf(problem);
  return {
    problem,
    tasks: tasks.length,
    nodes: nodes.length,
    times,
    shortest,
    busy,
    isStarved: nodes.map(({ free }) => free?.cpu === 0 && !problem.times),
    slots,
    memory,
    need,
    resources,
    hasResources,
    hasLimits: hasResources || slots.some(Number.isFinite) || memory.some(Number.isFinite),
    home,
    moveCost,
    trafficCost,
    links,
    hasSideCosts: sum(moveCost) + trafficCost * sum(links.rate) > 0,
    hasWholeTimes: [times, busy].every((values) => values.every((value) => Math.floor(value) === value)),
  };
}

/** The paper's et(i, j): what the task needs over what the node has left, unless the time is given. */
export function expectedTime({ tasks, nodes, times }: Problem, task: number, node: number): number {
  if (times) return times[task]![node]!;
  const { speed = 1, free } = nodes[node]!;
  return (tasks[task]!.work ?? 1) / (speed * Math.max(free?.cpu ?? 1, LEAST_FREE_CPU));
}

function linksOf({ tasks, traffic = [] }: Problem): Links {
  const taskIndex = indexById(tasks);
  const rates = tasks.map(() => new Map<number, number>());
  for (const { from, to, rate = 1 } of traffic) {
    if (from === to || rate === 0) continue;
    const [a, b] = [taskIndex.get(from)!, taskIndex.get(to)!];
    const both = (rates[a]!.get(b) ?? 0) + rate;
    rates[a]!.set(b, both);
    rates[b]!.set(a, both);
  }
  const start = new Int32Array(tasks.length + 1);
  for (const [task, { size }] of rates.entries()) start[task + 1] = start[task]! + size;
  return {
    start,
    peer: Int32Array.from(rates.flatMap((peers) => [...peers.keys()])),
    rate: Float64Array.from(rates.flatMap((peers) => [...peers.values()])),
  };
}

/** For each task, the largest share that it takes of all the tasks' need of memory or of one resource. */
export function bulkOf({ need, resources }: Model): Float64Array {
  const { start, kind, amount } = resources;
  const totals = totalNeeds(resources);
  const allMemory = sum(need) || 1;
  return need.map((memory, task) => {
    let most = memory / allMemory;
    for (let entry = start[task]!; entry < start[task + 1]!; entry++)
      most = Math.max(most, amount[entry]! / totals[kind[entry]!]!);
    return most;
  });
}

function indexById(items: readonly { id: string }[]): Map<string, number> {
  return new Map(items.map(({ id }, index) => [id, index]));
}

export function sum(values: Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]!;
  return total;
}

/** The largest of some numbers that are not negative; 0 if there are none. */
export function largest(values: Float64Array): number {
  let most = 0;
  for (let index = 0; index < values.length; index++) if (values[index]! > most) most = values[index]!;
  return most;
}

/** Indexes from the largest value to the smallest; equal values keep their order. */
export function descending(values: Float64Array): number[] {
  return [...values.keys()].sort((a, b) => values[b]! - values[a]!);
}
