import type { Problem } from '../../src/placement/index.ts';
import { Random } from '../../src/placement/random.ts';

export const CONSISTENCIES = ['consistent', 'semi-consistent', 'inconsistent'] as const;
type Consistency = (typeof CONSISTENCIES)[number];

function named(prefix: string, count: number): { id: string }[] {
  return Array.from({ length: count }, (_, index) => ({ id: `${prefix}${index}` }));
}

function uniform(seed: number): (least: number, most: number) => number {
  const random = new Random(seed);
  return (least, most) => least + (most - least) * random.fraction();
}

function fromTimes(times: number[][]): Problem {
  return { nodes: named('n', times[0]!.length), tasks: named('t', times.length), times };
}

/**
 * A matrix by the range-based recipe of Braun and others (2001): a task's base time times a factor for each node.
 * In a consistent one, a node that is faster for one task is faster for all; in a semi-consistent one, every other is.
 */
export function matrixProblem(tasks: number, nodes: number, consistency: Consistency, seed: number): Problem {
  const draw = uniform(seed);
  const isOrdered = (node: number): boolean =>
    consistency === 'consistent' || (consistency === 'semi-consistent' && node % 2 === 0);
  return fromTimes(
    Array.from({ length: tasks }, () => {
      const base = draw(1, 3000);
      const row = Array.from({ length: nodes }, () => base * draw(1, 1000));
      const ordered = row.filter((_, node) => isOrdered(node)).sort((a, b) => b - a);
      return row.map((time, node) => (isOrdered(node) ? ordered.pop()! : time));
    }),
  );
}

/** Nodes of unequal speed that are already partly in use, as in the paper. */
export function clusterProblem(tasks: number, nodes: number, seed: number): Problem {
  const draw = uniform(seed);
  return {
    nodes: named('n', nodes).map((node) => ({
      ...node,
      speed: draw(1, 2),
      free: { cpu: draw(0.4, 1), memory: draw(0.4, 1), disk: draw(0.4, 1), network: draw(0.4, 1) },
    })),
    tasks: named('t', tasks).map((task) => ({ ...task, work: draw(10, 100) })),
  };
}

/** As `clusterProblem`, but the tasks are the executors of five components, and those of one component are identical. */
export function topologyProblem(tasks: number, nodes: number, seed: number): Problem {
  const problem = clusterProblem(tasks, nodes, seed);
  const draw = uniform(seed + 1);
  const works = Array.from({ length: 5 }, () => draw(10, 100));
  return {
    ...problem,
    tasks: problem.tasks.map(({ id }) => ({ id, work: works[Math.floor(draw(0, works.length))]! })),
  };
}

/** Problems with few tasks to a node, by the name of their shape. */
export const SHAPES: Record<string, (tasks: number, nodes: number, seed: number) => Problem> = {
  'unequal speeds': clusterProblem,
  'five components': topologyProblem,
  consistent: (tasks, nodes, seed) => matrixProblem(tasks, nodes, 'consistent', seed),
  inconsistent: (tasks, nodes, seed) => matrixProblem(tasks, nodes, 'inconsistent', seed),
};

/** Adds slots and memory with only a tenth to spare. */
export function withTightLimits({ nodes, tasks, ...rest }: Problem, seed: number): Problem {
  const draw = uniform(seed);
  const slots = Math.ceil((1.1 * tasks.length) / nodes.length);
  const needy = tasks.map((task) => ({ ...task, memory: Math.round(draw(64, 1024)) }));
  const memory = Math.ceil((1.1 * needy.reduce((total, task) => total + task.memory, 0)) / nodes.length);
  return { ...rest, nodes: nodes.map((node) => ({ ...node, slots, memory })), tasks: needy };
}
