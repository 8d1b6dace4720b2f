import { setTimeout as sleep } from 'node:timers/promises';
import type { Nimbus } from './cluster.ts';
import { setConditions } from './conditions.ts';
import { type Case, type Conditions, EQUAL, QUOTA_CORES, settingOf, type Trial, WARM_UP_PAGES } from './design.ts';
import { setQuotas } from './quotas.ts';
import type { Result, Timing } from './results.ts';
import { archiveClasses, LIST_CLASSES, USE_ARCHIVED_CLASSES } from './storm-home.ts';
import { SLEEP_WHEN_IDLE, WordCount } from './wordcount.ts';

/** Long enough for the agents' reports, and the scheduler's average of them, to show new conditions. */
const SETTLE_MS = 5000;
/** For a background load to start. */
const START_MS = 1500;

/** Not recorded: it warms the daemons up, and lists the workers' classes. */
export async function rehearse(nimbus: Nimbus): Promise<void> {
  const topology = new WordCount(nimbus);
  await topology.submit('default', { ...SLEEP_WHEN_IDLE, ...LIST_CLASSES });
  await topology.opened();
  await topology.count(WARM_UP_PAGES);
  await topology.finish();
  archiveClasses();
}

function atStart(name: Case): Conditions {
  return settingOf(name).fromSecond ? EQUAL : settingOf(name);
}

export async function runTrial(nimbus: Nimbus, { repeat, scheduler, cases }: Trial): Promise<Result[]> {
  setQuotas(QUOTA_CORES);
  setConditions(atStart(cases[0]!));
  if (scheduler !== 'default' && scheduler !== 'resource-aware') await sleep(SETTLE_MS);
  const topology = new WordCount(nimbus);
  await topology.submit(scheduler, { ...SLEEP_WHEN_IDLE, ...USE_ARCHIVED_CLASSES });
  // The first start is not timed, so it may as well have the whole cores.
  setQuotas(undefined);
  await topology.opened();
  await topology.count(WARM_UP_PAGES);
  setQuotas(QUOTA_CORES);
  await topology.count(WARM_UP_PAGES / 2);

  const results: Result[] = [];
  for (const [index, name] of cases.entries()) {
    if (index > 0) {
      setConditions(atStart(name));
      await sleep(START_MS);
    }
    results.push({ repeat, scheduler, case: name, ...(await time(topology, name)) });
  }
  setConditions(EQUAL);
  setQuotas(undefined);
  await topology.finish();
  return results;
}

async function time(topology: WordCount, name: Case): Promise<Timing> {
  const setting = settingOf(name);
  const first = await topology.placed();
  const moves: Timing['moves'] = [];
  let { placement } = first;
  let dueAt = setting.fromSecond ?? Number.POSITIVE_INFINITY;
  const acks = await topology.count(setting.pages, async (seconds) => {
    if (seconds >= dueAt) {
      setConditions(setting);
      dueAt = Number.POSITIVE_INFINITY;
    }
    const now = await topology.placed();
    if (now.placement !== placement) moves.push({ seconds, splitters: now.splitters });
    placement = now.placement;
  });
  // The very last pages drain from a pipeline that is no longer full.
  const [from, to] = [Math.floor(0.7 * acks.length), Math.floor(0.95 * acks.length)];
  return {
    splitters: first.splitters,
    seconds: acks.at(-1)!,
    moves,
    longestPause: Math.max(...acks.slice(1).map((seconds, index) => seconds - acks[index]!)),
    latePace: (to - from) / (acks[to]! - acks[from]!),
  };
}
