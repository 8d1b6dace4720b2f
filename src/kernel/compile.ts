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
  const fileOf = new Map<string, string>();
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
      const twin = fileOf.get(process.name);
      // A stored package may hold files of a language that did not run when it was accepted.
      if (twin && source.isDeployed) continue;
      if (twin) fail(process.file, 'duplicate-process', `${twin} also defines "${process.name}". Rename one of them.`);
      else fileOf.set(process.name, process.file);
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
  dropThoseThatEnd(callsOf);
  return processes.flatMap(({ name, file }): Diagnostic[] => {
    const calledBy = new Map<string, string | undefined>([[name, undefined]]);
    for (const caller of calledBy.keys()) {
      const callees = callsOf.get(caller) ?? [];
      for (const callee of callees) if (!calledBy.has(callee)) calledBy.set(callee, caller);
      if (!callees.includes(name)) continue;
      const wayBack = [name];
      for (let at: string | undefined = caller; at !== undefined; at = calledBy.get(at)) wayBack.push(at);
      const message = `"${name}" would call itself: ${wayBack.reverse().join(' → ')}.`;
      return [{ severity: 'error', code: 'recursion', message, file, line: 1, column: 1 }];
    }
    return [];
  });
}

/** Leaves only the processes whose calls lead into a circle, so that a sound package needs no search from each. */
function dropThoseThatEnd(callsOf: Map<string, string[]>): void {
  const open = new Map([...callsOf].map(([name, calls]) => [name, new Set(calls.filter((one) => callsOf.has(one)))]));
  const callersOf = new Map([...open.keys()].map((name): [string, string[]] => [name, []]));
  for (const [caller, callees] of open) for (const callee of callees) callersOf.get(callee)?.push(caller);
  const ending = [...open.keys()].filter((name) => open.get(name)?.size === 0);
  // The list grows while it is read.
  for (const name of ending) {
    callsOf.delete(name);
    for (const caller of callersOf.get(name) ?? []) {
      open.get(caller)?.delete(name);
      if (open.get(caller)?.size === 0) ending.push(caller);
    }
  }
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
