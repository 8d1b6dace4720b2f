import { isJsonObject } from '../../../kernel/json.ts';
import { type Duration, parseDuration } from '../../shared/people/duration.ts';
import { PERSON } from '../cel/expression.ts';
import {
  type Access,
  type Due,
  type Flow,
  type FlowStep,
  inputsOf,
  type Mode,
  type PeopleStep,
  type Route,
  type Who,
} from '../flow.ts';
import { buildCall, buildDecide, buildHttpStep, buildRetries, buildUndo, buildWait } from './build-program.ts';
import { type Builder, buildCondition, buildExpression, expectField } from './expressions.ts';
import { requiredOf } from './fields.ts';
import { filledBy } from './filled.ts';
import type { Path } from './findings.ts';
import {
  ATTACHMENTS,
  type DueFile,
  type FlowFile,
  JOIN,
  type PeopleFile,
  START,
  type StepFile,
  type TargetFile,
} from './schema.ts';

const ACCESS = ['edit', 'hide', 'keepVotes'] as const;
const FOR_PEOPLE = [
  'mode',
  'ifNobody',
  'initiatorMayAct',
  'notBy',
  'requireComment',
  'due',
  'require',
  'standIns',
  'askOnce',
] as const;
const OPTIONS = [...FOR_PEOPLE, ...ACCESS, 'exits', 'undo'] as const;
/** The key that makes each kind of step, and the options that it takes. */
const KINDS = {
  by: OPTIONS,
  service: [...ACCESS, 'exits', 'undo'],
  parallel: [],
  route: [],
  wait: ['edit'],
  call: ['keepVotes', 'exits', 'undo'],
  http: ['undo'],
  decide: [],
} satisfies Partial<Record<keyof StepFile, readonly (typeof OPTIONS)[number][]>>;

type StepBuilder = Builder & Pick<Flow, 'computed'> & { targets: string[] };
type Base = Pick<FlowStep, 'name' | 'title' | 'description' | 'forward' | 'routes' | 'copyTo' | 'undo'>;

/** Resolves one step's names and defaults. The result is sound only if no error was found. */
export function buildStep(builder: StepBuilder, name: string, step: StepFile): FlowStep {
  const { findings } = builder;
  const at = ['steps', name];
  const [kind, ...others] = (Object.keys(KINDS) as (keyof typeof KINDS)[]).filter((key) => step[key]);
  if (!kind || others.length > 0) {
    const keys = Object.keys(KINDS).map((key) => `"${key}"`);
    findings.error(
      at,
      'invalid-step',
      `The step "${name}" needs exactly one of ${keys.slice(0, -1).join(', ')} and ${keys.at(-1)}.`,
    );
  }
  const allowed: readonly string[] =
    kind === 'wait' && step.wait?.until
      ? []
      : kind === 'call' && step.call?.each
        ? ['keepVotes', 'undo']
        : KINDS[kind ?? 'by'];
  for (const key of OPTIONS.filter((option) => step[option] !== undefined && !allowed.includes(option)))
    findings.error(
      [...at, key],
      'invalid-step',
      `${kind === 'http' ? 'An' : 'A'} ${kind} step${KINDS[kind ?? 'by'].length > allowed.length ? ' such as this' : ''} cannot have "${key}".`,
    );

  const after = {
    ...builder,
    present: new Set([...builder.present, ...filledBy(step).map((field) => `data.${field}`)]),
  };
  const base = {
    name,
    title: step.title ?? name,
    description: step.description,
    forward: Object.keys(step.forward)[0] ?? '',
    routes: buildRoutes(builder, after, name, step),
    copyTo: (step.copyTo ?? []).map((people, n) => buildWho(builder, [...at, 'copyTo', n], people)),
    undo: step.undo && buildUndo(after, [...at, 'undo'], step.undo),
  };
  if (step.parallel) {
    const branches = step.parallel.map(({ when, steps }, n) => ({
      when: when === undefined ? undefined : buildCondition(builder, [...at, 'parallel', n, 'when'], when),
      first: steps[0] ?? '',
      steps,
      parallel: name,
    }));
    return { ...base, kind: 'parallel', branches };
  }
  const { service, route, wait, call, http, decide, keepVotes = false } = step;
  if (service)
    return {
      ...base,
      ...buildAccess(builder, at, step),
      ...buildRetries(service),
      kind: 'service',
      type: service.type,
    };
  if (route) return { ...base, kind: 'route' };
  if (wait)
    return { ...base, ...buildAccess(builder, at, step), ...buildWait(builder, [...at, 'wait'], wait), kind: 'wait' };
  if (call) return { ...base, ...buildCall(builder, [...at, 'call'], call), kind: 'call', keepVotes };
  if (http) return { ...base, ...buildHttpStep(builder, [...at, 'http'], http), kind: 'http' };
  if (decide) return { ...base, ...buildDecide(builder, [...at, 'decide'], decide), kind: 'decide' };
  return buildPeopleStep(builder, at, step, base);
}

