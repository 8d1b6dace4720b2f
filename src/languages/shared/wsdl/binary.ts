import type { Element } from 'slimdom';
import { type Steps, withoutPause } from '../../../kernel/steps.ts';
import { attributeOf, childOf, childrenOf, qnameAttributeOf } from '../xml/dom.ts';
import { type QName, qname } from '../xml/names.ts';
import { NS } from '../xml/namespaces.ts';
import type { Definitions } from './definitions.ts';

const BASE_64 = [NS.xsd, 'http://www.w3.org/2005/05/xmlmime'].map((namespace) => qname(namespace, 'base64Binary'));

const known = new WeakMap<Definitions, string[]>();

/** The local names that only elements and parts with base64 content have. */
export function binaryElementsOf(definitions: Definitions): string[] {
  return withoutPause(binaryElementsInSteps(definitions));
}

/** A compiler asks this first, so that it can pause within a large schema. */
export function* binaryElementsInSteps(definitions: Definitions): Steps<string[]> {
  const names = known.get(definitions) ?? (yield* findBinaryElements(definitions));
  known.set(definitions, names);
  return names;
}

function* findBinaryElements({ schemas, messages }: Definitions): Steps<string[]> {
  function holdsBase64(source: Element): boolean {
    const named = qnameAttributeOf(source, 'type');
    const type = childOf(source, NS.xsd, 'complexType') ?? schemas.types.get(named ?? '')?.source;
    const content = childOf(source, NS.xsd, 'simpleType') ?? childOf(type, NS.xsd, 'simpleContent');
    const derivation = childOf(content, NS.xsd, 'extension') ?? childOf(content, NS.xsd, 'restriction');
    const base: QName | undefined = derivation ? qnameAttributeOf(derivation, 'base') : named;
    return BASE_64.includes(schemas.simpleBaseOf(base) ?? base ?? '');
  }
  const isBinary = new Map<string, boolean>();
  function note(source: Element): void {
    const name = attributeOf(source, 'name');
    if (name) isBinary.set(name, isBinary.get(name) !== false && holdsBase64(source));
  }
  for (const global of schemas.all.flatMap(({ source }) => childrenOf(source))) {
    if (global.namespaceURI === NS.xsd && global.localName === 'element') note(global);
    global.getElementsByTagNameNS(NS.xsd, 'element').forEach(note);
    yield;
  }
  for (const { parts } of messages.values()) for (const { type, source } of parts) if (type) note(source);
  return [...isBinary.keys()].filter((name) => isBinary.get(name));
}
