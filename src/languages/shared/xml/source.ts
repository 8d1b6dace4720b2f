import type { Element } from 'slimdom';
import type { Diagnostic } from '../../../kernel/diagnostic.ts';
import { type Steps, withoutPause } from '../../../kernel/steps.ts';
import { type Position, parseXmlInSteps, XmlError } from './parse.ts';

export type Place = Position & { file: string };

export type ParsedSource = { root: Element } | { error: Diagnostic };

// On the element itself, since a weak map with an entry for each makes the garbage collector's pauses long.
const PLACE = Symbol('place');
type Placed = Element & { [PLACE]?: Place };

/** Parses a source file, and remembers where each element starts. Gives its root element, or the reason it has none. */
export function parseSource(file: string, content: string): ParsedSource {
  return withoutPause(parseSourceInSteps(file, content));
}

export function* parseSourceInSteps(file: string, content: string): Steps<ParsedSource> {
  const text = content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf('\n');
  try {
    const root = yield* parseXmlInSteps(text, (element: Placed, tagEnd) => {
      const start = text.lastIndexOf('<', tagEnd - 1);
      for (; lineEnd !== -1 && lineEnd < start; lineEnd = text.indexOf('\n', lineStart)) {
        line += 1;
        lineStart = lineEnd + 1;
      }
      element[PLACE] = { file, line, column: start - lineStart + 1 };
    });
    return { root };
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
    return { error: { severity: 'error', code: 'xml', message: error.reason, file, ...error.position } };
  }
}

/** Where an element that came from `parseSource` starts. */
export function placeOf(element: Element): Place {
  const place = (element as Placed)[PLACE];
  if (!place) throw new Error(`<${element.nodeName}> does not come from a source file.`);
  return place;
}

export function errorAt(element: Element, code: string, message: string): Diagnostic {
  return { severity: 'error', code, message, ...placeOf(element) };
}

export function warningAt(element: Element, code: string, message: string): Diagnostic {
  return { severity: 'warning', code, message, ...placeOf(element) };
}

/** Each finding once, however many ways lead to it. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}
