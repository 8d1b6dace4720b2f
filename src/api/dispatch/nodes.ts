import { z } from 'zod';
import { MAX_NODE_REPORT_BYTES } from '../../kernel/limits.ts';
import { listNodes, reportNode } from '../../services/dispatch/nodes.ts';
import { isoTime, timestamp } from '../../services/json-forms.ts';
import { ADMIN, noContent, pageQuery, pageSchema, type Routes } from '../routes.ts';
import { loadSchema, name, namedParams, tags } from './schemas.ts';

const amount = z.number().min(0).max(1e9);
const reportSchema = loadSchema.extend({
  host: name,
  speed: amount.positive().optional().describe("How fast one core is, in proportion to other machines'."),
  memoryMb: amount.positive().optional().describe('The memory that `free.memory` is a share of.'),
  networkMbps: amount.positive().optional().describe('The speed of the link that `free.network` is a share of.'),
  stormWorkers: z
    .array(
      z.strictObject({
        topology: z.string(),
        supervisor: z.string(),
        cores: amount,
        memoryMb: amount,
        networkMbps: amount.optional(),
      }),
    )
    .optional()
    .describe("What each topology's worker processes use on each supervisor, by Storm's ids."),
});
const nodeSchema = reportSchema.extend({ id: name, reportedAt: timestamp }).meta({ id: 'NodeLoad' });

export const nodeRoutes: Routes = (app, { engine }) => {
  app.put(
    '/api/nodes/:id',
    {
      config: { ...ADMIN, scopes: ['agent'] },
      bodyLimit: MAX_NODE_REPORT_BYTES,
      schema: {
        tags,
        summary: "Report a machine's load",
        params: namedParams,
        body: reportSchema,
        response: noContent,
      },
    },
    async ({ caller, params, body }, reply) => {
      await reportNode(engine, caller.id, { ...body, id: params.id });
      reply.code(204);
    },
  );

  app.get(
    '/api/nodes',
    {
      config: { ...ADMIN, scopes: ['placement'] },
      schema: {
        tags,
        summary: 'List the load that agents last reported',
        querystring: pageQuery,
        response: { 200: pageSchema(nodeSchema) },
      },
    },
    async ({ query }) => {
      const { items, next } = await listNodes(engine.database, query);
      return { items: items.map((node) => ({ ...node, reportedAt: isoTime(node.reportedAt) })), next };
    },
  );
};
