import { type Diagnostic, hasErrors } from './diagnostic.ts';
import type { CompiledProcess, Machine, PackageSource } from './machine.ts';
import { type Steps, withoutPause } from './steps.ts';

export type CompiledPackage = {
  diagnostics: Diagnostic[];
  processes: (CompiledProcess & { machine: Machine })[];
  elements?: string[];
};

/** Compiles a package in every language. */
export function compilePackage(machines: readonly Machine[], source: PackageSource): CompiledPackage {
  return withoutPause(compileInSteps(machines, source));
}

export function* compileInSteps(machines: readonly Machine[], source: PackageSource): Steps<CompiledPackage> {
  const diagnostics: Diagnostic[] = [];
  const processes: CompiledPackage['processes'] = [];
  let elements: string[] | undefined;
  const fail = (file: string, code: string, message: string): void => {
    diagnostics.push({ severity: 'error', code, message, file, line: 1, column: 1 });
  };
  for (const machine of machines) {
    const compilation = machine.compileInSteps ? yield* machine.compileInSteps(source) : machine.compile(source);
    yield;
    elements ??= compilation.elements;
    for (const diagnostic of compilation.diagnostics) diagnostics.push(diagnostic);
    for (const process of compilation.processes) {
      const twin = processes.find(({ name }) => name === process.name);
      // A stored package may hold files of a language that did not run when it was accepted.
      if (twin && source.isDeployed) continue;
      if (twin)
        fail(process.file, 'duplicate-process', `${twin.file} also defines "${process.name}". Rename one of them.`);
      processes.push({ ...process, machine });
    }
  }
  if (!source.isDeployed) diagnostics.push(...recursionsAmong(processes));
  for (const file of source.isDeployed ? [] : source.paths) {
    const cause = whyNotRun(file, source);
    if (cause) fail(file, 'unsupported-file', cause);
  }
  if (processes.length === 0 && !hasErrors(diagnostics)) {
    fail(
      source.paths[0] ?? '',
      'no-process',
      'There is no process here. Process files end in .bpel, .bpmn, .ht, .dmn or .flow.yaml.',
    );
  }
  return { diagnostics, processes, elements };
}

type Caller = Pick<CompiledProcess, 'name' | 'file' | 'calls'>;

/** An error for each of `processes` that would come to call itself, perhaps by way of `others`. */
export function recursionsAmong(processes: Caller[], others: Caller[] = []): Diagnostic[] {
  const callsOf = new Map([...others, ...processes].map(({ name, calls = [] }) => [name, calls]));
  return processes.flatMap(({ name, file }): Diagnostic[] => {
    const ways = new Map([[name, [name]]]);
    for (const [caller, way] of ways) {
      for (const callee of callsOf.get(caller) ?? []) {
        const message = `"${name}" would call itself: ${[...way, callee].join(' → ')}.`;
        if (callee === name) return [{ severity: 'error', code: 'recursion', message, file, line: 1, column: 1 }];
        if (!ways.has(callee)) ways.set(callee, [...way, callee]);
      }
    }
    return [];
  });
}

/** Its author would take a model that is passed over for one that is deployed. */
function whyNotRun(file: string, source: PackageSource): string | undefined {
  const [, notation] = /\.(cmmn)(1[0-5]\.xml|\.xml)?$/i.exec(file) ?? [];
  if (notation) return `Leafcutter does not run .${notation.toLowerCase()} files. Take this one out of the package.`;
  const isMisnamed =
    /(?<!\.flow)\.ya?ml$/i.test(file) &&
    [/^\ufeff?flow:/m, /^steps:/m].every((key) => key.test(source.read(file) ?? ''));
  return isMisnamed ? 'This looks like a flow. To deploy it, give it a name that ends in .flow.yaml.' : undefined;
}
