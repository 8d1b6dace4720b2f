import type { ErrorObject, KeywordDefinition, Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { Decimal } from '../../../kernel/decimal.ts';
import { isJsonObject, type JsonObject } from '../../../kernel/json.ts';
import { MAX_FORMATTED_LENGTH } from '../../../kernel/limits.ts';
import { messageOf } from '../../../kernel/refusal.ts';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import type { Form, FormFault } from '../flow.ts';
import { fieldsOf } from './fields.ts';
import type { Findings } from './findings.ts';
import { linearPattern } from './pattern.ts';
import { FormError, pathOf, writeOutReferences } from './references.ts';

const CHECKED_FORMATS = [
  'date',
  'time',
  'date-time',
  'duration',
  'email',
  'hostname',
  'ipv4',
  'ipv6',
  'uri',
  'uuid',
] as const;

/** Keywords of our own that check nothing: a table's column that names its choices, and an amount's currency. */
const FOR_SHOWING = ['label', 'currency', 'currencyField'];

const FIELDS_PER_PART = 40;

const formats: NonNullable<Options['formats']> = { textarea: true, person: true };
for (const name of CHECKED_FORMATS) {
  const format = fullFormats[name];
  const rule = (typeof format === 'object' && 'validate' in format ? format.validate : format) as
    | RegExp
    | ((text: string) => boolean);
  formats[name] = (text: string) =>
    text.length <= MAX_FORMATTED_LENGTH && (rule instanceof RegExp ? rule.test(text) : rule(text));
}

const OPTIONS: Options = {
  formats,
  allErrors: true,
  ownProperties: true,
  strictSchema: false,
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  logger: false,
  meta: false,
  validateSchema: false,
  code: { regExp: Object.assign((source: string) => linearPattern(source), { code: 'linearPattern' }) },
};

/** The library's own rule divides floats. */
const EXACT_MULTIPLE: KeywordDefinition = {
  keyword: 'multipleOf',
  type: 'number',
  errors: false,
  validate: (step: number, value: number) => new Decimal(value).mod(step).isZero(),
  error: { message: ({ schema }) => `must be a multiple of ${schema}` },
};

/** Compiling a meta-schema is slow, so these are shared. They never hold a user's schema. */
const metaCheckers = new Map<typeof Ajv2019 | typeof Ajv2020, Ajv2019 | Ajv2020>();

/** A form with an error still names its fields, so that the steps can be checked against them. */
export function* compileForm(given: JsonObject, findings: Findings): Steps<Form> {
  const { $schema, $id, ...written } = given;
  // The 2019 validator takes draft 7 too. Only lists are written differently in 2020.
  const isNewest = String($schema).includes('2020-12') || JSON.stringify(written).includes('"prefixItems":');
  const Dialect = isNewest ? Ajv2020 : Ajv2019;
  const metaChecker = metaCheckers.get(Dialect) ?? new Dialect({ logger: false });
  metaCheckers.set(Dialect, metaChecker);
  const ajv = new Dialect(OPTIONS).removeKeyword('multipleOf').addKeyword(EXACT_MULTIPLE);
  ajv.addKeyword({ keyword: ['table', ...FOR_SHOWING], metaSchema: { type: 'string' } });
  try {
    const schema = writeOutReferences(written, {
      keywords: Object.keys(ajv.RULES.keywords),
      rules: Object.keys(ajv.RULES.all).filter((rule) => !FOR_SHOWING.includes(rule)),
      formats: Object.keys(formats),
      warn: (path, message, code = 'unchecked') => findings.warn(['form', ...path], code, message),
    });
    yield;
    if (!metaChecker.validateSchema(schema)) throw metaError(metaChecker.errors ?? [], schema);
    if ((schema.type ?? 'object') !== 'object') throw new FormError(['type'], 'The form must have "type: object".');
    const fields = fieldsOf(schema);
    if (schema.additionalProperties === false && !schema.patternProperties && Array.isArray(schema.required)) {
      for (const [n, name] of schema.required.entries()) {
        findings.expect(['form', 'required', n], 'field', String(name), [...fields.keys()]);
      }
    }
    yield;
    const parts = yield* mapInSteps(partsOf(schema), (part) => ajv.compile(part));
    const validate: Form['validate'] = (data) =>
      parts.flatMap((part) => (part(data) ? [] : (part.errors ?? []).map(faultOf)));
    return { schema, fields, validate };
  } catch (error) {
    const { path, code, message } = error instanceof FormError ? error : new FormError([], messageOf(error));
    findings.error(['form', ...path], code, message);
    return { schema: written, fields: fieldsOf(written), validate: () => [{ message }] };
  }
}

/** Schemas that together demand what this one does. The library compiles one without a pause, which is long for many fields. */
function partsOf(schema: JsonObject): JsonObject[] {
  const fields = isJsonObject(schema.properties) ? Object.entries(schema.properties) : [];
  if (fields.length <= FIELDS_PER_PART) return [schema];
  const parts: JsonObject[] = [{ ...schema, properties: Object.fromEntries(fields.map(([name]) => [name, true])) }];
  for (let at = 0; at < fields.length; at += FIELDS_PER_PART)
    parts.push({ properties: Object.fromEntries(fields.slice(at, at + FIELDS_PER_PART)) });
  return parts;
}

function metaError([first]: ErrorObject[], schema: JsonObject): FormError {
  const path = pathOf(first?.instancePath ?? '');
  const allowed: string[] = first?.params.allowedValues ?? [];
  const value = path.reduce<unknown>((parent, key) => (parent as Record<string, unknown>)[key], schema);
  const choices = allowed.length > 0 ? `: ${allowed.join(', ')}` : '';
  return new FormError(
    path,
    `form.${path.join('.')} ${first?.message}${choices}.${didYouMean(String(value), allowed)}`,
  );
}

function faultOf({ instancePath, params, message, keyword }: ErrorObject): FormFault {
  const path = pathOf(instancePath);
  const member: string | undefined = params.missingProperty ?? params.additionalProperty;
  if (member !== undefined) path.push(member);
  const subject = path.length > 0 ? `"${path.join('.')}"` : 'The form';
  let cause = message;
  if (member !== undefined) cause = keyword === 'additionalProperties' ? 'is not a field of this form' : 'is required';
  if (keyword === 'enum') cause = `must be one of ${params.allowedValues.join(', ')}`;
  return { field: path[0], message: `${subject} ${cause}.` };
}
