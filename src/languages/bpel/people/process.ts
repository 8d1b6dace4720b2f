import type { Element } from 'slimdom';
import type { Steps } from '../../../kernel/steps.ts';
import { didYouMean } from '../../../kernel/suggest.ts';
import { attributeOf, childOf, childrenOf, ownTextOf } from '../../shared/xml/dom.ts';
import { resolveQName, splitName } from '../../shared/xml/names.ts';
import { scanXPath } from '../../shared/xml/xpath-scan.ts';
import { B4P, checkLists, HTD, type Reading, readRole } from '../../ws-humantask/index.ts';
import type { Site } from '../compile/site.ts';
import { ACTIVITY_FUNCTIONS, PROCESS_ROLES, type ProcessPeople } from './model.ts';
import { readingAt } from './reading.ts';

/** Reads the process's own people roles, and checks what BPEL4People adds outside people activities. */
export function* compileProcessPeople(site: Site): Steps<ProcessPeople> {
  const { root } = site.unit;
  const reading = readingAt(site);
  const elements = yield* elementsIn(root);
  const activities = elements.filter(
    (element) => element.namespaceURI === B4P && element.localName === 'peopleActivity',
  );
  const names = activities.flatMap((activity) => attributeOf(activity, 'name') ?? []);
  for (const element of elements) {
    checkActivityNames(reading, element, names);
    checkPlace(reading, element, root);
    yield;
  }
  warnOfUnused(reading, elements);
  const assignments = childOf(root, B4P, 'peopleAssignments');
  reading.allow(assignments, '', PROCESS_ROLES.join(' '), B4P);
  return Object.fromEntries(
    PROCESS_ROLES.flatMap((role) => {
      const sources = childrenOf(assignments, B4P, role).flatMap((source) => readRole(reading, source));
      return sources.length > 0 ? [[role, sources]] : [];
    }),
  );
}

/** A definition is read where it is used, since its expressions see the variables there. */
function warnOfUnused(reading: Reading, elements: Element[]): void {
  const used = new Set(elements.map((element) => attributeOf(element, 'reference')?.replace(/^.*:/, '')));
  for (const list of elements.filter(
    ({ namespaceURI, localName }) => namespaceURI === HTD && /^(task|notification)s$/.test(localName),
  )) {
    for (const definition of childrenOf(list, HTD, list.localName.slice(0, -1))) {
      if (!used.has(attributeOf(definition, 'name')))
        reading.warn(definition, 'Nothing refers to this, so it is not checked.');
    }
  }
}

function* elementsIn(element: Element, found: Element[] = []): Steps<Element[]> {
  if (['literal', 'documentation'].includes(element.localName)) return found;
  found.push(element);
  yield;
  for (const inner of childrenOf(element)) yield* elementsIn(inner, found);
  return found;
}

/** A misspelt name in a four-eyes rule would exclude nobody. */
function checkActivityNames(reading: Reading, element: Element, names: string[]): void {
  const text = ownTextOf(element);
  for (const { name, args } of text.includes(':get') ? scanXPath(text).calls : []) {
    const { namespace, local } = splitName(resolveQName(element, name) ?? '');
    if (namespace !== B4P || !ACTIVITY_FUNCTIONS.includes(local)) continue;
    const [token, more] = args[0] ?? [];
    const activity = token?.text.replace(/^.*:/, '') ?? '';
    if (args.length !== 1 || token?.kind !== 'string' || more) {
      reading.error(element, `Give ${name}() the name of a people activity, in quotes.`, 'expression');
    } else if (!names.includes(activity)) {
      reading.error(element, `There is no people activity "${activity}".${didYouMean(activity, names)}`, 'expression');
    }
  }
}

function checkPlace(reading: Reading, element: Element, root: Element): void {
  const { namespaceURI, localName, parentElement } = element;
  if (localName === 'humanInteractions' && (namespaceURI === B4P || namespaceURI === HTD)) {
    reading.allow(element, 'logicalPeopleGroups tasks notifications');
    checkLists(reading, element);
  }
  if (namespaceURI === B4P && localName === 'peopleAssignments' && parentElement !== root) {
    reading.error(element, "Only the process has BPEL4People's <peopleAssignments>. A task has those of WS-HumanTask.");
  }
  for (const attribute of element.attributes) {
    if (attribute.namespaceURI !== B4P) continue;
    if (attribute.localName === 'shareComments') {
      if (['true', '1', 'yes'].includes(attribute.value))
        reading.warn(element, `Comments stay with their task, so "${attribute.name}" has no effect.`, 'unsupported');
      continue;
    }
    const message = `"${attribute.name}" is not supported. Keep the people in a variable, and name that in the task's <from>.`;
    reading.error(element, message, 'unsupported');
  }
}
