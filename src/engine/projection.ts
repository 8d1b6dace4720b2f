import type { StoredEvent } from '../kernel/history.ts';
import type { Effect, Wait } from '../kernel/machine.ts';
import type { Instance } from './instance.ts';
import type { InstanceRun } from './run.ts';

/** Keeps the rows for one kind of wait in step with what an instance waits for. */
export interface Projection {
  /** Called at every save. It may add waits of its own, for the projections after it. */
  sync(run: InstanceRun, waits: Wait[], effects: readonly Effect[]): void | Promise<void>;
  /** An administrator retries the instance's incidents. */
  retry?(run: InstanceRun): void | Promise<void>;
}

/** Hears of each saved instance and its new events, inside the transaction. */
export type Observer = (run: InstanceRun, events: readonly StoredEvent[]) => void | Promise<void>;

export function projectedIds(instance: Instance, name: string): readonly string[] {
  return (instance.meta.kept[name] as string[] | undefined) ?? [];
}

/** Records the ids now wanted under `name`, and tells which came and which went. */
export function diffProjected(
  run: InstanceRun,
  name: string,
  wanted: string[],
): { added: string[]; removed: string[] } {
  const kept = projectedIds(run, name);
  if (kept.length === wanted.length && kept.every((id, at) => id === wanted[at])) return { added: [], removed: [] };
  const [before, after] = [new Set(kept), new Set(wanted)];
  run.meta.kept[name] = after.size > 0 ? [...after] : undefined;
  return { added: [...after].filter((id) => !before.has(id)), removed: kept.filter((id) => !after.has(id)) };
}
