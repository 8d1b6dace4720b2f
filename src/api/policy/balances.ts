import { z } from 'zod';
import { audit } from '../../engine/audit.ts';
import { MAX_LOOKUP_ROWS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { groupNameSchema } from '../../services/people/schemas.ts';
import {
  type BalanceRow,
  balanceOf,
  everyBalance,
  readBalance,
  readBalancesAhead,
  removeBalance,
  setBalance,
} from '../../services/policy/balances.ts';
import type { CsvRow } from '../../services/sheets.ts';
import type { Reader } from '../../storage/database.ts';
import { pageOf } from '../../storage/page.ts';
import { containing } from '../../storage/search.ts';
import { etag, etagOf, ignored, preconditions, requireUnchanged, tagged } from '../http/preconditions.ts';
import { ADMIN, changeBy, nameParams, noContent, pageQuery, pageSchema, type Routes } from '../routes.ts';
import { asCsvDownload, bytesOf, csvResponse, fileSchema, findingsShape, upload } from './sheets.ts';

/** PostgreSQL has room for only some thousands of locks, so a longer list is set while no other commit runs. */
const FEW_LOCKS = 50;

const tags = ['Balances'];
const amount = z.number();
const balanceSchema = z
  .object({ name: z.string(), amount, held: amount, spent: amount, available: amount, etag })
  .meta({ id: 'Balance', description: 'Its `etag` follows `amount` alone, since cases change the rest.' });

function balanceJson(row: BalanceRow): z.output<typeof balanceSchema> {
  return { ...balanceOf(row), etag: etagOf({ amount: Number(row.amount) }) };
}

async function* balanceRows(reader: Reader): AsyncGenerator<CsvRow> {
  const columns = ['name', 'amount', 'held', 'spent', 'available'] as const;
  yield [...columns];
  for await (const row of everyBalance(reader)) {
    const balance = balanceOf(row);
    yield columns.map((name) => balance[name]);
  }
}

export const balanceRoutes: Routes = (app, { engine, threads }) => {
  app.get(
    '/api/balances',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'List balances',
        querystring: pageQuery.extend({ search: z.string().max(200).default('').describe('A part of the name.') }),
        response: { 200: pageSchema(balanceSchema) },
      },
    },
    async ({ query: { limit, cursor = '', search } }) => {
      const sql = "SELECT * FROM balances WHERE id > ? AND lower(id) LIKE ? ESCAPE '!' ORDER BY id LIMIT ?";
      const rows = await engine.database.all<BalanceRow>(sql, cursor, containing(search.toLowerCase()), limit + 1);
      return pageOf(rows.map(balanceJson), limit, ({ name }) => name);
    },
  );

  app.get(
    '/api/balances/:name',
    {
      config: ADMIN,
      schema: { tags, summary: 'Read a balance', params: nameParams, response: { 200: balanceSchema } },
    },
    async ({ params: { name } }, reply) => tagged(reply, balanceJson(await readBalance(engine.database, name))),
  );

  app.put(
    '/api/balances/:name',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'Add a balance, or set its amount. What is held and spent stays.',
        params: z.object({ name: groupNameSchema }),
        headers: preconditions,
        body: z.strictObject({
          amount: amount.min(0),
          name: ignored,
          held: ignored,
          spent: ignored,
          available: ignored,
          etag: ignored,
        }),
        response: { 200: balanceSchema },
      },
    },
    async (request, reply) => {
      const { params, body, headers } = request;
      const saved = await engine.submit({}, async (work) => {
        const [before, after] = await setBalance(work, params.name, body.amount);
        const from = before && Number(before.amount);
        requireUnchanged(`The balance "${params.name}"`, before && { amount: from }, headers);
        audit(
          work,
          changeBy(request, 'balance.saved', params.name, { changes: [{ field: 'amount', from, to: body.amount }] }),
        );
        return balanceJson(after);
      });
      return tagged(reply, saved);
    },
  );

  app.post(
    '/api/balance-previews',
    {
      config: ADMIN,
      ...upload,
      schema: {
        tags,
        summary:
          'Read a spreadsheet of names and amounts, and list the balances that it would change. It changes nothing',
        body: z.strictObject({ file: fileSchema }),
        response: {
          200: z.object({
            balances: z.array(z.object({ line: z.number(), name: z.string(), amount, from: amount.nullable() })),
            ...findingsShape,
          }),
        },
      },
    },
    async ({ body }) => {
      const { balances, ...findings } = await threads.run('readBalanceSheet', bytesOf(body.file));
      const stored = new Map<string, number>();
      for await (const { id, amount } of everyBalance(engine.database)) stored.set(id, Number(amount));
      const compared = balances.map((one) => ({ ...one, from: stored.get(one.name) ?? null }));
      return { ...findings, balances: compared.filter(({ amount, from }) => amount !== from) };
    },
  );

  app.patch(
    '/api/balances',
    {
      config: ADMIN,
      ...upload,
      schema: {
        tags,
        summary: 'Add or set many balances, all or none',
        body: z.strictObject({
          balances: z
            .array(
              z.strictObject({
                name: groupNameSchema,
                amount: amount.min(0),
                from: amount.nullish().describe('The amount that it must have now, or null if it must be new.'),
              }),
            )
            .max(MAX_LOOKUP_ROWS)
            .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'must name each balance once'),
        }),
        response: noContent,
      },
    },
    async (request, reply) => {
      // In the order in which cases lock them.
      const balances = request.body.balances.toSorted((a, b) => (a.name < b.name ? -1 : 1));
      const exclusive = balances.length > FEW_LOCKS;
      await engine.submit({ exclusive }, async (work) => {
        if (exclusive)
          await readBalancesAhead(
            work,
            balances.map(({ name }) => name),
          );
        for (const { name, amount: to, from: expected } of balances) {
          const [before] = await setBalance(work, name, to);
          const from = before && Number(before.amount);
          if (expected !== undefined && expected !== (from ?? null))
            throw new Refusal('conflict', `The balance "${name}" has changed meanwhile, so nothing was set.`, {
              reason: 'balance-changed',
              subject: name,
            });
          audit(work, changeBy(request, 'balance.saved', name, { changes: [{ field: 'amount', from, to }] }));
        }
      });
      reply.code(204);
    },
  );

  app.get(
    '/api/balance-export',
    { config: ADMIN, schema: { tags, summary: 'Download every balance as CSV', response: csvResponse } },
    (_, reply) => asCsvDownload(reply, balanceRows(engine.database)),
  );

  app.delete(
    '/api/balances/:name',
    {
      config: ADMIN,
      schema: { tags, summary: 'Remove a balance of which nothing is held', params: nameParams, response: noContent },
    },
    async (request, reply) => {
      const { name } = request.params;
      await engine.submit({}, async (work) => {
        const { amount, spent } = await removeBalance(work, name);
        audit(work, changeBy(request, 'balance.removed', name, { amount, spent }));
      });
      reply.code(204);
    },
  );
};
