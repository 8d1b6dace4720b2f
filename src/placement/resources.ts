import type { Problem } from './schema.ts';

/** Lets 0.1 + 0.2 fit into 0.3. */
export const ROUNDING_ALLOWANCE = 1 + 1e-9;

/** The named resources that some task needs. A task's needs are `start[task]` up to `start[task + 1]`. */
export type Resources = {
  readonly names: readonly string[];
  /** At `node * names.length + kind`. */
  readonly stock: Float64Array;
  readonly start: Int32Array;
  readonly kind: Int32Array;
  readonly amount: Float64Array;
};

export function resourcesOf({ tasks, nodes }: Problem): Resources {
  const kindOf = new Map<string, number>();
  const start = new Int32Array(tasks.length + 1);
  const kinds: number[] = [];
  const amounts: number[] = [];
  for (const [task, { resources }] of tasks.entries()) {
    for (const [name, amount] of Object.entries(resources ?? {})) {
      if (amount === 0) continue;
      if (!kindOf.has(name)) kindOf.set(name, kindOf.size);
      kinds.push(kindOf.get(name)!);
      amounts.push(amount);
    }
    start[task + 1] = kinds.length;
  }

  const fractional = new Set(kinds.filter((_, entry) => !Number.isInteger(amounts[entry])));
  const stock = new Float64Array(nodes.length * kindOf.size);
  for (const [node, { resources }] of nodes.entries()) {
    for (const [name, amount] of Object.entries(resources ?? {})) {
      const kind = kindOf.get(name);
      if (kind !== undefined)
        stock[node * kindOf.size + kind] = amount * (fractional.has(kind) ? ROUNDING_ALLOWANCE : 1);
    }
  }
  return { names: [...kindOf.keys()], stock, start, kind: Int32Array.from(kinds), amount: Float64Array.from(amounts) };
}

/** Whether what is `free` of `node` covers `task`, once the task `leaving`, if there is one, has gone from there. */
export function covers(resources: Resources, free: Float64Array, task: number, node: number, leaving = -1): boolean {
  const { names, start, kind, amount } = resources;
  for (let entry = start[task]!; entry < start[task + 1]!; entry++) {
    const lack = amount[entry]! - free[node * names.length + kind[entry]!]!;
    if (lack > 0 && (leaving < 0 || lack > needOf(resources, leaving, kind[entry]!))) return false;
  }
  return true;
}

export function needOf({ start, kind, amount }: Resources, task: number, wanted: number): number {
  for (let entry = start[task]!; entry < start[task + 1]!; entry++) if (kind[entry] === wanted) return amount[entry]!;
  return 0;
}

/** Adds `times` the needs of `task` to what is `free` of `node`. */
export function release(resources: Resources, free: Float64Array, task: number, node: number, times: number): void {
  const { names, start, kind, amount } = resources;
  for (let entry = start[task]!; entry < start[task + 1]!; entry++)
    free[node * names.length + kind[entry]!]! += times * amount[entry]!;
}

/** What all the tasks need of each resource. */
export function totalNeeds({ names, kind, amount }: Resources): Float64Array {
  const totals = new Float64Array(names.length);
  for (const [entry, need] of amount.entries()) totals[kind[entry]!]! += need;
  return totals;
}
