import path from 'node:path';
import type { Diagnostic } from '../../kernel/diagnostic.ts';
import { hasErrors } from '../../kernel/diagnostic.ts';
import { sha256 } from '../../kernel/hash.ts';
import type { Compilation, CompiledProcess, PackageSource, Trigger } from '../../kernel/machine.ts';
import type { Steps } from '../../kernel/steps.ts';
import { decisionsOf } from '../dmn/index.ts';
import { attributeOf } from '../shared/xml/dom.ts';
import { distinct, parseSourceInSteps } from '../shared/xml/source.ts';
import { checkProcess, jobTypesOf } from './check.ts';
import { Failure, type Form, type Process } from './model.ts';
import { parseFormFile } from './read/forms.ts';
import { elementIdsIn, readProcess } from './read/process.ts';
import { BPMN, partsOf, Reader } from './read/reader.ts';

const MODEL_FILE = /\.bpmn(2|2?0?\.xml)?$/i;

export function* compileModels(source: PackageSource): Steps<Compilation<Process>> {
  const files = source.paths.filter((file) => MODEL_FILE.test(file));
  const diagnostics: Diagnostic[] = [];
  const forms = yield* readFormFiles(source, files.length > 0, diagnostics);
  const processes: CompiledProcess<Process>[] = [];
  const elements: string[][] = [];
  for (const file of files) {
    const text = source.read(file) ?? '';
    const parsed = yield* parseSourceInSteps(file, text);
    if ('error' in parsed) {
      diagnostics.push(parsed.error);
      continue;
    }
    const reader = new Reader(parsed.root, forms, diagnostics);
    if (parsed.root.namespaceURI !== BPMN || parsed.root.localName !== 'definitions')
      reader.error(parsed.root, 'not-bpmn', `A BPMN 2.0 file begins with <definitions> in the namespace ${BPMN}.`);
    if (!source.isDeployed) elements.push(elementIdsIn(parsed.root));
    const hash = sha256(text);
    for (const xml of partsOf(parsed.root, 'process')) {
      yield;
      if (/^(false|0)$/.test(attributeOf(xml, 'isExecutable') ?? '')) {
        reader.warn(
          xml,
          'not-executable',
          `"${attributeOf(xml, 'id')}" is marked as not executable, and is not deployed.`,
        );
        continue;
      }
      const before = diagnostics.length;
      const findDecision: Process['findDecision'] = (id) => decisionsOf(source).find(id);
      const definition = { ...(yield* readProcess(reader, xml)), file, hash, findDecision };
      const isSound = !hasErrors(diagnostics.slice(before));
      if (isSound && !source.isDeployed) diagnostics.push(...checkProcess(definition, source.neighbours !== undefined));
      const { id: name, name: title } = definition.root;
      const [triggers, workers] = [triggersOf(definition), jobTypesOf(definition)];
      if (isSound || !source.isDeployed)
        processes.push({ name, title, file, startable: true, triggers, workers, definition });
    }
  }
  // A package from before BPMN ran here may hold a model that nobody checked, and must still load.
  return {
    diagnostics: source.isDeployed ? [] : distinct(diagnostics),
    processes,
    elements: files.length > 0 ? elements.flat() : undefined,
  };
}

function triggersOf({ starts }: Process): Trigger[] {
  return starts.map(({ event, definition: { type }, text }) =>
    type === 'message' || type === 'signal' ? { kind: type, name: text } : { kind: 'schedule', name: event.id },
  );
}

function* readFormFiles(
  source: PackageSource,
  hasModels: boolean,
  diagnostics: Diagnostic[],
): Steps<Map<string, Form>> {
  const forms = new Map<string, Form>();
  const files = new Set([...source.paths, ...((hasModels && source.neighbours?.()) || [])]);
  for (const file of [...files].filter((name) => /\.form$/i.test(name))) {
    yield;
    try {
      const form = parseFormFile(source.read(file) ?? '');
      if (form.id && forms.has(form.id)) throw new Failure(`Another form has the id "${form.id}" too.`);
      for (const name of [path.posix.basename(file), form.id ?? file]) forms.set(name, form);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      diagnostics.push({ severity: 'error', code: 'invalid-form', message: error.message, file, line: 1, column: 1 });
    }
  }
  return forms;
}
