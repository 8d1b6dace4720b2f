import type { Element } from 'slimdom';
import { MAX_FORM_FIELDS } from '../../../kernel/limits.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import type { Operation } from '../../shared/wsdl/model.ts';
import { attributeOf, childOf, qnameAttributeOf } from '../../shared/xml/dom.ts';
import { type QName, qname } from '../../shared/xml/names.ts';
import { formOfMessage, type MessageForm } from '../form/fields.ts';
import type { NotificationDefinition } from '../model.ts';
import { HTD } from '../names.ts';
import { readAssignments } from './people.ts';
import { readPresentation } from './presentation.ts';
import { declaredAround, type Reading } from './reading.ts';

export function readNotification(reading: Reading, source: Element): NotificationDefinition | undefined {
  reading.allow(source, 'interface priority peopleAssignments presentationElements renderings');
  return readDefinition(reading, source, 'notification', (notification, { output }) => {
    if (output) reading.error(source, 'The operation of a notification must be one-way.');
    return notification;
  });
}

/** Reads what tasks and notifications share, and lets `finish` read the rest while their input is in reach. */
export function readDefinition<Definition>(
  reading: Reading,
  source: Element,
  kind: 'task' | 'notification',
  finish: (shared: NotificationDefinition, operation: Operation, face: Element) => Definition,
): Definition | undefined {
  const face = childOf(source, HTD, 'interface') ?? reading.error(source, `<${kind}> needs an <interface>.`);
  const found = face && operationOf(reading, face, 'portType', 'operation');
  if (!face || !found) return undefined;
  const { portType, operation } = found;
  const renderings = childOf(source, HTD, 'renderings');
  if (renderings)
    reading.warn(
      renderings,
      "The form is made from the messages' schemas, so <renderings> has no effect.",
      'unsupported',
    );
  if (attributeOf(source, 'actualOwnerRequired') === 'no')
    reading.warn(
      source,
      'A task is always completed by an owner, so "actualOwnerRequired" has no effect.',
      'unsupported',
    );
  const input = formOf(reading, operation.input, face);
  reading.inputs.push([reading.required(source, 'name'), input.map(({ key }) => key)]);
  const shared = {
    name: definedNameOf(source),
    source,
    interface: { portType, operation: operation.name, message: operation.input ?? '', input },
    presentation: readPresentation(reading, source),
    ...readAssignments(reading, source, kind),
  };
  const definition = finish(shared, operation, face);
  reading.inputs.pop();
  return definition;
}

export function operationOf(
  reading: Reading,
  face: Element,
  portTypeAttribute: string,
  operationAttribute: string,
): { portType: QName; operation: Operation } | undefined {
  const [written, name] = [reading.required(face, portTypeAttribute), reading.required(face, operationAttribute)];
  if (!written || !name) return undefined;
  const portType = reading.wsdl.portTypes.get(qnameAttributeOf(face, portTypeAttribute) ?? '');
  if (!portType) return reading.error(face, `No imported WSDL defines the port type "${written}".`);
  const operation = portType.operations.find((candidate) => candidate.name === name);
  if (operation) return { portType: portType.name, operation };
  const names = portType.operations.map((candidate) => candidate.name);
  return reading.error(face, `"${written}" has no operation "${name}".${didYouMean(name, names)}`);
}

export function formOf(reading: Reading, name: QName | undefined, user: Element): MessageForm {
  const { messages, schemas } = reading.wsdl;
  const message = messages.get(name ?? '');
  if (name && !message) reading.error(user, `No imported WSDL defines the message ${name}.`);
  for (const { element, type = '', source } of message?.parts ?? []) {
    if (element ? schemas.elements.has(element) : schemas.hasType(type)) continue;
    reading.error(source, `No imported schema defines ${element ?? type}.`);
  }
  return formOfMessage(message, schemas, () =>
    reading.warn(
      user,
      `The message ${name} has more than ${MAX_FORM_FIELDS} fields and groups, so its form leaves out the rest.`,
    ),
  );
}

export function definedNameOf(definition: Element): QName {
  const namespace = attributeOf(definition.ownerDocument?.documentElement ?? undefined, 'targetNamespace');
  return qname(namespace, attributeOf(definition, 'name') ?? '');
}

/** The definition that a `reference` attribute names. `elsewhere` holds those of other files. */
export function referredTo(
  reading: Reading,
  user: Element,
  kind: 'task' | 'notification',
  elsewhere: Element[] = [],
): Element | undefined {
  const written = reading.required(user, 'reference');
  const candidates = [...declaredAround(user, kind), ...elsewhere];
  const found = candidates.find(
    (candidate) =>
      definedNameOf(candidate) === qnameAttributeOf(user, 'reference') || attributeOf(candidate, 'name') === written,
  );
  if (found || !written) return found;
  const names = candidates.map(definedNameOf).join(', ') || 'none';
  return reading.error(user, `There is no ${kind} "${written}". There are: ${names}.`);
}
