import { numberIn, type System } from './system.ts';

/** Virtual interfaces often state no speed. */
const ASSUMED_MEGABITS = 1000;

export type NetworkCounters = Map<string, { received: number; sent: number }>;

export function networkCounters(system: System): NetworkCounters {
  const counters: NetworkCounters = new Map();
  for (const [, name = '', counts = ''] of system.read('/proc/net/dev').matchAll(/^ *([^\s:]+): *(\d.*)$/gm)) {
    const columns = counts.split(/ +/);
    if (name !== 'lo') counters.set(name, { received: numberIn(columns[0]), sent: numberIn(columns[8]) });
  }
  return counters;
}

/** The speed of the busiest interface, and the unused share of its busier direction. */
export function networkBetween(
  system: System,
  before: NetworkCounters,
  after: NetworkCounters,
  ms: number,
): { megabits: number; free: number } {
  let busiest = { megabits: ASSUMED_MEGABITS, free: 1 };
  for (const [name, now] of after) {
    const earlier = before.get(name) ?? now;
    const bytes = Math.max(now.received - earlier.received, now.sent - earlier.sent);
    if (bytes <= 0) continue;
    const stated = numberIn(system.read(`/sys/class/net/${name}/speed`));
    const megabits = stated > 0 ? stated : ASSUMED_MEGABITS;
    const free = 1 - (bytes * 8) / ms / 1000 / megabits;
    if (free < busiest.free) busiest = { megabits, free };
  }
  return busiest;
}
