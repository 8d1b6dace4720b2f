import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { Decimal } from '../kernel/decimal.ts';
import { MAX_TITLE_LINES } from '../kernel/limits.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';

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

/** No cell becomes a formula. Without the byte-order mark, Excel misreads what is not ASCII. */
export function writeSheet(rows: (string | number | boolean | undefined)[][]): string {
  return stringify(rows, {
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    cast: { boolean: String, number: (value) => ({ value: new Decimal(value).toFixed(), escape_formulas: false }) },
  });
}

/** Evens out spaces, and undoes the apostrophe that keeps a spreadsheet from running a cell as a formula. */
export function tidyCell(cell: string): string {
  return cell
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^'(?=[=+\-@＝＋－＠])/, '')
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
