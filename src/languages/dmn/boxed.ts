import type { Element } from 'slimdom';
import { type Steps, stepThrough } from '../../kernel/steps.ts';
import {
  compileContext,
  type Evaluator,
  itemsOf,
  type Scope,
  withItem,
  withPartial,
  withVariable,
} from '../shared/feel/compile.ts';
import { fault, quote, spend } from '../shared/feel/evaluation.ts';
import { Names } from '../shared/feel/tokens.ts';
import { ANY, coerce, defineFunction, type Type } from '../shared/feel/types.ts';
import { asList, is, mismatch, type Value } from '../shared/feel/values.ts';
import { attributeOf } from '../shared/xml/dom.ts';
import { nameOf, partOf, partsOf } from './model.ts';
import { expressionAt, refuse, type Site, withNames } from './site.ts';
import { compileTable } from './table/evaluate.ts';

/** A box that holds others, or cells, is compiled in steps. */
const BOXES = new Map<string, (site: Site, box: Element) => Evaluator | Steps<Evaluator>>([
  ['literalExpression', expressionAt],
  ['decisionTable', compileTable],
  ['context', context],
  ['list', list],
  ['relation', relation],
  ['invocation', invocation],
  ['functionDefinition', functionDefinition],
  ['conditional', conditional],
  ['filter', filter],
  ['for', iteration],
  ['some', iteration],
  ['every', iteration],
]);

function boxesIn(parent: Element | undefined): Element[] {
  return partsOf(parent).filter(({ localName }) => BOXES.has(localName));
}

export function boxIn(parent: Element | undefined): Element | undefined {
  return boxesIn(parent)[0];
}

/** No box is null. */
export function* compileBox(site: Site, box: Element | undefined): Steps<Evaluator> {
  yield;
  const compiled = box && BOXES.get(box.localName)?.(site, box);
  if (!box || !compiled) return () => null;
  const evaluate = typeof compiled === 'function' ? compiled : yield* compiled;
  // Tools disagree on whether a table's or a function's own typeRef is that of the whole or of one result.
  const isTyped = box.localName !== 'decisionTable' && box.localName !== 'functionDefinition';
  return typed(evaluate, isTyped ? site.types.of(site.model, box) : ANY, `A result in ${quote(site.owner.name)}`);
}

export function typed(evaluate: Evaluator, type: Type, what: string): Evaluator {
  return (scope) => {
    spend(1);
    return type === ANY ? evaluate(scope) : coerce(evaluate(scope), type, what);
  };
}

function* context(outer: Site, box: Element): Steps<Evaluator> {
  const site = withNames(outer, []);
  const entries: [string, Evaluator][] = [];
  let result: Evaluator | undefined;
  for (const entry of partsOf(box, 'contextEntry')) {
    if (result) return refuse(site, entry, 'bad-context', 'Only the last entry of a context may have no name.');
    const [variable, inner] = [partOf(entry, 'variable'), boxIn(entry)];
    const name = nameOf(variable);
    if (variable) site.variables.add(name);
    const evaluate = yield* compileBox(site, inner);
    const type = inner?.localName === 'functionDefinition' ? ANY : site.types.of(site.model, variable);
    if (variable) entries.push([name, typed(evaluate, type, quote(name))]);
    else result = evaluate;
  }
  const build = compileContext(entries);
  return (scope) => {
    const variables = build(scope);
    return variables && result ? result({ variables, outer: scope }) : variables;
  };
}

function* list(site: Site, box: Element): Steps<Evaluator> {
  const items = yield* stepThrough(boxesIn(box), (item) => compileBox(site, item));
  return (scope) => items.map((item) => item(scope));
}

function* relation(site: Site, box: Element): Steps<Evaluator> {
  const columns = partsOf(box, 'column');
  const rows = yield* stepThrough(partsOf(box, 'row'), function* (row): Steps<Evaluator> {
    const boxes = boxesIn(row);
    if (boxes.length !== columns.length) {
      return refuse(site, row, 'bad-row', `This row has ${boxes.length} cells for ${columns.length} columns.`);
    }
    const cells = yield* stepThrough(columns, function* (column, at) {
      const name = nameOf(column);
      return {
        name,
        evaluate: typed(yield* compileBox(site, boxes[at]), site.types.of(site.model, column), quote(name)),
      };
    });
    return (scope) => new Map(cells.map(({ name, evaluate }) => [name, evaluate(scope)]));
  });
  return (scope) => rows.map((row) => row(scope));
}

