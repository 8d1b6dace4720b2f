import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import type { Attributes } from '../../kernel/directory.ts';
import {
  MAX_LOOKUP_COLUMNS,
  MAX_LOOKUP_ROWS,
  MAX_PROBLEMS,
  MAX_TITLE_LINES,
  MAX_WORKBOOK_BYTES,
} from '../../kernel/limits.ts';
import { messageOf, Refusal } from '../../kernel/refusal.ts';
import type { LookupTable } from '../people/directory.ts';
import { attributesSchema, groupNameSchema } from '../people/schemas.ts';
import { type Cell, decimalMarkOf, type Findings, readAmount, readColumn } from '../sheet-values.ts';
import { plainHeading, readSheet, tidyCell } from '../sheets.ts';
import { type Differences, differences } from './tables.ts';

/** Lookup tables and balances, from a CSV file or the first sheet of a workbook. */

type Row = { line: number; cells: Cell[] };
type Grid = { line: number; headings: string[]; rows: Row[]; delimiter: string } & Findings;
type IsHeader = (cells: string[], next: () => string[]) => boolean;

const EXCEL_DIGITS = 15;
const NAME = ['name', 'balance', 'balancename', '名称'];
const AMOUNT = ['amount', '额度', '金额'];
/** A download has these too. Cases change them, and a file cannot. */
const DERIVED = ['held', 'spent', 'available'];

const TOTAL = /^((grand |sub)?total|sum|summe|合计|总计):?$/i;

const filledIn = (cells: string[]): number => cells.filter(Boolean).length;

function unreadable(cause: string): Refusal {
  const message = `The file is neither CSV in UTF-8 nor an .xlsx workbook: ${cause}. In Excel, save it as "Excel Workbook" or "CSV UTF-8".`;
  return new Refusal('invalid', message, { reason: 'bad-sheet' });
}

async function readGrid(bytes: Uint8Array, isHeader: IsHeader): Promise<Grid | undefined> {
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3;
  const grid = isZip ? await fromWorkbook(bytes, isHeader) : fromCsv(bytes, isHeader);
  if (!grid) return undefined;
  if (grid.rows.length > MAX_LOOKUP_ROWS)
    throw new Refusal('too-large', `A file may hold ${MAX_LOOKUP_ROWS} rows.`, {
      reason: 'too-many-lines',
      limit: MAX_LOOKUP_ROWS,
    });
  if (filledIn(grid.headings) > MAX_LOOKUP_COLUMNS)
    throw new Refusal('too-large', `A table may have ${MAX_LOOKUP_COLUMNS} columns.`, {
      reason: 'too-many-columns',
      limit: MAX_LOOKUP_COLUMNS,
    });
  for (const { line, cells } of grid.rows) {
    const stray = cells.find(({ text }, position) => text !== '' && !grid.headings[position]);
    if (!stray) continue;
    const message = `"${stray.text}" is under no heading. Give its column one, or put quotes around a cell that holds the separator.`;
    grid.problems.push({ line, message, reason: 'extra-cells' });
  }
  return grid;
}

function fromCsv(bytes: Uint8Array, isHeader: IsHeader): Grid | undefined {
  let csv: string;
  try {
    csv = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw unreadable('its text is in another encoding');
  }
  const sheet = readSheet(csv, MAX_LOOKUP_ROWS, isHeader);
  if (!sheet) return undefined;
  const rows = sheet.records.map(({ record, info: { lines: line } }) => ({
    line,
    cells: record.map((text) => ({ line, text: tidyCell(text) })),
  }));
  return {
    line: sheet.line,
    delimiter: sheet.delimiter,
    headings: sheet.headings.map(tidyCell),
    rows,
    problems: [],
    notes: [],
  };
}

