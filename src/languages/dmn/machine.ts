import type { Compilation, Machine, PackageSource } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type Steps, withoutPause } from '../../kernel/steps.ts';
import { type Decisions, decisionsInSteps } from './index.ts';

function refuse(): never {
  throw new Refusal('invalid', 'A decision is asked, and has no instances.');
}

function* compileModels(source: PackageSource): Steps<Compilation<Decisions>> {
  const definition = yield* decisionsInSteps(source);
  const processes = definition.models.map(({ file, name }) => ({
    name: file,
    title: name,
    file,
    startable: false,
    definition,
  }));
  // A stored package may hold a model that nobody checked. It must still load, and a broken decision fails when asked.
  return { diagnostics: source.isDeployed ? [] : definition.diagnostics, processes };
}

/** Lets a package hold decision models. Each is listed under its file's name, and none is ever started. */
export const dmnMachine: Machine<Decisions, never> = {
  language: 'dmn',
  compile: (source) => withoutPause(compileModels(source)),
  compileInSteps: compileModels,
  start: refuse,
  step: refuse,
  waits: refuse,
  view: refuse,
};
