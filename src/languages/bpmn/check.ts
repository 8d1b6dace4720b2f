import type { Diagnostic } from '../../kernel/diagnostic.ts';
import { expectWork } from '../../kernel/effort.ts';
import { MAX_BPMN_CHECKED_STATES } from '../../kernel/limits.ts';
import { type Action, type Element, eventOf, type Process, successorsOf } from './model.ts';

type Report = (element: Element, code: string, message: string, severity?: Diagnostic['severity']) => void;

function actionsOf({ before, action, after, outgoing }: Element): Action[] {
  return [...before, ...(action ? [action] : []), ...after, ...outgoing.flatMap(({ listeners }) => listeners)];
}

/** The types of job for which it needs workers. */
export function jobTypesOf({ elements }: Process): string[] {
  const actions = [...elements.values()].flatMap(actionsOf);
  return [...new Set(actions.flatMap((action) => (action.kind === 'job' ? action.type.text : [])))];
}

/** Findings about a process that was read without errors. A lone file has no decisions with it. */
export function checkProcess(process: Process, isLoneFile: boolean): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const report: Report = ({ id, line, column }, code, message, severity = 'warning') => {
    diagnostics.push({ severity, code, message, file: process.file, line, column, step: id });
  };
  for (const element of process.elements.values()) {
    const { action, kind } = element;
    if (action?.kind === 'decision' && !isLoneFile && !/^=|[$#]\{/.test(action.decision.text)) {
      const found = process.findDecision(action.decision.text);
      if (typeof found === 'string')
        report(element, 'unknown-decision', `${found} Put its file in the package.`, 'error');
    }
    if (kind !== 'subProcess') continue;
    checkReach(element, report);
    if (element.children.some((child) => child.kind === 'parallelGateway' || child.outgoing.length > 1))
      checkTokens(element, report);
  }
  return diagnostics;
}

function checkReach(scope: Element, report: Report): void {
  const reached = new Set(
    scope.children.filter((child) => child.kind === 'startEvent' || child.isEventSubProcess || child.isForCompensation),
  );
  for (const element of reached)
    for (const next of [...successorsOf(element), ...element.boundaries]) reached.add(next);
  for (const child of scope.children) {
    if (!reached.has(child) && child.kind !== 'boundaryEvent')
      report(child, 'unreachable', `No path leads to "${child.name ?? child.id}".`);
  }
}

type Marking = { tokens: Element[]; moved?: Element; before?: Marking };

/**
 * Plays the scope's tokens through every choice, with conditions taken as free. Tokens meet only at joins, so moving
 * them in one fixed order reaches every deadlock that any order does.
 */
function checkTokens(scope: Element, report: Report): void {
  const order = new Map(scope.children.map((child, at) => [child, at]));
  const queue: Marking[] = scope.children.flatMap((child) => (child.kind === 'startEvent' ? { tokens: [child] } : []));
  const seen = new Set<string>();
  const told = new Set<Element>();
  function tell(element: Element, code: string, marking: Marking, message: string): void {
    if (told.has(element)) return;
    told.add(element);
    const path = [element];
    for (let at: Marking | undefined = marking; at?.moved; at = at.before)
      if (at.moved !== path[0]) path.unshift(at.moved);
    report(element, code, `${message} The path: ${path.map(({ id, name }) => name ?? id).join(' → ')}.`);
  }
  let budget = MAX_BPMN_CHECKED_STATES;
  for (const marking of queue) {
    expectWork();
    const { tokens } = marking;
    const moved = tokens.find((token) => !isJoin(token)) ?? tokens.find((token) => mayFire(token, tokens));
    const [stuck] = tokens;
    if (!moved) {
      if (stuck)
        tell(
          stuck,
          'deadlock',
          marking,
          `"${stuck.name ?? stuck.id}" can wait for ever for a branch that was not taken.`,
        );
      continue;
    }
    const taken = moved.kind === 'parallelGateway' ? Math.max(moved.incoming, 1) : isJoin(moved) ? tokens.length : 1;
    let left = taken;
    const others = tokens.filter((token) => token !== moved || left-- <= 0);
    for (const outcome of outcomesOf(moved)) {
      const next = { tokens: eventOf(moved, 'terminate') ? [] : [...others, ...outcome], moved, before: marking };
      budget -= 1 + next.tokens.length / 10;
      if (budget < 0) {
        report(scope, 'unchecked', 'It has too many paths to try them all for deadlocks.');
        return;
      }
      const twice = outcome.find((target) => !isJoin(target) && target.kind !== 'endEvent' && others.includes(target));
      if (twice) {
        tell(
          twice,
          'missing-join',
          next,
          `Parallel branches meet at "${twice.name ?? twice.id}" with no join, so what follows runs twice.`,
        );
        continue;
      }
      next.tokens.sort((one, other) => rankOf(one) - rankOf(other) || (order.get(one) ?? 0) - (order.get(other) ?? 0));
      const key = next.tokens.map((token) => order.get(token)).join();
      if (!seen.has(key)) queue.push(next);
      seen.add(key);
    }
    // A token stays where paths merge until those behind it have caught up, so that a meeting there shows.
    function rankOf(token: Element): number {
      if (token.incoming < 2) return 0;
      return 1 + [...new Set(tokens)].filter((other) => other !== token && reaches(other, token)).length;
    }
  }
}

function isJoin({ kind, incoming }: Element): boolean {
  return incoming > 1 && (kind === 'parallelGateway' || kind === 'inclusiveGateway');
}

function mayFire(join: Element, tokens: Element[]): boolean {
  if (tokens.filter((token) => token === join).length >= join.incoming) return true;
  return join.kind === 'inclusiveGateway' && !tokens.some((token) => token !== join && reaches(token, join));
}

const downstream = new WeakMap<Element, Set<Element>>();

/** Whether sequence flows lead from one element to the other, or they are the same. */
export function reaches(from: Element, to: Element): boolean {
  let reached = downstream.get(from);
  if (!reached) {
    reached = new Set([from]);
    for (const element of reached) for (const next of successorsOf(element)) reached.add(next);
    downstream.set(from, reached);
  }
  return reached.has(to);
}

/** The sets of elements that can get a token when this one is done: none, each and all of its optional flows. */
function outcomesOf(element: Element): Element[][] {
  const { kind, outgoing, boundaries } = element;
  const all = successorsOf(element);
  if (kind === 'parallelGateway' || all.length === 0) return [all];
  if (kind === 'exclusiveGateway' || kind === 'eventBasedGateway') return all.map((target) => [target]);
  const always = element.link ? all : outgoing.flatMap((flow) => (flow.condition || flow.isDefault ? [] : flow.target));
  const optional = outgoing.flatMap((flow) => (flow.condition && !flow.isDefault ? flow.target : []));
  const otherwise = always.length > 0 ? always : outgoing.flatMap((flow) => (flow.isDefault ? flow.target : []));
  // Conditions on the flows out of an activity are mostly meant to exclude each other.
  const together = kind === 'inclusiveGateway' ? [[...always, ...optional]] : [];
  const interruptions = boundaries.filter((event) => event.isInterrupting && !eventOf(event, 'compensate'));
  return [
    otherwise,
    ...optional.map((target) => [...always, target]),
    ...together,
    ...interruptions.map((event) => [event]),
  ].filter((outcome) => outcome.length > 0);
}
