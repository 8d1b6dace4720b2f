import { z } from 'zod';
import { currentVersion, type Deployment, type DeploymentVersion } from '../../engine/deployments.ts';
import type { Engine } from '../../engine/engine.ts';
import { normalisePackage } from '../../engine/packages/files.ts';
import { withPauses } from '../../engine/pauses.ts';
import type { CompiledPackage } from '../../kernel/compile.ts';
import type { Diagnostic } from '../../kernel/diagnostic.ts';
import { MAX_PACKAGE_BODY_BYTES } from '../../kernel/limits.ts';
import { capabilitiesOf } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { mapInSteps } from '../../kernel/steps.ts';
import { namesakeOf, sameTitle } from '../../kernel/titles.ts';
import { currentProcesses, definitionsOf, startableProcesses } from '../../services/cases/flows.ts';
import { ownedFiles, packageOfOwner, requirePublishable } from '../../services/cases/ownership.ts';
import { isoTime, timestamp } from '../../services/json-forms.ts';
import { machines } from '../../services/languages.ts';
import { capabilitiesSchema } from '../../services/views.ts';
import { pageByName } from '../../storage/page.ts';
import { diagnosticSchema } from '../http/problems.ts';
import { ADMIN, changeBy, nameParams, OWNERS, pageQuery, pageSchema, type Routes } from '../routes.ts';

const tags = ['Deployments'];
const deploymentName = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,127}$/u, 'must be letters, digits, dots, dashes and underscores');
const filesSchema = z.record(z.string().max(500), z.string());
const versionParams = nameParams.extend({ version: z.coerce.number().int().min(1).max(1e9) });
const basedOnSchema = z
  .number()
  .int()
  .min(1)
  .nullable()
  .describe("The deployment's `current` as the sender last read it, or null for none. If that has changed: 409.");

const versionSchema = z
  .object({
    name: z.string(),
    version: z.number(),
    deployedAt: timestamp,
    deployedBy: z.string(),
    retired: z.boolean(),
    processes: z.array(
      z.object({
        name: z.string(),
        title: z.string().optional(),
        file: z.string(),
        language: z.string(),
        capabilities: capabilitiesSchema,
        startable: z.boolean(),
      }),
    ),
  })
  .meta({ id: 'DeploymentVersion' });
const endpointsSchema = z.array(z.object({ service: z.string(), port: z.string(), url: z.string() }));
const deploymentSchema = z
  .object({
    name: z.string(),
    current: z.number().nullable().describe('The version on which new instances start.'),
    versions: z.array(versionSchema),
  })
  .meta({ id: 'Deployment' });

function versionJson(name: string, version: DeploymentVersion): z.output<typeof versionSchema> {
  const processes = version.processes.map((process) => ({
    ...process,
    capabilities: capabilitiesOf(machines.find(({ language }) => language === process.language)),
  }));
  return { name, ...version, processes, deployedAt: isoTime(version.deployedAt) };
}

function deploymentJson(deployment: Deployment): z.output<typeof deploymentSchema> {
  const { name, versions } = deployment;
  const current = currentVersion(deployment)?.version ?? null;
  return { name, current, versions: versions.map((version) => versionJson(name, version)) };
}

function refuseIfOvertaken(name: string, deployment: Deployment | undefined, basedOn: number | null): void {
  const current = currentVersion(deployment)?.version ?? null;
  if (current === basedOn) return;
  const now = current === null ? 'has no current version' : `is now at version ${current}`;
  throw new Refusal('conflict', `"${name}" ${now}, so nothing was deployed. Read it again, and redo your change.`, {
    reason: 'stale',
    current,
  });
}

/** The processes of the current version that the next one lacks. */
function droppedFrom(deployment: Deployment | undefined, next: { name: string }[]): DeploymentVersion['processes'] {
  const kept = new Set(next.map(({ name }) => name));
  return currentVersion(deployment)?.processes.filter(({ name }) => !kept.has(name)) ?? [];
}

function warning(file: string, code: string, message: string): Diagnostic {
  return { severity: 'warning', code, message, file, line: 1, column: 1 };
}

async function adviceOn(engine: Engine, { processes }: CompiledPackage): Promise<Diagnostic[]> {
  const advised = processes.filter(({ machine }) => machine.advise);
  if (advised.length === 0) return [];
  const startable = await currentProcesses(engine);
  const peers = new Map(machines.map((machine) => [machine, definitionsOf(startable, machine)]));
  const advice = mapInSteps(
    advised,
    ({ machine, definition }) => machine.advise?.(definition, engine.directory, peers.get(machine)) ?? [],
  );
  return (await withPauses(advice)).flat();
}

