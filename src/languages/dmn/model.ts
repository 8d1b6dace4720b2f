import path from 'node:path';
import type { Element } from 'slimdom';
import type { Diagnostic } from '../../kernel/diagnostic.ts';
import type { PackageSource } from '../../kernel/machine.ts';
import { type Steps, stepThrough } from '../../kernel/steps.ts';
import { Names } from '../shared/feel/tokens.ts';
import { attributeOf, childOf, childrenOf, ownTextOf } from '../shared/xml/dom.ts';
import { errorAt, parseSourceInSteps, warningAt } from '../shared/xml/source.ts';

const DMN_NAMESPACE = /^https?:\/\/www\.omg\.org\/spec\/DMN\/\d{8}(\/(MODEL\/?|dmn(11)?\.xsd))?$/;
const CAMUNDA_NAMESPACE = /^https?:\/\/(camunda|operaton)\.org\/schema\//;

function isModelFile(file: string): boolean {
  return /\.dmn((1[1-5])?\.xml)?$/i.test(file);
}

/** One file, with those that it imports. */
export type Model = {
  file: string;
  root: Element;
  /** Saved by Camunda's or Operaton's modeller, whose models declare no inputs and have types of their own. */
  isCamunda: boolean;
  /** An import whose name is empty adds its elements to the model's own. */
  imports: { name: string; model: Model }[];
  /** The names that may follow a dot, or stand for a type. */
  members: Names;
  diagnostics: Diagnostic[];
};

/** The children that belong to DMN, in whichever version the file has. */
export function partsOf(parent: Element | undefined, name?: string): Element[] {
  return childrenOf(parent, parent?.namespaceURI ?? '', name);
}

export function partOf(parent: Element | undefined, name: string): Element | undefined {
  return childOf(parent, parent?.namespaceURI ?? '', name);
}

/** What its `<text>` holds. */
export function textIn(parent: Element | undefined): string {
  const text = partOf(parent, 'text');
  return text ? ownTextOf(text).trim() : '';
}

export function nameOf(element: Element | undefined): string {
  return attributeOf(element, 'name') || attributeOf(element, 'id') || '';
}

export function camundaAttributeOf(element: Element, name: string): string | undefined {
  return element.attributes.find((one) => one.localName === name && CAMUNDA_NAMESPACE.test(one.namespaceURI ?? ''))
    ?.value;
}

export function report(
  model: Model,
  element: Element,
  severity: Diagnostic['severity'],
  code: string,
  message: string,
): void {
  model.diagnostics.push((severity === 'error' ? errorAt : warningAt)(element, code, message));
}

/** The model, and those whose elements count as its own. */
export function withUnnamedImports(model: Model): Model[] {
  const models = new Set([model]);
  for (const { imports } of models) for (const { name, model } of imports) if (!name) models.add(model);
  return [...models];
}

/** The source's models, and then those that they import. */
export function* readModels(source: PackageSource, diagnostics: Diagnostic[]): Steps<Model[]> {
  const read = new Map<string, Model | Diagnostic>();
  function* open(file: string): Steps<Model | Diagnostic> {
    const model = read.get(file) ?? (yield* readModel(file, source.read(file) ?? '', diagnostics));
    read.set(file, model);
    return model;
  }
  const models = new Set<Model>();
  for (const model of yield* stepThrough(source.paths.filter(isModelFile), open)) {
    if ('root' in model) models.add(model);
    else diagnostics.push(model);
  }

  let others: Model[] | undefined;
  for (const model of models) {
    for (const element of partsOf(model.root, 'import')) {
      const [namespace, name = ''] = [attributeOf(element, 'namespace'), attributeOf(element, 'name')];
      const importType = attributeOf(element, 'importType') ?? '';
      if (importType && !/\/DMN\//i.test(importType)) {
        const notation = /pmml/i.test(importType) ? 'PMML' : importType;
        report(model, element, 'error', 'unsupported-import', `Leafcutter imports DMN models, and not ${notation}.`);
        continue;
      }
      others ??= (yield* stepThrough(modelFilesAround(source), open)).filter((other) => 'root' in other);
      const location = path.posix.join(path.posix.dirname(model.file), attributeOf(element, 'locationURI') ?? '');
      const candidates = others.filter(
        (other) => other !== model && attributeOf(other.root, 'namespace') === namespace,
      );
      const imported = candidates.length > 1 ? candidates.find(({ file }) => file === location) : candidates[0];
      if (imported) {
        models.add(imported);
        model.imports.push({ name, model: imported });
      } else {
        const files = candidates.map(({ file }) => file).join(' and ');
        const cause = files
          ? `${files} have the namespace "${namespace}". Name one in locationURI.`
          : `No model beside this one has the namespace "${namespace}".`;
        report(model, element, 'error', 'unresolved-import', cause);
      }
    }
  }
  for (const model of models) {
    const reached = new Set([model]);
    for (const { root, imports } of reached) {
      yield* addMembers(root, model.members);
      for (const imported of imports) reached.add(imported.model);
    }
  }
  return [...models];
}

function modelFilesAround(source: PackageSource): string[] {
  return [...new Set([...source.paths, ...(source.neighbours?.() ?? [])])].filter(isModelFile);
}

function* readModel(file: string, text: string, diagnostics: Diagnostic[]): Steps<Model | Diagnostic> {
  const parsed = yield* parseSourceInSteps(file, text);
  if ('error' in parsed) return parsed.error;
  const { root } = parsed;
  if (root.localName !== 'definitions' || !DMN_NAMESPACE.test(root.namespaceURI ?? '')) {
    return errorAt(
      root,
      'not-dmn',
      'This is no model of DMN 1.1 to 1.5, which starts with <definitions> in its namespace.',
    );
  }
  const isCamunda = root.attributes.some(({ value }) => CAMUNDA_NAMESPACE.test(value));
  return { file, root, isCamunda, imports: [], members: new Names(), diagnostics };
}

function* addMembers(parent: Element, members: Names): Steps<void> {
  for (const element of partsOf(parent)) {
    const name = attributeOf(element, 'name');
    if (name) members.add(name);
    if (element.localName !== 'rule') yield* addMembers(element, members);
    yield;
  }
}
