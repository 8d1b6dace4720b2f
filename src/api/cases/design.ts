import { z } from 'zod';
import { graphSchema } from '../../kernel/describe.ts';
import type { Caller } from '../../kernel/directory.ts';
import { MAX_FLOW_CHARACTERS, MAX_REHEARSED_CASES } from '../../kernel/limits.ts';
import { graphOf } from '../../languages/approval/describe/graph.ts';
import type { Flow } from '../../languages/approval/flow.ts';
import { startForm } from '../../languages/approval/view.ts';
import {
  baseOfDraft,
  type DraftSummary,
  flowOf,
  listDrafts,
  readDraft,
  removeDraft,
  saveDraft,
} from '../../services/cases/drafts.ts';
import { loadFlow, neighboursIn, startableProcesses } from '../../services/cases/flows.ts';
import {
  ownedFiles,
  ownedFlows,
  refuseTrespasses,
  requireOwner,
  trespassesOf,
} from '../../services/cases/ownership.ts';
import { departureSchema, rehearsalSchema, rehearse, whatIfGone } from '../../services/cases/rehearse.ts';
import type { Neighbours } from '../../services/cases/trial.ts';
import {
  checkFlowText,
  compileDraft,
  requireRunnable,
  trialSchema,
  trialStateSchema,
  tryOut,
} from '../../services/cases/trial.ts';
import { isoTime, jsonObject, timestamp } from '../../services/json-forms.ts';
import { groupNameSchema } from '../../services/people/schemas.ts';
import { diagnosticSchema } from '../http/problems.ts';
import { idParams, noContent, OWNERS, pageQuery, pageSchema, type Routes } from '../routes.ts';

const tags = ['Flow design'];
const params = z.object({ name: groupNameSchema });
const deployment = z
  .string()
  .max(200)
  .optional()
  .describe('The one in which it would be published, whose decisions it can use.');
const draftSchema = z
  .object({ name: z.string(), revision: z.number(), savedAt: timestamp, savedBy: z.string() })
  .meta({ id: 'FlowDraft' });
const baseSchema = z.object({ deployment: z.string().max(200), version: z.int().min(1).max(1e9) });
const wholeDraftSchema = draftSchema.extend({
  text: z.string(),
  basedOn: baseSchema.extend({ text: z.string() }).nullable().describe('The published version that it began from.'),
});

function draftJson({ name, revision, saved_at, saved_by }: DraftSummary): z.output<typeof draftSchema> {
  return { name, revision, savedAt: isoTime(saved_at), savedBy: saved_by };
}

