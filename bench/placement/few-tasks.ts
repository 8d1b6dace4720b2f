// `auto` with two to five tasks to a node, beside the optimum as far as CP-SAT can prove it.
// npx tsx bench/placement/few-tasks.ts [FILE]. FILE keeps CP-SAT's results between runs.
// Needs `pip install ortools`; PYTHON names the interpreter. SOLVER names another build's `placement/index`.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as ours from '../../src/placement/index.ts';
import { expectedTime } from '../../src/placement/model.ts';
import { SHAPES } from './problems.ts';
import { mean, printHead, printRow } from './tables.ts';

const NODES = [7, 20, 50, 200];
const TASKS_PER_NODE = [2, 3, 5];
const SEED = 1001;
const TIME_MS = 500;
const PROOF_SECONDS = 4;
/** The budget of the run that gives CP-SAT its start. */
const START_ITERATIONS = 1000;
/** An optimum counts as proven when it is known to this share. */
const PROVEN = 3e-4;
const TARGET = 0.01;

/** The optimum lies between `floor` and `best`. */
type Known = { best: number; floor: number; cpSatFloor: number };

const [file] = process.argv.slice(2);
const known: Record<string, Known> = file && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
const { solve }: typeof ours = process.env.SOLVER ? await import(process.env.SOLVER) : ours;

function prove(problem: ours.Problem): Known {
  const { tasks, nodes } = problem;
  const { assignment, makespan, lowerBound } = ours.solve(problem, { iterations: START_ITERATIONS });
  const times = tasks.map((_, task) => nodes.map((_, node) => expectedTime(problem, task, node)));
  const start = tasks.map((task) => nodes.findIndex(({ id }) => id === assignment[task.id]));
  const script = fileURLToPath(new URL('cp_sat_optimum.py', import.meta.url));
  const input = JSON.stringify({ times, start, seconds: PROOF_SECONDS });
  const { nodeOf, bound }: { nodeOf: number[]; bound: number } = JSON.parse(
    execFileSync(process.env.PYTHON ?? 'python3', [script], { input, encoding: 'utf8' }),
  );
  const loads = nodes.map(() => 0);
  for (const [task, node] of nodeOf.entries()) loads[node]! += times[task]![node]!;
  const best = Math.min(makespan, Math.max(...loads));
  if (lowerBound > best) throw new Error(`CP-SAT found ${best}, below the bound of ${lowerBound}.`);
  return { best, floor: Math.max(bound, lowerBound), cpSatFloor: bound };
}

const problemsOf = (shape: string, nodes: number): [string, ours.Problem][] =>
  TASKS_PER_NODE.map((each) => [
    `${shape} ${nodes * each} × ${nodes}`,
    SHAPES[shape]!(nodes * each, nodes, SEED + nodes + each),
  ]);
const groups = Object.keys(SHAPES).flatMap((shape) =>
  NODES.map((nodes) => ({ shape, nodes, problems: problemsOf(shape, nodes) })),
);

for (const [name, problem] of groups.flatMap(({ problems }) => problems)) {
  known[name] ??= prove(problem);
  if (file) writeFileSync(file, JSON.stringify(known));
}

const percent = (shares: number[]): string =>
  `${(100 * mean(shares)).toFixed(2)} (${(100 * Math.max(...shares)).toFixed(2)})`;
printHead('Shape', 'Nodes', 'Proven by CP-SAT', 'By either', 'Shown gap, %', 'Search, %', 'Bound, %', 'Within 1%');
for (const { shape, nodes, problems } of groups) {
  const rows = problems.map(([name, problem]) => {
    const { makespan, lowerBound } = solve(problem, { timeMs: TIME_MS, now: () => performance.now() });
    const { best, cpSatFloor } = known[name]!;
    const floor = Math.max(known[name]!.floor, lowerBound);
    const proofs = [cpSatFloor, floor].map((bound) => best <= bound * (1 + PROVEN));
    return { proofs, shown: makespan / lowerBound - 1, search: makespan / floor - 1, bound: floor / lowerBound - 1 };
  });
  const within = rows.filter(({ search }) => search <= TARGET).length;
  printRow(
    shape,
    nodes,
    ...[0, 1].map((kind) => rows.filter(({ proofs }) => proofs[kind]).length),
    ...(['shown', 'search', 'bound'] as const).map((part) => percent(rows.map((row) => row[part]))),
    within,
  );
  if (within < rows.length) process.exitCode = 1;
}
