import { Refusal } from '../kernel/refusal.ts';
import { finishTime } from './baselines.ts';
import { searchExactly } from './exact.ts';
import { Layout, placeInOrder } from './layout.ts';
import { type Assignment, bulkOf, descending, largest, type Model, NOWHERE, sum } from './model.ts';
import { Random } from './random.ts';
import { needOf, ROUNDING_ALLOWANCE, totalNeeds } from './resources.ts';
import type { Problem } from './schema.ts';
import type { Search } from './search.ts';

const REPAIR_STEPS = 3_000_000;
const REPAIR_ROUNDS = 6;
const EXACT_EFFORT = 5_000_000;
const MOST_NAMED = 5;

/** Refuses a problem that simple counting shows to have no placement. */
export function checkCapacity({ problem, tasks, nodes, shortest, slots, memory, need, resources }: Model): void {
  if (tasks > 0 && nodes === 0) cannotPlace('there are no nodes');
  if (sum(slots) < tasks) cannotPlace(`there are ${tasks} tasks, but the nodes have ${sum(slots)} slots in all`);
  const stranded = problem.tasks[shortest.indexOf(Infinity)];
  if (stranded) cannotPlace(`task ${JSON.stringify(stranded.id)} ${whyStranded(problem, stranded)}`);
  if (sum(need) > sum(memory)) {
    const total = problem.nodes.reduce((all, node) => all + node.memory!, 0);
    cannotPlace(`the tasks need ${sum(need)} memory, but the nodes have ${total} in all`);
  }
  for (const [kind, wanted] of totalNeeds(resources).entries()) {
    const name = resources.names[kind]!;
    const total = problem.nodes.reduce((all, node) => all + stockOf(node, name), 0);
    if (wanted > total * ROUNDING_ALLOWANCE)
      cannotPlace(`the tasks need ${wanted} of ${JSON.stringify(name)}, but the nodes have ${total} in all`);
  }
}

function whyStranded({ nodes }: Problem, task: Problem['tasks'][number]): string {
  const open = nodes.filter(({ id, slots }) => slots !== 0 && (task.nodes?.includes(id) ?? true));
  if (open.length === 0) return 'lists no node that has slots';
  const limits = [
    { what: 'memory', need: task.memory ?? 0, stocks: open.map((node) => node.memory ?? Infinity) },
    ...Object.entries(task.resources ?? {}).map(([name, need]) => ({
      what: `of ${JSON.stringify(name)}`,
      need,
      stocks: open.map((node) => stockOf(node, name)),
    })),
  ].filter(({ need, stocks }) => need > Math.min(...stocks));
  const unmet = limits.find(({ need, stocks }) => need > Math.max(...stocks));
  if (unmet)
    return `needs ${unmet.need} ${unmet.what}, but no node that may take it has more than ${Math.max(...unmet.stocks)}`;
  const needs = limits.map(({ need, what }) => `${need} ${what}`);
  return `needs ${needs.join(' and ')}, but no node that may take it has all of that`;
}

function stockOf({ resources = {} }: Problem['nodes'][number], name: string): number {
  return Object.hasOwn(resources, name) ? resources[name]! : 0;
}

/** For when an algorithm ran out of room: finds any valid placement, whatever its makespan, or refuses the problem. */
export function pack(search: Search): void {
  const { model } = search;
  const bulkiestFirst = descending(bulkOf(model));
  search.offer(placeInOrder(model, bulkiestFirst, finishTime));
  if (!search.best) search.offer(placeInOrder(model, bulkiestFirst, (layout, _, node) => layout.freeMemory[node]!));
  if (!search.best) search.offer(repair(model, bulkiestFirst));
  if (search.best) return;

  const isProven = searchExactly(search, new Float64Array(model.nodes).fill(1 / model.nodes), EXACT_EFFORT);
  if (search.best) return;
  const limits = [
    model.slots.some(Number.isFinite) && 'slots',
    model.memory.some(Number.isFinite) && 'memory',
    ...scarcest(model),
    model.problem.tasks.some((task) => task.nodes) && 'allowed nodes',
  ];
  const within = `within the limits on ${limits.filter(Boolean).join(' and ')}`;
  cannotPlace(isProven ? `no arrangement stays ${within}` : `the search found no arrangement ${within}`);
}

