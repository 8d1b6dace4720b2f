import { isJsonObject, type Json, type JsonObject } from '../../../kernel/json.ts';
import { MAX_BPMN_VALUE_CHARACTERS, MAX_BPMN_VALUE_DEPTH } from '../../../kernel/limits.ts';
import { ownValue } from '../../shared/case-data/content.ts';
import { kindOf } from '../el/values.ts';
import { type Environment, type Expression, Failure, type Mapping, type Transfer } from '../model.ts';
import { ROOT, type Token } from '../state.ts';
import type { Run, Tree } from './run.ts';

const COUNTERS = {
  zeebe: ['numberOfCompletedInstances', 'numberOfActiveInstances'],
  other: ['nrOfCompletedInstances', 'nrOfActiveInstances'],
};

function holderOf(tree: Tree, token: Token, name: string): Token | undefined {
  for (let at: Token | undefined = token; at; at = tree.parentOf(at))
    if (at.variables && Object.hasOwn(at.variables, name)) return at;
  return undefined;
}

export function variableOf(tree: Tree, token: Token, name: string): Json | undefined {
  return holderOf(tree, token, name)?.variables?.[name];
}

export function visibleFrom(tree: Tree, token: Token): JsonObject {
  const visible: JsonObject = {};
  for (const { variables } of tree.lineOf(token).reverse()) Object.assign(visible, variables);
  return visible;
}

/** For a task or a job. Without the counters that change at each sibling's end, which would rewrite all that are open. */
export function offeredFrom(tree: Tree, token: Token, hidden: readonly string[] = []): JsonObject {
  const line = tree.lineOf(token).reverse();
  const counters = line.some(({ loop }) => loop) ? COUNTERS[tree.process.isZeebe ? 'zeebe' : 'other'] : [];
  const offered: JsonObject = {};
  for (const { variables } of line)
    for (const name in variables)
      if (!counters.includes(name) && !hidden.includes(name)) offered[name] = variables[name];
  return offered;
}

/** Once a model has a form, its people see what their forms show, and no more. */
export function isGuarded({ process, state }: Tree): boolean {
  return process.hasForms || state.isGuarded === true;
}

export function guardedIn({ process, state }: Tree): Set<string> {
  return new Set([...process.guarded, ...(state.guarded ?? [])]);
}

/** Sets it in the nearest scope that has it, or else in the process. Values are replaced, and never changed in place. */
export function setVariable(run: Run, token: Token, name: string, value: Json | undefined, isLocal = false): void {
  if (name === '__proto__') throw new Failure('A variable cannot be named "__proto__".');
  const scope = isLocal ? token : (holderOf(run, token, name) ?? run.root);
  // A loop's own counts are no part of what its people decide on.
  if (!(isLocal && scope.loop)) run.keepEarlier(scope);
  scope.variables ??= {};
  const change = value === undefined ? 'delete' : Object.hasOwn(scope.variables, name) ? 'update' : 'create';
  if (value === undefined) delete scope.variables[name];
  else scope.variables[name] = value;
  if (scope.id === ROOT) run.noteVariable(name, value);
  if (run.process.hasConditions) run.changes.push({ scope, name, change });
}

export function setVariables(run: Run, token: Token, data: JsonObject, isLocal = false): void {
  for (const [name, value] of Object.entries(data))
    if (value !== undefined) setVariable(run, token, name, value, isLocal);
}

/** What a person, a worker or a message gives. In Camunda 8, output mappings choose what of it leaves the element. */
export function receive(run: Run, token: Token, data: JsonObject): void {
  setVariables(run, token, data, run.process.isZeebe && run.elementOf(token).outputs.length > 0);
}

/** A model that builds a value from itself in a loop would otherwise outgrow memory within one step. */
function withinLimits(whole: Json): Json {
  let left = MAX_BPMN_VALUE_CHARACTERS;
  function measure(value: Json | undefined, depth: number): void {
    left -= typeof value === 'string' ? value.length + 2 : 2;
    if (left < 0 || depth > MAX_BPMN_VALUE_DEPTH)
      throw new Failure(`A value may have ${MAX_BPMN_VALUE_CHARACTERS} characters and ${MAX_BPMN_VALUE_DEPTH} levels.`);
    if (typeof value === 'object' && value !== null) for (const item of Object.values(value)) measure(item, depth + 1);
  }
  measure(whole, 0);
  return whole;
}

