import type { Model } from '../model.ts';

/** Groups the tasks that no time and no limit tells apart, such as the executors of one component. */
export function kindsOf({ tasks, nodes, times, need, resources }: Model): number[][] {
  const { start, kind, amount } = resources;
  const byDigest = new Map<string, number[][]>();
  const kinds: number[][] = [];
  for (let task = 0; task < tasks; task++) {
    const row = times.subarray(task * nodes, (task + 1) * nodes);
    let digest = 0;
    for (let node = 0; node < nodes; node++) digest += (row[node]! < Infinity ? row[node]! : -1) * Math.sqrt(node + 2);
    const needs = [kind, amount].map((values) => values.subarray(start[task]!, start[task + 1]!));
    const key = `${digest} ${need[task]} ${needs.join(' ')}`;
    const similar = byDigest.get(key) ?? [];
    const same = similar.find(([first]) => row.every((time, node) => time === times[first! * nodes + node]));
    if (same) same.push(task);
    else {
      kinds.push([task]);
      byDigest.set(key, [...similar, kinds.at(-1)!]);
    }
  }
  return kinds;
}
