import { z } from 'zod';
import { withPauses } from '../../engine/pauses.ts';
import type { Caller } from '../../kernel/directory.ts';
import { MAX_SHEET_BODY_BYTES } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { leaversOf } from '../../services/cases/leavers.ts';
import { givenToOwner } from '../../services/cases/ownership.ts';
import { editDirectoryInBulk } from '../../services/people/edit.ts';
import { changesIn, type PackedPlan, packPlan, snapshotOf, unpackAnswer } from '../../services/people/large-import.ts';
import { applyImport, type ImportPlan } from '../../services/people/people-import.ts';
import { attributesInUse, peopleRows } from '../../services/people/people-sheet.ts';
import { personFieldsSchema } from '../../services/people/schemas.ts';
import type { Services } from '../../services/services.ts';
import { asCsvDownload, csvResponse, sheetFindings } from '../policy/sheets.ts';
import { ADMIN, changeBy, OWNERS, type Routes } from '../routes.ts';

/** Up to these, an import is planned in less time than a thread takes to start. */
const [LIGHT_FILE_CHARACTERS, LIGHT_DIRECTORY_PEOPLE] = [50_000, 5000];

async function planOf({ directory, threads }: Services, csv: string, { id, admin }: Caller): Promise<PackedPlan> {
  // A small file against a large directory is long work too.
  return csv.length > LIGHT_FILE_CHARACTERS || directory.people.size > LIGHT_DIRECTORY_PEOPLE
    ? threads.run('planFromSnapshot', csv, await snapshotOf(directory), { id, admin })
    : packPlan(csv, directory, { id, admin });
}

const tags = ['People'];
const value = z.union([z.string(), z.number(), z.boolean()]).optional();
const ids = z.array(z.string());

const planSchema = z
  .object({
    people: z.array(
      z.object({
        line: z.number(),
        id: z.string(),
        isNew: z.boolean(),
        fields: personFieldsSchema,
        changes: z.array(z.object({ field: z.string(), from: value, to: value })),
      }),
    ),
    roles: z.array(z.object({ name: z.string(), members: ids, added: ids, removed: ids })),
    problems: z.array(
      z.object({
        line: z.number(),
        message: z.string(),
        reason: z.string().optional(),
        person: z.string().optional(),
        subject: z.string().optional(),
      }),
    ),
    notes: sheetFindings,
    ignoredColumns: z.array(z.string()).describe('Such as passwords. Other extra columns are attributes.'),
    leavers: z
      .array(z.object({ id: z.string(), tasks: z.number(), reports: ids, covered: ids, roles: ids }))
      .optional()
      .describe('In a preview, those whom it would deactivate while work still depends on them.'),
  })
  .meta({ id: 'ImportPlan' });

export const peopleSheetRoutes: Routes = (app, services) => {
  const { directory } = services;

  app.post(
    '/api/people-import',
    {
      config: ADMIN,
      bodyLimit: MAX_SHEET_BODY_BYTES,
      schema: {
        tags,
        summary: 'Preview or apply a CSV file of people',
        body: z.strictObject({ csv: z.string(), apply: z.boolean().default(false) }),
        response: { 200: planSchema },
      },
    },
    async (request, reply) => {
      const { body, caller } = request;
      const basis = (): string => `${directory.people.changes} ${directory.roles.changes}`;
      const makePlan = async (): Promise<PackedPlan & { basis: string }> => ({
        basis: basis(),
        ...(await planOf(services, body.csv, caller)),
      });
      let plan = await makePlan();
      // The plan is JSON already, and so passes the schema by.
      const answer = (json: unknown): never => reply.type('application/json').send(json as never) as never;
      if (!body.apply) {
        const leavers = plan.hasLeavers ? await leaversOf(services, await changesIn(plan)) : [];
        return answer(unpackAnswer(plan.answer, leavers));
      }
      const entry = changeBy(request, 'people.imported', `${plan.rows} rows`);
      const applied: string | ImportPlan = await editDirectoryInBulk(services, entry, async (edit) => {
        // Only a plan for the directory as it now is may be applied.
        if (plan.basis !== basis()) plan = await makePlan();
        const { problems } = plan;
        if (problems[0])
          throw new Refusal('invalid', `Nothing was imported. Line ${problems[0].line}: ${problems[0].message}`, {
            problems,
            reason: 'import-problems',
            subject: String(problems[0].line),
          });
        await withPauses(applyImport(await changesIn(plan), edit));
        return plan.answer;
      });
      // 0.1.0 stored the plan itself under an Idempotency-Key.
      return answer(typeof applied === 'string' ? unpackAnswer(applied) : applied);
    },
  );

  app.get(
    '/api/people-attributes',
    {
      config: OWNERS,
      schema: {
        tags,
        summary: 'The names of the attributes that people have',
        response: { 200: z.object({ names: ids }) },
      },
    },
    async ({ caller }) => {
      const isGiven = await givenToOwner(services.engine, caller);
      return { names: attributesInUse(directory).filter((name) => isGiven('attributes', name)) };
    },
  );

  app.get(
    '/api/people-export',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'Download everyone as CSV',
        response: csvResponse,
      },
    },
    (_, reply) => asCsvDownload(reply, peopleRows(directory), 'people.csv'),
  );
};
