import type { Element } from 'slimdom';
import type { Diagnostic } from '../../../kernel/diagnostic.ts';
import type { Steps } from '../../../kernel/steps.ts';
import type { Definitions } from '../../shared/wsdl/definitions.ts';
import type { PackageFiles } from '../../shared/wsdl/files.ts';
import { attributeOf, childrenOf } from '../../shared/xml/dom.ts';
import { errorAt, placeOf } from '../../shared/xml/source.ts';
import { ACTIVITIES, has, is, isYes } from '../check/tree.ts';
import type { Inbound } from './data-model.ts';
import type { Declarations } from './declarations.ts';
import type { Activity, ActivityOf, Details, Kind, Link } from './model.ts';

/** What is shared by, and gathered from, the whole of one process. */
export type Unit = {
  root: Element;
  wsdl: Definitions;
  files: PackageFiles;
  /** The names in the process's `header` attributes. */
  headers: string[];
  activities: Map<string, Activity>;
  links: Link[];
  inbounds: { inbound: Inbound; activity: string }[];
  /** Work that needs the whole process to have been read. */
  deferred: (() => void)[];
  warnings: Diagnostic[];
  compileActivity(element: Element, site: Site): Steps<Activity>;
};

/** What an element inherits from those around it. */
export type Site = {
  unit: Unit;
  declarations: Declarations;
  links: ReadonlyMap<string, Link>;
  suppressJoinFailure: boolean;
  exitOnStandardFault: boolean;
  /** Directly inside a fault, compensation or termination handler. */
  inHandler: boolean;
};

/** Static analysis comes first, so this is rare: something that it let through cannot be run. */
export class CompileError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(element: Element, message: string) {
    super(message);
    this.diagnostic = errorAt(element, 'compile', message);
  }
}

export function need<T>(value: T | undefined, element: Element, what: string): T {
  if (value === undefined) throw new CompileError(element, `<${element.localName}> needs ${what}.`);
  return value;
}

export function required(element: Element, attribute: string): string {
  return need(attributeOf(element, attribute), element, `the attribute "${attribute}"`);
}

/** A yes-or-no attribute that an element takes from around it unless it has its own. */
export function inherited(
  element: Element,
  attribute: 'suppressJoinFailure' | 'exitOnStandardFault',
  site: Site,
): boolean {
  return has(element, attribute) ? isYes(element, attribute) : site[attribute];
}

export function idOf(kind: string, element: Element): string {
  const { line, column } = placeOf(element);
  return `${kind}@${line}:${column}`;
}

/** Registers a new activity as the parent of `inside`. */
export function activityOf<K extends Kind>(
  kind: K,
  element: Element,
  site: Site,
  details: Details[K] & { id?: string },
  inside: (Activity | undefined)[] = [],
): ActivityOf<K> {
  const activity = {
    id: idOf(kind, element),
    kind,
    name: attributeOf(element, 'name'),
    line: placeOf(element).line,
    children: inside.filter((each) => each !== undefined),
    targets: [],
    sources: [],
    leaving: [],
    suppressJoinFailure: site.suppressJoinFailure,
    ...details,
  } as unknown as Activity;
  for (const each of activity.children) each.parent = activity;
  site.unit.activities.set(activity.id, activity);
  return activity as ActivityOf<K>;
}

export function activityElementsIn(parent: Element): Element[] {
  return childrenOf(parent).filter((element) => is(element, ...ACTIVITIES));
}

/** Compiles the one activity inside an element. */
export function* compileBody(parent: Element, site: Site, role?: string): Steps<Activity> {
  const body = yield* site.unit.compileActivity(need(activityElementsIn(parent)[0], parent, 'an activity'), site);
  return Object.assign(body, { role });
}
