import type { Element as Xml } from 'slimdom';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import { attributeOf } from '../../shared/xml/dom.ts';
import { placeOf } from '../../shared/xml/source.ts';
import { textOf } from '../el/values.ts';
import { type Element, eventOf, Failure, type Flow, type Kind, type Process } from '../model.ts';
import { nextTick } from '../timers.ts';
import { peopleIn, readAction, readAssignment, readCall, readLoop } from './activities.ts';
import { readDataObjects, readListeners, readMappings } from './data.ts';
import { readEvents, readMessage } from './events.ts';
import { readForm } from './forms.ts';
import {
  commaList,
  extensionsOf,
  isOn,
  NO_INSTANCE,
  partOf,
  partsOf,
  type Reader,
  referenceOf,
  settingOf,
} from './reader.ts';

const TAGS: [Kind | undefined, string[]][] = [
  ['task', ['task', 'manualTask']],
  ['serviceTask', ['serviceTask', 'sendTask', 'scriptTask', 'businessRuleTask']],
  ['subProcess', ['subProcess', 'transaction']],
  ['catchEvent', ['intermediateCatchEvent']],
  ['throwEvent', ['intermediateThrowEvent']],
  ...(
    [
      ...(['userTask', 'receiveTask', 'callActivity', 'startEvent', 'boundaryEvent', 'endEvent'] as const),
      ...(['exclusiveGateway', 'parallelGateway', 'inclusiveGateway', 'eventBasedGateway'] as const),
    ] as const
  ).map((kind): [Kind, string[]] => [kind, [kind]]),
  [undefined, ['complexGateway', 'adHocSubProcess', 'implicitThrowEvent']],
];
const KINDS = new Map(TAGS.flatMap(([kind, tags]) => tags.map((tag) => [tag, kind])));
const ACTIVITIES: Kind[] = ['task', 'userTask', 'serviceTask', 'receiveTask', 'subProcess', 'callActivity', 'loop'];
/** Each would change what a model does. */
const UNSUPPORTED_EXTENSIONS = [
  'errorEventDefinition',
  'mapException',
  'eventListener',
  'eventType',
  'variableAggregation',
];

/** Every activity, event and gateway, whether or not it can run. */
export function elementIdsIn(xml: Xml): string[] {
  return partsOf(xml).flatMap((part) => [
    ...(KINDS.has(part.localName) ? [attributeOf(part, 'id') ?? ''] : []),
    ...elementIdsIn(part),
  ]);
}

type Read = Omit<Process, 'file' | 'hash' | 'findDecision'>;

export function readProcess(reader: Reader, xml: Xml): Steps<Read> {
  return new ProcessReader(reader).read(xml);
}

