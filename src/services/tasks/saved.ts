// A task shows one saved output and one saved fault. Another person's is never overwritten, but set aside for them.
import type { TaskFault } from '../../kernel/task.ts';
import { extrasOf, type OpenTask, type SavedOutput } from './task.ts';

function ofOthers<Item extends { by?: string }>(person: string, items: (Item | undefined)[]): Item[] | undefined {
  const others = items.filter((item): item is Item => item !== undefined && item.by !== person);
  return others.length > 0 ? others : undefined;
}

/** Undefined discards it. */
export function saveOutput(task: OpenTask, person: string, output: SavedOutput | undefined): void {
  const extras = extrasOf(task);
  extras.outputsSetAside = ofOthers(person, [...(extras.outputsSetAside ?? []), extras.saved]);
  extras.saved = output;
}

export function saveFault(task: OpenTask, person: string, fault: TaskFault | undefined): void {
  const extras = extrasOf(task);
  const shown = extras.fault && { by: extras.faultBy, fault: extras.fault };
  extras.faultsSetAside = ofOthers(person, [...(extras.faultsSetAside ?? []), shown]);
  Object.assign(extras, { fault, faultBy: fault && person });
}

/** Shows again what this person had saved. */
export function restoreSaved(task: OpenTask, person: string | null): void {
  if (person === null) return;
  const output = task.extras?.outputsSetAside?.find(({ by }) => by === person);
  if (output) saveOutput(task, person, output);
  const own = task.extras?.faultsSetAside?.find(({ by }) => by === person);
  if (own) saveFault(task, person, own.fault);
}
