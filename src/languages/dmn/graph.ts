import type { Element } from 'slimdom';
import { mapInSteps, type Steps } from '../../kernel/steps.ts';
import type { Evaluator } from '../shared/feel/compile.ts';
import { FeelFailure, quote } from '../shared/feel/evaluation.ts';
import { BUILT_IN_FUNCTIONS } from '../shared/feel/functions/index.ts';
import { Names } from '../shared/feel/tokens.ts';
import type { Type } from '../shared/feel/types.ts';
import { attributeOf } from '../shared/xml/dom.ts';
import { boxIn, compileBox, functionDefinition, typed } from './boxed.ts';
import { ItemTypes } from './item-types.ts';
import { type Model, nameOf, partOf, partsOf, report, textIn, withUnnamedImports } from './model.ts';
import { refuse, type Site } from './site.ts';
import { givesList, hitPolicyOf } from './table/read.ts';

const KINDS = ['inputData', 'decision', 'businessKnowledgeModel', 'decisionService'] as const;

/** `via` is the name of the import through which it is reached, or empty. */
export type Link = { node: Node; via: string };

/** An element of a model's requirements graph. */
export type Node = {
  kind: (typeof KINDS)[number];
  id: string;
  name: string;
  /** The names by which expressions reach its value. */
  aliases: string[];
  model: Model;
  element: Element;
  type: Type;
  requires: Link[];
  /** A decision that has none is made by a person, and given as an input. */
  logic?: Evaluator;
  /** Of a decision that is a table. */
  table?: { outputs: string[]; givesList: boolean };
  /** The variables that it reads and nothing declares. */
  free: string[];
  /** Of a decision service. */
  parameters: Node[];
  outputs: Link[];
};

/** Compiles every element of the models. What is wrong goes into their diagnostics. */
export function* compileGraph(models: Model[], checksTables: boolean): Steps<Node[]> {
  const types = new ItemTypes();
  const byId = new Map<Model, Map<string, Node>>();
  for (const model of models) byId.set(model, yield* declare(model, types));
  const nodes = [...byId.values()].flatMap((own) => [...own.values()]);

  function linksIn(model: Model, references: Element[]): Link[] {
    return references.flatMap((reference) => {
      const href = attributeOf(reference, 'href') ?? '';
      const [namespace, id] = [
        href.slice(0, Math.max(0, href.lastIndexOf('#'))),
        href.slice(href.lastIndexOf('#') + 1),
      ];
      const places = withUnnamedImports(model).flatMap((own) => [{ name: '', model: own }, ...own.imports]);
      for (const { name, model: other } of places) {
        const node = byId.get(other)?.get(id);
        if (node && (namespace ? attributeOf(other.root, 'namespace') === namespace : !name))
          return [{ node, via: name }];
      }
      report(model, reference, 'error', 'unresolved-reference', `There is no element ${quote(href)}.`);
      return [];
    });
  }

  for (const node of nodes) {
    const { model, element } = node;
    const requirements = [...partsOf(element, 'informationRequirement'), ...partsOf(element, 'knowledgeRequirement')];
    const references = requirements
      .flatMap((one) => partsOf(one))
      .filter(({ localName }) => localName.startsWith('required'));
    node.requires = linksIn(model, references);
    node.outputs = linksIn(model, partsOf(element, 'outputDecision'));
    node.parameters = linksIn(model, [...partsOf(element, 'inputData'), ...partsOf(element, 'inputDecision')]).map(
      (link) => link.node,
    );
    const site = siteOf(node, types, checksTables);
    node.logic = node.requires.length < references.length ? failing(node) : yield* compileLogic(site, node);
    node.free = [...site.free.keys()];
    reportFreeNames(site, node.kind !== 'decision' || (!model.isCamunda && references.length > 0));
    yield;
  }
  for (const node of inCircles(nodes)) {
    const message = `${quote(node.name)} needs a decision that needs itself.`;
    node.logic = refuse(siteOf(node, types, false), node.element, 'circular-decision', message);
    node.requires = [];
  }
  return nodes;
}