class ProcessReader {
  readonly #reader: Reader;
  readonly #elements = new Map<string, Element>();
  readonly #flows = new Map<string, Flow>();
  readonly #sources = new Map<Element, Xml>();

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  *read(xml: Xml): Steps<Read> {
    const reader = this.#reader;
    const root = this.#add(xml, 'subProcess', '', undefined);
    yield* this.#fill(xml, root);
    this.#compensations(xml);
    yield;
    const all = [...this.#elements.values()];
    const starts = root.children.filter(({ kind }) => kind === 'startEvent');
    const plain = starts.filter((start) => start.events.length === 0);
    if (plain[1]) this.#error(plain[1], 'misplaced', 'A process may have one start event that waits for nothing.');
    const starters = peopleIn(extensionsOf(xml, 'potentialStarter'));
    starters.users.push(...commaList(settingOf(xml, 'candidateStarterUsers')));
    starters.roles.push(...commaList(settingOf(xml, 'candidateStarterGroups')));
    return {
      root,
      isZeebe: reader.isZeebe,
      elements: this.#elements,
      flows: this.#flows,
      initial: plain[0] ?? starts.find((start) => eventOf(start, 'timer')) ?? (starts[1] ? undefined : starts[0]),
      starters: starters.users.length + starters.roles.length > 0 ? starters : undefined,
      starts: starts.flatMap((start) => this.#triggersOf(start)),
      hasForms: all.some(({ form }) => form),
      hasCalls: all.some(({ call }) => call),
      guarded: new Set(
        all.flatMap(({ form, initiator }) => [...(form?.fields.map(({ name }) => name) ?? []), initiator ?? []].flat()),
      ),
      hasConditions: all.some((element) => eventOf(element, 'conditional')),
      hasInclusiveJoins: all.some(({ kind, incoming }) => kind === 'inclusiveGateway' && incoming > 1),
    };
  }

  #error(element: Element, code: string, message: string): void {
    this.#reader.error(this.#sources.get(element) as Xml, code, message);
  }

  #triggersOf(event: Element): Process['starts'] {
    return event.events.flatMap((definition) => {
      const expression = 'name' in definition ? definition.name : definition.type === 'timer' && definition.value;
      if (typeof expression !== 'object') {
        const message = 'Nothing evaluates the condition of a start event. Start the process by name, or by a message.';
        this.#reader.warn(this.#sources.get(event) as Xml, 'unused', message);
        return [];
      }
      try {
        const text = textOf(expression.evaluate(NO_INSTANCE));
        if (definition.type === 'timer') nextTick(definition.form, text, 0, 0);
        return { event, definition, text };
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.#error(event, 'invalid-expression', `A start event is set before there is an instance. ${error.message}`);
        return [];
      }
    });
  }

  #add(xml: Xml, kind: Kind, key: string, parent: Element | undefined): Element {
    const { line, column } = placeOf(xml);
    const element: Element = {
      id: idOf(xml),
      key,
      kind,
      tag: xml.localName,
      name: attributeOf(xml, 'name')?.replace(/\s+/g, ' ') || undefined,
      line,
      column,
      parent,
      children: [],
      outgoing: [],
      incoming: 0,
      boundaries: [],
      handlers: [],
      isEventSubProcess: isOn(attributeOf(xml, 'triggeredByEvent')),
      isInterrupting: !/^(false|0)$/.test(
        attributeOf(xml, 'cancelActivity') ?? attributeOf(xml, 'isInterrupting') ?? '',
      ),
      isForCompensation: isOn(attributeOf(xml, 'isForCompensation')),
      isAsyncBefore: false,
      isAsyncAfter: false,
      inputs: [],
      outputs: [],
      before: [],
      after: [],
      events: [],
    };
    if (!parent && !attributeOf(xml, 'id')) this.#reader.error(xml, 'incomplete', 'This process has no id.');
    else if (this.#elements.has(key)) this.#reader.error(xml, 'duplicate-id', `The id "${key}" is used twice.`);
    this.#elements.set(key, element);
    this.#sources.set(element, xml);
    parent?.children.push(element);
    return element;
  }

  *#node(xml: Xml, kind: Kind, parent: Element): Steps<void> {
    const id = idOf(xml);
    const repeated = partOf(xml, 'multiInstanceLoopCharacteristics') ?? partOf(xml, 'standardLoopCharacteristics');
    const outer = this.#add(xml, repeated ? 'loop' : kind, id, parent);
    const inner = repeated ? this.#add(xml, kind, `${id} each`, outer) : outer;
    if (repeated) {
      outer.loop = readLoop(this.#reader, repeated, inner);
      readAsync(repeated, inner);
    }
    readAsync(xml, outer);
    yield* this.#fill(xml, inner);
  }

