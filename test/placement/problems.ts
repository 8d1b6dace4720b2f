import fc from 'fast-check';
import type { Problem } from '../../src/placement/index.ts';

export function fromTimes(times: number[][]): Problem {
  return {
    nodes: times[0]!.map((_, node) => ({ id: `n${node}` })),
    tasks: times.map((_, task) => ({ id: `t${task}` })),
    times,
  };
}

const sometimes = <T>(values: fc.Arbitrary<T>) => fc.option(values, { nil: undefined, freq: 2 });
const listOf = <T>(length: number, values: fc.Arbitrary<T>) =>
  fc.array(values, { minLength: length, maxLength: length });

/** Problems with any mix of the features. Many have limits so tight that nothing fits. */
export function problems(mostTasks: number, mostNodes: number): fc.Arbitrary<Problem> {
  const sizes = fc.tuple(
    fc.integer({ min: 1, max: mostTasks }),
    fc.integer({ min: 1, max: mostNodes }),
    fc.constantFrom(1, 7),
    fc.boolean(),
  );
  return sizes.chain(([tasks, nodes, divisor, hasResources]) => {
    const amount = fc.integer({ min: 0, max: 60 }).map((value) => value / divisor);
    const nodeId = fc.nat(nodes - 1).map((index) => `n${index}`);
    const taskId = fc.nat(tasks - 1).map((index) => `t${index}`);
    const share = Math.ceil(tasks / nodes);
    const resources = (values: fc.Arbitrary<number>) =>
      fc.record({ gpu: values, 'disk.gb': values }, { requiredKeys: [] });
    const stock = fc.record({ gpu: fc.nat(6 * share), 'disk.gb': fc.nat(6 * share) });
    const node = fc.record({
      resources: fc.oneof({ arbitrary: stock, weight: 5 }, resources(fc.nat(share))),
      speed: sometimes(fc.constantFrom(0.5, 2, 3)),
      slots: sometimes(fc.nat(2 * share)),
      memory: sometimes(fc.nat(10 * share)),
      busy: sometimes(amount),
      free: sometimes(fc.record({ cpu: fc.constantFrom(0, 0.25, 1) })),
    });
    const task = fc.record({
      work: sometimes(amount),
      memory: sometimes(fc.nat(9)),
      resources: hasResources ? resources(fc.nat(6).map((halves) => halves / 2)) : fc.constant(undefined),
      nodes: fc.oneof(
        { arbitrary: fc.constant(undefined), weight: 8 },
        fc.array(nodeId, { minLength: 1, maxLength: 3 }),
      ),
      moveCost: sometimes(amount),
    });
    return fc.record({
      nodes: fc
        .oneof(
          listOf(nodes, node),
          stock.map((resources) => Array(nodes).fill({ resources })),
        )
        .map((all) => all.map((one, index) => ({ ...one, id: `n${index}` }))),
      tasks: listOf(tasks, task).map((all) => all.map((one, index) => ({ ...one, id: `t${index}` }))),
      times: sometimes(listOf(tasks, listOf(nodes, amount))),
      traffic: sometimes(fc.array(fc.record({ from: taskId, to: taskId, rate: amount }), { maxLength: 2 * tasks })),
      trafficCost: fc.constantFrom(0.01, 1),
      current: sometimes(fc.dictionary(taskId, nodeId, { maxKeys: tasks })),
      moveCost: amount,
    });
  });
}

/** The manual's rules, worked out from the problem alone. Nothing if a hard limit is broken. */
export function judge(problem: Problem, assignment: Record<string, string>) {
  const loads = [];
  let placed = 0;
  for (const [column, node] of problem.nodes.entries()) {
    const mine = [...problem.tasks.entries()].filter(([, { id }]) => assignment[id] === node.id);
    placed += mine.length;
    if (mine.length > (node.slots ?? Infinity)) return undefined;
    if (mine.reduce((all, [, task]) => all + (task.memory ?? 0), 0) > (node.memory ?? Infinity)) return undefined;
    const left = new Map(Object.entries(node.resources ?? {}));
    for (const [name, need] of mine.flatMap(([, task]) => Object.entries(task.resources ?? {})))
      left.set(name, (left.get(name) ?? 0) - need);
    if ([...left.values()].some((amount) => amount < 0)) return undefined;
    if (mine.some(([, task]) => task.nodes && !task.nodes.includes(node.id))) return undefined;
    const power = (node.speed ?? 1) * Math.max(node.free?.cpu ?? 1, 1e-6);
    const times = mine.map(([row, task]) => problem.times?.[row]?.[column] ?? (task.work ?? 1) / power);
    loads.push(times.reduce((all, time) => all + time, node.busy ?? 0));
  }
  if (placed < problem.tasks.length) return undefined;
  const makespan = Math.max(...loads);
  let cost = makespan;
  for (const { from, to, rate = 1 } of problem.traffic ?? []) {
    if (assignment[from] !== assignment[to]) cost += rate * problem.trafficCost!;
  }
  for (const { id, moveCost = problem.moveCost! } of problem.tasks) {
    if (problem.current?.[id] && problem.current[id] !== assignment[id]) cost += moveCost;
  }
  return { makespan, cost };
}

/** The least makespan and the least cost over every valid placement; infinite if there is none. */
export function bruteForce(problem: Problem) {
  const { tasks, nodes } = problem;
  const least = { makespan: Infinity, cost: Infinity };
  for (let code = 0; code < nodes.length ** tasks.length; code++) {
    const nodeOf = (index: number) => nodes[Math.floor(code / nodes.length ** index) % nodes.length]!.id;
    const score = judge(problem, Object.fromEntries(tasks.map(({ id }, index) => [id, nodeOf(index)])));
    least.makespan = Math.min(least.makespan, score?.makespan ?? Infinity);
    least.cost = Math.min(least.cost, score?.cost ?? Infinity);
  }
  return least;
}
