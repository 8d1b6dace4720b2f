import { z } from 'zod';
import type { JsonObject } from '../../kernel/json.ts';
import { asCase } from '../../services/cases/case.ts';
import { handOver } from '../../services/cases/hand-over.ts';
import { leaveCase } from '../../services/cases/participants.ts';
import { sweepOnce } from '../../services/cases/sweep.ts';
import { jsonObject } from '../../services/json-forms.ts';
import { instanceSchema } from '../../services/views.ts';
import { giveCommand } from '../engine/give-command.ts';
import { ADMIN, idParams, noContent, onceOf, type Routes } from '../routes.ts';
import { refusedSchema } from './flows.ts';

const tags = ['Cases'];
const name = z.string().max(200);
const participantSchema = z.strictObject({
  role: name.describe('A role, or `step:NAME` for a step that has none.'),
  user: name,
});
const ids = z.array(z.string());

const handOverSchema = z.object({
  dryRun: z.boolean(),
  cases: ids,
  tasks: ids,
  roles: ids,
  reports: ids,
  covered: ids.describe('Those whose substitute the person was.'),
  stranded: z
    .array(z.object({ id: z.string(), title: z.string(), step: z.string(), stepTitle: z.string() }))
    .describe('The cases that are left with too few people for a step, where they are or on their way forward.'),
  refused: refusedSchema,
});

type CaseCommand = {
  path: string;
  name: string;
  summary: string;
  body: z.ZodType<JsonObject | null | undefined>;
  /** The detail for the audit log, if the command goes there. */
  audited?: (args: JsonObject) => JsonObject;
};

const COMMANDS: CaseCommand[] = [
  {
    path: 'withdraw',
    name: 'withdraw',
    summary: 'End a case, as its initiator',
    body: z.strictObject({ comment: z.string().optional() }).nullish(),
  },
  {
    path: 'participants',
    name: 'join',
    summary: 'Add someone to a role, for this case alone',
    body: participantSchema,
    audited: (args) => args,
  },
  { path: 'comments', name: 'comment', summary: 'Comment on a case', body: z.strictObject({ comment: z.string() }) },
  {
    path: 'correct',
    name: 'correct',
    summary: 'Fill in what a failed condition reads, as an administrator',
    body: z.strictObject({ data: jsonObject }),
    // The values stay in the case's own history, and so go when the case is deleted.
    audited: ({ data }) => ({ fields: Object.keys(data ?? {}) }),
  },
];

export const caseCommandRoutes: Routes = (app, services) => {
  const { engine, directory } = services;

  for (const { path, name, summary, body, audited } of COMMANDS) {
    app.post(
      `/api/instances/:id/${path}`,
      { schema: { tags, summary, params: idParams, body, response: { 200: instanceSchema } } },
      (request) => {
        const args = request.body ?? {};
        const entry = audited && { action: `instance.${name}`, detail: audited(args) };
        return giveCommand(engine, request, { name, args, audited: entry, check: asCase });
      },
    );
  }

  app.delete(
    '/api/instances/:id/participants/:role/:user',
    {
      schema: {
        tags,
        summary: 'Leave a role, for this case alone',
        description: 'By that person or an administrator.',
        params: idParams.extend(participantSchema.shape),
        response: noContent,
      },
    },
    async ({ caller, params: { id, role, user } }, reply) => {
      await engine.submit({ instances: [id] }, (work) => leaveCase(engine, work, id, caller, { role, user }));
      reply.code(204);
    },
  );

  app.post(
    '/api/users/:id/hand-over',
    {
      config: ADMIN,
      schema: {
        tags: ['People'],
        summary: "Give all of a person's cases, tasks, roles and reports to a successor",
        params: idParams,
        body: z.strictObject({
          to: name,
          deactivate: z.boolean().default(false),
          dryRun: z.boolean().default(false).describe('True gives the same answer, and changes nothing.'),
        }),
        response: { 200: handOverSchema },
      },
    },
    (request) =>
      sweepOnce(engine, onceOf(request), () =>
        handOver(services, request.caller, {
          ...request.body,
          from: directory.idOf(request.params.id),
          to: directory.idOf(request.body.to),
        }),
      ),
  );
};