export const designRoutes: Routes = (app, { engine, directory }) => {
  function neighboursOf(caller: Caller, name?: string): Promise<Neighbours> {
    const isTheirs = ownedFlows(engine, caller).some(
      (flow) => engine.deployments.startable().get(flow)?.deployment === name,
    );
    return neighboursIn(engine, caller.admin || isTheirs ? name : undefined);
  }

  async function runnable(caller: Caller, body: { text: string; deployment?: string }): Promise<Flow> {
    const flow = requireRunnable(await compileDraft(body.text, await neighboursOf(caller, body.deployment)));
    refuseTrespasses(await trespassesOf(engine, caller, flow));
    return flow;
  }

  app.post(
    '/api/flow-checks',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'Check an unsaved flow, also against the live directory',
        body: z.object({ text: z.string(), deployment }),
        response: {
          200: z.object({
            ok: z.boolean(),
            diagnostics: z.array(diagnosticSchema),
            graph: graphSchema.optional(),
            form: jsonObject.optional(),
          }),
        },
      },
    },
    async ({ caller, body }) => {
      const neighbours = await neighboursOf(caller, body.deployment);
      const draft = await compileDraft(body.text, neighbours);
      // Advice would tell of the columns and fields of what was not given.
      const trespasses = draft.outline ? await trespassesOf(engine, caller, draft.outline) : [];
      if (trespasses.length > 0) return { ok: false, diagnostics: [...draft.diagnostics, ...trespasses] };
      const { flow, diagnostics } = checkFlowText(draft, directory, startableProcesses(engine), neighbours);
      return { ok: flow !== undefined, diagnostics, graph: flow && graphOf(flow), form: flow && startForm(flow) };
    },
  );

  app.post(
    '/api/flow-trials',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'Run an unsaved flow with the real directory or pretend people, storing nothing',
        description: 'A refused action is a 422 whose `action` is its index in the list.',
        body: trialSchema.extend({ deployment }),
        response: { 200: trialStateSchema },
      },
    },
    async ({ caller, body }) => tryOut(await runnable(caller, body), body, directory, engine.database.now()),
  );

  app.post(
    '/api/flow-rehearsals',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: "Replay a flow's newest cases through an unsaved version of it. It stores and sends nothing",
        body: z.strictObject({
          text: z.string(),
          deployment,
          limit: z.int().min(1).max(MAX_REHEARSED_CASES).default(MAX_REHEARSED_CASES),
        }),
        response: { 200: rehearsalSchema },
      },
    },
    async ({ caller, body }) => {
      const draft = await runnable(caller, body);
      return rehearse(
        engine,
        caller,
        { draft, published: (await loadFlow(engine, draft.name)).definition },
        body.limit,
      );
    },
  );

  app.get(
    '/api/users/:id/departure',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'What would be left with nobody if this person left. An owner hears of their own flows',
        params: idParams,
        response: { 200: departureSchema },
      },
    },
    ({ caller, params }) => whatIfGone(engine, caller, directory.requirePerson(directory.idOf(params.id)).id),
  );

  app.get(
    '/api/flow-drafts',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'List saved drafts',
        querystring: pageQuery,
        response: { 200: pageSchema(draftSchema) },
      },
    },
    async ({ caller, query }) => {
      const own = caller.admin ? undefined : ownedFlows(engine, caller);
      const { items, next } = await listDrafts(engine.database, query, own);
      return { items: items.map(draftJson), next };
    },
  );

  app.get(
    '/api/flow-drafts/:name',
    {
      config: OWNERS,
      schema: { tags, summary: 'Read a draft', params, response: { 200: wholeDraftSchema } },
    },
    async ({ caller, params }) => {
      requireOwner(engine, caller, flowOf(params.name));
      const draft = await readDraft(engine.database, params.name);
      return { ...draftJson(draft), text: draft.text, basedOn: await baseOfDraft(engine, draft) };
    },
  );

  app.put(
    '/api/flow-drafts/:name',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'Save a draft, which need not be valid',
        params,
        body: z.object({
          text: z.string().max(MAX_FLOW_CHARACTERS),
          revision: z
            .int()
            .min(0)
            .default(0)
            .describe('The revision that was opened. If another was saved since, or the draft was deleted: 409.'),
          basedOn: baseSchema
            .nullable()
            .optional()
            .describe(
              'The published version that the text began from, or null for none. If the flow has changed since: 409. By default a draft keeps its own, and a new one takes the current version.',
            ),
        }),
        response: { 200: draftSchema },
      },
    },
    async ({ caller, params, body }) => {
      requireOwner(engine, caller, flowOf(params.name));
      if (!caller.admin && body.basedOn) ownedFiles(engine, caller, body.basedOn.deployment, body.basedOn.version);
      return draftJson(await saveDraft(engine, caller, params.name, body));
    },
  );

  app.delete(
    '/api/flow-drafts/:name',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'Delete a draft',
        params,
        querystring: z.object({
          revision: z.coerce.number().int().min(1).optional().describe('If another was saved since: 409.'),
        }),
        response: noContent,
      },
    },
    async ({ caller, params, query }, reply) => {
      requireOwner(engine, caller, flowOf(params.name));
      await removeDraft(engine, params.name, query.revision);
      reply.code(204);
    },
  );
};
