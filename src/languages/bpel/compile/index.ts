import type { Element } from 'slimdom';
import { type Diagnostic, hasErrors } from '../../../kernel/diagnostic.ts';
import { expectWork } from '../../../kernel/effort.ts';
import type { Compilation, CompiledProcess, PackageSource } from '../../../kernel/machine.ts';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import { PackageFiles } from '../../shared/wsdl/files.ts';
import { attributeOf, childrenOf } from '../../shared/xml/dom.ts';
import { NS } from '../../shared/xml/namespaces.ts';
import { distinct } from '../../shared/xml/source.ts';
import { SchemaValidator } from '../../shared/xml/xsd.ts';
import { Stylesheets } from '../../shared/xml/xslt.ts';
import { TASK_CALLBACK } from '../../ws-humantask/index.ts';
import { type Bindings, bindPackage } from '../bind/index.ts';
import { checkProcess } from '../check/index.ts';
import { isYes } from '../check/tree.ts';
import { type LoadedProcess, loadProcess } from '../load.ts';
import { compileProcessPeople } from '../people/process.ts';
import { compileActivity } from './activity.ts';
import type { Inbound } from './data-model.ts';
import { Declarations } from './declarations.ts';
import { connectLinks } from './dependencies.ts';
import type { Definition } from './model.ts';
import { compileScope } from './scope.ts';
import { CompileError, required, type Site, type Unit } from './site.ts';

const CHARACTERS_CHECKED_PER_MS = 1000;

export function* compilePackage(
  source: PackageSource,
  builtIns: Record<string, string>,
): Steps<Compilation<Definition>> {
  const files = new PackageFiles(source, builtIns);
  const paths = files.pathsEndingIn('bpel');
  if (paths.length > 0) yield* files.parseAhead();
  const loaded = yield* mapInSteps(paths, (path) => {
    if (!source.isDeployed) expectWork((source.read(path)?.length ?? 0) / CHARACTERS_CHECKED_PER_MS);
    const { process, diagnostics } = loadProcess(files, path);
    return {
      process,
      diagnostics: process && !source.isDeployed ? [...diagnostics, ...checkProcess(process)] : diagnostics,
    };
  });
  const bound = yield* bindPackage(
    files,
    loaded.flatMap(({ process }) => process ?? []),
  );

  const stylesheets = new Stylesheets((path) => source.read(path));
  const processes: CompiledProcess<Definition>[] = [];
  for (const { process, diagnostics } of loaded) {
    const bindings = process && bound.bindings.get(process);
    if (!process || !bindings || (hasErrors(diagnostics) && !source.isDeployed)) continue;
    try {
      const definition = yield* compileProcess(process, bindings, stylesheets, diagnostics);
      processes.push({ name: definition.name, file: process.file, startable: false, definition });
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      diagnostics.push(error.diagnostic);
    }
  }
  // Processes that import the same file find the same faults in it.
  const all = [...loaded.flatMap(({ diagnostics }) => diagnostics), ...bound.diagnostics];
  return { diagnostics: distinct(all), processes };
}

function* compileProcess(
  { root, file, files, definitions: wsdl }: LoadedProcess,
  bindings: Bindings,
  stylesheets: Stylesheets,
  warnings: Diagnostic[],
): Steps<Definition> {
  const unit: Unit = {
    root,
    wsdl,
    files,
    headers: [...new Set(headersIn(root))],
    activities: new Map(),
    links: [],
    inbounds: [],
    deferred: [],
    warnings,
    compileActivity,
  };
  const outside: Site = {
    unit,
    declarations: new Declarations(''),
    links: new Map(),
    suppressJoinFailure: isYes(root, 'suppressJoinFailure'),
    exitOnStandardFault: false,
    inHandler: false,
  };
  let inside = outside;
  const scope = yield* compileScope(root, outside, (site) => {
    inside = site;
  });
  yield* mapInSteps(unit.deferred, (finish) => finish());
  yield* connectLinks(unit.links);
  return {
    name: required(root, 'name'),
    file,
    root: scope,
    activities: unit.activities,
    channels: channelsOf(unit),
    bindings,
    wsdl,
    validator: new SchemaValidator(wsdl.schemas.all, wsdl.links),
    stylesheets,
    files,
    people: yield* compileProcessPeople(inside),
  };
}

function headersIn(element: Element): string[] {
  return childrenOf(element, NS.bpel).flatMap((each) => attributeOf(each, 'header') ?? headersIn(each));
}

function channelsOf({ inbounds }: Unit): Definition['channels'] {
  // Of several start activities, all but one wait in the running instance.
  const hasManyStarts =
    new Set(inbounds.filter(({ inbound }) => inbound.starts).map(({ activity }) => activity)).size > 1;
  const channels = new Map<string, { waiting: Inbound[]; starts: boolean }>();
  for (const { inbound } of inbounds) {
    const channel = channels.get(inbound.channel) ?? { waiting: [], starts: false };
    channels.set(inbound.channel, channel);
    channel.starts ||= inbound.starts;
    if (!inbound.starts || hasManyStarts || inbound.link.myRole === TASK_CALLBACK) channel.waiting.push(inbound);
  }
  return channels;
}
