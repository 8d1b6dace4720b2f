import { describe, expect, test } from 'vitest';
import { SHAPES } from '../../bench/placement/problems.ts';
import { ALGORITHMS, type Problem, solve } from '../../src/placement/index.ts';
import { Random } from '../../src/placement/random.ts';
import { fromTimes } from './problems.ts';

const named = (...ids: string[]) => ids.map((id) => ({ id }));
const numbered = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => ({ id: prefix + index }));

function randomMatrix(tasks: number, nodes: number) {
  const random = new Random(3);
  return fromTimes(
    Array.from({ length: tasks }, () => Array.from({ length: nodes }, () => 1 + 99 * random.fraction())),
  );
}

describe.each(ALGORITHMS)('%s', (algorithm) => {
  const place = (problem: Problem) => solve(problem, { algorithm, iterations: 10 });

  test('zero tasks', () => {
    expect(place({ nodes: named('a'), tasks: [] })).toMatchObject({ assignment: {}, makespan: 0, lowerBound: 0 });
    expect(place({ nodes: [], tasks: [], times: [] }).makespan).toBe(0);
  });

  test('one node', () => {
    const tasks = [{ id: 'x', work: 3 }, { id: 'y' }];
    expect(place({ nodes: [{ id: 'a', speed: 4, busy: 1, free: { cpu: 0.5 } }], tasks }).loads).toEqual({ a: 3 });
  });

  test('zero times', () => {
    expect(
      place(
        fromTimes([
          [0, 0],
          [0, 0],
          [0, 0],
        ]),
      ),
    ).toMatchObject({ makespan: 0, lowerBound: 0 });
  });

  test('a node with no free CPU is the last resort', () => {
    const full = { id: 'full', free: { cpu: 0 } };
    expect(place({ nodes: [full], tasks: named('x') }).makespan).toBe(1e6);
    // Round robin is blind to load by definition.
    if (algorithm !== 'round-robin')
      expect(place({ nodes: [full, { id: 'b' }], tasks: numbered('t', 50) }).loads).toEqual({ full: 0, b: 50 });
  });

  test('a task goes only where its resources are', () => {
    const nodes = [
      { id: 'plain', speed: 100 },
      { id: 'a', resources: { gpu: 0.3 } },
      { id: 'b', resources: { gpu: 0.4 } },
    ];
    const tasks = [0.1, 0.2, 0.4].map((gpu, index) => ({ id: `t${index}`, resources: { gpu, licence: 0 } }));
    expect(place({ nodes, tasks }).assignment).toEqual({ t0: 'a', t1: 'a', t2: 'b' });
  });

  test('any name is safe', () => {
    const problem = JSON.parse(
      '{"nodes":[{"id":"__proto__"}],"tasks":[{"id":"__proto__"},{"id":"constructor"}],"current":{"__proto__":"__proto__"}}',
    );
    const { assignment, loads } = place(problem);
    expect(JSON.stringify([assignment, loads])).toBe(
      '[{"__proto__":"__proto__","constructor":"__proto__"},{"__proto__":2}]',
    );
  });
});

test('round robin deals in turn, and passes over a full node', () => {
  const nodes = [{ id: 'a', slots: 1 }, ...named('b', 'c')];
  const { assignment } = solve({ nodes, tasks: numbered('t', 6) }, { algorithm: 'round-robin' });
  expect(Object.values(assignment).join('')).toBe('abcbbc');
});

test('greedy is the better of min-min and longest first', () => {
  const greedy = (times: number[][]) => solve(fromTimes(times), { algorithm: 'greedy' }).makespan;
  // Min-min ends at 3 here, and longest first at 2.
  expect(
    greedy([
      [1, 1],
      [1, 1],
      [2, 2],
    ]),
  ).toBe(2);
  // Longest first gives the first node away and ends at 5; min-min ends at 4.
  expect(
    greedy([
      [3, 4],
      [2, 9],
    ]),
  ).toBe(4);
});

test('fractions of memory add up as on paper', () => {
  const tasks = [
    { id: 'x', memory: 0.1 },
    { id: 'y', memory: 0.2 },
  ];
  expect(solve({ nodes: [{ id: 'a', memory: 0.3 }], tasks }).makespan).toBe(2);
});

