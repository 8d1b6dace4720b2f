// Processes whose files hold their own drawings and forms, and what an administrator can do to their instances.
import { z } from 'zod';
import { normalisePackage } from '../../engine/packages/files.ts';
import { diagramSchema } from '../../kernel/describe.ts';
import type { JsonObject } from '../../kernel/json.ts';
import { MAX_PACKAGE_BODY_BYTES } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { readFor } from '../../services/cases/describe.ts';
import { currentProcesses } from '../../services/cases/flows.ts';
import { jsonObject } from '../../services/json-forms.ts';
import { instanceSchema } from '../../services/views.ts';
import { giveCommand } from '../engine/give-command.ts';
import { diagnosticSchema } from '../http/problems.ts';
import { ADMIN, idParams, nameParams, type Routes } from '../routes.ts';

const tags = ['Instances'];
const elementId = z.string().min(1).max(1000).optional();

export const processRoutes: Routes = (app, { engine, threads }) => {
  app.get(
    '/api/processes',
    {
      schema: {
        tags,
        summary: 'List the processes other than flows that the caller may start by hand, with their start forms',
        response: {
          200: z.object({
            items: z.array(
              z.object({ name: z.string(), title: z.string(), form: jsonObject, editable: z.array(z.string()) }),
            ),
          }),
        },
      },
    },
    async ({ caller }) => ({
      items: (await currentProcesses(engine)).flatMap(({ process: name, title = name, machine, definition }) => {
        const form = machine.startForm?.(definition, caller, engine.directory);
        return form ? { name, title, form: (form.schema ?? {}) as JsonObject, editable: form.editable ?? [] } : [];
      }),
    }),
  );

  app.get(
    '/api/processes/:name/steps',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: "The titles of a process's steps in its current version, by their ids",
        params: nameParams,
        response: { 200: z.object({ titles: z.record(z.string(), z.string()) }) },
      },
    },
    async ({ params }) => {
      const ref = engine.deployments.startable().get(params.name);
      if (!ref) throw new Refusal('not-found', `There is no process "${params.name}".`);
      const { machine, definition } = await engine.processOf(engine.database, ref);
      return { titles: machine.stepTitles?.(definition) ?? {} };
    },
  );

  app.post(
    '/api/packages/check',
    {
      config: ADMIN,
      bodyLimit: MAX_PACKAGE_BODY_BYTES,
      schema: {
        tags: ['Deployments'],
        summary: 'Check a package without deploying it',
        body: z.strictObject({ files: z.record(z.string(), z.string()) }),
        response: { 200: z.object({ diagnostics: z.array(diagnosticSchema) }) },
      },
    },
    async ({ body }) => ({ diagnostics: await threads.run('check', normalisePackage(body.files)) }),
  );

  app.get(
    '/api/instances/:id/diagram',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: "Where an instance's tokens are and have been, by the elements of its file",
        params: idParams,
        response: { 200: diagramSchema },
      },
    },
    async ({ caller, params }) => {
      const { machine, definition, state, reading } = await readFor(engine, params.id, caller, 'diagram');
      return machine.diagram(definition, state, reading);
    },
  );

  app.post(
    '/api/instances/:id/data',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: "Set variables of a process's own scope. Conditional events react",
        params: idParams,
        body: z.strictObject({ data: jsonObject }),
        response: { 200: instanceSchema },
      },
    },
    (request) =>
      giveCommand(engine, request, { name: 'setData', args: request.body, audited: { action: 'instance.set-data' } }),
  );

  app.post(
    '/api/instances/:id/move',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'Cancel the tokens at one element, start one before another, or both',
        params: idParams,
        body: z
          .strictObject({ from: elementId, to: elementId })
          .refine(({ from, to }) => from ?? to, 'Give "from", "to" or both.'),
        response: { 200: instanceSchema },
      },
    },
    (request) =>
      giveCommand(engine, request, { name: 'move', args: request.body, audited: { action: 'instance.move' } }),
  );
};
