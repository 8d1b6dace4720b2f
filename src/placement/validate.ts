import { z } from 'zod';
import {
  MAX_AMOUNT,
  MAX_ID_LENGTH,
  MAX_PAIRS,
  MAX_PLACEMENT_NODES,
  MAX_PLACEMENT_RESOURCES,
  MAX_PLACEMENT_TASKS,
  MAX_TRAFFIC_ENTRIES,
} from '../kernel/limits.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import { findMisspelling } from './misspelling.ts';
import { freeSchema, ITEM_SCHEMAS, type Problem, problemSchema, type Settings, settingsSchema } from './schema.ts';

// The matrix is checked in place, not copied, and `current` by hand because zod drops a key named `__proto__`.
const outline = problemSchema.extend({ times: z.unknown().optional(), current: z.unknown().optional() });
const amountSchema = z.number().min(0).max(MAX_AMOUNT);

/** Returns the problem, or throws a `Refusal` that names the first fault and its place. */
export function checkProblem(input: unknown): Problem {
  if (!isObject(input)) throw new Refusal('invalid', 'A problem is an object with "nodes" and "tasks".');
  checkSize(lengthOf(input.tasks), lengthOf(input.nodes), lengthOf(input.traffic));
  const { nodes, tasks, times, traffic = [], current } = parse(outline, input);
  checkSpellings(input as Problem);
  checkResources(input as Problem);
  const knownNode = idCheck('node', nodes);
  const knownTask = idCheck('task', tasks);

  if (times !== undefined) checkTimes(times, tasks.length, nodes.length);
  for (const [index, task] of tasks.entries()) {
    for (const node of task.nodes ?? []) knownNode(node, `tasks[${index}].nodes`);
  }
  for (const [index, { from, to }] of traffic.entries()) {
    knownTask(from, `traffic[${index}].from`);
    knownTask(to, `traffic[${index}].to`);
  }
  if (current !== undefined && !isObject(current)) refuse('current', 'must be an object from task ids to node ids');
  for (const [task, node] of Object.entries(current ?? {})) {
    knownTask(task, 'current');
    knownNode(node, `current[${show(task)}]`);
  }
  return input as Problem;
}

export function checkSettings(input: unknown): Settings {
  return parse(settingsSchema, input);
}

/** Takes apart a request or file that holds a problem and, beside it, settings. */
export function checkRequest(input: unknown): { problem: Problem; settings: Settings } {
  if (!isObject(input)) return { problem: checkProblem(input), settings: {} };
  checkSpelling(input, settingsSchema, 'The input');
  const { algorithm, seed, timeMs, iterations, colony, ...problem } = input;
  return { settings: checkSettings({ algorithm, seed, timeMs, iterations, colony }), problem: checkProblem(problem) };
}

export function parseJson(text: string, what = 'The problem'): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal('malformed', `${what} is not JSON: ${messageOf(error)}`);
  }
}

export function checkSize(tasks: number, nodes: number, traffic = 0): void {
  const sizes = [
    [tasks, MAX_PLACEMENT_TASKS, 'tasks'],
    [nodes, MAX_PLACEMENT_NODES, 'nodes'],
    [tasks * nodes, MAX_PAIRS, 'pairs of a task and a node'],
    [traffic, MAX_TRAFFIC_ENTRIES, 'traffic entries'],
  ] as const;
  for (const [size, limit, what] of sizes) {
    if (size > limit) throw new Refusal('too-large', `The problem has ${size} ${what}; the limit is ${limit}.`);
  }
}

function checkSpellings(problem: Problem): void {
  checkSpelling(problem, problemSchema, 'The input');
  for (const list of ['nodes', 'tasks', 'traffic'] as const) {
    for (const [index, item] of (problem[list] ?? []).entries())
      checkSpelling(item, ITEM_SCHEMAS[list], `${list}[${index}]`);
  }
  for (const [index, { free = {} }] of problem.nodes.entries()) checkSpelling(free, freeSchema, `nodes[${index}].free`);
}