async function fromWorkbook(bytes: Uint8Array, isHeader: IsHeader): Promise<Grid | undefined> {
  const sheets = await sheetsOf(bytes);
  const [first, ...others] = sheets.filter(({ data }) => data.length > 0);
  const rows = (first?.data ?? [])
    .map((cells, index) => ({ line: index + 1, cells: cells.map((value) => cellOf(value, index + 1)) }))
    .filter(({ cells }) => cells.some(({ text }) => text !== ''));
  const textsAt = (index: number): string[] => rows[index]?.cells.map(({ text }) => text) ?? [];
  const at = rows.slice(0, MAX_TITLE_LINES + 1).findIndex((_, n) => isHeader(textsAt(n), () => textsAt(n + 1)));
  const line = rows[at]?.line;
  if (line === undefined) return undefined;
  const message = `Only the sheet "${first?.sheet}" is read.`;
  const notes = others.length > 0 ? [{ line, message, reason: 'first-sheet-only', subject: first?.sheet }] : [];
  return { line, delimiter: '', headings: textsAt(at), rows: rows.slice(at + 1), problems: [], notes };
}

async function sheetsOf(bytes: Uint8Array): ReturnType<typeof readWorkbook<number>> {
  let size = 0;
  try {
    // The library would unpack any amount, so it gets only what was unpacked within the limit.
    const parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!/\.(xml|rels)$/.test(name)) return false;
        size += originalSize;
        if (size <= MAX_WORKBOOK_BYTES) return true;
        const message = `A workbook may unpack to ${MAX_WORKBOOK_BYTES / 2 ** 20} MB. Save it as CSV.`;
        throw new Refusal('too-large', message, { reason: 'file-too-large', limit: MAX_WORKBOOK_BYTES });
      },
    });
    return await readWorkbook(Buffer.from(zipSync(parts, { level: 0 })));
  } catch (error) {
    throw error instanceof Refusal ? error : unreadable(messageOf(error));
  }
}

function cellOf(value: unknown, line: number): Cell {
  if (value instanceof Date) return { line, text: value.toISOString().replace('T00:00:00.000Z', '') };
  if (typeof value !== 'number') return { line, text: tidyCell(String(value ?? '')) };
  // A formula's result has binary noise past the digits that a spreadsheet shows.
  const exact = Number(value.toPrecision(EXCEL_DIGITS));
  return { line, text: String(exact), exact };
}

function columnAt({ rows }: Grid, position: number): Cell[] {
  return rows.map(({ line, cells }) => cells[position] ?? { line, text: '' });
}

function checkKeys(cells: Cell[], column: string, { problems, notes }: Findings): void {
  const lines = new Map<string, number>();
  for (const { line, text } of cells) {
    const earlier = lines.get(text);
    if (TOTAL.test(text))
      notes.push({
        line,
        message: `"${text}" is read as a row like any other. Take it out if it only adds up the rest.`,
        reason: 'total-row',
        subject: text,
      });
    if (text === '') problems.push({ line, message: `It has no "${column}".`, reason: 'empty-cell', subject: column });
    else if (earlier === undefined) lines.set(text, line);
    else
      problems.push({ line, message: `"${text}" is also on line ${earlier}.`, reason: 'duplicate-key', subject: text });
  }
}

function findingsOf({ problems, notes }: Findings): Findings {
  return {
    problems: problems.sort((a, b) => a.line - b.line).slice(0, MAX_PROBLEMS),
    notes: notes.slice(0, MAX_PROBLEMS),
  };
}

export type TableUpload = { bytes: Uint8Array; key?: string; before?: LookupTable };

