import { z } from 'zod';
import type { Instance } from '../engine/instance.ts';
import { projectedIds } from '../engine/projection.ts';
import { INSTANCE_STATUSES } from '../engine/tables.ts';
import type { Caller } from '../kernel/directory.ts';
import { taskIdOf } from '../kernel/ids.ts';
import { CAPABILITIES, capabilitiesOf } from '../kernel/machine.ts';
import { TASK_STATES } from '../kernel/task.ts';
import { isoTime, jsonObject, timestamp } from './json-forms.ts';
import { editsCase, savedOutputOf } from './tasks/edits.ts';
import { offeredTo, openTasksOf, priorityOf, type Task } from './tasks/task.ts';
import { headingOf, translated } from './tasks/texts.ts';

export const capabilitiesSchema = z.array(z.enum(CAPABILITIES)).describe('What its language offers beyond running.');

export const instanceSchema = z
  .object({
    id: z.string(),
    deployment: z.string(),
    process: z.string(),
    processTitle: z.string(),
    version: z.number(),
    language: z.string(),
    capabilities: capabilitiesSchema,
    title: z.string(),
    status: z.enum(INSTANCE_STATUSES),
    paused: z.boolean().describe('An engine error stopped it until an administrator retries it.'),
    unreadable: z.literal(true).optional().describe('Its state or its process cannot be read, so it shows no data.'),
    outcome: z.string().nullable(),
    outcomeTitle: z.string().optional().describe("In the caller's language, where its flow says."),
    withdrawn: z.literal(true).optional().describe('Its initiator terminated it.'),
    hasIncident: z.literal(true).optional().describe('It needs an administrator.'),
    initiator: z.string().nullable(),
    number: z.string().optional(),
    key: z.string().optional().describe('Its business key.'),
    parent: z.string().optional().describe('The instance whose child it is, or whose steps it undoes.'),
    startedAt: timestamp,
    updatedAt: timestamp,
    data: jsonObject,
    steps: z.array(z.string()),
    tasks: z.array(
      z.object({
        id: z.string(),
        step: z.string(),
        owner: z.string().nullable(),
        offeredTo: z
          .object({ users: z.array(z.string()), roles: z.array(z.string()), moreUsers: z.number() })
          .optional()
          .describe('Who may claim it, while it has no owner.'),
      }),
    ),
  })
  .meta({ id: 'Instance' });

export function instanceJson(
  instance: Instance,
  viewer: Caller,
  large?: ReadonlyMap<string, string>,
): z.output<typeof instanceSchema> {
  const { id, row, process, meta } = instance;
  const view = instance.view(viewer, large);
  const {
    title,
    processTitle = process.title ?? row.process,
    outcomeTitle,
    withdrawn,
    data = {},
    steps = [],
  } = view ?? {};
  return {
    id,
    deployment: row.deployment,
    process: row.process,
    processTitle,
    version: row.version,
    language: process.machine.language,
    capabilities: view ? capabilitiesOf(process.machine).filter((name) => !view.withheld?.includes(name)) : [],
    title: title ?? processTitle,
    status: row.status,
    paused: meta.failure !== undefined,
    unreadable: view ? undefined : true,
    outcome: row.outcome,
    outcomeTitle,
    withdrawn,
    hasIncident: projectedIds(instance, 'incidents').length > 0 || undefined,
    initiator: row.initiator,
    number: view?.number,
    key: view?.key,
    parent: row.parent ?? undefined,
    startedAt: isoTime(row.started_at),
    updatedAt: isoTime(row.updated_at),
    data,
    steps: instance.hasEnded ? [] : steps,
    tasks: [...openTasksOf(instance)].map(([key, task]) => ({
      id: taskIdOf(id, key),
      step: task.step,
      owner: task.owner,
      offeredTo: task.owner === null ? offeredTo(task) : undefined,
    })),
  };
}

export const taskSchema = z
  .object({
    id: z.string(),
    instance: z.string(),
    process: z.string(),
    processTitle: z.string(),
    language: z.string().describe('That of its process, such as bpel.'),
    initiator: z.string().nullable(),
    step: z.string(),
    title: z.string(),
    subject: z.string().optional(),
    number: z.string().optional().describe("Its case's, if the flow gives one."),
    kind: z.enum(['task', 'notification']),
    priority: z.number().describe('From 0, the highest, to 10.'),
    state: z.enum(TASK_STATES),
    owner: z.string().nullable(),
    actions: z.array(z.string()),
    data: jsonObject,
    createdAt: timestamp,
    dueAt: timestamp.optional(),
    closedAt: timestamp.optional(),
    reissuedAs: z.string().optional().describe('The task that took its place, after its case changed.'),
    firstId: z.string().optional().describe('The id that it had before it was first reissued.'),
    action: z.string().optional().describe('The action with which it was completed.'),
    actionTitle: z.string().optional().describe("That action in the caller's language, where its flow says."),
    inCase: z.literal(true).optional().describe("Its data is its case's form, so it is done on the case's page."),
    isRequesters: z.literal(true).optional().describe("It is the requester's own part, and approves nothing."),
    output: z.unknown().optional(),
    saved: jsonObject.optional().describe('The data that was saved for its completion.'),
    fault: z.object({ name: z.string(), data: z.string().optional() }).optional(),
    suspendedUntil: timestamp.optional(),
  })
  .meta({ id: 'Task' });

export function taskJson(task: Task, languages: readonly string[] = []): z.output<typeof taskSchema> {
  const { id, instance, process, spec, state, owner, extras } = task;
  return {
    id,
    instance,
    process,
    processTitle: translated(spec, task.processTitle, languages) ?? task.processTitle ?? process,
    language: task.language,
    initiator: spec.profile?.initiator ?? task.initiator,
    step: spec.step,
    ...headingOf(spec, languages),
    kind: spec.profile?.isNotification ? 'notification' : 'task',
    priority: priorityOf(task),
    state,
    owner,
    actions: spec.actions,
    data: spec.data,
    createdAt: isoTime(task.createdAt),
    number: spec.number,
    dueAt: isoTime(spec.dueAt),
    closedAt: isoTime(task.closedAt),
    reissuedAs: task.reissuedAs,
    firstId: spec.firstKey && taskIdOf(instance, spec.firstKey),
    action: task.action,
    actionTitle: translated(spec, task.action, languages),
    inCase: editsCase(spec) || undefined,
    isRequesters: spec.isRequesters,
    output: task.output,
    saved: savedOutputOf(task),
    fault: extras?.fault,
    suspendedUntil: isoTime(extras?.suspension?.until),
  };
}
