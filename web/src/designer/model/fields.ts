import { isData, own, type Schema } from '../../form/schema.ts';
import { type FlowFile, renamedIn, toggled, withKeyRenamed } from './flow.ts';
import { formulasIn, peopleIn, rulesOf } from './uses.ts';

/** What each kind of field starts as. */
const KINDS = {
  text: { type: 'string' },
  longText: { type: 'string', format: 'textarea' },
  number: { type: 'number' },
  integer: { type: 'integer' },
  money: { type: 'number', currency: 'EUR' },
  yesNo: { type: 'boolean' },
  consent: { type: 'boolean', const: true },
  date: { type: 'string', format: 'date' },
  dateTime: { type: 'string', format: 'date-time' },
  email: { type: 'string', format: 'email' },
  choice: { type: 'string', enum: [] },
  choices: { type: 'array', uniqueItems: true, items: { type: 'string', enum: [] } },
  lookup: { type: 'string', table: '' },
  person: { type: 'string', format: 'person' },
  people: { type: 'array', uniqueItems: true, items: { type: 'string', format: 'person' } },
  table: { type: 'array', items: { type: 'object', additionalProperties: false, properties: {} } },
} satisfies Record<string, Schema & { currency?: string; table?: string }>;

export type FieldKind = keyof typeof KINDS;
export const FIELD_KINDS = Object.keys(KINDS) as FieldKind[];

export function isNumeric(kind: FieldKind | undefined): boolean {
  return kind === 'number' || kind === 'integer' || kind === 'money';
}

export type Field = { name: string; title: string; kind?: FieldKind; required: boolean; schema: Schema };

function shapeOf(schema: unknown): string {
  if (!isData(schema)) return '';
  const { type, format, items, oneOf, $ref } = schema;
  const isMoney = (schema.currency ?? schema.currencyField) !== undefined;
  return [
    isMoney,
    schema.table !== undefined,
    type,
    format,
    schema.const,
    Array.isArray(schema.enum),
    oneOf !== undefined,
    $ref,
    shapeOf(items),
  ]
    .map(String)
    .join();
}

/** The fields of a form, or the columns of a table's row. One that only YAML can describe has no kind. */
export function fieldsOf(holder: unknown): Field[] {
  const [properties, required] = [own(holder, 'properties'), own(holder, 'required')];
  return Object.entries(isData(properties) ? properties : {}).map(([name, value]) => {
    const schema: Schema = isData(value) ? value : {};
    return {
      name,
      title: typeof schema.title === 'string' ? schema.title : name,
      kind: FIELD_KINDS.find((kind) => shapeOf(KINDS[kind]) === shapeOf(schema)),
      required: Array.isArray(required) && required.includes(name),
      schema,
    };
  });
}

export function optionsOf(schema: Schema): string[] {
  const options = own(schema.items ?? schema, 'enum');
  return Array.isArray(options) ? options.map(String) : [];
}

export function withOptions(schema: Schema, options: string[]): Schema {
  if (isData(schema.items)) return { ...schema, items: withOptions(schema.items, options) };
  return { ...schema, enum: options, default: options.find((option) => option === schema.default) };
}