function buildPeopleStep(builder: StepBuilder, at: Path, step: StepFile, base: Base): PeopleStep {
  const { findings, file, form } = builder;
  const { name } = base;
  const by = buildWho(builder, [...at, 'by'], step.by ?? 'initiator');
  if (
    by.kind === 'managersUntil' &&
    ((step.mode ?? 'in-order') !== 'in-order' || step.due?.autoForward || step.ifNobody === 'skip')
  ) {
    const message =
      'Managers are asked in order until one has the authority, so this step takes no other "mode", no "autoForward" and no "ifNobody: skip".';
    findings.error([...at, 'by'], 'invalid-step', message);
  }
  if (by.kind === 'manager' && step.ifNobody === 'skip') {
    const message = 'A missing manager is never skipped. To go round this step, route on "has(initiator.manager)".';
    findings.warn([...at, 'ifNobody'], 'never-skipped', message);
  }
  const actions = [...base.routes.keys()];
  const needComment = step.requireComment === true ? actions : step.requireComment || [];
  for (const [n, action] of needComment.entries())
    findings.expect([...at, 'requireComment', n], 'action', action, actions);
  const notBy = step.notBy ?? [];
  for (const [n, other] of notBy.entries()) {
    const { by, parallel } = file.steps[other] ?? {};
    if (findings.expect([...at, 'notBy', n], 'step', other, Object.keys(file.steps)) && !by && !parallel)
      findings.error([...at, 'notBy', n], 'invalid-step', `A program does "${other}", so it would bar nobody.`);
  }
  const access = buildAccess(builder, at, step, by);
  for (const [n, field] of (step.require ?? []).entries()) {
    const canBeFilled =
      [...access.edit, ...builder.derived, ...requiredOf(form.schema)].includes(field) ||
      builder.present.has(`data.${field}`);
    if (expectField(builder, [...at, 'require', n], field) && !canBeFilled)
      findings.warn(
        [...at, 'require', n],
        'never-filled',
        `"${field}" is needed here, but cannot be filled in here. Add it to "edit".`,
      );
  }
  // V8 builds an object many times more slowly when a spread comes before this many other members.
  const own: Omit<PeopleStep, keyof Base | keyof Access> = {
    require: step.require ?? [],
    standIns: buildStandIns(builder, [...at, 'standIns'], step.standIns),
    askOnce: step.askOnce ?? false,
    kind: 'people',
    by,
    group: by.kind === 'role' ? by.role : `step:${name}`,
    mode: buildMode(step.mode),
    skipIfNobody: step.ifNobody === 'skip',
    initiatorMayAct: by.kind === 'initiator' || step.initiatorMayAct === true,
    notBy,
    needComment,
    due: step.due && buildDue(builder, [...at, 'due'], step.due, actions, base.forward),
  };
  return Object.assign(own, base, access);
}

