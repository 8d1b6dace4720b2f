import { posix } from 'node:path';
import type { Diagnostic } from '../../../kernel/diagnostic.ts';
import type { Steps } from '../../../kernel/steps.ts';
import { type Bindings, portKeyOf } from '../../shared/soap/bindings.ts';
import { DESCRIPTOR, readDescriptors } from '../../shared/soap/descriptor.ts';
import { originsWrittenIn } from '../../shared/soap/origins.ts';
import { PortFinder } from '../../shared/soap/ports.ts';
import { binaryElementsInSteps } from '../../shared/wsdl/binary.ts';
import { loadPackageDefinitions } from '../../shared/wsdl/closure.ts';
import type { PackageFiles } from '../../shared/wsdl/files.ts';
import { named, targetNamespaceOf } from '../../shared/wsdl/read.ts';
import type { QName } from '../../shared/xml/names.ts';
import { distinct, errorAt, warningAt } from '../../shared/xml/source.ts';
import type { LoadedProcess } from '../load.ts';
import { declaredLinks } from './links.ts';
import { bindLinks } from './process.ts';

export { type Bindings, myRoleAddress, partnerRoleAddress } from '../../shared/soap/bindings.ts';

/** Ties the partner links of all the processes of a package to WSDL ports. Every process gets an entry. */
export function* bindPackage(
  files: PackageFiles,
  processes: readonly LoadedProcess[],
): Steps<{ bindings: Map<LoadedProcess, Bindings>; diagnostics: Diagnostic[] }> {
  const bindings = new Map<LoadedProcess, Bindings>();
  if (processes.length === 0) return { bindings, diagnostics: [] };
  const { entries, diagnostics } = readDescriptors(files);
  const packaged = loadPackageDefinitions(files).definitions;
  const origins = yield* originsWrittenIn(files.source);

  for (const process of processes) {
    yield;
    const entry = entries?.find(({ name }) => name === processNameOf(process));
    // A lone file is being checked. The descriptor beside it speaks of files that were not asked for.
    const isLone = !entries && files.source.read(posix.join(posix.dirname(process.file), DESCRIPTOR)) !== undefined;
    const finder = new PortFinder(process.definitions, packaged, diagnostics);
    const isUnlisted = entries && !entry;
    const links = isLone || isUnlisted ? [] : declaredLinks(process);
    for (const definitions of [process.definitions, packaged]) yield* binaryElementsInSteps(definitions);
    const { provides, invokes } = bindLinks(links, entry, finder, diagnostics);
    const isInactive = entry?.active === false;
    if (isUnlisted || isInactive) {
      const message = `${DESCRIPTOR} ${isUnlisted ? 'does not list this process' : 'says that this process is not active'}, so it gets no endpoint.`;
      diagnostics.push(warningAt(process.root, 'deploy', message));
    }
    bindings.set(process, { provides: isInactive ? [] : provides, invokes, retired: entry?.retired ?? false, origins });
  }

  // A process file that did not load has errors of its own, and may well be the one that is meant.
  const isWhole = processes.length >= files.pathsEndingIn('bpel').length;
  const names = processes.map(processNameOf);
  for (const { name, source } of isWhole ? (entries ?? []) : []) {
    if (names.includes(name)) continue;
    diagnostics.push(errorAt(source, 'deploy', `The package has no process ${name}. It has: ${names.join(', ')}.`));
  }
  diagnostics.push(...clashes(bindings));
  return { bindings, diagnostics: distinct(diagnostics) };
}

function processNameOf({ root }: LoadedProcess): QName {
  return named(root, targetNamespaceOf(root)).name;
}

/** A request must have exactly one process to go to. */
function clashes(bindings: Map<LoadedProcess, Bindings>): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const services = new Map<string, QName>();
  const receivers = new Map<string, LoadedProcess>();
  for (const [process, { provides }] of bindings) {
    for (const { port, operations } of provides) {
      const key = portKeyOf(port);
      const service = services.get(key) ?? port.service;
      services.set(key, service);
      if (service !== port.service) {
        const message = `${service} and ${port.service} would share the address ${key}. Rename one, or deploy them apart.`;
        diagnostics.push(errorAt(process.root, 'binding', message));
      }
      for (const operation of operations) {
        const other = receivers.get(`${key}/${operation}`) ?? process;
        receivers.set(`${key}/${operation}`, other);
        if (other === process) continue;
        const message = `${other.file} also receives "${operation}" at ${key}. Give each process a port of its own in ${DESCRIPTOR}, or deploy them apart.`;
        diagnostics.push(errorAt(process.root, 'binding', message));
      }
    }
  }
  return diagnostics;
}