/** Without `key`, it is that of the table as it is, or else the first column. Keys are text. */
export async function readLookupSheet({
  bytes,
  key: asked,
  before,
}: TableUpload): Promise<LookupTable & Findings & Differences> {
  // A title fills fewer cells than the row below it. Only a file with no wider row is a table of one column.
  const grid =
    (await readGrid(
      bytes,
      (cells, next) =>
        filledIn(cells) > 1 && filledIn(cells) >= filledIn(next()) && !cells.some((cell) => /[;\t|]/.test(cell)),
    )) ?? (await readGrid(bytes, (cells) => filledIn(cells) > 0));
  if (!grid) throw new Refusal('invalid', 'The file is empty.', { reason: 'empty-sheet' });
  // Flows name the columns, so those that the table has keep their spelling.
  const spelling = (heading: string): string =>
    before?.columns.find((one) => one === heading) ??
    before?.columns.find((one) => plainHeading(one) === plainHeading(heading) && !grid.headings.includes(one)) ??
    heading;
  const headings = grid.headings.map((heading) => heading && spelling(heading));
  const columns = headings.filter(Boolean);
  const key = [asked, before?.key].find((one) => one !== undefined && columns.includes(one)) ?? columns[0] ?? '';
  if (asked !== undefined && asked !== key)
    throw new Refusal('invalid', `The file has no column "${asked}".`, { reason: 'row-without-key', subject: asked });
  const { line } = grid;
  const rows = grid.rows.map((): Attributes => ({}));
  for (const [position, name] of headings.entries()) {
    if (name === '') continue;
    if (headings.indexOf(name) !== position || !attributesSchema.keyType.safeParse(name).success) {
      const message = `"${name}" cannot be a heading, or is one twice. Rename that column.`;
      grid.problems.push({ line, message, reason: 'bad-name', subject: name });
      continue;
    }
    const cells = columnAt(grid, position);
    const known = (before?.rows ?? []).flatMap((row) => (Object.hasOwn(row, name) ? (row[name] ?? []) : []));
    const values = readColumn({ name, cells, known, delimiter: grid.delimiter, isText: name === key }, grid);
    for (const [index, value] of values.entries()) if (value !== undefined) (rows[index] as Attributes)[name] = value;
    if (name === key) checkKeys(cells, key, grid);
  }
  for (const subject of before?.columns.filter((one) => !columns.includes(one)) ?? []) {
    const message = `The column "${subject}" would go, and a flow that reads it would stop.`;
    grid.notes.push({ line, message, reason: 'column-goes', subject });
  }
  const table = { key, columns, rows };
  return { ...table, ...findingsOf(grid), ...differences(before, table) };
}

export type BalanceSheet = { balances: { line: number; name: string; amount: number }[] } & Findings;

export async function readBalanceSheet(bytes: Uint8Array): Promise<BalanceSheet> {
  const positionsOf = (headings: string[], names: string[]): number[] =>
    headings.flatMap((heading, position) => (names.includes(plainHeading(heading)) ? position : []));
  const grid = await readGrid(bytes, (cells) =>
    [NAME, AMOUNT].every((names) => positionsOf(cells, names).length === 1),
  );
  if (!grid)
    throw new Refusal('invalid', 'No header row was found. It needs one column "name" and one column "amount".', {
      reason: 'no-balance-header',
    });
  const [names = [], amounts = []] = [NAME, AMOUNT].map((one) =>
    columnAt(grid, positionsOf(grid.headings, one)[0] ?? 0),
  );
  for (const subject of grid.headings.filter(
    (one) => one && ![...NAME, ...AMOUNT, ...DERIVED].includes(plainHeading(one)),
  ))
    grid.notes.push({
      line: grid.line,
      message: `The column "${subject}" is not read.`,
      reason: 'column-unread',
      subject,
    });
  checkKeys(names, 'name', grid);
  const mark = decimalMarkOf(amounts, grid.delimiter);
  const balances = names.flatMap(({ line, text: name }, index) => {
    const cell = amounts[index] as Cell;
    if (cell.text === '')
      grid.problems.push({ line, message: 'It has no amount.', reason: 'empty-cell', subject: 'amount' });
    const amount = cell.text === '' ? undefined : readAmount(cell, mark, grid);
    if (name !== '' && !groupNameSchema.safeParse(name).success)
      grid.problems.push({
        line,
        message: `"${name}" cannot be the name of a balance.`,
        reason: 'bad-name',
        subject: name,
      });
    if (amount !== undefined && amount < 0)
      grid.problems.push({ line, message: `"${cell.text}" is below zero.`, reason: 'below-zero', subject: cell.text });
    return amount === undefined ? [] : { line, name, amount };
  });
  return { balances, ...findingsOf(grid) };
}
