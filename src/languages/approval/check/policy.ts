import type { DirectoryView } from '../../../kernel/directory.ts';
import { isJsonObject, type Json } from '../../../kernel/json.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import { requiredOf } from '../file/fields.ts';
import type { Findings, Path } from '../file/findings.ts';
import { type CallStep, type Flow, grantedOutcomes, secretInputsOf, targetsOf } from '../flow.ts';

export function callSteps(flow: Flow): CallStep[] {
  return [...flow.steps.values()].filter((step) => step.kind === 'call');
}

/** Whether an ending is a bad one is read from the way to it, so one that is reached both ways needs the author's word. */
export function checkUndo(flow: Flow, findings: Findings): void {
  const steps = [...flow.steps.values()];
  const byExit = steps.flatMap((step) =>
    [...step.routes.keys()].flatMap((action) => (action === step.forward ? [] : targetsOf(step, action))),
  );
  const unclear = grantedOutcomes(flow).find((outcome) => byExit.includes(outcome));
  for (const { name, undo } of steps) {
    if (!undo || undo.on || unclear === undefined) continue;
    const message = `Both "forward" and an exit lead to "${unclear}". List under "on" the outcomes that undo this step.`;
    findings.error(['steps', name, 'undo'], 'unclear-undo', message);
  }
}

/** Whether a step and the flow that it calls fit together. */
export function checkCall(
  flow: Flow,
  step: CallStep,
  child: Flow,
  findings: Findings,
  severity: 'error' | 'warn',
): void {
  const at = ['steps', step.name, 'call'];
  const secret = secretInputsOf(flow, step);
  const fields = [...child.form.fields].flatMap(([name, { readOnly }]) =>
    readOnly || (child.hiddenFromInitiator.includes(name) && !secret.includes(name)) ? [] : name,
  );
  for (const field of secret.filter((one) => !child.hiddenFromInitiator.includes(one))) {
    const message = `"${child.name}" would show the initiator its field "${field}", which comes from one that is hidden from them. List it under that flow's "hideFromInitiator".`;
    findings[severity]([...at, 'with', field], 'child-shows-hidden', message);
  }
  for (const field of child.form.fields.size > 0 ? step.with.keys() : []) {
    if (!fields.includes(field))
      findings[severity](
        [...at, 'with', field],
        'unknown-input',
        `"${child.name}" does not start with "${field}".${didYouMean(field, fields)}`,
      );
  }
  for (const field of requiredOf(child.form.schema).filter((one) => fields.includes(one) && !step.with.has(one)))
    findings[severity]([...at, 'with'], 'missing-input', `"${child.name}" needs its field "${field}".`);
  for (const outcome of step.each ? [] : child.outcomes.filter((one) => !step.routes.has(one))) {
    const message = `"${child.name}" can end as "${outcome}", for which this step has no action.${didYouMean(outcome, [...step.routes.keys()])}`;
    findings[severity](['steps', step.name], 'unhandled-outcome', message);
  }
}

/** Warns of the tables, columns, connections and flows that are not there today. */
export function adviseOnNames(
  flow: Flow,
  directory: DirectoryView,
  peers: ReadonlyMap<string, Flow>,
  findings: Findings,
): void {
  function expectTable(at: Path, name: string, column?: Json): void {
    const table = directory.table?.(name);
    if (!table) findings.warn(at, 'unknown-table', `The table "${name}" does not exist yet.`);
    else if (typeof column === 'string' && !table.columns.includes(column))
      findings.warn(
        at,
        'unknown-column',
        `The table "${name}" has no column "${column}".${didYouMean(column, table.columns)}`,
      );
  }
  for (const [at, { lookups }] of flow.expressions)
    for (const { table, column } of lookups) expectTable(at, table, column);
  for (const [field, schema] of flow.form.fields) {
    for (const { table, label } of tableChoicesIn(schema)) expectTable(['form', 'properties', field], table, label);
  }
  const connections = directory.connectionNames?.() ?? [];
  for (const step of flow.steps.values()) {
    for (const [key, call] of Object.entries({
      http: step.kind === 'http' ? step.call : undefined,
      undo: step.undo?.call,
    })) {
      if (!call || connections.includes(call.connection)) continue;
      const message = `The connection "${call.connection}" does not exist yet.${didYouMean(call.connection, connections)}`;
      findings.warn(['steps', step.name, key], 'unknown-connection', message);
    }
  }
  for (const step of callSteps(flow)) {
    const child = peers.get(step.flow);
    if (child) checkCall(flow, step, child, findings, 'warn');
    else
      findings.warn(
        ['steps', step.name, 'call', 'flow'],
        'unknown-flow',
        `The flow "${step.flow}" does not exist yet.${didYouMean(step.flow, [...peers.keys()])}`,
      );
  }
}

/** The parts of a schema whose choices are a table's keys. */
export function tableChoicesIn(schema: Json | undefined): { table: string; label?: string }[] {
  if (Array.isArray(schema)) return schema.flatMap(tableChoicesIn);
  if (!isJsonObject(schema)) return [];
  const { table, label } = schema;
  if (typeof table === 'string') return [{ table, label: typeof label === 'string' ? label : undefined }];
  return Object.values(schema).flatMap(tableChoicesIn);
}
