// What an administrator can do to a running instance.
import { isJsonObject } from '../../../kernel/json.ts';
import type { Input } from '../../../kernel/machine.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import { without } from '../../shared/case-data/content.ts';
import { type Element, type Process, successorsOf } from '../model.ts';
import type { Completed, Token } from '../state.ts';
import { cancel } from './cancel.ts';
import { definitionOf, subscribe, subscriptionsFor, tryConditions } from './catching.ts';
import { hiddenFields } from './forms.ts';
import { type Run, Tree } from './run.ts';
import { applyMappings, environmentOf, setVariables } from './variables.ts';

export function takeCommand(run: Run, { name, actor, args }: Input & { type: 'command' }): void {
  if (name !== 'setData' && name !== 'move') throw new Refusal('invalid', `A BPMN instance has no "${name}".`);
  if (!actor.admin) throw new Refusal('forbidden', 'Only an administrator may do this.');
  run.cause = 'administrator';
  if (name === 'setData') {
    const data = isJsonObject(args.data) ? args.data : {};
    setVariables(run, run.root, data);
    run.recordVariables({ actor: actor.id });
    for (const token of run.tokens) {
      if (!token.task?.pinned) continue;
      run.keepEarlier(token);
      token.task.pinned = without(token.task.pinned, Object.keys(data));
    }
    return;
  }
  const [from, to] = [args.from, args.to].map((id) => (typeof id === 'string' ? elementNamed(run, id) : undefined));
  run.note({ type: 'token.moved', actor: actor.id, cancelled: from?.id, step: to?.id, stepTitle: to?.name });
  moveTokens(run, from, to);
}

function elementNamed({ process: { elements } }: Run, id: string): Element {
  const element = elements.get(id);
  if (element?.parent && element.id === id) return element;
  const message = `The process has no element "${id}".${didYouMean(id, [...elements.keys()])}`;
  throw new Refusal('invalid', message, { reason: 'no-element', subject: id });
}

/** Cancels every token at `from`, and starts one before `to`. */
function moveTokens(run: Run, from?: Element, to?: Element): void {
  const cancelled = run.tokens.filter(({ element, isSnapshot }) => element === from?.key && !isSnapshot);
  if (from && cancelled.length === 0)
    throw new Refusal('conflict', `No token is at "${from.id}" now.`, { reason: 'no-token', subject: from.id });
  const scopes = cancelled.map((token) => run.parentOf(token) as Token);
  if (cancelled.some((token, at) => token.isHandler || scopes[at]?.isSnapshot) || to?.isForCompensation)
    throw new Refusal('conflict', 'A compensation handler cannot be moved.', {
      reason: 'cannot-move',
      subject: (from ?? to)?.id,
    });
  for (const token of cancelled) cancel(run, token);
  if (to) run.spawn(scopeFor(run, to), to);
  // A scope that was left empty goes too. It has not completed, so it takes no flow.
  for (let scope of scopes) {
    while (run.isAlive(scope) && run.childrenOf(scope).size === 0) {
      const parent = run.parentOf(scope);
      if (!parent) {
        run.ending = { status: 'terminated' };
        return;
      }
      if (scope.index !== undefined) {
        run.schedule(scope, 'leave');
        break;
      }
      cancel(run, scope);
      scope = parent;
    }
  }
}

/** The one running instance of the scope around an element, which is made if there is none. */
function scopeFor(run: Run, element: Element): Token {
  const around = element.parent as Element;
  const [only, other] = run.tokens.filter((token) => token.element === around.key && !token.isSnapshot);
  if (only && !other && only.phase === 'waiting') return only;
  if (only || around.parent?.loop) {
    const message = `"${around.id}" must be running exactly once for a token to be put inside it.`;
    throw new Refusal('conflict', message, { reason: 'cannot-move', subject: around.id });
  }
  const scope = run.add(scopeFor(run, around), around, { phase: 'waiting' });
  applyMappings(run, scope, around.inputs, false);
  subscribe(run, scope, [...around.handlers, ...around.boundaries]);
  return scope;
}

/** Each token stays at the element with its id. Tasks, jobs and timers go on as they are, and new events begin to wait. */
export function migrate(run: Run, from: Process): void {
  run.cause = 'administrator';
  const old = new Tree(from, run.state);
  function requireSame(key: string): Element {
    const [before, after] = [old.element(key), run.process.elements.get(key)];
    if (after?.kind === before.kind && after.parent?.key === before.parent?.key) return after;
    const message = `The new version has no ${before.tag} "${before.id}" in the same place, and the instance needs it.`;
    throw new Refusal('conflict', message, { reason: 'element-gone', subject: before.id });
  }
  function requireUndoable({ element, inner = [] }: Completed): void {
    if (!requireSame(element).compensation && inner.length === 0)
      throw new Refusal('conflict', `The new version cannot undo "${element}", which the instance has completed.`);
    inner.forEach(requireUndoable);
  }
  for (const token of run.tokens) {
    const [before, element] = [old.elementOf(token), requireSame(token.element)];
    token.completed?.forEach(requireUndoable);
    if (token.startAt && token.phase !== 'waiting') requireSame(token.startAt);
    if (token.phase === 'enter' || token.phase === 'leave' || token.isSnapshot) continue;
    if (token.task) {
      run.keepEarlier(token);
      token.task.hidden = element.form && hiddenFields(element.form, environmentOf(run, token));
    }
    const kept = token.subscriptions ?? [];
    const own =
      element.kind === 'eventBasedGateway'
        ? successorsOf(element)
        : /catch|receive/.test(element.kind)
          ? [element]
          : [];
    const isInterrupted = before.handlers.some(
      ({ key, isInterrupting }) => isInterrupting && [...run.childrenOf(token)].some(({ startAt }) => startAt === key),
    );
    const events = [
      ...(token.phase === 'waiting' ? own : []),
      ...(isInterrupted ? [] : element.handlers),
      ...element.boundaries,
    ];
    const known = new Set([...before.handlers, ...before.boundaries].map(({ key }) => key));
    token.subscriptions = subscriptionsFor(run, token, events).flatMap((fresh) => {
      const same = kept.find(
        (one) => one.event === fresh.event && definitionOf(old, one).type === definitionOf(run, fresh).type,
      );
      // A timer that has fired for the last time does not start again.
      if (fresh.timer && !same && known.has(fresh.event)) return [];
      return same?.timer ? { ...same, at: fresh.at } : fresh;
    });
  }
  for (const token of run.tokens) {
    const added = token.subscriptions?.filter(({ event }) => !from.elements.has(event)) ?? [];
    tryConditions(run, token, added);
    if (token.phase === 'waiting' && run.elementOf(token).kind === 'parallelGateway') run.schedule(token, 'execute');
  }
}
