import { z } from 'zod';
import {
  MAX_AMOUNT,
  MAX_ANTS,
  MAX_EXPONENT,
  MAX_ID_LENGTH,
  MAX_ITERATIONS,
  MAX_TIME_MS,
  MIN_SPEED,
} from '../kernel/limits.ts';

export const ALGORITHMS = ['auto', 'paper', 'standard', 'greedy', 'round-robin'] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

const id = z.string().min(1).max(MAX_ID_LENGTH);
const amount = z.number().min(0).max(MAX_AMOUNT);
const share = z.number().min(0).max(1);
const exponent = z.number().min(0).max(MAX_EXPONENT);
const resources = z.record(z.string(), amount);
const shares = z.strictObject({ cpu: share, memory: share, disk: share, network: share });

export const freeSchema = z.object(shares.shape).partial();

const node = z.object({
  id,
  speed: z.number().min(MIN_SPEED).max(MAX_AMOUNT).optional(),
  slots: z.int().min(0).optional().describe('The most tasks that it may take.'),
  memory: amount.optional().describe('The most memory that its tasks may need together.'),
  resources: resources
    .optional()
    .describe('The most of each resource that its tasks may need together. It has none of any other.'),
  busy: amount.optional().describe('The load that it already carries, in units of time.'),
  free: freeSchema.optional().describe('The share of each resource that is free.'),
});

const task = z.object({
  id,
  work: amount.optional(),
  memory: amount.optional(),
  resources: resources.optional().describe('What it needs of each named resource.'),
  nodes: z.array(id).optional().describe('The only nodes that may take it.'),
  moveCost: amount.optional().describe('The cost of taking this task off its current node.'),
});

const traffic = z.object({ from: id, to: id, rate: amount.optional() });

export const ITEM_SCHEMAS = { nodes: node, tasks: task, traffic };

export const problemSchema = z.object({
  nodes: z.array(node),
  tasks: z.array(task),
  times: z.array(z.array(amount)).optional().describe('One row for each task, one column for each node.'),
  traffic: z.array(traffic).optional(),
  trafficCost: amount.optional().describe('The cost of one unit of rate between two nodes, in units of time.'),
  current: z.record(id, id).optional().describe('The node that each task runs on now.'),
  moveCost: amount.optional().describe('The cost of taking a task off its current node, in units of time.'),
});
export type Problem = z.infer<typeof problemSchema>;

const colonySchema = z.strictObject({
  ants: z.int().min(1).max(MAX_ANTS),
  alpha: exponent,
  beta: exponent,
  heuristic: z.enum(['finish-time', 'task-time']),
  deposit: amount.positive(),
  evaporation: z.union([share, z.literal('sigmoid')], 'must be a number from 0 to 1, or "sigmoid"'),
  sigmoidMiddle: amount,
  sigmoidWidth: amount.positive(),
  nodePheromone: z.boolean(),
  weights: shares.refine(
    ({ cpu, memory, disk, network }) => Math.abs(cpu + memory + disk + network - 1) < 1e-6,
    'must add up to 1',
  ),
  loadFactor: z.boolean(),
});
export type ColonySettings = z.infer<typeof colonySchema>;

export const settingsSchema = z.strictObject({
  algorithm: z.enum(ALGORITHMS).optional(),
  seed: z.int().optional(),
  timeMs: z.number().min(0).max(MAX_TIME_MS).optional().describe('How long the search may take.'),
  iterations: z.int().min(1).max(MAX_ITERATIONS).optional().describe('A budget that makes the answer repeatable.'),
  colony: colonySchema.partial().optional().describe('For the algorithms "paper" and "standard".'),
});
export type Settings = z.infer<typeof settingsSchema>;

const score = z.object({
  makespan: z.number().describe('The largest load of a node.'),
  cost: z.number().describe('The makespan plus the costs of traffic between nodes and of moving.'),
});

export const placementSchema = z.object({
  assignment: z.record(z.string(), z.string()).describe('The node of each task.'),
  ...score.shape,
  lowerBound: z.number().describe('No valid placement has a smaller makespan.'),
  loads: z.record(z.string(), z.number()).describe('For each node, `busy` plus the times of its tasks.'),
  crossingRate: z.number().describe('The sum of the rates between tasks on different nodes.'),
  moved: z.int().describe('How many tasks leave their current node.'),
  current: score
    .extend({ valid: z.boolean().describe('Whether it keeps to every hard limit.') })
    .optional()
    .describe('The score of `current`, if that names every task.'),
  algorithm: z.enum(ALGORITHMS),
  seed: z.int(),
});
export type Placement = z.infer<typeof placementSchema>;
