import type { Engine } from '../../engine/engine.ts';
import { type InstanceFilter, instancesMatching } from '../../engine/queries.ts';
import type { Caller } from '../../kernel/directory.ts';
import type { Json, JsonObject } from '../../kernel/json.ts';
import { ownValue, without } from '../../languages/shared/case-data/content.ts';
import { type CsvRow, writeSheet } from '../sheets.ts';
import { fieldsShown, schemaIn } from './cases.ts';
import { offsetsIn } from './time-zone.ts';
import { type Cell, writeWorkbook } from './xlsx.ts';

const ROWS_PER_CHUNK = 200;
const OWN_COLUMNS = [
  'case.id',
  'case.number',
  'case.process',
  'case.version',
  'case.title',
  'case.status',
  'case.outcome',
  'case.initiator',
  'case.started',
  'case.ended',
  'case.steps',
];
const UNDECLARED = 'case.otherFields';

export type ExportOptions = { format: 'csv' | 'xlsx'; timeZone: string };

/** A row for each case and a column for each field. It reads only as fast as its bytes are taken. */
export async function exportCases(
  engine: Engine,
  viewer: Caller,
  filter: InstanceFilter,
  { format, timeZone }: ExportOptions,
): Promise<AsyncIterable<Uint8Array | string>> {
  const fields = await fieldsShown(engine, viewer, filter);
  const names = [...fields.keys()];
  const offsetAt = offsetsIn(timeZone);
  const localTime = (time: number): Cell => ({ wallClock: time + offsetAt(time) });
  async function* chunks(): AsyncGenerator<Cell[][]> {
    let rows: Cell[][] = [[...OWN_COLUMNS, ...names, UNDECLARED]];
    for await (const instance of instancesMatching(engine, viewer, filter)) {
      const { id, process, version, status, outcome, initiator, started_at, updated_at } = instance.row;
      const { number, title, steps = [], data = {} } = instance.view(viewer) ?? {};
      const rest = without(data, names);
      rows.push([
        ...[id, number, process, version, title, status, outcome ?? undefined, initiator ?? undefined],
        ...[
          localTime(started_at),
          instance.hasEnded ? localTime(updated_at) : undefined,
          instance.hasEnded ? undefined : steps.join(', '),
        ],
        ...names.map((name) => cellOf(ownValue(data, name), schemaIn(instance, name), localTime)),
        Object.keys(rest).length > 0 ? JSON.stringify(rest) : undefined,
      ]);
      if (rows.length < ROWS_PER_CHUNK) continue;
      yield rows;
      rows = [];
    }
    yield rows;
  }
  return format === 'xlsx' ? writeWorkbook(chunks()) : writeSheet(csvRows(chunks()));
}

function cellOf(value: Json | undefined, { format }: JsonObject, localTime: (time: number) => Cell): Cell {
  if (value === null || typeof value !== 'object') {
    const time =
      typeof value === 'string' && (format === 'date' || format === 'date-time') ? Date.parse(value) : Number.NaN;
    if (Number.isNaN(time)) return value ?? undefined;
    return format === 'date' ? { wallClock: time, isDay: true } : localTime(time);
  }
  return Array.isArray(value) && value.every((item) => typeof item === 'string')
    ? value.join('; ')
    : JSON.stringify(value);
}

async function* csvRows(chunks: AsyncIterable<Cell[][]>): AsyncGenerator<CsvRow> {
  const textOf = (cell: Cell): CsvRow[number] =>
    typeof cell === 'object'
      ? new Date(cell.wallClock)
          .toISOString()
          .slice(0, cell.isDay ? 10 : 19)
          .replace('T', ' ')
      : cell;
  for await (const rows of chunks) for (const row of rows) yield row.map(textOf);
}
