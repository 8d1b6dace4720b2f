import { z } from 'zod';
import { MAX_LOOKUP_BYTES, MAX_LOOKUP_ROWS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { givenToOwner } from '../../services/cases/ownership.ts';
import type { LookupTable } from '../../services/people/directory.ts';
import { DirectoryEdit } from '../../services/people/edit.ts';
import { attributesSchema, groupNameSchema } from '../../services/people/schemas.ts';
import { tableOf } from '../../services/policy/tables.ts';
import { pageByName } from '../../storage/page.ts';
import { etag, etagOf, ignored, preconditions, requireUnchanged, tagged } from '../http/preconditions.ts';
import { ADMIN, changeBy, longPageQuery, nameParams, noContent, OWNERS, pageSchema, type Routes } from '../routes.ts';
import { asCsvDownload, bytesOf, csvResponse, fileSchema, findingsShape, upload } from './sheets.ts';

const tags = ['Tables'];
const shape = { name: z.string(), key: z.string(), columns: z.array(z.string()) };
const keys = z.array(z.string());
const tableSchema = z.object({ ...shape, rows: z.array(attributesSchema), etag }).meta({ id: 'LookupTable' });

function tableJson(name: string, table: LookupTable): z.output<typeof tableSchema> {
  return { name, ...table, etag: etagOf(table) };
}

export const tableRoutes: Routes = (app, services) => {
  const { engine, directory, threads } = services;
  const requireTable = (name: string): LookupTable => {
    const table = directory.tables.get(name);
    if (!table)
      throw new Refusal('not-found', `There is no table "${name}".`, { reason: 'no-such-table', subject: name });
    return table;
  };

  app.get(
    '/api/tables',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'List lookup tables',
        querystring: longPageQuery,
        response: { 200: pageSchema(z.object({ ...shape, rowCount: z.number() })) },
      },
    },
    async ({ caller, query }) => {
      const isGiven = await givenToOwner(engine, caller);
      const tables = [...directory.tables.entries()]
        .filter(([name]) => isGiven('tables', name))
        .map(([name, { key, columns, rows }]) => ({
          name,
          key,
          columns,
          rowCount: rows.length,
        }));
      return pageByName(tables, query, ({ name }) => name);
    },
  );

  app.get(
    '/api/tables/:name',
    {
      config: OWNERS,
      schema: { tags, summary: 'Read a lookup table', params: nameParams, response: { 200: tableSchema } },
    },
    async ({ caller, params: { name } }, reply) => {
      if (!(await givenToOwner(engine, caller))('tables', name))
        throw new Refusal('forbidden', `The table "${name}" was not given to a flow of yours.`, {
          reason: 'not-given',
        });
      return tagged(reply, tableJson(name, requireTable(name)));
    },
  );

  app.put(
    '/api/tables/:name',
    {
      config: ADMIN,
      bodyLimit: MAX_LOOKUP_BYTES,
      schema: {
        tags,
        summary: 'Add or replace a lookup table',
        params: z.object({ name: groupNameSchema }),
        headers: preconditions,
        body: z.strictObject({
          key: z.string().min(1).max(128).describe('The column by which a row is looked up.'),
          rows: z.array(attributesSchema).max(MAX_LOOKUP_ROWS),
          name: ignored,
          columns: ignored,
          etag: ignored,
        }),
        response: { 200: tableSchema },
      },
    },
    async (request, reply) => {
      const { name } = request.params;
      const table = tableOf(request.body.key, request.body.rows);
      const detail = { key: table.key, columns: table.columns, rows: table.rows.length };
      await engine.configure(changeBy(request, 'table.saved', name, detail), (work) => {
        requireUnchanged(`The table "${name}"`, directory.tables.get(name), request.headers);
        new DirectoryEdit(services, work).putTable(name, table);
      });
      return tagged(reply, tableJson(name, table));
    },
  );

  app.post(
    '/api/table-previews',
    {
      config: ADMIN,
      ...upload,
      schema: {
        tags,
        summary: 'Read a spreadsheet as a table, and compare it with the stored one. It changes nothing',
        body: z.strictObject({
          name: groupNameSchema.optional().describe('The table that it would replace.'),
          file: fileSchema,
          key: z.string().optional().describe("By default the stored table's, or else the first column."),
        }),
        response: {
          200: z.object({
            key: shape.key,
            columns: shape.columns,
            rows: z.array(attributesSchema),
            ...findingsShape,
            added: keys,
            changed: keys,
            removed: keys,
            etag: etag.optional().describe('Of the table that it was compared with.'),
          }),
        },
      },
    },
    async ({ body: { name, file, key } }) => {
      const before = name === undefined ? undefined : directory.tables.get(name);
      const read = await threads.run('readLookupSheet', { bytes: bytesOf(file), key, before });
      return { ...read, etag: before && etagOf(before) };
    },
  );

  app.get(
    '/api/table-exports/:name',
    { config: ADMIN, schema: { tags, summary: 'Download a table as CSV', params: nameParams, response: csvResponse } },
    ({ params: { name } }, reply) => {
      const { columns, rows } = requireTable(name);
      const cells = rows.map((row) => columns.map((column) => (Object.hasOwn(row, column) ? row[column] : undefined)));
      return asCsvDownload(reply, [columns, ...cells]);
    },
  );

  app.delete(
    '/api/tables/:name',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'Remove a lookup table',
        params: nameParams,
        headers: preconditions,
        response: noContent,
      },
    },
    async (request, reply) => {
      const { name } = request.params;
      await engine.configure(changeBy(request, 'table.removed', name), (work) => {
        requireUnchanged(`The table "${name}"`, requireTable(name), request.headers);
        new DirectoryEdit(services, work).putTable(name, undefined);
      });
      reply.code(204);
    },
  );
};
