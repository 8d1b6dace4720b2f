import { setImmediate as nextTurn } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { Decimal } from '../kernel/decimal.ts';
import { MAX_TITLE_LINES } from '../kernel/limits.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';

const ROWS_PER_CHUNK = 200;
const SEPARATORS = [',', ';', '\t', '|'];
/** A table that was copied from a chat or a wiki stands between two such lines. */
const FENCE = /^\s*(```|~~~)\w*\s*$/;

export type SheetRecord = { record: string[]; info: { lines: number } };
/** `line` is the header's, counted from 1. */
export type Sheet = { line: number; delimiter: string; headings: string[]; records: SheetRecord[] };

/**
 * A table as a spreadsheet saved it, with any separator, and with any title above it. `isHeader` is asked of one line after
 * another, with the next that holds anything. Undefined if it takes none. One row more than `maxRows` is read.
 */
export function readSheet(
  csv: string,
  maxRows: number,
  isHeader: (cells: string[], next: () => string[]) => boolean,
): Sheet | undefined {
  const lines = csv.replace(/^\uFEFF/, '').split(/\r\n|\n|\r/);
  for (const [index, line] of lines.slice(0, MAX_TITLE_LINES + 1).entries()) {
    for (const delimiter of SEPARATORS) {
      const cellsOf = (text = ''): string[] =>
        parse(text, { delimiter, trim: true, relax_quotes: true, skip_records_with_error: true })[0] ?? [];
      const headings = cellsOf(line);
      if (
        !isHeader(headings, () => cellsOf(lines.find((other, position) => position > index && /[^\s,;|"]/.test(other))))
      )
        continue;
      const isFenced = lines.slice(0, index).some((text) => FENCE.test(text));
      const last = lines.findLastIndex((text) => text.trim());
      const end = isFenced && FENCE.test(lines[last] ?? '') ? last : lines.length;
      // Blanking the lines above keeps line numbers true.
      const body = lines.map((text, position) => (position > index && position < end ? text : '')).join('\n');
      return { line: index + 1, delimiter, headings, records: parseRecords(body, delimiter, maxRows + 1) };
    }
  }
  return undefined;
}

export type CsvRow = (string | number | boolean | undefined)[];

/** No cell becomes a formula. It takes its rows only as fast as its text is taken, and lets other requests through. */
export async function* writeSheet(rows: Iterable<CsvRow> | AsyncIterable<CsvRow>): AsyncGenerator<string> {
  const textOf = (chunk: CsvRow[]): string =>
    stringify(chunk, {
      record_delimiter: 'windows',
      // A spreadsheet that splits at semicolons would otherwise find a formula in the middle of a text.
      quoted_match: /[;\t\r\n]/,
      cast: {
        boolean: String,
        number: (value) => (/e/.test(`${value}`) ? new Decimal(value).toFixed() : `${value}`),
        string: (text) => (/^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text),
      },
    });
  // Without the byte-order mark, Excel misreads what is not ASCII.
  yield '\uFEFF';
  const chunk: CsvRow[] = [];
  for await (const row of rows) {
    if (chunk.push(row) < ROWS_PER_CHUNK) continue;
    yield textOf(chunk.splice(0));
    await nextTurn();
  }
  yield textOf(chunk);
}

/** Evens out spaces, and undoes the apostrophe that keeps a spreadsheet from running a cell as a formula. */
export function tidyCell(cell: string): string {
  return cell
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^' ?(?=[=+\-@＝＋－＠])/, '')
    .normalize();
}

/** A heading without what does not matter: case, spaces, punctuation, and a note such as [Required]. */
export function plainHeading(heading: string): string {
  return heading.toLowerCase().replace(/\[.*\]|[^\p{L}\p{N}]/gu, '');
}

function parseRecords(body: string, delimiter: string, to: number): SheetRecord[] {
  try {
    const records: unknown = parse(body, {
      delimiter,
      info: true,
      to,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
    });
    return records as SheetRecord[];
  } catch (error) {
    throw new Refusal('invalid', `The file cannot be read as CSV. ${messageOf(error)}`, { reason: 'bad-csv' });
  }
}
