import type { Diagnostic } from '../../kernel/diagnostic.ts';
import { sha256 } from '../../kernel/hash.ts';
import type { JsonObject } from '../../kernel/json.ts';
import { DEFAULT_ATTACHMENT_MEGABYTES } from '../../kernel/limits.ts';
import type { Compilation, PackageSource } from '../../kernel/machine.ts';
import { mapInSteps, type Steps, withoutPause } from '../../kernel/steps.ts';
import { didYouMean } from '../../kernel/suggest.ts';
import { type Decisions, decisionsInSteps } from '../dmn/index.ts';
import { expressionCompiler } from './cel/expression.ts';
import { checkBranches, placeInBranches } from './check/branches.ts';
import { callSteps, checkCall, checkUndo } from './check/policy.ts';
import { checkReachability } from './check/reachability.ts';
import { checkReminders } from './check/reminders.ts';
import { checkReturns } from './check/returns.ts';
import { checkTitle } from './check/title.ts';
import { buildComputed, buildHolds, buildNumbering, buildRules, buildSchedule } from './file/build-policy.ts';
import { buildStep, buildWho, targetsIn } from './file/build-step.ts';
import { completeExclusions } from './file/exclusions.ts';
import type { Builder } from './file/expressions.ts';
import { withDerived } from './file/fields.ts';
import { filledBefore } from './file/filled.ts';
import { compileForm } from './file/form.ts';
import { buildHiding } from './file/hiding.ts';
import { phrasesOf } from './file/phrases.ts';
import { readFlowFile } from './file/read.ts';
import { derivedBy } from './file/schema.ts';
import type { Flow } from './flow.ts';
import { localize } from './localize.ts';

export function* compileFlows(source: PackageSource): Steps<Compilation<Flow>> {
  const { diagnostics, processes }: Compilation<Flow> = { diagnostics: [], processes: [] };
  for (const file of source.paths.filter((path) => /\.flow\.ya?ml$/i.test(path))) {
    const decisions = yield* decisionsInSteps(source);
    const text = source.read(file) ?? '';
    const { flow, diagnostics: found } = yield* compileFlowInSteps(file, text, source.isDeployed, () => decisions);
    diagnostics.push(...found);
    if (!flow) continue;
    if (!source.isDeployed) diagnostics.push(...checkTitle(flow, processes));
    const otherTitles =
      flow.translations && Object.keys(flow.translations).map((language) => localize(flow, language).title);
    const triggers = flow.schedule && [{ kind: 'schedule' as const, name: 'schedule', role: flow.schedule.role }];
    const calls = callSteps(flow).map((step) => step.flow);
    processes.push({
      name: flow.name,
      title: flow.title,
      otherTitles,
      file,
      startable: true,
      triggers,
      owners: flow.owners,
      readers: flow.readers,
      calls: calls.length > 0 ? calls : undefined,
      definition: flow,
    });
  }
  for (const { definition: flow } of source.isDeployed ? [] : processes) {
    const findings = flow.findings();
    for (const step of callSteps(flow)) {
      const child = processes.find(({ name }) => name === step.flow);
      if (child) checkCall(flow, step, child.definition, findings, 'error');
    }
    diagnostics.push(...findings.diagnostics);
    yield;
  }
  return { diagnostics, processes };
}

/**
 * `flow` is present only when no diagnostic is an error. `outline` is there despite errors whenever the paths can be
 * followed: it can be advised on, but not run.
 */
export type CompiledFlow = { flow?: Flow; outline?: Flow; diagnostics: Diagnostic[] };

export function compileFlow(...given: Parameters<typeof compileFlowInSteps>): CompiledFlow {
  return withoutPause(compileFlowInSteps(...given));
}