function checkSpelling(object: object, { shape }: z.ZodObject, place: string): void {
  const slip = findMisspelling(object, shape);
  if (slip) refuse(place, `has the unknown field ${show(slip.written)}. If you meant "${slip.meant}", write that`);
}

function checkResources(problem: Problem): void {
  const names = new Set<string>();
  for (const list of ['nodes', 'tasks'] as const) {
    for (const [index, { resources }] of problem[list].entries()) {
      for (const [name, amount] of Object.entries(resources ?? {})) {
        if (name === '' || name.length > MAX_ID_LENGTH)
          refuse(`${list}[${index}].resources`, `needs names of 1 to ${MAX_ID_LENGTH} characters, not ${show(name)}`);
        if (name === '__proto__') parse(amountSchema, amount, [list, index, 'resources', name]);
        names.add(name);
      }
    }
  }
  if (names.size > MAX_PLACEMENT_RESOURCES)
    throw new Refusal('too-large', `The problem has ${names.size} resources; the limit is ${MAX_PLACEMENT_RESOURCES}.`);
}

function checkTimes(times: unknown, tasks: number, nodes: number): void {
  if (!Array.isArray(times)) refuse('times', 'must be a list of rows, one for each task');
  if (times.length !== tasks) refuse('times', `needs one row for each task (${tasks}), but has ${times.length}`);
  for (const [task, row] of times.entries()) {
    if (!Array.isArray(row)) refuse(`times[${task}]`, `must be a list of numbers, not ${show(row)}`);
    if (row.length !== nodes)
      refuse(`times[${task}]`, `needs one number for each node (${nodes}), but has ${row.length}`);
    const node = row.findIndex((time) => !(typeof time === 'number' && time >= 0 && time <= MAX_AMOUNT));
    if (node >= 0) parse(amountSchema, row[node], ['times', task, node]);
  }
}

/** Refuses duplicate ids, and returns a check for references to them. */
function idCheck(kind: 'node' | 'task', items: readonly { id: string }[]): (id: unknown, place: string) => void {
  const indexOf = new Map<unknown, number>();
  for (const [index, { id }] of items.entries()) {
    if (indexOf.has(id))
      refuse(`${kind}s[${index}].id`, `is a duplicate: ${kind}s[${indexOf.get(id)}] is also ${show(id)}`);
    indexOf.set(id, index);
  }
  return (id, place) => {
    if (!indexOf.has(id)) refuse(place, `names the ${kind} ${show(id)}, which is not in "${kind}s"`);
  };
}

function parse<T>(schema: z.ZodType<T>, input: unknown, path: PropertyKey[] = []): T {
  const result = schema.safeParse(input, { error: explain });
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  return refuse(z.core.toDotPath([...path, ...issue.path]) || 'The input', issue.message);
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const found = show(issue.input);
  switch (issue.code) {
    case 'invalid_type': {
      const expected = { int: 'a whole number', array: 'a list', object: 'an object', record: 'an object' }[
        issue.expected as string
      ];
      return issue.input == null ? 'is missing' : `must be ${expected ?? `a ${issue.expected}`}, not ${found}`;
    }
    case 'too_small':
      if (issue.origin === 'string') return 'is empty';
      if (!issue.inclusive) return `must be above ${issue.minimum}, but is ${found}`;
      return `must ${issue.minimum === 0 ? 'not be negative' : `be at least ${issue.minimum}`}, but is ${found}`;
    case 'too_big':
      if (issue.origin === 'string') return `is longer than ${issue.maximum} characters`;
      return `must be at most ${issue.maximum}, but is ${found}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}, not ${found}`;
    case 'unrecognized_keys':
      return `has the unknown field ${show(issue.keys[0])}`;
    default:
      return undefined;
  }
}

function refuse(place: string, fault: string): never {
  throw new Refusal('invalid', `${place} ${fault}.`);
}

function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (Array.isArray(value)) return 'a list';
  return isObject(value) ? 'an object' : String(value);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function lengthOf(list: unknown): number {
  return Array.isArray(list) ? list.length : 0;
}
