import path from 'node:path';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const CACHE = path.join(import.meta.dirname, '.cache');

export const SCHEDULERS = ['default', 'resource-aware', 'greedy', 'paper', 'auto'] as const;
export type Scheduler = (typeof SCHEDULERS)[number];

/** Each supervisor, with its workers and its agent, is pinned to one core and has a quota of it. */
export const SUPERVISORS = [0, 1, 2, 3].map((index) => ({ index, core: index % 2, host: `127.0.0.1${index + 1}` }));
export const QUOTA_CORES = 0.4;
export const EXECUTORS_EACH = 12;
/** The CPU time that a splitter spends on a page. */
export const PAGE_MS = 20;
export const WARM_UP_PAGES = 240;
export const REPEATS = 2;

/** By supervisor: how many times slower its cores are, and the share of its quota that another process takes. */
export type Conditions = { slowdown: readonly number[]; background: readonly number[] };
export const EQUAL: Conditions = { slowdown: [1, 1, 1, 1], background: [0, 0, 0, 0] };

/** With `fromSecond`, the nodes are equal until then. */
type Setting = Conditions & { pages: number; fromSecond?: number };
export const CASES = {
  'Equal nodes': { ...EQUAL, pages: 720 },
  'Slow cores': { ...EQUAL, slowdown: [1, 1, 2, 2], pages: 720 },
  'Background load': { ...EQUAL, background: [0, 0, 0.25, 0.5], pages: 720 },
  'A load that arrives': { ...EQUAL, background: [0, 0, 0, 0.5], pages: 3600, fromSecond: 10 },
} as const satisfies Record<string, Setting>;
export type Case = keyof typeof CASES;

export function settingOf(name: Case): Setting {
  return CASES[name];
}

/** One submission of the topology, timed in these cases one after another. */
export type Trial = { repeat: number; scheduler: Scheduler; cases: Case[] };

/**
 * Storm's schedulers do not look at the nodes, so one submission serves for all cases. Leafcutter watches those runs,
 * as it does when it advises, and each of its own comes after one on the same cores. A brief run has only `default` and `auto`.
 */
export function trials(isBrief = false): Trial[] {
  const sameCores: Case[] = ['Equal nodes', 'Background load', 'A load that arrives'];
  return Array.from({ length: REPEATS }, (_, repeat): Trial[] => {
    const ours: Scheduler[] = repeat % 2 === 0 ? ['auto', 'greedy', 'paper'] : ['paper', 'greedy', 'auto'];
    const each = (name: Case): Trial[] =>
      ours
        .filter((scheduler) => (isBrief ? scheduler === 'auto' : scheduler !== 'paper' || !settingOf(name).fromSecond))
        .map((scheduler) => ({ repeat, scheduler, cases: [name] }));
    return [
      { repeat, scheduler: 'default', cases: isBrief && repeat === 0 ? sameCores : ['Slow cores', ...sameCores] },
      ...sameCores.flatMap(each),
      isBrief
        ? { repeat, scheduler: 'default', cases: ['Slow cores'] }
        : { repeat, scheduler: 'resource-aware', cases: [...sameCores, 'Slow cores'] },
      ...each('Slow cores'),
    ];
  }).flat();
}