/** One that `isDeployed` need only be readable. */
export function* compileFlowInSteps(
  path: string,
  text: string,
  isDeployed = false,
  decisions: () => Decisions | undefined = () => undefined,
): Steps<CompiledFlow> {
  const { file, findings } = yield* readFlowFile(path, text, isDeployed);
  const { diagnostics } = findings;
  if (!file) return { diagnostics };
  yield;

  const computed = Object.keys(file.computed ?? {});
  const derived = [...computed, ...Object.values(file.steps).flatMap(derivedBy)];
  const written = yield* compileForm((file.form ?? { type: 'object' }) as JsonObject, findings);
  const form = withDerived(written, derived, computed);
  yield;
  const own = isDeployed ? findings.fresh() : findings;
  const builder = { file, form, findings: own, compile: expressionCompiler(form), decisions, derived, expressions: [] };
  const flow = yield* buildFlow(builder, path, sha256(text));
  if (!isDeployed) checkReminders(flow, findings);
  // Paths can be followed only through branches that nest properly.
  for (const check of isDeployed ? [placeInBranches] : [placeInBranches, checkBranches]) {
    if (!findings.passes(() => check(flow, findings))) return { diagnostics };
  }
  yield* mapInSteps(isDeployed ? [] : [checkReachability, checkReturns, checkUndo], (check) => check(flow, findings));
  if (findings.failed) return { outline: flow, diagnostics };
  completeExclusions(flow);
  return { flow, outline: flow, diagnostics };
}

function* buildFlow(given: Omit<Builder, 'present'>, path: string, hash: string): Steps<Flow> {
  const present = new Set<string>();
  const builder = { ...given, present };
  const { file, form, findings, expressions } = builder;
  const computed = buildComputed(builder, present);
  const filled = filledBefore(file);
  const targets = targetsIn(file);
  const steps = new Map(
    yield* mapInSteps(Object.entries(file.steps), ([name, step]) => {
      const here = new Set([...present, ...(filled.get(name) ?? [])]);
      return [name, buildStep({ ...builder, computed, targets, present: here }, name, step)] as const;
    }),
  );
  findings.expect(['start'], 'step', file.start, [...steps.keys()]);
  for (const [n, outcome] of file.outcomes.entries()) {
    if (steps.has(outcome))
      findings.error(['outcomes', n], 'duplicate-name', `"${outcome}" is both a step and an outcome.`);
  }

  const { titleField, attachments = true } = file;
  const { hidden, hiddenFromInitiator } = buildHiding(builder, computed, [...steps.values()]);
  const copies = Object.entries(file.copyOnOutcome ?? {}).map(([outcome, list]) => {
    findings.expect(['copyOnOutcome', outcome], 'outcome', outcome, file.outcomes);
    return [outcome, list.map((people, n) => buildWho(builder, ['copyOnOutcome', outcome, n], people))] as const;
  });
  yield* checkTranslations(builder);
  const megabytes = typeof attachments === 'object' ? attachments.maxMegabytes : DEFAULT_ATTACHMENT_MEGABYTES;
  return {
    name: file.flow,
    file: path,
    hash,
    title: file.title ?? file.flow,
    description: file.description,
    translations: file.translations,
    form,
    titleField: hidden.includes(titleField ?? '') ? undefined : titleField,
    start: file.start,
    startBy: file.startBy,
    owners: file.owners,
    readers: file.readers,
    mayUse: file.mayUse ?? {},
    outcomes: [...new Set(file.outcomes)],
    copyOnOutcome: new Map(copies),
    steps,
    computed,
    rules: buildRules(builder),
    holds: buildHolds(builder),
    numbering: buildNumbering(builder),
    schedule: buildSchedule(builder),
    expressions,
    tables: [...new Set(expressions.flatMap(([, { lookups }]) => lookups.map(({ table }) => table)))],
    asksOnce: [...steps.values()].some((step) => step.kind === 'people' && step.askOnce),
    hidden,
    hiddenFromInitiator,
    maxAttachmentBytes: attachments ? Math.ceil(megabytes * 2 ** 20) : 0,
    findings: () => findings.fresh(),
  };
}

function* checkTranslations({ file, findings }: Builder): Steps<void> {
  const used = file.translations ? phrasesOf(file) : [];
  const known = new Set(used);
  for (const [language, phrases] of Object.entries(file.translations ?? {})) {
    for (const text of Object.keys(phrases).filter((one) => !known.has(one))) {
      const message = `"${text}" is translated, but is no text or name of this flow.${didYouMean(text, used)}`;
      findings.warn(['translations', language, text], 'unused-translation', message);
      yield;
    }
  }
}
