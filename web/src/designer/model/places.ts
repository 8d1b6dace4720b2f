import { own } from '../../form/schema.ts';
import type { Finding } from '../server.ts';
import { fieldsOf } from './fields.ts';
import { START } from './file-schema.ts';
import { type FlowFile, stepNamed } from './flow.ts';

/** Where in the designer something can be put right. `title` is what that is called there, if it has a name. */
export type FindingPlace = { title?: string } & (
  | { view: 'steps'; node: string }
  | { view: 'form'; field?: { table?: string; name: string } }
  | { view: 'settings' }
);

/** The view for each key of a flow file, so that a key with no place does not compile. */
const VIEWS: Record<keyof FlowFile, FindingPlace['view'] | undefined> = {
  flow: undefined,
  steps: 'steps',
  start: 'steps',
  outcomes: 'steps',
  copyOnOutcome: 'steps',
  form: 'form',
  computed: 'form',
  rules: 'form',
  number: 'settings',
  holds: 'settings',
  schedule: 'settings',
  hideFromInitiator: 'form',
  reveal: 'form',
  title: 'settings',
  description: 'settings',
  titleField: 'settings',
  attachments: 'settings',
  calendar: 'settings',
  startBy: 'settings',
  owners: 'settings',
  readers: 'settings',
  mayUse: 'settings',
  translations: 'settings',
};

/** Undefined for what only the YAML view shows. */
export function placeOf(flow: FlowFile, { code, path = [] }: Finding): FindingPlace | undefined {
  const [key = '', name = ''] = path;
  const view = code === 'unknown-key' ? undefined : (own(VIEWS, key) as FindingPlace['view'] | undefined);
  if (view !== 'steps') return view === 'form' ? placeInForm(flow, path) : view && { view };
  if (key === 'start') return { view, node: stepNamed(flow, START) ? `step:${START}` : 'start' };
  const step = key === 'steps' ? stepNamed(flow, name) : undefined;
  if (step) return { view, node: `step:${name}`, title: step.title ?? name };
  const outcome = key === 'outcomes' ? flow.outcomes[Number(name)] : name;
  return outcome && flow.outcomes.includes(outcome) ? { view, node: `outcome:${outcome}`, title: outcome } : undefined;
}

function placeInForm({ form }: FlowFile, path: string[]): FindingPlace {
  const [, properties, name, items, , column] = path[0] === 'computed' ? ['form', 'properties', path[1]] : path;
  const field = properties === 'properties' ? fieldsOf(form).find((one) => one.name === name) : undefined;
  const cell = items === 'items' ? fieldsOf(field?.schema.items).find((one) => one.name === column) : undefined;
  const found = cell ?? field;
  return { view: 'form', title: found?.title, field: found && { name: found.name, table: cell && name } };
}

/** The box that a finding is about, if any. */
export function nodeOf(flow: FlowFile, finding: Finding): string | undefined {
  const place = placeOf(flow, finding);
  return place?.view === 'steps' ? place.node : undefined;
}
