import { z } from 'zod';
import { commandInstance } from '../../engine/commands.ts';
import { MAX_ATTACHMENT_MEGABYTES, MAX_ATTACHMENTS, MAX_START_BODY_BYTES } from '../../kernel/limits.ts';
import { attachmentSchema } from '../../languages/shared/case-data/changes.ts';
import { addAttachment, maySeeAttachments, readAttachment, startWithFiles } from '../../services/cases/attachments.ts';
import { readCase } from '../../services/cases/case.ts';
import { loadFlow } from '../../services/cases/flows.ts';
import { jsonObject } from '../../services/json-forms.ts';
import { instanceJson, instanceSchema } from '../../services/views.ts';
import { pageByName } from '../../storage/page.ts';
import { asDownload, bytesSchema, downloadResponse } from '../http/download.ts';
import { type Api, idParams, nameParams, noContent, onceOf, pageQuery, pageSchema, type Routes } from '../routes.ts';

const tags = ['Cases'];
const MAX_FILE_BYTES = MAX_ATTACHMENT_MEGABYTES * 2 ** 20;
const fileParams = idParams.extend({ attachment: z.string().regex(/^\w+$/) });
// Direction overrides could make "invoice.exe" look like a document.

export const attachmentRoutes: Routes = async (app, { engine }) => {
  await app.register(async (uploads: Api) => {
    uploads.removeAllContentTypeParsers();
    uploads.addContentTypeParser(
      'application/octet-stream',
      { parseAs: 'buffer' },
      async (_: unknown, body: Buffer) => body,
    );
    uploads.post(
      '/api/instances/:id/attachments',
      {
        bodyLimit: MAX_FILE_BYTES,
        // Outsiders are turned away before their bytes are read.
        onRequest: async ({ caller, params }) => void (await readCase(engine, params.id, caller)),
        schema: {
          tags,
          summary: 'Add a file, sent as application/octet-stream',
          consumes: ['application/octet-stream'],
          params: idParams,
          querystring: z.object({ name: z.string() }),
          body: bytesSchema,
          response: { 201: attachmentSchema },
        },
      },
      async (request, reply) => {
        const { caller, params, query, body } = request;
        const file = { name: query.name, content: body instanceof Uint8Array ? body : new Uint8Array() };
        const attachment = await engine.submit({ instances: [params.id], once: onceOf(request) }, (work) =>
          addAttachment(engine, work, params.id, caller, file),
        );
        reply.code(201);
        return attachment;
      },
    );
  });

  app.post(
    '/api/flows/:name/start',
    {
      bodyLimit: MAX_START_BODY_BYTES,
      schema: {
        tags,
        summary: 'Start a case together with its files',
        params: nameParams,
        body: z.strictObject({
          data: jsonObject.default(() => ({})),
          attachments: z
            .array(z.strictObject({ name: z.string(), base64: z.base64() }))
            .max(MAX_ATTACHMENTS)
            .default([]),
        }),
        response: { 201: instanceSchema },
      },
    },
    async (request, reply) => {
      const { caller: actor, params, body } = request;
      const flow = await loadFlow(engine, params.name);
      const files = body.attachments.map(({ name, base64 }) => ({ name, content: Buffer.from(base64, 'base64') }));
      const instance = await engine.submit({ once: onceOf(request) }, async (work) =>
        instanceJson(await startWithFiles(engine, work, flow, { actor, data: body.data, files }), actor),
      );
      reply.code(201);
      return instance;
    },
  );

  app.get(
    '/api/instances/:id/attachments',
    {
      schema: {
        tags,
        summary: "List a case's files",
        params: idParams,
        querystring: pageQuery,
        response: { 200: pageSchema(attachmentSchema) },
      },
    },
    async ({ caller, params, query }) => {
      const found = await readCase(engine, params.id, caller);
      return pageByName((maySeeAttachments(found, caller) && found.state.attachments) || [], query, ({ id }) => id);
    },
  );

  app.get(
    '/api/instances/:id/attachments/:attachment',
    { schema: { tags, summary: 'Download a file', params: fileParams, response: downloadResponse } },
    async ({ caller, params }, reply) => {
      const found = await readCase(engine, params.id, caller);
      const { name, content } = await readAttachment(engine.database, found, caller, params.attachment);
      return asDownload(reply, name, content);
    },
  );

  app.delete(
    '/api/instances/:id/attachments/:attachment',
    {
      schema: { tags, summary: 'Take a file off a case. It stays on record', params: fileParams, response: noContent },
    },
    async ({ caller, params }, reply) => {
      await readCase(engine, params.id, caller);
      const command = { name: 'detach', actor: caller, args: { id: params.attachment } };
      await engine.submit({ instances: [params.id] }, (work) => commandInstance(engine, work, params.id, command));
      reply.code(204);
    },
  );
};
