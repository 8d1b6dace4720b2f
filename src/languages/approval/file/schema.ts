import { z } from 'zod';
import {
  MAX_ATTACHMENT_MEGABYTES,
  MAX_CONDITION_LENGTH,
  MAX_MANAGER_LEVELS,
  MAX_NAME_LENGTH,
  MAX_REMINDERS,
} from '../../../kernel/limits.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import { parseDuration } from '../../shared/people/duration.ts';

/** The target that ends a parallel branch. */
export const JOIN = 'join';
/** The route step that a list under `start` becomes. */
export const START = '(start)';
/** The one action of a route step. */
const ROUTE = 'route';
/** Stands for a case's files wherever fields are hidden. */
export const ATTACHMENTS = 'attachments';

function keys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const unknownKey = (key = ''): string => `Unknown key "${key}".${didYouMean(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(unknownKey).join('\n') : undefined),
  });
}

function word<const Word extends string>(...words: [Word, ...Word[]]): z.ZodEnum<{ [W in Word]: W }> {
  return z.enum(words, {
    error: ({ input }) => `Expected ${words.join(' or ')}.${typeof input === 'string' ? didYouMean(input, words) : ''}`,
  });
}

const name = z
  .string()
  .max(MAX_NAME_LENGTH)
  .regex(/^(?!\s)[^\p{Cc}]+(?<!\s)$/u, 'A name cannot be empty, or start or end with a space.');
const names = z.array(name);
const text = z.string().max(2_000);
const condition = z.string().min(1).max(MAX_CONDITION_LENGTH);

export const DURATION_HELP = 'Expected a length of time of up to a year, such as "30 minutes", "8 hours" or "2 days".';
const duration = z.string(DURATION_HELP).refine((value) => parseDuration(value) !== undefined, DURATION_HELP);

const people = z.union(
  [
    word('initiator'),
    keys({
      role: name.optional(),
      sameDepartment: z.boolean().optional(),
      manager: z.int().min(1).max(MAX_MANAGER_LEVELS).optional(),
      field: name.optional(),
      managersUntil: condition.optional(),
      peopleFrom: condition.optional(),
      roleFrom: condition.optional(),
    }),
  ],
  'Expected initiator, {role: NAME}, {manager: LEVELS}, {field: NAME}, or managersUntil, peopleFrom or roleFrom with an expression.',
);

const QUORUM_HELP = 'Expected a number of people, or a percentage above 0 and up to 100 such as "60%".';
const percentage = z
  .string()
  .refine((value) => /^\d+(\.\d+)? ?%$/.test(value) && parseFloat(value) > 0 && parseFloat(value) <= 100, QUORUM_HELP);
const mode = z.union(
  [word('in-order', 'any', 'all'), keys({ quorum: z.union([z.int().min(1), percentage], QUORUM_HELP) })],
  'Expected in-order, any, all or {quorum: NUMBER}.',
);

const routes = z.array(keys({ when: condition.optional(), to: name })).min(1);
const target = z.union([name, routes], 'Expected a step, an outcome, or a list of {when, to}.');

const due = keys({
  in: duration,
  calendar: name.optional(),
  remindAfter: z.array(duration).max(MAX_REMINDERS).optional(),
  escalateTo: z.union([word('manager'), keys({ role: name })], 'Expected manager or {role: NAME}.').optional(),
  tellOnly: z.boolean().optional(),
  exit: name.optional(),
  autoForward: z.boolean().optional(),
});

/** YAML reads an expression such as `1` or `true` as a value. */
const expression = z.preprocess(
  (given) => (['number', 'boolean'].includes(typeof given) ? String(given) : given),
  condition,
);
const expressions = z.record(name, expression);
const retries = { attempts: z.int().min(1).max(100).optional(), backoff: duration.optional() };
const service = keys({ type: name, ...retries });
const request = {
  connection: name,
  method: word('GET', 'POST', 'PUT', 'PATCH', 'DELETE').optional(),
  path: text.optional(),
  body: expression.optional(),
  ...retries,
};

const step = keys({
  title: text.optional(),
  description: text.optional(),
  by: people.optional(),
  service: service.optional(),
  route: routes.optional(),
  wait: keys({ until: condition.optional(), message: name.optional() }).optional(),
  call: keys({
    flow: name,
    with: expressions.optional(),
    each: condition.optional(),
    into: name.optional(),
  }).optional(),
  http: keys({ ...request, set: expressions.optional() }).optional(),
  decide: keys({ decision: text, with: expressions.optional(), set: expressions.optional() }).optional(),
  parallel: z
    .array(keys({ when: condition.optional(), steps: names.min(1) }))
    .min(1)
    .optional(),
  mode: mode.optional(),
  forward: z.record(name, target).optional(),
  exits: z.record(name, target).optional(),
  edit: z.union([word('all'), names], 'Expected all, or a list of fields such as [amount].').optional(),
  hide: names.optional(),
  keepVotes: z.boolean().optional(),
  ifNobody: word('wait', 'skip').optional(),
  initiatorMayAct: z.boolean().optional(),
  notBy: names.optional(),
  requireComment: z.union([z.boolean(), names], 'Expected true, or a list of actions such as [reject].').optional(),
  copyTo: z.array(people).optional(),
  due: due.optional(),
  require: names.optional(),
  standIns: z
    .union(
      [word('anyone', 'nobody'), keys({ role: name.optional(), when: condition.optional() })],
      'Expected anyone, nobody, {role: NAME} or {when: CONDITION}.',
    )
    .optional(),
  askOnce: z.boolean().optional(),
  undo: keys({ service: service.optional(), http: keys(request).optional(), on: names.optional() }).optional(),
});

/** The shape of a `*.flow.yaml` file. What its names refer to is checked afterwards. */
export const flowFileSchema = keys({
  flow: name,
  title: text.optional(),
  description: text.optional(),
  form: z.record(z.string(), z.unknown()).optional(),
  titleField: name.optional(),
  hideFromInitiator: names.optional(),
  reveal: names.optional(),
  attachments: z
    .union(
      [z.boolean(), keys({ maxMegabytes: z.number().positive().max(MAX_ATTACHMENT_MEGABYTES) })],
      'Expected false, or {maxMegabytes: NUMBER}.',
    )
    .optional(),
  calendar: name.optional(),
  computed: expressions.optional(),
  rules: z.array(keys({ check: condition, message: text.min(1), field: name.optional() })).optional(),
  number: name.optional(),
  holds: z.array(keys({ balance: condition, amount: expression, spendOn: names })).optional(),
  schedule: keys({ cron: name, timeZone: name, for: keys({ role: name }) }).optional(),
  start: z.union([name, routes], {
    error: ({ input }) => (input == null ? undefined : 'Expected a step, or a list of {when, to}.'),
  }),
  startBy: names.min(1).optional(),
  owners: names.optional(),
  readers: names.optional(),
  mayUse: keys({
    tables: names.optional(),
    connections: names.optional(),
    balances: z.array(condition).optional(),
    flows: names.optional(),
    jobs: names.optional(),
    decisions: names.optional(),
    attributes: names.optional(),
  }).optional(),
  outcomes: names.min(1),
  copyOnOutcome: z.record(name, z.array(people)).optional(),
  steps: z.record(name, step),
  translations: z
    .record(
      z.string().regex(/^[a-z]{2,3}(-\w+)*$/i, 'Expected a language such as en or zh-CN.'),
      z.record(z.string(), text),
    )
    .optional(),
});

/** A flow as its author wrote it. */
export type WrittenFlow = z.infer<typeof flowFileSchema>;
export type WrittenStep = z.infer<typeof step>;
/** The same, where `start` is one step and every step has `forward`. */
export type FlowFile = Omit<WrittenFlow, 'start' | 'steps'> & { start: string; steps: Record<string, StepFile> };
export type StepFile = WrittenStep & { forward: Record<string, TargetFile> };
export type PeopleFile = z.infer<typeof people>;
export type TargetFile = z.infer<typeof target>;
export type DueFile = z.infer<typeof due>;

export function spelledOut({ start, steps: written, ...rest }: WrittenFlow): FlowFile {
  const steps: WrittenFlow['steps'] =
    typeof start === 'string' ? written : { [START]: { title: 'Start', route: start }, ...written };
  const entries = Object.entries(steps).map(([name, step]) => [
    name,
    { ...step, forward: step.route ? { [ROUTE]: step.route } : (step.forward ?? {}) },
  ]);
  return { ...rest, start: typeof start === 'string' ? start : START, steps: Object.fromEntries(entries) };
}

/** The fields that a step alone sets, and nobody can give or edit. */
export function derivedBy({ call, decide }: StepFile): string[] {
  return [call?.into ?? [], Object.keys(decide?.set ?? {})].flat();
}
