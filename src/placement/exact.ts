import { Layout } from './layout.ts';
import { bulkOf, descending, largest, type Model, NOWHERE, sum } from './model.ts';
import { sideCost } from './score.ts';
import { EPSILON, type Search } from './search.ts';

/** Beyond this many tasks, trying everything is hopeless. */
const MOST_TASKS = 40;

/**
 * Branch and bound, looking at no more than `effort` pairs of a task and a node, and only until `timeUsed` reaches 1.
 * True if it got through: then `search.best` is optimal or, if there is none, no valid placement exists.
 */
export function searchExactly(
  search: Search,
  prices: Float64Array,
  effort: number,
  timeUsed = (): number => 0,
): boolean {
  const { model } = search;
  if (model.tasks > MOST_TASKS) return false;
  const layout = new Layout(model);
  const order = descending(search.best ? model.shortest : bulkOf(model));
  const cheapest = Float64Array.from(order, (task) =>
    prices.reduce((least, price, node) => Math.min(least, layout.time(task, node) * price), Infinity),
  );
  const choices = order.map((task) =>
    [...prices.keys()]
      .filter((node) => layout.time(task, node) < Infinity)
      .sort((a, b) => prices[a]! * layout.time(task, a) - prices[b]! * layout.time(task, b)),
  );
  const count = new Uint8Array(model.nodes);
  const twins = twinsOf(model);
  const repeatsTwin = (node: number): boolean =>
    twins[node] !== NOWHERE && count[node] === 0 && count[twins[node]!] === 0;
  let left = effort;

  /** `floor` is the price-weighted mean load if every task still unplaced goes to its cheapest node. */
  function descend(depth: number, makespan: number, floor: number, side: number): boolean {
    if (Math.max(makespan, floor, search.lowerBound) + side >= search.cost * (1 - EPSILON)) return true;
    if (depth === model.tasks) {
      search.offer(layout.nodeOf);
      return true;
    }
    const task = order[depth]!;
    for (const node of choices[depth]!) {
      if (--left < 0 || (left % 16_384 === 0 && timeUsed() >= 1)) return false;
      if (!layout.fits(task, node) || repeatsTwin(node)) continue;
      const load = layout.load[node]!;
      const room = layout.freeMemory[node]!;
      const added = model.hasSideCosts ? sideCost(model, layout.nodeOf, task, node) : 0;
      const surcharge = prices[node]! * layout.time(task, node) - cheapest[depth]!;
      layout.put(task, node);
      count[node]!++;
      if (!descend(depth + 1, Math.max(makespan, layout.load[node]!), floor + surcharge, side + added)) return false;
      layout.take(task);
      count[node]!--;
      // Subtracting a long time again would leave a rounding error that is large beside a short one.
      layout.load[node] = load;
      layout.freeMemory[node] = room;
    }
    return true;
  }

  return descend(
    0,
    largest(model.busy),
    sum(cheapest) + sum(prices.map((price, node) => price * model.busy[node]!)),
    0,
  );
}

/** For each node, the one before it if nothing tells them apart. While both are empty, trying one is enough. */
function twinsOf({ nodes, times, busy, slots, memory, resources, home }: Model): Int32Array {
  const { names, stock } = resources;
  return Int32Array.from({ length: nodes }, (_, node) => {
    const isTwin =
      node > 0 &&
      [busy, slots, memory].every((values) => values[node] === values[node - 1]) &&
      names.every((_, kind) => stock[node * names.length + kind] === stock[(node - 1) * names.length + kind]) &&
      home.every(
        (at, task) => at !== node && at !== node - 1 && times[task * nodes + node] === times[task * nodes + node - 1],
      );
    return isTwin ? node - 1 : NOWHERE;
  });
}
