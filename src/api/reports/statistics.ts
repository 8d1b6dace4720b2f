import { z } from 'zod';
import { pageByName } from '../../storage/page.ts';
import { ADMIN, longPageQuery, pageSchema, type Routes } from '../routes.ts';

/** Enough for a picture, and few enough to answer at once however many there are. */
const NEWEST_TASKS = 20_000;

const stepTimeSchema = z
  .object({
    process: z.string(),
    step: z.string(),
    closed: z.number().describe('Tasks that someone completed or failed.'),
    withdrawn: z.number().describe('Tasks that ended with no decision. One that was only reissued is not counted.'),
    open: z.number(),
    overdue: z.number(),
    meanMs: z.number().nullable().describe('From offer to end, of the closed tasks.'),
    totalMs: z.number().describe('Of all its tasks, the open ones up to now.'),
  })
  .meta({ id: 'StepTime' });

export const statisticsRoutes: Routes = (app, { engine: { database } }) => {
  app.get(
    '/api/statistics/steps',
    {
      config: ADMIN,
      schema: {
        tags: ['Operations'],
        summary: 'Where cases spend their time',
        description: `Over the ${NEWEST_TASKS} tasks of the newest cases.`,
        querystring: longPageQuery,
        response: { 200: pageSchema(stepTimeSchema) },
      },
    },
    async ({ query }) => {
      const now = database.now();
      // A notification is never closed, but nothing waits for it.
      const items = await database.scans.all<z.output<typeof stepTimeSchema>>(
        `SELECT process, step, count(took) AS closed, count(closed_at) - count(took) AS withdrawn,
           count(*) - count(closed_at) AS open, count(CASE WHEN closed_at IS NULL AND state <> 'SUSPENDED' AND due_at < ? THEN 1 END) AS overdue,
           avg(took) AS "meanMs", sum(coalesce(closed_at, ?) - created_at) AS "totalMs"
         FROM (SELECT process, step, state, created_at, closed_at, due_at,
             CASE WHEN state IN ('COMPLETED', 'FAILED') THEN closed_at - created_at END AS took
           FROM tasks WHERE reissued_as IS NULL AND (closed_at IS NOT NULL OR offer NOT LIKE '%"isNotification":true%')
           ORDER BY id DESC LIMIT ?) AS newest
         GROUP BY process, step`,
        now,
        now,
        NEWEST_TASKS,
      );
      return pageByName(items, query, ({ process, step }) => `${process}\t${step}`);
    },
  );
};