const LIMITS = [
  { kinds: ['number', 'integer', 'money'], keys: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'] },
  { kinds: ['text', 'longText', 'email'], keys: ['minLength', 'maxLength', 'pattern'] },
];

/** Keeps what means the same for the new kind. */
export function asKind(schema: Schema, kind: FieldKind): Schema {
  const { title, description, readOnly } = schema;
  const limits = LIMITS.find(({ kinds }) => kinds.includes(kind))?.keys.map((key) => [key, own(schema, key)]) ?? [];
  const fresh: Schema = {
    title,
    description,
    ...structuredClone(KINDS[kind]),
    ...Object.fromEntries(limits),
    readOnly,
  };
  return kind === 'choice' || kind === 'choices' ? withOptions(fresh, optionsOf(schema)) : fresh;
}

export function putField(holder: Schema, name: string, schema: Schema): void {
  holder.properties = { ...holder.properties, [name]: schema };
  // A consent that could be left out would be none.
  if (schema.const === true) setRequired(holder, name, true);
}

export function setRequired(holder: Schema, name: string, isRequired = false): void {
  holder.required = toggled(Array.isArray(holder.required) ? holder.required : [], name, isRequired);
}

export function moveField(holder: Schema, from: number, to: number): void {
  const entries = Object.entries(holder.properties ?? {});
  entries.splice(to, 0, ...entries.splice(from, 1));
  holder.properties = Object.fromEntries(entries);
}

/** Also in the rules that the object's schema has about its fields. Undefined for `to` removes the field. */
export function renameProperty(holder: Schema, from: string, to: string | undefined): void {
  if (isData(holder.properties)) holder.properties = withKeyRenamed(holder.properties, from, to);
  if (Array.isArray(holder.required)) holder.required = renamedIn(holder.required, from, to);
  // Taking a field out of a rule would change the rule, as an `if` with nothing in it always holds.
  if (to === undefined) return;
  for (const { schema } of fieldsOf(holder))
    if (own(schema, 'currencyField') === from) Object.assign(schema, { currencyField: to });
  for (const key of ['dependencies', 'dependentRequired', 'dependentSchemas']) {
    const byField = own(holder, key);
    if (!isData(byField)) continue;
    const entries = Object.entries(withKeyRenamed(byField, from, to));
    const renamed = entries.map(([name, needs]) => [name, Array.isArray(needs) ? renamedIn(needs, from, to) : needs]);
    Object.assign(holder, { [key]: Object.fromEntries(renamed) });
  }
  for (const rule of rulesOf(holder)) renameProperty(rule, from, to);
}

/** A text in quotes, or `data.name`, `data.?name` or `data['name']`. */
const MENTION =
  /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<![\w.])(data\s*\.\??\s*)(\w+)|(?<![\w.])(data\s*\[\??\s*)(["'])(.*?)\4/g;

function renamedInCondition(condition: string, from: string, to: string): string {
  return condition.replace(MENTION, (whole, dot, name, bracket, quote, key) => {
    if (name === from) return `${dot}${to}`;
    return key === from ? `${bracket}${quote}${to}${quote}` : whole;
  });
}

/** By a formula, or by a step in which nobody acts. */
export function isWorkedOut({ computed, steps }: FlowFile, name: string): boolean {
  const isIn = (record = {}): boolean => Object.hasOwn(record, name);
  return (
    isIn(computed) ||
    Object.values(steps).some(({ call, decide, http }) => call?.into === name || isIn(decide?.set) || isIn(http?.set))
  );
}

/** Undefined for `to` removes the field. Conditions and people that depend on it then stay, for the checker to report. */
export function renameField(flow: FlowFile, from: string, to: string | undefined): void {
  renameProperty(flow.form ?? {}, from, to);
  if (flow.titleField === from) flow.titleField = to;
  flow.hideFromInitiator = renamedIn(flow.hideFromInitiator, from, to);
  flow.reveal = renamedIn(flow.reveal, from, to);
  const renamedKey = (record?: Record<string, string>): typeof record => {
    if (!record || !Object.hasOwn(record, from)) return record;
    return to === undefined && Object.keys(record).length === 1 ? undefined : withKeyRenamed(record, from, to);
  };
  flow.computed = renamedKey(flow.computed);
  for (const rule of flow.rules ?? []) if (rule.field === from) rule.field = to;
  for (const step of Object.values(flow.steps)) {
    step.require = renamedIn(step.require, from, to);
    for (const part of [step.http, step.decide]) if (part) part.set = renamedKey(part.set);
    if (step.call?.into === from) step.call.into = to ?? from;
    step.hide = renamedIn(step.hide, from, to);
    if (step.edit !== 'all') step.edit = renamedIn(step.edit, from, to);
  }
  if (to === undefined) return;
  for (const holder of formulasIn(flow)) holder.when &&= renamedInCondition(holder.when, from, to);
  for (const people of peopleIn(flow)) if (people.field === from) people.field = to;
}