function buildStandIns(builder: Builder, at: Path, given: StepFile['standIns'] = 'anyone'): PeopleStep['standIns'] {
  if (typeof given === 'string') return given;
  const { role, when } = given;
  if ((role === undefined) === (when === undefined))
    builder.findings.error(at, 'invalid-value', 'Expected one of "role" and "when".');
  if (when === undefined) return { role: role ?? '' };
  return { when: buildCondition(builder, [...at, 'when'], when, { variables: { person: PERSON }, ifEmpty: '' }) };
}

/** `after` knows what the step has filled in by the time that it goes forward. */
function buildRoutes(
  builder: StepBuilder,
  after: StepBuilder,
  name: string,
  { forward, exits = {}, route }: StepFile,
): Map<string, Route[]> {
  const at = ['steps', name];
  if (Object.keys(forward).length !== 1) {
    const message = '"forward" needs exactly one "action: target". Other actions belong under "exits".';
    builder.findings.error([...at, 'forward'], 'invalid-step', message);
  }
  const routes = new Map<string, Route[]>();
  for (const [key, pairs] of Object.entries({ forward, exits })) {
    for (const [action, target] of Object.entries(pairs)) {
      const here = !route ? [...at, key, action] : name === START ? ['start'] : [...at, 'route'];
      if (routes.has(action))
        builder.findings.error(here, 'invalid-step', `"${action}" is both "forward" and an exit.`);
      routes.set(action, buildTarget(key === 'forward' ? after : builder, here, target));
    }
  }
  return routes;
}

/** The names that an action may lead to. */
export function targetsIn({ steps, outcomes }: FlowFile): string[] {
  const hasBranches = Object.values(steps).some(({ parallel }) => parallel);
  return [...Object.keys(steps), ...outcomes, ...(hasBranches ? [JOIN] : [])];
}

function buildTarget(builder: StepBuilder, at: Path, target: TargetFile): Route[] {
  const { targets, findings } = builder;
  const entries = typeof target === 'string' ? [{ to: target, when: undefined }] : target;
  // What one condition has shown to have a value, those after it can rely on.
  const present = new Set(builder.present);
  return entries.map(({ when, to }, n) => {
    findings.expect([...at, n, 'to'], 'target', to, targets);
    const isLast = n === entries.length - 1;
    if (isLast && when !== undefined) {
      findings.error(
        [...at, n],
        'no-last-resort',
        'End this list with an entry that has no "when", for when no condition holds.',
      );
    }
    if (!isLast && when === undefined) {
      findings.error(
        [...at, n],
        'invalid-step',
        'Only the last entry may have no "when": those after it could never be chosen.',
      );
    }
    const condition =
      when === undefined ? undefined : buildCondition({ ...builder, present }, [...at, n, 'when'], when);
    for (const path of condition?.provenIfFalse ?? []) present.add(path);
    return { when: condition, to };
  });
}

export function buildWho(builder: Builder, at: Path, people: PeopleFile): Who {
  const { findings, form } = builder;
  if (people === 'initiator') return { kind: 'initiator' };
  for (const kind of ['managersUntil', 'peopleFrom', 'roleFrom'] as const) {
    const text = people[kind];
    if (text === undefined) continue;
    if (Object.keys(people).length > 1) findings.error(at, 'invalid-value', `"${kind}" stands alone.`);
    const name = { kind: 'string' } as const;
    const expression =
      kind === 'managersUntil'
        ? buildCondition(builder, [...at, kind], text, { variables: { person: PERSON } })
        : buildExpression(builder, [...at, kind], text, {
            wanted: kind === 'roleFrom' ? [name] : [name, { kind: 'list', of: name }],
          });
    return { kind, expression };
  }
  const { role, manager, field, sameDepartment = false } = people;
  if (manager === undefined ? (role ?? field) === undefined : Object.keys(people).length > 1) {
    findings.error(at, 'invalid-value', 'Expected one of {role: NAME}, {manager: LEVELS} and {field: NAME}.');
  }
  if (manager !== undefined) return { kind: 'manager', levels: manager };
  if (field === undefined) return { kind: 'role', role: role ?? '', sameDepartment };
  if (field && findings.expect([...at, 'field'], 'field', field, [...form.fields.keys()])) {
    const { type, items } = form.fields.get(field) ?? {};
    if ((type === 'array' && isJsonObject(items) ? items.type : type) !== 'string') {
      findings.error(
        [...at, 'field'],
        'not-people',
        `To name people, "${field}" must be a string or an array of strings.`,
      );
    }
  }
  return { kind: 'field', field, role, sameDepartment };
}