function* invocation(site: Site, box: Element): Steps<Evaluator> {
  const callee = yield* compileBox(site, boxIn(box));
  const bindings = yield* stepThrough(partsOf(box, 'binding'), function* (binding) {
    return { name: nameOf(partOf(binding, 'parameter')), evaluate: yield* compileBox(site, boxIn(binding)) };
  });
  return (scope) => {
    const target = callee(scope);
    if (!is(target, 'function')) return fault(`${quote(site.owner.name)} invokes what is no function.`);
    return target.call(new Map(bindings.map(({ name, evaluate }) => [name, evaluate(scope)])));
  };
}

export function* functionDefinition(
  site: Site,
  box: Element,
  declared = site.types.of(site.model, box),
): Steps<Evaluator> {
  const kind =
    attributeOf(box, 'kind') ?? box.attributes.find(({ localName }) => localName === 'kind')?.value ?? 'FEEL';
  if (!/^F/i.test(kind)) {
    const language = /^J/i.test(kind) ? 'Java' : /^P/i.test(kind) ? 'PMML' : kind;
    return refuse(
      site,
      box,
      'unsupported-function',
      `Leafcutter does not run ${language} functions. Write it in FEEL.`,
    );
  }
  const parameters = partsOf(box, 'formalParameter').map((parameter, at) => {
    const type = site.types.of(site.model, parameter);
    return { name: nameOf(parameter), type: type === ANY ? (declared.parameters?.[at] ?? ANY) : type };
  });
  const inner = {
    ...withNames(
      site,
      parameters.map(({ name }) => name),
    ),
    declared: new Map(parameters.map(({ name, type }) => [name, type])),
  };
  const body = typed(
    yield* compileBox(inner, boxIn(box)),
    declared.result ?? ANY,
    `The result of ${quote(site.owner.name)}`,
  );
  return (outer) => defineFunction(parameters, (variables) => body({ variables, outer }));
}

function* child(site: Site, box: Element, name: string): Steps<Evaluator> {
  const part = partOf(box, name);
  if (!part) return refuse(site, box, 'missing-part', `This <${box.localName}> needs <${name}>.`);
  return typed(
    yield* compileBox(site, boxIn(part)),
    site.types.of(site.model, part),
    `The <${name}> in ${quote(site.owner.name)}`,
  );
}

/** Unlike those of FEEL's text, a box's condition must be true, false or null. */
function isVerdict(value: Value): boolean {
  return typeof value === 'boolean' || value === null;
}

function* conditional(site: Site, box: Element): Steps<Evaluator> {
  const condition = yield* child(site, box, 'if');
  const yes = yield* child(site, box, 'then');
  const no = yield* child(site, box, 'else');
  return (scope) => {
    const verdict = condition(scope);
    if (!isVerdict(verdict)) return mismatch('A condition', verdict);
    return verdict ? yes(scope) : no(scope);
  };
}

function* filter(site: Site, box: Element): Steps<Evaluator> {
  const source = yield* child(site, box, 'in');
  const match = yield* child(
    { ...site, isInFilter: true, variables: new Names(['item'], site.variables, site.model.members) },
    box,
    'match',
  );
  return (scope) => {
    const value = source(scope);
    if (value === null) return mismatch('A filter', value);
    const verdicts = asList(value).map((item) => match(withItem(scope, item)));
    const stray = verdicts.find((verdict) => !isVerdict(verdict));
    return stray === undefined ? asList(value).filter((_, at) => verdicts[at]) : mismatch('A condition', stray);
  };
}

function* iteration(site: Site, box: Element): Steps<Evaluator> {
  const name = attributeOf(box, 'iteratorVariable');
  if (!name) return refuse(site, box, 'missing-part', `This <${box.localName}> needs an iteratorVariable.`);
  const source = yield* child(site, box, 'in');
  const body = yield* child(withNames(site, [name]), box, box.localName === 'for' ? 'return' : 'satisfies');
  return (scope: Scope) => {
    const items = itemsOf(source(scope));
    if (!items) return null;
    const results: Value[] = [];
    for (const item of items) results.push(body(withVariable(withPartial(scope, results), name, item)));
    if (box.localName === 'for') return results;
    const stray = results.find((verdict) => !isVerdict(verdict));
    if (stray !== undefined) return mismatch('A condition', stray);
    const decisive = box.localName === 'some';
    if (results.includes(decisive)) return decisive;
    return results.includes(null) ? null : !decisive;
  };
}