/** A decision that declares no inputs may read any. But a word that is alone in a cell is more often a text without its quotes. */
function reportFreeNames({ model, owner, free }: Site, declaresInputs: boolean): void {
  for (const [name, place] of free) {
    const columns = partsOf(place.parentElement?.parentElement ?? undefined, 'input');
    const isWord =
      /^(in|out)putEntry$/.test(place.localName) &&
      /^(not\()?[\p{L}\d_ ,]+\)?$/u.test(textIn(place)) &&
      !columns.some((column) => textIn(partOf(column, 'inputExpression')) === name);
    if (isWord) {
      report(
        model,
        place,
        'warning',
        'unquoted-text',
        `${name} is read as a variable. For the text, write ${quote(name)}.`,
      );
    } else if (declaresInputs && !BUILT_IN_FUNCTIONS.has(name)) {
      report(
        model,
        place,
        'warning',
        'unknown-name',
        `${quote(owner.name)} reads ${quote(name)}, but requires nothing of that name.`,
      );
    }
  }
}

function failing(node: Node): Evaluator {
  return () => {
    throw new FeelFailure(`${quote(node.name)} requires an element that is missing.`);
  };
}

function* declare(model: Model, types: ItemTypes): Steps<Map<string, Node>> {
  const nodes = new Map<string, Node>();
  yield* mapInSteps(partsOf(model.root, 'itemDefinition'), (definition) => types.read(model, definition));
  for (const element of partsOf(model.root)) {
    const kind = KINDS.find((one) => one === element.localName);
    if (!kind) continue;
    yield;
    const [name, variable, box] = [nameOf(element), partOf(element, 'variable'), partOf(element, 'decisionTable')];
    const id = attributeOf(element, 'id') || name;
    if (!id || nodes.has(id)) {
      report(
        model,
        element,
        'error',
        'duplicate-id',
        id ? `Another element has the id ${quote(id)}.` : 'This element needs a name.',
      );
      continue;
    }
    const outputs = partsOf(box, 'output').map((output) => attributeOf(output, 'name') ?? '');
    // Camunda 7 passes a decision on under the name of its variable or outputs, and Camunda 8 under its id.
    const aliases = [name, attributeOf(variable, 'name'), model.isCamunda && kind === 'decision' && id].filter(
      (one) => !!one,
    );
    nodes.set(id, {
      kind,
      id,
      name,
      aliases: [...new Set(aliases as string[])],
      model,
      element,
      type: types.of(model, variable),
      table: box && { outputs, givesList: givesList(hitPolicyOf(box)) },
      requires: [],
      free: [],
      parameters: [],
      outputs: [],
    });
  }
  return nodes;
}

function siteOf(node: Node, types: ItemTypes, checksTables: boolean): Site {
  const { model, requires, id, name } = node;
  const declared = new Map<string, Type>();
  const variables = new Names(node.kind === 'businessKnowledgeModel' ? node.aliases : []);
  for (const { node: required, via } of requires) {
    const outputs = model.isCamunda ? (required.table?.outputs ?? []) : [];
    for (const known of via ? [via] : [...required.aliases, ...outputs]) if (known) variables.add(known);
    if (!via) declared.set(required.name, required.type);
  }
  return { model, types, owner: { id, name }, variables, declared, free: new Map(), checksTables };
}

function* compileLogic(site: Site, { kind, element, type, name }: Node): Steps<Evaluator | undefined> {
  if (kind === 'businessKnowledgeModel') {
    const logic = partOf(element, 'encapsulatedLogic');
    return logic && (yield* functionDefinition(site, logic, type.kind === 'function' ? type : undefined));
  }
  const box = boxIn(element);
  if (!box) return undefined;
  // Older tools give a decision that is a function the type of that function's result.
  const isUntyped = box.localName === 'functionDefinition' && type.kind !== 'function';
  const evaluate = yield* compileBox(site, box);
  return isUntyped ? evaluate : typed(evaluate, type, `The result of ${quote(name)}`);
}

/** The decisions that are left when, again and again, those that wait for no other are taken away. */
function inCircles(nodes: Node[]): Node[] {
  const decisions = nodes.filter(({ kind }) => kind === 'decision');
  const waitsFor = new Map(
    decisions.map((node) => [
      node,
      new Set(node.requires.map((link) => link.node).filter(({ kind }) => kind === 'decision')),
    ]),
  );
  const dependants = new Map(decisions.map((node): [Node, Node[]] => [node, []]));
  for (const [node, others] of waitsFor) for (const other of others) dependants.get(other)?.push(node);
  const done = new Set(decisions.filter((node) => waitsFor.get(node)?.size === 0));
  for (const node of done) {
    for (const dependant of dependants.get(node) ?? []) {
      waitsFor.get(dependant)?.delete(node);
      if (waitsFor.get(dependant)?.size === 0) done.add(dependant);
    }
  }
  return decisions.filter((node) => !done.has(node));
}
