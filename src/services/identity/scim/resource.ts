import type { z } from 'zod';
import type { Work } from '../../../engine/work.ts';
import { isJsonObject } from '../../../kernel/json.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { folded } from '../../people/directory.ts';
import type { DirectoryEdit } from '../../people/edit.ts';
import { inOurSpelling, locate } from './attributes.ts';

export type Resource = Record<string, unknown> & { id: string; schemas: string[] };

export type Equality = [attribute: string, value: string];

export type Projection = { attributes?: string; excludedAttributes?: string };

/** Users or groups, in SCIM's form. Changes happen only inside `editDirectory`. */
export interface Collection {
  readonly type: 'User' | 'Group';
  readonly schema: string;
  /** It may leave out those that do not have what is `wanted`. */
  all(wanted?: Equality): Resource[];
  find(id: string): Resource | undefined;
  /** With no id it adds one. */
  save(edit: DirectoryEdit, work: Work, id: string | undefined, given: unknown): Resource;
  remove(edit: DirectoryEdit, work: Work, id: string): void;
}

export function parseResource<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(inOurSpelling(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new Refusal('malformed', faults.slice(0, 10).join('; '), { scimType: 'invalidValue' });
}

export function isSameName(one: unknown, other: string): boolean {
  return typeof one === 'string' && folded(one) === folded(other);
}

export function refuseTwin(collection: Collection, id: string | undefined, attribute: string, name: string): void {
  // Twins that were added by hand must not block other changes, least of all a deactivation.
  if (id !== undefined && collection.find(id)?.[attribute] === name) return;
  if (collection.all([attribute, name]).some((other) => other.id !== id && isSameName(other[attribute], name))) {
    throw new Refusal('conflict', `The ${attribute} "${name}" is taken.`, { scimType: 'uniqueness' });
  }
}

/** Leaves out what `excludedAttributes` names, or all that `attributes` does not. */
export function projected(resource: Resource, { attributes, excludedAttributes }: Projection): object {
  const names = attributes ?? excludedAttributes;
  if (names === undefined) return resource;
  const paths = names
    .split(',')
    .map((name) => locate(name.trim()) ?? [])
    .filter((keys) => keys.length > 0);
  const cut = (value: unknown, named: string[][]): unknown => {
    if (Array.isArray(value)) return value.map((item) => cut(item, named));
    if (!isJsonObject(value)) return value;
    const members = Object.entries(value).flatMap(([key, held]) => {
      const below = named.filter(([first]) => first === key).map((keys) => keys.slice(1));
      const isNamed = below.some((keys) => keys.length === 0);
      if (below.length > 0 && !isNamed) return [[key, cut(held, below)]];
      return isNamed === (attributes !== undefined) ? [[key, held]] : [];
    });
    return Object.fromEntries(members);
  };
  return { ...(cut(resource, paths) as object), schemas: resource.schemas, id: resource.id };
}
