import { NCNAME_PATTERN } from './names.ts';

/** A string's `text` is without its quotes, and a variable's without its dollar sign. `start` and `end` include them. */
export type Token = {
  kind: 'string' | 'number' | 'variable' | 'name' | 'symbol';
  text: string;
  start: number;
  end: number;
};

const QNAME = `(?:Q\\{[^{}]*\\})?${NCNAME_PATTERN}(?::(?:${NCNAME_PATTERN}|\\*))?`;
const TOKEN = new RegExp(
  `(?<string>(?:"[^"]*")+|(?:'[^']*')+)|(?<number>(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)|` +
    `(?<variable>\\$\\s*${QNAME})|(?<name>${QNAME})|\\(:|::|//|\\.\\.|[!<>:]=|\\S`,
  'gu',
);

/** Splits XPath 1.0 or 2.0, valid or not, and leaves out its comments. */
export function tokenize(expression: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(expression); match; match = TOKEN.exec(expression)) {
    const { string, number, variable, name } = match.groups ?? {};
    const place = { start: match.index, end: TOKEN.lastIndex };
    if (string) tokens.push({ kind: 'string', text: string.slice(1, -1), ...place });
    else if (variable) tokens.push({ kind: 'variable', text: variable.slice(1).trim(), ...place });
    else if (match[0] === '(:') TOKEN.lastIndex = endOfComment(expression, TOKEN.lastIndex);
    else tokens.push({ kind: number ? 'number' : name ? 'name' : 'symbol', text: match[0], ...place });
  }
  return tokens;
}

export function isSymbol(token: Token | undefined, ...symbols: string[]): boolean {
  return token?.kind === 'symbol' && symbols.includes(token.text);
}

/** The names that an expression gives values itself, as in `for $item in …`. */
export function localVariablesIn(tokens: Token[]): Set<string> {
  const binds = (next: Token | undefined): boolean =>
    isSymbol(next, ':=') || (next?.kind === 'name' && next.text === 'in');
  return new Set(
    tokens.filter(({ kind }, index) => kind === 'variable' && binds(tokens[index + 1])).map(({ text }) => text),
  );
}

/** XPath 2.0 comments nest. */
function endOfComment(text: string, from: number): number {
  const marks = /\(:|:\)/g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(text);
    if (!mark) return text.length;
    depth += mark[0] === '(:' ? 1 : -1;
  }
  return marks.lastIndex;
}
