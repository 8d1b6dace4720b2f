import { posix } from 'node:path';
import type { Element } from 'slimdom';
import type { Diagnostic } from '../../kernel/diagnostic.ts';
import type { Compilation, CompiledProcess, PackageSource } from '../../kernel/machine.ts';
import type { Steps } from '../../kernel/steps.ts';
import { type Bindings, type BoundPort, portKeyOf } from '../shared/soap/bindings.ts';
import { originsWrittenIn } from '../shared/soap/origins.ts';
import { PortFinder } from '../shared/soap/ports.ts';
import { binaryElementsInSteps } from '../shared/wsdl/binary.ts';
import { loadPackageDefinitions } from '../shared/wsdl/closure.ts';
import { PackageFiles } from '../shared/wsdl/files.ts';
import { attributeOf, childOf, childrenOf, qnameAttributeOf } from '../shared/xml/dom.ts';
import { type QName, splitName } from '../shared/xml/names.ts';
import { distinct, errorAt } from '../shared/xml/source.ts';
import type { NotificationDefinition, TaskDefinition } from './model.ts';
import { HTD } from './names.ts';
import { isTaskFile, openTaskFile } from './read/file.ts';
import { definedNameOf, readNotification } from './read/notification.ts';
import type { Reading } from './read/reading.ts';
import { readTaskDefinition } from './read/task.ts';

/** A task or a notification that is deployed as a web service. */
export type Service = { bindings: Bindings } & (
  | { task: TaskDefinition; notification?: undefined }
  | { task?: undefined; notification: NotificationDefinition }
);

export const CALLBACK_LINK = 'callback';
const CONFIG = 'htconfig.xml';

export function* compileTaskFiles(source: PackageSource): Steps<Compilation<Service>> {
  const paths = source.paths.filter(isTaskFile);
  const diagnostics: Diagnostic[] = [];
  const processes: CompiledProcess<Service>[] = [];
  if (paths.length === 0) return { diagnostics, processes };
  const files = new PackageFiles(source);
  yield* files.parseAhead();
  const packaged = loadPackageDefinitions(files).definitions;
  const entries = readConfig(files, diagnostics);
  const origins = yield* originsWrittenIn(source);
  const hasProcesses = source.paths.some((path) => /\.bpel$/i.test(path));
  const [names, operations] = [new Set<QName>(), new Map<string, string>()];

  for (const file of paths) {
    yield;
    const { root, reading } = openTaskFile(files, file, diagnostics) ?? {};
    if (!root || !reading) continue;
    for (const definitions of [reading.wsdl, packaged]) yield* binaryElementsInSteps(definitions);
    const finder = new PortFinder(reading.wsdl, packaged, diagnostics);
    for (const element of ['task', 'notification'].flatMap((kind) =>
      childrenOf(childOf(root, HTD, `${kind}s`), HTD, kind),
    )) {
      yield;
      names.add(definedNameOf(element));
      const task = element.localName === 'task' ? readTaskDefinition(reading, element) : undefined;
      const definition = element.localName === 'task' ? task : readNotification(reading, element);
      if (!definition) continue;
      const entry = entries.find((candidate) => qnameAttributeOf(candidate, 'name') === definition.name);
      const { portType, operation } = definition.interface;
      // In a package with processes, a port of the same type may well be a process's.
      const port =
        hasProcesses && !entry ? undefined : portFor(portType, childOf(entry, undefined, 'publish'), finder, reading);
      if (task && !port && !hasProcesses) {
        reading.warn(
          element,
          `No single SOAP port has the task's port type, so nothing can create it. Name one in ${CONFIG}.`,
          'binding',
        );
      }
      const name = splitName(definition.name).local;
      const rival = port && operations.get(`${portKeyOf(port)}/${operation}`);
      if (rival)
        reading.error(
          element,
          `"${rival}" also takes "${operation}" at this port. Give each its own in ${CONFIG}.`,
          'binding',
        );
      if (port) operations.set(`${portKeyOf(port)}/${operation}`, name);

      const callback =
        task?.callback && portFor(task.callback.portType, childOf(entry, undefined, 'callback'), finder, reading);
      const bindings: Bindings = {
        provides: port ? [{ link: 'task', port, operations: [operation] }] : [],
        invokes: port && callback ? [{ link: CALLBACK_LINK, wire: callback.wire, port: callback }] : [],
        retired: false,
        origins,
      };
      const service = task ? { bindings, task } : { bindings, notification: definition };
      if (port || !hasProcesses)
        processes.push({ name, title: titleIn(definition), file, startable: false, definition: service });
    }
  }
  for (const entry of diagnostics.some(({ severity }) => severity === 'error') ? [] : entries) {
    if (names.has(qnameAttributeOf(entry, 'name') ?? '')) continue;
    const message = `The package has no ${entry.localName} "${attributeOf(entry, 'name')}". It has: ${[...names].join(', ')}.`;
    diagnostics.push(errorAt(entry, 'deploy', message));
  }
  return { diagnostics: distinct(diagnostics), processes };
}

function titleIn({ presentation }: NotificationDefinition): string | undefined {
  return presentation.texts.name.find(({ text }) => !text.includes('$'))?.text;
}

function readConfig(files: PackageFiles, diagnostics: Diagnostic[]): Element[] {
  return files.source.paths
    .filter((path) => posix.basename(path).toLowerCase() === CONFIG)
    .flatMap((path) => {
      const parsed = files.parse(path);
      if (parsed && 'error' in parsed) diagnostics.push(parsed.error);
      return parsed && 'root' in parsed ? childrenOf(parsed.root) : [];
    })
    .filter(({ localName }) => localName === 'task' || localName === 'notification');
}

/** The port that `htconfig.xml` names, or else that of the one service with this port type. */
function portFor(
  portType: QName,
  setting: Element | undefined,
  finder: PortFinder,
  reading: Reading,
): BoundPort | undefined {
  const source = childOf(setting, undefined, 'service');
  if (!source) {
    const ports = finder.ofType(portType);
    return ports.every(({ service }) => service === ports[0]?.service) ? ports[0] : undefined;
  }
  const service = qnameAttributeOf(source, 'name') ?? '';
  const port = finder.named({ link: '', service, port: reading.required(source, 'port'), source });
  if (!port || port.wire.portType === portType) return port;
  return reading.error(
    source,
    `${portKeyOf(port)} has the port type ${port.wire.portType}, not ${portType}.`,
    'deploy',
  );
}
