import { isSame, ownValue } from '../../shared/case-data/content.ts';
import { formOf, taskDataOf } from '../elements/user-task.ts';
import type { Process } from '../model.ts';
import type { Token } from '../state.ts';
import { type Run, Tree } from './run.ts';

/**
 * Gives a new id to each task that shows other values than before this step, so that a page which was opened earlier
 * cannot decide it. `process` and `counter` are as the step found them.
 */
export function reissueChanged(run: Run, process: Process, counter: number): void {
  const { earlier, state } = run;
  if (Object.keys(earlier).length === 0) return;
  let before: Tree | undefined;
  for (const token of run.tokens) {
    const { task } = token;
    if (!task || Number(task.key) > counter || !run.lineOf(token).some(({ id }) => id in earlier)) continue;
    // With no form it shows every variable. New ones, and what is done beside it, are not what it was asked about.
    const hasForm = formOf(run, token) !== undefined;
    if (!hasForm && isBeside(run, token)) continue;
    before ??= new Tree(process, { ...state, tokens: { ...state.tokens, ...earlier } });
    const [seen, shown] = [taskDataOf(before, earlier[token.id] ?? token), taskDataOf(run, token)];
    const names = Object.keys(hasForm ? shown : seen);
    if (names.every((name) => isSame(ownValue(seen, name) ?? null, ownValue(shown, name) ?? null))) continue;
    task.firstKey ??= task.key;
    task.key = run.nextKey();
  }
}

/** Other people's answers, and whatever else goes on while it is one of many instances, which often write one variable. */
function isBeside(run: Run, token: Token): boolean {
  if (run.cause) return run.cause === 'answer';
  return run.lineOf(token).some(({ index }) => index !== undefined);
}
