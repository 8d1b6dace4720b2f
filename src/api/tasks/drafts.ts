import { z } from 'zod';
import { MAX_TASK_BODY_BYTES } from '../../kernel/limits.ts';
import { jsonObject } from '../../services/json-forms.ts';
import { readDraft, saveDraft } from '../../services/tasks/drafts.ts';
import type { Routes } from '../routes.ts';

const tags = ['Tasks'];
const params = z.object({
  subject: z
    .string()
    .max(300)
    .regex(/^\P{Cc}+$/u)
    .describe(
      "A case's id, a task's id, `flow:NAME` for a new request, or `views:NAME` for the saved views of a report.",
    ),
});
const draftSchema = z.strictObject({
  revision: z
    .string()
    .max(100)
    .nullable()
    .describe('Null while there is no draft. To save, give the one that you read.'),
  content: jsonObject,
});

export const draftRoutes: Routes = (app, { engine }) => {
  app.get(
    '/api/me/drafts/:subject',
    { schema: { tags, summary: 'Read what you have typed and not yet sent', params, response: { 200: draftSchema } } },
    ({ caller, params }) => readDraft(engine.database, caller.id, params.subject),
  );

  app.put(
    '/api/me/drafts/:subject',
    {
      bodyLimit: MAX_TASK_BODY_BYTES,
      schema: {
        tags,
        summary: 'Keep a draft, or throw it away with empty content',
        description: 'Over a revision that you have not read it is a 409, which holds the stored `draft`.',
        params,
        body: draftSchema,
        response: { 200: draftSchema },
      },
    },
    ({ caller, params, body }) => saveDraft(engine, caller.id, params.subject, body),
  );
};