describe('auto', () => {
  test('comes within 1% of its bound where greedy is far off', () => {
    const problem = randomMatrix(300, 10);
    const { makespan, lowerBound } = solve(problem, { iterations: 150 });
    expect(makespan / lowerBound).toBeLessThan(1.01);
    expect(solve(problem, { algorithm: 'greedy' }).makespan / lowerBound).toBeGreaterThan(1.03);
  });

  test.each(['five components', 'consistent'])(
    'proves itself near the optimum with few tasks to a node: %s',
    (shape) => {
      const problem = SHAPES[shape](60, 30, 5);
      const { makespan, lowerBound } = solve(problem, { iterations: 200 });
      expect(makespan / lowerBound).toBeLessThan(1.015);
      expect(lowerBound / solve(problem, { algorithm: 'greedy' }).lowerBound).toBeGreaterThan(1.01);
    },
  );

  test('has a bound that knows of slots', () => {
    const nodes = [{ id: 'fast', speed: 100, slots: 50 }, { id: 'slow' }];
    expect(solve({ nodes, tasks: numbered('t', 100) })).toMatchObject({
      makespan: 50,
      lowerBound: expect.closeTo(50, 0),
    });
  });

  test('stops when the clock says so, and reports costs that only fall', () => {
    let time = 0;
    const costs: number[] = [];
    solve(randomMatrix(100, 8), { timeMs: 500, now: () => time++, onProgress: ({ cost }) => costs.push(cost) });
    expect(time).toBeGreaterThan(500);
    expect(time).toBeLessThan(520);
    expect(costs).toEqual(costs.toSorted((a, b) => b - a));
    expect(costs.at(-1)).toBeLessThan(costs[0]!);
  });

  test('stops early once nothing can be better', () => {
    let iterations = 0;
    const problem = { nodes: numbered('n', 7), tasks: numbered('t', 100) };
    expect(
      solve(problem, {
        iterations: 1000,
        onProgress: ({ iteration }) => {
          iterations = iteration;
        },
      }).makespan,
    ).toBe(15);
    expect(iterations).toBe(0);
  });

  test('evens out the other nodes when one is far behind', () => {
    const nodes = [{ id: 'swamped', busy: 1000 }, ...named('a', 'b')];
    const current = Object.fromEntries(numbered('t', 60).map(({ id }) => [id, 'a']));
    expect(solve({ nodes, tasks: numbered('t', 60), current, moveCost: 0 }).loads).toEqual({
      swamped: 1000,
      a: 30,
      b: 30,
    });
  });

  test('keeps groups that talk together', () => {
    const tasks = numbered('t', 120);
    const traffic = tasks.map(({ id }, index) => ({ from: id, to: `t${(index + 12) % 120}`, rate: 1000 }));
    const placement = solve({ nodes: numbered('n', 6), tasks: tasks.toReversed(), traffic }, { iterations: 100 });
    expect(placement).toMatchObject({ makespan: 20, crossingRate: 0, cost: 20 });
  });

  test('moves only the tasks that a new node needs, and none if moving is dear', () => {
    const tasks = numbered('t', 60);
    const current = Object.fromEntries(tasks.map(({ id }, index) => [id, `n${(index * 7) % 5}`]));
    const problem = { nodes: numbered('n', 6), tasks, current };
    expect(solve(problem)).toMatchObject({ makespan: 10, moved: 10, current: { makespan: 12, cost: 12, valid: true } });
    expect(solve({ ...problem, moveCost: 1 })).toMatchObject({ assignment: current, cost: 12 });
  });

  test('leaves a current placement that breaks a limit, however dear the move', () => {
    const problem = {
      nodes: [{ id: 'a', slots: 1 }, { id: 'b' }],
      tasks: named('x', 'y'),
      current: { x: 'a', y: 'a' },
      moveCost: 100,
    };
    expect(solve(problem)).toMatchObject({ moved: 1, cost: 101, current: { cost: 2, valid: false } });
  });
});