/** The resources to name in a refusal: of those that some node could run out of, the ones with least to spare. */
function scarcest({ nodes, resources }: Model): string[] {
  const { names, stock } = resources;
  const scarcity = totalNeeds(resources).map((wanted, kind) => {
    const stocks = Float64Array.from({ length: nodes }, (_, node) => stock[node * names.length + kind]!);
    return stocks.some((held) => held < wanted) ? wanted / sum(stocks) : 0;
  });
  const scarce = descending(scarcity).filter((kind) => scarcity[kind]! > 0);
  const named = scarce.slice(0, MOST_NAMED).map((kind) => JSON.stringify(names[kind]));
  return scarce.length > MOST_NAMED ? [...named, 'other resources'] : named;
}

/** Overfills the nodes, then anneals the excess away with moves and swaps. */
function repair(model: Model, order: number[]): Assignment | undefined {
  const { tasks, nodes, need, resources } = model;
  const { names, start, kind, amount } = resources;
  const layout = new Layout(model);
  const { nodeOf, freeSlots, freeMemory, freeResources } = layout;
  const random = new Random(0);
  const unit = largest(need) || 1;
  const units = new Float64Array(names.length);
  for (const [entry, wanted] of amount.entries()) units[kind[entry]!] = Math.max(units[kind[entry]!]!, wanted);
  const rise = (free: number, taken: number): number => Math.max(0, taken - free) - Math.max(0, -free);

  /** How much more `node` is overfilled when one task comes and another goes. Either may be `NOWHERE`. */
  function growth(node: number, coming: number, going: number): number {
    const [comes, goes] = [coming !== NOWHERE, going !== NOWHERE];
    const memory = (comes ? need[coming]! : 0) - (goes ? need[going]! : 0);
    let total = rise(freeSlots[node]!, +comes - +goes) + rise(freeMemory[node]!, memory) / unit;
    for (let entry = comes ? start[coming]! : 0; comes && entry < start[coming + 1]!; entry++) {
      const taken = amount[entry]! - (goes ? needOf(resources, going, kind[entry]!) : 0);
      total += rise(freeResources[node * names.length + kind[entry]!]!, taken) / units[kind[entry]!]!;
    }
    for (let entry = goes ? start[going]! : 0; goes && entry < start[going + 1]!; entry++) {
      if (comes && needOf(resources, coming, kind[entry]!) > 0) continue;
      total += rise(freeResources[node * names.length + kind[entry]!]!, -amount[entry]!) / units[kind[entry]!]!;
    }
    return total;
  }

  for (const task of order) {
    const allowed = [...freeSlots.keys()].filter((node) => layout.time(task, node) < Infinity);
    const roomier = (a: number, b: number): number =>
      (growth(a, task, NOWHERE) - growth(b, task, NOWHERE) || freeMemory[b]! - freeMemory[a]!) > 0 ? b : a;
    layout.put(task, allowed.reduce(roomier));
  }
  const isMended = (): boolean => nodeOf.every((_, task) => layout.isCovered(task));
  if (isMended()) return nodeOf;

  const stepsPerRound = Math.min(REPAIR_STEPS, 2000 * tasks * nodes) / REPAIR_ROUNDS;
  for (let step = 0; step < stepsPerRound * REPAIR_ROUNDS; step++) {
    let task = random.below(tasks);
    for (let tries = step % 16; tries > 0 && layout.isCovered(task); tries--) task = random.below(tasks);
    const drawn = random.below(tasks);
    const other = random.below(3) > 0 ? drawn : NOWHERE;
    const isSwap = other !== NOWHERE;
    const from = nodeOf[task]!;
    const to = isSwap ? nodeOf[other]! : random.below(nodes);
    if (to === from || layout.time(task, to) === Infinity || (isSwap && layout.time(other, from) === Infinity))
      continue;
    const change = growth(to, task, other) + growth(from, other, task);
    if (change > 0 && change > random.exponential() * 0.03 * (1 - ((step / stepsPerRound) % 1)) ** 3) continue;
    layout.move(task, to);
    if (isSwap) layout.move(other, from);
    if (change < 0 && isMended()) return nodeOf;
  }
  return undefined;
}

function cannotPlace(reason: string): never {
  throw new Refusal('invalid', `The tasks cannot be placed: ${reason}.`);
}