function buildAccess(builder: StepBuilder, at: Path, step: StepFile, by?: Who): Access {
  const { findings, form, file } = builder;
  const fields = [...form.fields.keys()];
  for (const [n, field] of (step.hide ?? []).entries())
    findings.expect([...at, 'hide', n], 'field', field, [...fields, ATTACHMENTS]);
  const hide = [...(step.hide ?? []), ...(by?.kind === 'initiator' ? (file.hideFromInitiator ?? []) : [])];
  // A manager who changes the amount only lengthens or shortens the chain, which still ends with authority.
  const choosing =
    by?.kind === 'field'
      ? [by.field]
      : by && 'expression' in by && by.kind !== 'managersUntil'
        ? inputsOf(builder, by.expression)
        : [];
  const obstacleTo = (field: string): string | undefined => {
    if (hide.includes(field)) return 'it is hidden here';
    if (builder.derived.includes(field)) return 'the flow works it out';
    return choosing.includes(field) ? "it names this step's own people" : undefined;
  };
  const listed = step.edit === 'all' ? [] : (step.edit ?? []);
  for (const [n, field] of listed.entries()) {
    const obstacle = expectField(builder, [...at, 'edit', n], field) && obstacleTo(field);
    if (obstacle)
      findings.error([...at, 'edit', n], 'not-editable', `"${field}" cannot be edited, because ${obstacle}.`);
  }
  const edit =
    step.edit === 'all' ? fields.filter((field) => !obstacleTo(field) && !form.fields.get(field)?.readOnly) : listed;
  return { hide, edit, editsUndeclared: step.edit === 'all', keepVotes: step.keepVotes ?? false };
}

/** One that cannot be read has been reported with the file's shape. */
function durationOf(text: string): Duration {
  return parseDuration(text) ?? { days: 0, ms: 0 };
}

function buildMode(mode: StepFile['mode'] = 'in-order'): Mode {
  if (typeof mode === 'string') return mode;
  return { quorum: parseFloat(String(mode.quorum)), percent: typeof mode.quorum === 'string' };
}

function buildDue({ findings, file }: Builder, at: Path, due: DueFile, actions: string[], forward: string): Due {
  if ([due.escalateTo, due.exit, due.autoForward].filter(Boolean).length > 1) {
    findings.error(at, 'invalid-step', 'Use at most one of "escalateTo", "exit" and "autoForward".');
  }
  if (due.tellOnly && !due.escalateTo)
    findings.error([...at, 'tellOnly'], 'invalid-step', '"tellOnly" needs "escalateTo".');
  if (due.exit === forward) {
    const message = `"${forward}" is not an exit. To let a deadline take it with nobody's consent, write "autoForward: true".`;
    findings.error([...at, 'exit'], 'invalid-step', message);
  } else if (due.exit !== undefined) {
    findings.expect(
      [...at, 'exit'],
      'exit',
      due.exit,
      actions.filter((action) => action !== forward),
    );
  }
  return {
    after: durationOf(due.in),
    calendar: due.calendar ?? file.calendar,
    reminders: (due.remindAfter ?? []).map(durationOf),
    escalateTo: due.escalateTo,
    tellOnly: due.tellOnly ?? false,
    action: due.autoForward ? forward : due.exit,
  };
}