describe('bad input', () => {
  const [nodes, tasks] = [named('a', 'b'), named('x', 'y')];
  const needing = (...sizes: number[]) => sizes.map((memory, index) => ({ id: `t${index}`, memory }));
  const using = (...all: object[]) => all.map((resources, index) => ({ id: `r${index}`, resources }));
  const holding = (...sizes: number[]) => sizes.map((memory, index) => ({ id: `n${index}`, memory }));

  test.each([
    [{ times: [[1, 2], [3]] }, 'times[1] needs one number for each node (2), but has 1.'],
    [{ times: [[1, 2]] }, 'times needs one row for each task (2), but has 1.'],
    [
      {
        times: [
          [1, 2],
          [3, -4],
        ],
      },
      'times[1][1] must not be negative, but is -4.',
    ],
    [
      {
        times: [
          [1, null],
          [3, 4],
        ],
      },
      'times[0][1] is missing.',
    ],
    [
      {
        times: [
          [1, Number.NaN],
          [3, 4],
        ],
      },
      'times[0][1] must be a number, not NaN.',
    ],
    [{ nodes: named('a', 'a') }, 'nodes[1].id is a duplicate: nodes[0] is also "a".'],
    [{ tasks: named('x', 'x') }, 'tasks[1].id is a duplicate'],
    [{ tasks: [{}] }, 'tasks[0].id is missing.'],
    [{ tasks: [{ id: 'x', work: '3' }] }, 'tasks[0].work must be a number, not "3".'],
    [{ tasks: [{ id: 'x', memroy: 3 }] }, 'tasks[0] has the unknown field "memroy".'],
    [{ nodes: [{ id: 'a', slot: 3 }] }, 'nodes[0] has the unknown field "slot". If you meant "slots"'],
    [{ nodes: [{ id: 'a', free: { CPU: 0.5 } }] }, 'nodes[0].free has the unknown field "CPU".'],
    [{ move_cost: 1 }, 'The input has the unknown field "move_cost".'],
    [{ tasks: [{ id: 'x', nodes: ['c'] }] }, 'tasks[0].nodes names the node "c"'],
    [{ nodes: [{ id: 'a', slots: 1.5 }] }, 'nodes[0].slots must be a whole number, not 1.5.'],
    [{ nodes: [{ id: 'a', free: { cpu: 80 } }] }, 'nodes[0].free.cpu must be at most 1, but is 80.'],
    [{ traffic: [{ from: 'x', to: 'z' }] }, 'traffic[0].to names the task "z"'],
    [{ current: { x: 'c' } }, 'current["x"] names the node "c"'],
    [{ nodes: [] }, 'cannot be placed: there are no nodes.'],
    [{ nodes: [{ id: 'a', slots: 1 }] }, 'there are 2 tasks, but the nodes have 1 slots in all.'],
    [
      { nodes: holding(4, 5), tasks: needing(6) },
      'task "t0" needs 6 memory, but no node that may take it has more than 5.',
    ],
    [{ nodes: holding(4, 5), tasks: needing(4, 4, 4) }, 'the tasks need 12 memory, but the nodes have 9 in all.'],
    [{ nodes: holding(6, 6), tasks: needing(4, 4, 4) }, 'no arrangement stays within the limits on memory.'],
    [
      { nodes: holding(...Array(30).fill(7)), tasks: needing(...Array(45).fill(4)) },
      'the search found no arrangement within the limits on memory.',
    ],
    [{ tasks: using({ gpu: -1 }) }, 'tasks[0].resources.gpu must not be negative, but is -1.'],
    [{ tasks: using(['gpu']) }, 'tasks[0].resources must be an object, not a list.'],
    [{ tasks: using(JSON.parse('{"__proto__":"2"}')) }, 'tasks[0].resources.__proto__ must be a number, not "2".'],
    [{ nodes: using({ '': 1 }) }, 'nodes[0].resources needs names of 1 to 300 characters, not "".'],
    [{ tasks: [{ id: 'x', resource: { gpu: 1 } }] }, 'If you meant "resources"'],
    [{ tasks: using({ constructor: 1 }) }, 'needs 1 of "constructor", but no node that may take it has more than 0.'],
    [
      { nodes: using({ a: 1 }, { b: 1 }), tasks: using({ a: 1, b: 1 }) },
      'needs 1 of "a" and 1 of "b", but no node that may take it has all of that.',
    ],
    [{ nodes: using({ a: 3 }), tasks: using({ a: 2 }, { a: 2 }) }, 'need 4 of "a", but the nodes have 3 in all.'],
    [
      { nodes: using({ a: 3, b: 9 }, { a: 3, b: 9 }), tasks: using({ a: 2, b: 1 }, { a: 2 }, { a: 2 }) },
      'no arrangement stays within the limits on "a".',
    ],
    [{ tasks: numbered('t', 50_001) }, 'The problem has 50001 tasks; the limit is 50000.'],
    [{ tasks: numbered('t', 5001), nodes: numbered('n', 1000) }, 'the limit is 5000000.'],
  ])('case %#', (change, message) => {
    expect(() => solve({ nodes, tasks, ...change } as Problem)).toThrow(message);
  });

  test('settings', () => {
    const weights = { cpu: 1, memory: 1, disk: 0, network: 0 };
    expect(() => solve({ nodes, tasks }, { colony: { weights } })).toThrow('colony.weights must add up to 1.');
    expect(() => solve({ nodes, tasks }, { algorithm: 'best' as never })).toThrow(
      'algorithm must be one of auto, paper',
    );
    expect(() => solve({ nodes, tasks }, { timeMs: 5 })).toThrow('needs a clock');
  });
});

test("fields of the caller's own are ignored", () => {
  const problem = {
    name: 'night shift',
    nodes: [{ id: 'a', rack: 7, free: { gpu: 0.5 } }],
    tasks: [
      { id: 'x', work: 3, notes: 'urgent' },
      { id: 'y', labels: { team: 'ops' } },
    ],
    traffic: [{ from: 'x', to: 'y', stream: 'default' }],
  };
  expect(solve(problem as never)).toMatchObject({ assignment: { x: 'a', y: 'a' }, makespan: 4 });
});