/** With `only`, the expression sees those variables, and sets none. */
export function environmentOf(run: Run, token: Token, only?: JsonObject): Environment {
  const { context, state, process } = run;
  return {
    now: context.now,
    user: state.user ?? null,
    get: (name, isLocal) =>
      only || isLocal ? ownValue(only ?? token.variables ?? {}, name) : variableOf(run, token, name),
    set: (name, value, isLocal) => {
      // An element is a scope for its own variables only if it has mappings, boundary events or elements inside it.
      const scope = run.lineOf(token).find((at) => at.variables || isScope(run, at)) ?? token;
      if (!only)
        setVariable(run, isLocal ? scope : token, name, value === undefined ? value : withinLimits(value), isLocal);
    },
    all: () => only ?? visibleFrom(run, token),
    facts() {
      const { id, name = null } = run.elementOf(token);
      const businessKey = state.key ?? null;
      return {
        id: token.id === ROOT ? context.instance : `${context.instance}:${token.id}`,
        processInstanceId: context.instance,
        processDefinitionId: `${process.root.id}:${context.version ?? 1}`,
        businessKey,
        processBusinessKey: businessKey,
        processInstanceBusinessKey: businessKey,
        activityId: id,
        currentActivityId: id,
        currentActivityName: name,
        tenantId: null,
      };
    },
  };
}

function isScope(run: Run, token: Token): boolean {
  const { children, boundaries, outputs } = run.elementOf(token);
  return children.length + boundaries.length + outputs.length > 0;
}

export function evaluate(run: Run, token: Token, expression: Expression, only?: JsonObject): Json {
  return evaluateIn(environmentOf(run, token, only), expression);
}

function evaluateIn(environment: Environment, expression: Expression): Json {
  try {
    const value = expression.evaluate(environment);
    return expression.variable === undefined ? withinLimits(value) : value;
  } catch (error) {
    if (error instanceof Failure) error.message = `${JSON.stringify(expression.text.slice(0, 200))}: ${error.message}`;
    throw error;
  }
}

export function holds(run: Run, token: Token, condition: Expression): boolean {
  const value = evaluate(run, token, condition);
  if (typeof value === 'boolean') return value;
  throw new Failure(`${JSON.stringify(condition.text)} gave ${kindOf(value)}, and not true or false.`);
}

/** Evaluates them in `token`, and sets them as its own variables or, as outputs, from the scope above. */
export function applyMappings(run: Run, token: Token, mappings: Mapping[], areOutputs: boolean): void {
  if (mappings.length === 0) return;
  const scope = (areOutputs && run.parentOf(token)) || token;
  // Outputs are set together, so that a retry after a failure does not count any twice. Each sees those before it.
  const pending = new Map<string, Json>();
  const { isZeebe } = run.process;
  const environment = environmentOf(run, token);
  // Outside Camunda 8 they are set one by one in the scope above, so the element's own variables hide them.
  const isPending = (name: string): boolean =>
    pending.has(name) && (isZeebe || !Object.hasOwn(token.variables ?? {}, name));
  const withPending: Environment = {
    ...environment,
    get: (name, isLocal) => (!isLocal && isPending(name) ? pending.get(name) : environment.get(name, isLocal)),
    all: () => ({ ...environment.all(), ...Object.fromEntries([...pending].filter(([name]) => isPending(name))) }),
  };
  for (const { target, value } of mappings) {
    const [name = target, ...path] = isZeebe ? target.split('.') : [target];
    const result = evaluateIn(withPending, value);
    if (areOutputs) pending.set(name, withMember(pending.get(name) ?? variableOf(run, scope, name), path, result));
    else setVariable(run, token, name, withMember(ownValue(token.variables ?? {}, name), path, result), true);
  }
  for (const [name, value] of pending) setVariable(run, scope, name, value);
}

function withMember(whole: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined) return value;
  const object = isJsonObject(whole) ? whole : {};
  return { ...object, [key]: withMember(ownValue(object, key), rest, value) };
}

/** What goes to a child or with a signal. */
export function outgoingData(run: Run, token: Token, transfers: Transfer[]): JsonObject {
  const data: JsonObject = {};
  for (const { target, value, isLocal } of transfers) {
    const only = isLocal ? (token.variables ?? {}) : undefined;
    Object.assign(
      data,
      target && value ? { [target]: evaluate(run, token, value, only) } : (only ?? visibleFrom(run, token)),
    );
  }
  return data;
}
