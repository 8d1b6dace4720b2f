import { roleAudience } from '../../kernel/directory.ts';
import type { Wait } from '../../kernel/machine.ts';
import { taskDataOf } from './elements/user-task.ts';
import { definitionOf } from './run/catching.ts';
import type { Tree } from './run/run.ts';
import { offeredFrom } from './run/variables.ts';
import type { Token } from './state.ts';

const COMPLETE = 'complete';

export function waitsOf(tree: Tree): Wait[] {
  const { agenda, deferred } = tree.state;
  const isBusy = agenda.length + deferred.length > 0;
  const waits: Wait[] = isBusy ? [{ kind: 'turn' }] : [];
  let at = Number.POSITIVE_INFINITY;
  for (const token of tree.tokens) {
    for (const wait of waitsOfToken(tree, token)) {
      if (wait.kind === 'timer') at = Math.min(at, wait.at);
      else waits.push(wait);
    }
  }
  // Timers fire one at a time, and only at rest, so their order does not depend on the fuel.
  if (!isBusy && Number.isFinite(at)) waits.push({ kind: 'timer', key: 'next', at });
  return waits;
}

export function waitsOfToken(tree: Tree, token: Token): Wait[] {
  const { task, job, child, fault, subscriptions = [] } = token;
  const step = tree.elementOf(token).id;
  const { key: businessKey } = tree.state;
  const waits: Wait[] = [];
  const alert = (message: string, at: string): Wait => ({
    kind: 'alert',
    key: at,
    code: 'token-stuck',
    message: `"${at}" is stuck. ${message}`,
    step: at,
  });
  if (fault !== undefined) waits.push(alert(fault, step));
  if (child !== undefined) waits.push({ kind: 'children', key: child });
  if (task) {
    const { key, firstKey, title, users, roles, dueAt } = task;
    waits.push({
      kind: 'task',
      key,
      firstKey,
      step,
      title,
      subject: businessKey,
      actions: [COMPLETE],
      defaultAction: COMPLETE,
      data: taskDataOf(tree, token),
      candidates: { users, roles },
      readers: roles.map((role) => roleAudience(role)),
      excluded: [],
      dueAt,
    });
  }
  if (job) {
    const { headers, ...terms } = job;
    waits.push({
      kind: 'job',
      ...terms,
      step,
      data: offeredFrom(tree, token),
      actions: [],
      about: { key: businessKey, headers },
    });
  }
  for (const subscription of subscriptions) {
    const { event, name, correlation, timer } = subscription;
    if (subscription.fault !== undefined) waits.push(alert(subscription.fault, event));
    if (timer) waits.push({ kind: 'timer', key: event, at: timer.dueAt });
    if (name === undefined) continue;
    if (definitionOf(tree, subscription).type === 'signal') waits.push({ kind: 'event', name, isSignal: true });
    else waits.push({ kind: 'event', name, correlation: correlation ?? businessKey });
  }
  return waits;
}
