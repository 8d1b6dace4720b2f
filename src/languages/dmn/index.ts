import type { Diagnostic } from '../../kernel/diagnostic.ts';
import type { Json, JsonObject } from '../../kernel/json.ts';
import type { PackageSource } from '../../kernel/machine.ts';
import { type Steps, withoutPause } from '../../kernel/steps.ts';
import { didYouMean } from '../../kernel/suggest.ts';
import { type Clock, FeelFailure, type Findings, quote, recording, withBudget } from '../shared/feel/evaluation.ts';
import { toJson } from '../shared/feel/json.ts';
import { is, type Value } from '../shared/feel/values.ts';
import { attributeOf } from '../shared/xml/dom.ts';
import { distinct } from '../shared/xml/source.ts';
import { compileGraph, type Node } from './graph.ts';
import { partOf, partsOf, readModels, textIn } from './model.ts';
import { Question } from './question.ts';
import { type Firings, noting } from './table/evaluate.ts';

export type { TableFinding } from './table/check.ts';
export { blankModel, cellsByPlace, type Grid, type GridColumn, readGrid, writeGrid } from './table/edit.ts';
export { AGGREGATIONS, HIT_POLICIES } from './table/read.ts';

/** The rules that gave one table's result, under its decision's id and name. They are numbered from 1, as a modeller shows them. */
export type Fired = { id: string; decision: string; rules: { id: string; number: number }[] };

/** With an `error` the decision failed, and `result` is null. `warnings` name what was absent, and was taken as null. */
export type Outcome = { result: Json; fired: Fired[]; warnings: string[]; error?: string };

export type DecideOptions = Clock & {
  /**
   * The standard turns a senseless operation, such as `"a" > 1`, into null and goes on, perhaps into an `else`. That fails
   * the decision unless this is set, which makes it a warning.
   */
  isLenient?: boolean;
};

/** A decision, or a decision service, whose result has a member for each of its output decisions. */
export type Decision = {
  id: string;
  name: string;
  file: string;
  kind: 'decision' | 'service';
  /** What it reads, also through the decisions that it requires. */
  inputs(): { name: string; type: string }[];
  /** If it is a table. A table with one output gives bare values, and one with several gives objects. */
  table?: { outputs: string[]; givesList: boolean };
  /** If it is a service. */
  outputDecisions: string[];
  /** Pure. It reports a failure in its outcome, and does not throw. */
  evaluate(inputs: JsonObject, options: DecideOptions): Outcome;
};

export type Decisions = {
  diagnostics: Diagnostic[];
  /** Each model's file, with the name that it gives itself. */
  models: { file: string; name?: string }[];
  all: Decision[];
  /** By id, or else by name. A text says why there is not exactly one. */
  find(idOrName: string, within?: { file?: string; kind?: Decision['kind'] }): Decision | string;
};

const compiled = new WeakMap<PackageSource, Decisions>();

/** The decisions of a package. Every language that asks about one source gets the same, compiled once. */
export function decisionsOf(source: PackageSource): Decisions {
  return withoutPause(decisionsInSteps(source));
}

export function* decisionsInSteps(source: PackageSource): Steps<Decisions> {
  const decisions = compiled.get(source) ?? (yield* compileDecisions(source));
  compiled.set(source, decisions);
  return decisions;
}

function* compileDecisions(source: PackageSource): Steps<Decisions> {
  const diagnostics: Diagnostic[] = [];
  const models = yield* readModels(source, diagnostics);
  const all = (yield* compileGraph(models, !source.isDeployed))
    .filter(({ kind }) => kind === 'decision' || kind === 'decisionService')
    .map(decisionOf);
  return {
    diagnostics: distinct(diagnostics),
    models: models.map(({ file, root }) => ({ file, name: attributeOf(root, 'name') })),
    all,
    find(wanted, { file, kind } = {}) {
      const known = all.filter((one) => one.file === (file ?? one.file) && one.kind === (kind ?? one.kind));
      const byId = known.filter(({ id }) => id === wanted);
      const [found, twin] = byId.length > 0 ? byId : known.filter(({ name }) => name === wanted);
      if (found && twin)
        return `${quote(wanted)} means both ${found.id} in ${found.file} and ${twin.id} in ${twin.file}.`;
      const what = kind === 'service' ? 'decision service' : 'decision';
      return (
        found ??
        `There is no ${what} ${quote(wanted)}.${didYouMean(
          wanted,
          known.flatMap(({ id, name }) => [name, id]),
        )}`
      );
    },
  };
}

function decisionOf(node: Node): Decision {
  const { id, name, model, table } = node;
  const kind = node.kind === 'decision' ? 'decision' : 'service';
  return {
    id,
    name,
    file: model.file,
    kind,
    table,
    outputDecisions: node.outputs.map((link) => link.node.name),
    inputs: () => inputsOf(node),
    evaluate: (inputs, options) => evaluate(node, inputs, options),
  };
}

function evaluate(node: Node, inputs: JsonObject, options: DecideOptions): Outcome {
  const findings: Findings = { faults: [], warnings: [] };
  const firings: Firings = new Map();
  let result: Json = null;
  let error: string | undefined;
  try {
    const answer = (): Json => toJson(answerOf(node, new Question(inputs, findings)));
    result = withBudget(options, () => recording(findings, () => noting(firings, answer)));
    if (!options.isLenient || result === null) [error] = findings.faults;
  } catch (failure) {
    if (!(failure instanceof FeelFailure)) throw failure;
    error = failure.message;
  }
  const fired: Fired[] = [];
  for (const [table, { owner, rules }] of firings) {
    fired.push({
      id: owner.id,
      decision: owner.name,
      rules: [...rules].map((at) => ({ id: table.rules[at]?.id ?? '', number: at + 1 })),
    });
  }
  if (error !== undefined) return { result: null, fired, warnings: findings.warnings, error };
  return { result, fired, warnings: findings.faults.concat(findings.warnings) };
}

function answerOf(node: Node, question: Question): Value {
  const value = question.valueOf(node);
  if (node.kind !== 'decisionService' || !is(value, 'function')) return value;
  const result = value.call(node.parameters.map((parameter) => question.inputFor(parameter)));
  const [only, other] = node.outputs;
  return only && !other ? new Map([[only.node.name, result]]) : result;
}

function inputsOf(start: Node): { name: string; type: string }[] {
  if (start.kind === 'decisionService') return start.parameters.map(({ name, type }) => ({ name, type: type.name }));
  const inputs = new Map<string, string>();
  const reached = new Set([start]);
  for (const { kind, name, type, logic, free, requires, element, model } of reached) {
    const isGiven =
      kind === 'inputData' ? !model.isCamunda || partOf(element, 'variable') : kind === 'decision' && !logic;
    if (isGiven) inputs.set(name, type.name);
    if (kind !== 'decision') continue;
    const columns = partsOf(partOf(element, 'decisionTable'), 'input').map((input) => partOf(input, 'inputExpression'));
    for (const variable of free) {
      inputs.set(
        variable,
        attributeOf(
          columns.find((column) => textIn(column) === variable),
          'typeRef',
        ) ??
          inputs.get(variable) ??
          'Any',
      );
    }
    for (const link of requires) reached.add(link.node);
  }
  return [...inputs].map(([name, type]) => ({ name, type }));
}
