import type { FastifyRequest, HTTPMethods } from 'fastify';
import { z } from 'zod';
import { MAX_COMMENT_LENGTH, MAX_TASK_BODY_BYTES } from '../../kernel/limits.ts';
import type { TaskOperation } from '../../kernel/task.ts';
import { jsonObject, timestamp } from '../../services/json-forms.ts';
import { submitTaskOperation, type TaskRequest } from '../../services/tasks/operate.ts';
import { instanceJson, instanceSchema, taskJson, taskSchema } from '../../services/views.ts';
import { recheck } from '../identity/authenticate.ts';
import { idParams, onceOf, RECHECKED, type Routes } from '../routes.ts';
import { languagesOf } from './languages.ts';

type Fields = Partial<TaskRequest>;
type Route = [operation: TaskOperation, summary: string, body?: z.ZodType<Fields>, at?: `${HTTPMethods} ${string}`];

const tags = ['Tasks'];
const comment = z.string().max(MAX_COMMENT_LENGTH).optional();
const base = jsonObject
  .optional()
  .describe('The same fields as you read them. Changes made since then are kept, and a clash is a 409.');
const names = z.array(z.string().max(200)).default([]);
const people = z
  .strictObject({ users: names, roles: names, comment })
  .transform(({ users, roles, comment }) => ({ people: { users, roles }, comment }));
const fault = z.strictObject({ name: z.string().max(200), data: z.string().optional().describe('XML text.') });
const until = z.strictObject({ until: timestamp.transform(Date.parse), comment });

const ROUTES: Route[] = [
  ['activate', 'Offer a task ahead of its scheduled activation'],
  ['nominate', 'Name the people for a task that has none', people],
  ['claim', 'Take an offered task'],
  ['start', 'Begin work on a task, claiming it if need be'],
  ['stop', 'Stop work on a task, and keep it'],
  ['release', 'Offer a task to its candidates again'],
  ['delegate', 'Hand a task to someone else', z.strictObject({ to: z.string().max(128), comment })],
  ['forward', 'Offer a task to others in your place', people],
  ['suspend', 'Put a task on hold'],
  ['suspendUntil', 'Put a task on hold for a time', until, 'POST suspend-until'],
  ['resume', 'Take a task off hold'],
  ['fail', 'End a task with one of its faults', z.strictObject({ fault: fault.optional(), comment })],
  ['skip', 'End a task that is not needed'],
  ['cancel', 'Withdraw a task, as its creator or an administrator'],
  ['remove', 'Take a notification off your list'],
  ['setPriority', 'Change the priority of a task', z.strictObject({ priority: z.number() }), 'PUT priority'],
  [
    'setOutput',
    'Save the data with which to complete a task later',
    z.strictObject({ data: jsonObject, base }),
    'PUT output',
  ],
  ['deleteOutput', 'Discard the saved data', undefined, 'DELETE output'],
  ['setFault', 'Save the fault with which to fail a task later', z.strictObject({ fault }), 'PUT fault'],
  ['deleteFault', 'Discard the saved fault', undefined, 'DELETE fault'],
];

export const operationRoutes: Routes = (app, services) => {
  const { engine, directory } = services;
  const requestOf = (request: FastifyRequest, operation: TaskOperation, fields: unknown): TaskRequest => ({
    id: (request.params as { id: string }).id,
    operation,
    actor: request.caller,
    ...(fields as Fields),
  });

  for (const [operation, summary, body, at = `POST ${operation}`] of ROUTES) {
    const [method = '', path] = at.split(' ');
    app.route({
      method,
      url: `/api/tasks/:id/${path}`,
      config: RECHECKED,
      bodyLimit: MAX_TASK_BODY_BYTES,
      schema: { tags, summary, params: idParams, ...(body && { body }), response: { 200: taskSchema } },
      handler: (request) =>
        submitTaskOperation(
          engine,
          requestOf(request, operation, body && request.body),
          ({ task }) => taskJson(task, languagesOf(request, directory)),
          onceOf(request),
          recheck(services, request),
        ),
    });
  }

  app.post(
    '/api/tasks/:id/complete',
    {
      config: RECHECKED,
      bodyLimit: MAX_TASK_BODY_BYTES,
      schema: {
        tags,
        summary: 'Decide a task, claiming it if need be',
        params: idParams,
        body: z.strictObject({
          action: z.string().max(1000).optional().describe('Only a WS-HumanTask task can do without.'),
          data: jsonObject.optional(),
          base,
          comment,
          next: z.string().max(128).optional(),
        }),
        response: { 200: z.object({ task: taskSchema, instance: instanceSchema }) },
      },
    },
    (request) =>
      submitTaskOperation(
        engine,
        requestOf(request, 'complete', request.body),
        ({ task, run }) => ({
          task: taskJson(task, languagesOf(request, directory)),
          instance: instanceJson(run, request.caller),
        }),
        onceOf(request),
        recheck(services, request),
      ),
  );
};
