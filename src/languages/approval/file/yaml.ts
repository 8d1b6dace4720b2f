import {
  Composer,
  type CST,
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  YAMLParseError,
} from 'yaml';
import type { Steps } from '../../../kernel/steps.ts';
import type { Path, Place } from './findings.ts';

// The library's own search for repeated keys is quadratic, so `readFlowFile` does that.
const OPTIONS = { merge: true, stringKeys: true, uniqueKeys: false, resolveKnownTags: false, schema: 'core' };
const LEXEMES_PER_STEP = 500;

type PlaceAt = (offset: number) => Place;

/** What the library's `parseDocument` does, in steps. */
export function* parseYaml(source: string): Steps<{ document: Document; placeAt: PlaceAt }> {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  let lexemes = 0;
  for (const lexeme of new Lexer().lex(source)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (++lexemes % LEXEMES_PER_STEP === 0) yield;
  }
  tokens.push(...parser.end());
  const [first, second] = new Composer(OPTIONS).compose(tokens, true, source.length);
  // The composer was told to give a document even for an empty text.
  const document = first as Document;
  if (second) {
    const [start, end] = second.range;
    const message = 'A file holds one flow, but a second starts here.';
    document.errors.push(new YAMLParseError([start, end], 'MULTIPLE_DOCS', message));
  }
  yield;
  return { document, placeAt: placesIn(lines) };
}

function placesIn(lines: LineCounter): PlaceAt {
  return (offset) => {
    const { line, col } = lines.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  };
}

/** Each key and list item in the order of the text, with its offset, and the index of the first that is not inside it. */
type Marks = { keys: unknown[]; offsets: number[]; ends: number[] };

/**
 * Finds where the last part of a path that exists is written. A compiled flow keeps this, so it does not hold on to the
 * document, which is some thirty times as large as its text.
 */
export function locatorOf(document: Document, placeAt: PlaceAt): (path: Path) => Place {
  const marks: Marks = { keys: [], offsets: [], ends: [] };
  addMarks(document.contents, marks);
  return (path) => placeAt(offsetOf(marks, path));
}

function addMarks(node: unknown, marks: Marks): void {
  function add(key: unknown, marker: unknown, inside: unknown): void {
    if (!isNode(marker) || !marker.range) return;
    const index = marks.keys.push(key) - 1;
    marks.offsets.push(marker.range[0]);
    marks.ends.push(0);
    addMarks(inside, marks);
    marks.ends[index] = marks.keys.length;
  }
  if (isMap(node)) for (const { key, value } of node.items) if (isScalar(key)) add(key.value, key, value);
  if (isSeq(node)) for (const [position, item] of node.items.entries()) add(position, item, item);
}

function offsetOf({ keys, offsets, ends }: Marks, path: Path): number {
  let [at, end, offset] = [0, keys.length, 0];
  for (const part of path) {
    while (at < end && keys[at] !== (typeof keys[at] === 'number' ? Number(part) : part)) at = ends[at] as number;
    if (at >= end) break;
    [offset, end] = [offsets[at] as number, ends[at] as number];
    at++;
  }
  return offset;
}