  *#fill(xml: Xml, element: Element): Steps<void> {
    const reader = this.#reader;
    const { id, kind, parent } = element;
    element.inputs = [...readDataObjects(reader, xml), ...readMappings(reader, xml, 'input')];
    element.outputs = readMappings(reader, xml, 'output');
    element.before = readListeners(reader, xml, 'start');
    element.after = readListeners(reader, xml, 'end');
    for (const one of extensionsOf(xml).filter(({ localName }) => UNSUPPORTED_EXTENSIONS.includes(localName)))
      reader.error(one, 'unsupported', `Leafcutter does not run <${one.nodeName}>.`);
    if (settingOf(xml, 'skipExpression'))
      reader.error(xml, 'unsupported', 'Draw a gateway in place of "skipExpression".');
    if (isOn(attributeOf(xml, 'instantiate')))
      reader.error(xml, 'unsupported', 'Start the process with a start event.');
    if (kind.endsWith('Event'))
      element.events = readEvents(reader, xml, kind === 'startEvent' && parent?.isEventSubProcess === true);
    const message = partOf(xml, 'messageEventDefinition');
    if (message && (kind === 'throwEvent' || kind === 'endEvent')) {
      element.action = readAction(reader, xml, id) ?? readAction(reader, message, id);
      if (!element.action) reader.warn(xml, 'unused', 'This event sends nothing, since it names no topic or class.');
    }
    if (kind === 'serviceTask') {
      element.action = readAction(reader, xml, id);
      if (!element.action)
        reader.error(xml, 'incomplete', 'This task names no topic, class, expression, script or decision.');
    } else if (kind === 'userTask') element.assignment = readAssignment(reader, xml, element);
    else if (kind === 'receiveTask') element.events = [readMessage(reader, xml, id)];
    else if (kind === 'callActivity') element.call = readCall(reader, xml);
    else if (kind === 'subProcess') yield* this.#scope(xml, element);
    if (kind === 'userTask' || kind === 'startEvent') element.form = readForm(reader, xml);
    element.initiator = settingOf(xml, 'initiator');
  }

  *#scope(xml: Xml, scope: Element): Steps<void> {
    for (const part of partsOf(xml).filter(({ localName }) => KINDS.has(localName))) {
      const kind = KINDS.get(part.localName);
      if (!kind) this.#reader.error(part, 'unsupported', `Leafcutter does not run a ${part.localName}.`);
      yield* this.#node(part, kind ?? 'task', scope);
      yield;
    }
    yield* mapInSteps(partsOf(xml, 'sequenceFlow'), (flow) => this.#flow(flow, scope));
    const starts = scope.children.filter(({ kind }) => kind === 'startEvent');
    if (starts.length === 0 && (scope.children.length > 0 || !scope.parent || scope.isEventSubProcess))
      this.#error(scope, 'incomplete', `"${scope.id}" has no start event.`);
    if (scope.parent && !scope.isEventSubProcess && starts.some((start, at) => at > 0 || start.events.length > 0))
      this.#error(scope, 'misplaced', 'A sub-process has one start event, which waits for nothing.');
    const links = new Map<string, Element>();
    for (const child of scope.children) {
      const link = child.kind === 'catchEvent' && eventOf(child, 'link');
      if (link && links.has(link.name)) this.#error(child, 'duplicate-id', `Two events catch the link "${link.name}".`);
      if (link) links.set(link.name, child);
    }
    yield* mapInSteps(scope.children, (child) => this.#wire(child, scope, links));
  }

  #sibling(xml: Xml, attribute: string, scope: Element): Element | undefined {
    const found =
      this.#elements.get(attributeOf(xml, attribute) ?? '?') ?? this.#elements.get(referenceOf(xml, attribute) ?? '?');
    if (found?.parent === scope) return found;
    const message = `Its ${attribute}, "${attributeOf(xml, attribute) ?? ''}", is no element of "${scope.id}".`;
    return void this.#reader.error(xml, 'unknown-reference', message);
  }

  #flow(xml: Xml, scope: Element): void {
    const reader = this.#reader;
    const [source, target] = [this.#sibling(xml, 'sourceRef', scope), this.#sibling(xml, 'targetRef', scope)];
    if (!source || !target) return;
    const id = attributeOf(xml, 'id') ?? `${source.id} ${source.outgoing.length}`;
    if (target.kind === 'boundaryEvent' || target.isEventSubProcess || source.isEventSubProcess)
      reader.error(xml, 'misplaced', 'No sequence flow may enter a boundary event, or touch an event sub-process.');
    const flow: Flow = {
      id,
      target,
      condition: reader.condition(partOf(xml, 'conditionExpression')),
      isDefault: attributeOf(this.#sources.get(source), 'default') === id,
      listeners: readListeners(reader, xml, 'take'),
    };
    if (settingOf(xml, 'skipExpression'))
      reader.error(xml, 'unsupported', 'Write a condition in place of "skipExpression".');
    if (flow.condition && /^(parallel|eventBased)/.test(source.kind))
      reader.warn(xml, 'unused', 'A condition after a parallel or event-based gateway is never evaluated.');
    if (source.kind === 'eventBasedGateway' && target.kind !== 'catchEvent' && target.kind !== 'receiveTask')
      reader.error(xml, 'misplaced', 'An event-based gateway leads only to catching events and receive tasks.');
    source.outgoing.push(flow);
    target.incoming++;
    this.#flows.set(id, flow);
  }

  #wire(element: Element, scope: Element, links: Map<string, Element>): void {
    const xml = this.#sources.get(element) as Xml;
    if (element.kind === 'boundaryEvent') {
      const host = this.#sibling(xml, 'attachedToRef', scope);
      if (host && !ACTIVITIES.includes(host.kind))
        this.#error(element, 'misplaced', 'A boundary event must be attached to an activity.');
      host?.boundaries.push(element);
    }
    for (const start of element.isEventSubProcess ? element.children : []) {
      if (start.kind !== 'startEvent') continue;
      if (eventOf(start, 'compensate')) scope.compensation = element;
      else scope.handlers.push(start);
    }
    if (eventOf(element, 'error') || eventOf(element, 'cancel')) element.isInterrupting = true;
    const link = element.kind === 'throwEvent' && eventOf(element, 'link');
    if (link) element.link = links.get(link.name);
    if (link && !element.link) this.#error(element, 'unknown-reference', `No event catches the link "${link.name}".`);
    const { activity } = eventOf(element, 'compensate') ?? {};
    if (activity && !scope.isEventSubProcess && this.#elements.get(activity)?.parent !== scope)
      this.#error(element, 'unknown-reference', `"${activity}" is no activity of "${scope.id}".`);
    if (element.kind === 'endEvent' && eventOf(element, 'cancel') && scope.tag !== 'transaction')
      this.#error(element, 'misplaced', 'A cancel event ends only a transaction.');
    const fallback = attributeOf(xml, 'default');
    if (fallback && !element.outgoing.some(({ isDefault }) => isDefault))
      this.#reader.warn(xml, 'unknown-reference', `Its default, "${fallback}", is none of its outgoing flows.`);
  }

  /** An association may stand anywhere in the process. */
  #compensations(xml: Xml): void {
    const associated = new Map<string | undefined, Element>();
    for (const association of xml.getElementsByTagNameNS(xml.namespaceURI, 'association')) {
      const handler = this.#elements.get(referenceOf(association, 'targetRef') ?? '?');
      if (handler) associated.set(referenceOf(association, 'sourceRef'), handler);
    }
    for (const host of this.#elements.values()) {
      for (const boundary of host.boundaries.filter((event) => eventOf(event, 'compensate'))) {
        const handler = associated.get(boundary.id);
        if (handler) (host.loop?.inner ?? host).compensation = handler;
        else
          this.#reader.warn(this.#sources.get(boundary) as Xml, 'unused', 'No handler is associated with this event.');
      }
    }
  }
}

/** An element that nothing refers to needs no id. */
function idOf(xml: Xml): string {
  const { line, column } = placeOf(xml);
  return attributeOf(xml, 'id') || `${xml.localName}@${line}:${column}`;
}

function readAsync(xml: Xml, element: Element): void {
  element.isAsyncBefore = isOn(settingOf(xml, 'asyncBefore')) || isOn(settingOf(xml, 'async'));
  element.isAsyncAfter = isOn(settingOf(xml, 'asyncAfter'));
}