export const deploymentRoutes: Routes = (app, { engine, soap, threads }) => {
  const { deployments } = engine;

  app.post(
    '/api/deployments',
    {
      config: OWNERS,
      bodyLimit: MAX_PACKAGE_BODY_BYTES,
      schema: {
        tags,
        summary: 'Deploy a package, or its next version',
        description: 'An owner sends only the files of their flows, and the rest of the package stays.',
        body: z.object({
          name: deploymentName,
          files: filesSchema,
          basedOn: basedOnSchema.optional(),
          mayDrop: z
            .boolean()
            .default(true)
            .describe('If false, a package that lacks a process of the current version is refused with 409.'),
        }),
        response: { 201: versionSchema.extend({ endpoints: endpointsSchema, diagnostics: z.array(diagnosticSchema) }) },
      },
    },
    async (request, reply) => {
      const { name, basedOn, mayDrop } = request.body;
      const { caller } = request;
      const given = normalisePackage(request.body.files);
      const laid = caller.admin ? undefined : await packageOfOwner(engine, caller, name, given);
      const files = laid ? normalisePackage(laid.files) : given;
      const compiled = await deployments.compileWithPauses(files, () => threads.run('check', files));
      const added = await engine.configure(changeBy(request, 'deployment.added', name), async (work) => {
        for (const version of [basedOn, laid?.basedOn])
          if (version !== undefined) refuseIfOvertaken(name, deployments.collection.get(name), version);
        if (laid) await requirePublishable(engine, work, caller, name, given, compiled);
        const dropped = mayDrop ? [] : droppedFrom(deployments.collection.get(name), compiled.processes);
        if (dropped.length > 0) {
          const subject = dropped.map(({ name, title }) => title ?? name).join(', ');
          throw new Refusal('conflict', `The package lacks ${subject}, which could no longer be started.`, {
            reason: 'drops-processes',
            subject,
          });
        }
        return deployments.add(work, request.caller, name, compiled);
      });
      const advice = await adviceOn(engine, compiled);
      const before = { name, versions: deployments.require(name).versions.slice(0, added.version - 1) };
      const losses = droppedFrom(before, added.processes).map(({ name, file }) =>
        warning(
          file,
          'process-dropped',
          `This version lacks "${name}", so that can no longer be started. Its running instances go on.`,
        ),
      );
      const others = startableProcesses(engine).filter(({ deployment }) => deployment !== name);
      const namesakes = await withPauses(
        mapInSteps(added.processes, (process) => {
          const namesake = process.startable && namesakeOf(process, others);
          return namesake ? warning(process.file, 'duplicate-title', sameTitle(process, namesake)) : [];
        }),
      );
      const endpoints = laid ? [] : await soap.endpointsOf(name, added.version);
      reply.code(201);
      const diagnostics = [...compiled.diagnostics, ...advice, ...losses, ...namesakes.flat()];
      const isShown = ({ file }: { file: string }): boolean => !laid || Object.hasOwn(given, file);
      const shown = { ...added, processes: added.processes.filter(isShown) };
      return { ...versionJson(name, shown), endpoints, diagnostics: diagnostics.filter(isShown) };
    },
  );

  app.get(
    '/api/deployments',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'List deployments',
        querystring: pageQuery,
        response: { 200: pageSchema(deploymentSchema) },
      },
    },
    ({ query }) => {
      const { items, next } = pageByName(deployments.collection.values(), query, ({ name }) => name);
      return { items: items.map(deploymentJson), next };
    },
  );

  app.get(
    '/api/deployments/:name',
    {
      config: ADMIN,
      schema: { tags, summary: 'Read a deployment', params: nameParams, response: { 200: deploymentSchema } },
    },
    ({ params }) => deploymentJson(deployments.require(params.name)),
  );

  app.get(
    '/api/deployments/:name/versions/:version',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: "Read a version's files and endpoints. An owner gets only the files of their flows",
        params: versionParams,
        response: { 200: z.object({ files: filesSchema, endpoints: endpointsSchema }) },
      },
    },
    async ({ caller, params: { name, version } }) => {
      const own = caller.admin ? undefined : ownedFiles(engine, caller, name, version);
      const files = await deployments.files(engine.database, name, version);
      if (own) return { files: Object.fromEntries(own.map((file) => [file, files[file] ?? ''])), endpoints: [] };
      return { files, endpoints: await soap.endpointsOf(name, version) };
    },
  );

  for (const [verb, retired, summary] of [
    ['retire', true, 'Start no more instances on a version'],
    ['reinstate', false, 'Undo the retirement of a version'],
  ] as const) {
    app.post(
      `/api/deployments/:name/versions/:version/${verb}`,
      { config: ADMIN, schema: { tags, summary, params: versionParams, response: { 200: versionSchema } } },
      (request) => {
        const { name, version } = request.params;
        return engine.configure(changeBy(request, `deployment.${verb}d`, name, { version }), (work) =>
          versionJson(name, deployments.setRetired(work, name, version, retired)),
        );
      },
    );
  }
};
