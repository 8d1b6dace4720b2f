import { SaxesParser } from 'saxes';
import { Document, type Element, type Node } from 'slimdom';
import { expectWork } from '../../../kernel/effort.ts';
import { MAX_XML_ATTRIBUTES, MAX_XML_DEPTH, MAX_XML_NODES } from '../../../kernel/limits.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { type Steps, withoutPause } from '../../../kernel/steps.ts';

const CHARACTERS_PER_MS = 8000;
const CHARACTERS_PER_STEP = 2 ** 13;

/**
 * `on` adds a property for each handler. With the seventh, V8 turns a plain `SaxesParser` into a hash table, and reading
 * gets several times slower. It leaves more room in the instances of a subclass.
 */
class Parser extends SaxesParser<{ xmlns: true; defaultXMLVersion: '1.0'; forceXMLVersion: true }> {}

/** Lines and columns start at 1. */
export type Position = { line: number; column: number };

export class XmlError extends Refusal {
  /** The cause without the position. */
  readonly reason: string;
  readonly position: Position;

  constructor(reason: string, position: Position) {
    super('malformed', `Line ${position.line}, column ${position.column}: ${reason}`, position);
    this.reason = reason;
    this.position = position;
  }
}

/** It is told the offset in the text at which each start tag ends. */
type OnElement = (element: Element, tagEnd: number) => void;

/** Returns the root element of a new document, or throws an `XmlError`. CDATA sections become plain text. */
export function parseXml(text: string, onElement?: OnElement): Element {
  expectWork(text.length / CHARACTERS_PER_MS);
  return withoutPause(parseXmlInSteps(text, onElement));
}

export function* parseXmlInSteps(text: string, onElement?: OnElement): Steps<Element> {
  const parser = new Parser({ xmlns: true, defaultXMLVersion: '1.0', forceXMLVersion: true });
  const document = new Document();
  const open: Element[] = [];
  const prefixesInScope = new Set<string>();
  /** For each open element, the prefixes that it brought into scope. */
  const prefixesAdded: string[][] = [];
  let pendingText = '';
  let nodes = 0;

  function refuse(reason: string): never {
    throw new XmlError(reason, { line: parser.line, column: Math.max(parser.column, 1) });
  }
  function count(added: number): void {
    nodes += added;
    if (nodes > MAX_XML_NODES) refuse(`The XML has more than ${MAX_XML_NODES} nodes.`);
  }
  /** The innermost open element, with the text read so far added to it as one node. */
  function current(): Element | undefined {
    const element = open.at(-1);
    count(pendingText ? 1 : 0);
    if (pendingText) element?.appendChild(document.createTextNode(pendingText));
    pendingText = '';
    return element;
  }
  function addLeaf(node: Node): void {
    count(1);
    current()?.appendChild(node);
  }
  function addText(more: string): void {
    pendingText += more;
  }

  parser.on('error', ({ message }) => refuse(`The XML is not well-formed: ${message.replace(/^\d+:\d+: /, '')}`));
  parser.on('doctype', () => refuse('A DOCTYPE is not allowed. Remove it, and write out any entities it declares.'));
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('comment', (data) => addLeaf(document.createComment(data)));
  parser.on('processinginstruction', ({ target, body }) => addLeaf(document.createProcessingInstruction(target, body)));
  parser.on('opentag', (tag) => {
    const attributes = Object.values(tag.attributes);
    if (open.length >= MAX_XML_DEPTH) refuse(`Elements are nested more than ${MAX_XML_DEPTH} deep.`);
    // Inherited declarations count, because an element that is cut out must carry them all and still be readable.
    const declared = Object.keys(tag.ns);
    prefixesAdded.push(declared.filter((prefix) => !prefixesInScope.has(prefix)));
    for (const prefix of declared) prefixesInScope.add(prefix);
    if (attributes.length - declared.length + prefixesInScope.size > MAX_XML_ATTRIBUTES) {
      refuse(`An element has more than ${MAX_XML_ATTRIBUTES} attributes and namespaces in scope.`);
    }
    count(1 + attributes.length);
    let element: Element;
    try {
      element = document.createElementNS(tag.uri || null, tag.name);
      for (const { uri, name, value } of attributes) element.setAttributeNS(uri || null, name, value);
    } catch {
      // The parser lets a few names through that the DOM does not, such as `a:1`.
      refuse(`The XML is not well-formed: <${tag.name}> or one of its attributes has an invalid name.`);
    }
    current();
    open.push(element);
    onElement?.(element, parser.position);
  });
  // An element joins its parent only once it is complete, because the DOM walks all ancestors on every insert.
  parser.on('closetag', () => {
    const element = current();
    open.pop();
    for (const prefix of prefixesAdded.pop() ?? []) prefixesInScope.delete(prefix);
    if (element) (open.at(-1) ?? document).appendChild(element);
  });

  for (let at = 0; at < text.length; at += CHARACTERS_PER_STEP) {
    expectWork();
    parser.write(text.slice(at, at + CHARACTERS_PER_STEP));
    yield;
  }
  parser.close();
  return document.documentElement ?? refuse('The XML has no root element.');
}
