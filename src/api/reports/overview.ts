import { z } from 'zod';
import { listNewest } from '../../engine/queries.ts';
import { splitTaskId } from '../../kernel/ids.ts';
import { isoTime, timestamp } from '../../services/json-forms.ts';
import type { TaskRow } from '../../services/tasks/task.ts';
import { ADMIN, pageQuery, pageSchema, type Routes } from '../routes.ts';

const tags = ['Operations'];

/** Nobody can act on a suspended task, and nothing waits for a notification. */
const OPEN = `closed_at IS NULL AND state <> 'SUSPENDED' AND offer NOT LIKE '%"isNotification":true%'`;
const OVERDUE = `${OPEN} AND due_at < ?`;

const totalsSchema = z.object({
  openTasks: z.number(),
  overdueTasks: z.number(),
  incidents: z.number(),
  deadLetters: z.number(),
});

const openTaskSchema = z.object({
  id: z.string(),
  instance: z.string(),
  process: z.string(),
  step: z.string(),
  owner: z.string().nullable(),
  createdAt: timestamp,
  dueAt: timestamp.nullable(),
});

export const overviewRoutes: Routes = (app, { engine: { database } }) => {
  app.get(
    '/api/statistics/totals',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'Count open and overdue tasks, incidents and dead letters',
        description: 'Suspended tasks are left out.',
        response: { 200: totalsSchema },
      },
    },
    async () => {
      const [totals] = await database.scans.all(
        `SELECT count(*) AS "openTasks", count(CASE WHEN due_at < ? THEN 1 END) AS "overdueTasks",
           (SELECT count(*) FROM incidents) AS incidents,
           (SELECT count(*) FROM messages WHERE dead_reason IS NOT NULL) AS "deadLetters"
         FROM tasks WHERE ${OPEN}`,
        database.now(),
      );
      return totalsSchema.parse(totals);
    },
  );

  app.get(
    '/api/open-tasks',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: "List everyone's open tasks, newest case first",
        description: 'Suspended tasks are left out.',
        querystring: pageQuery.extend({ only: z.enum(['overdue']).optional() }),
        response: { 200: pageSchema(openTaskSchema) },
      },
    },
    async ({ query }) => {
      const { items, next } = await listNewest<TaskRow>(
        database,
        'tasks',
        query,
        query.only ? [OVERDUE, database.now()] : [OPEN],
      );
      const tasks = items.map(({ id, process, step, owner, created_at, due_at }) => ({
        id,
        instance: splitTaskId(id).instance,
        process,
        step,
        owner,
        createdAt: isoTime(created_at),
        dueAt: due_at === null ? null : isoTime(due_at),
      }));
      return { items: tasks, next };
    },
  );
};
