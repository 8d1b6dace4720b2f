import type { Element } from 'slimdom';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import { attributeOf, ownTextOf, qnameAttributeOf } from '../../shared/xml/dom.ts';
import { NCNAME_PATTERN, qname, resolveQName } from '../../shared/xml/names.ts';
import { child, children, isYes } from '../check/tree.ts';
import type { Copy, From, PathStep, To, Variable, VariableSpec } from './data-model.ts';
import { aliasOf, expressionIn, expressionOf } from './expressions.ts';
import { partnerLinkOf } from './messaging.ts';
import type { Activity } from './model.ts';
import { activityOf, need, type Site } from './site.ts';
import { slotOf, splitReference, valueTypeOf, variableNamed } from './variables.ts';

const LONE_VARIABLE = new RegExp(`^\\s*\\$(${NCNAME_PATTERN})\\s*$`, 'u');

export function* compileAssign(element: Element, site: Site): Steps<Activity> {
  const copies = yield* mapInSteps(children(element, 'copy'), (copy) => copyOf(copy, site));
  const validated = isYes(element, 'validate') ? copies.flatMap(({ to }) => variableWrittenBy(to, site) ?? []) : [];
  return activityOf('assign', element, site, { copies, validated: [...new Set(validated)] });
}

function copyOf(copy: Element, site: Site): Copy {
  const from = fromOf(need(child(copy, 'from'), copy, '<from>'), site);
  const to = toOf(need(child(copy, 'to'), copy, '<to>'), site);
  return {
    from,
    to,
    keepsName: isYes(copy, 'keepSrcElementName'),
    ignoresMissing: isYes(copy, 'ignoreMissingFromData'),
    ignoresUninitialised: isYes(copy, 'ignoreUninitializedFromVariable'),
    creates: isYes(copy, 'insertMissingToData') ? creatableStepsOf(to) : undefined,
  };
}

function variableWrittenBy(to: To, site: Site): Variable | undefined {
  if (to.kind === 'endpoint') return undefined;
  if (to.kind === 'message') return to.variable;
  const [slot] = to.kind === 'slot' ? [to.slot] : to.expression.slots.values();
  return slot && site.declarations.find('variable', splitReference(slot.name).name);
}

export function fromOf(from: Element, site: Site): From {
  const literal = child(from, 'literal');
  if (literal) return { kind: 'literal', value: literal.firstElementChild ?? ownTextOf(literal) };
  if (from.hasAttribute('partnerLink')) {
    const role = attributeOf(from, 'endpointReference') === 'myRole' ? 'myRole' : 'partnerRole';
    return { kind: 'endpoint', link: partnerLinkOf(from, site), role };
  }
  return variableSpecOf(from, 'read', site) ?? expressionSpecOf(from, 'read', site);
}

function toOf(to: Element, site: Site): To {
  if (to.hasAttribute('partnerLink')) return { kind: 'endpoint', link: partnerLinkOf(to, site, 'write') };
  return variableSpecOf(to, 'write', site) ?? expressionSpecOf(to, 'write', site);
}

/** A `<from/>` or `<to/>` with nothing in it selects nothing. */
function expressionSpecOf(source: Element, use: 'read' | 'write', site: Site): Extract<To, { kind: 'expression' }> {
  const nothing = { text: `<${source.localName}/>`, source, slots: new Map(), evaluate: () => [] };
  return { kind: 'expression', expression: ownTextOf(source).trim() ? expressionOf(source, site, use) : nothing };
}

export function whole(variable: Variable): VariableSpec {
  return variable.kind === 'message' ? { kind: 'message', variable } : { kind: 'slot', slot: variable };
}

function variableSpecOf(spec: Element, use: 'read' | 'write', site: Site): VariableSpec | undefined {
  const name = attributeOf(spec, 'variable');
  if (name === undefined) return loneVariableIn(spec, use, site);
  const variable = variableNamed(name, use, spec, site);

  const property = qnameAttributeOf(spec, 'property');
  if (property) {
    const { part, query } = need(
      aliasOf(site.unit.wsdl, property, valueTypeOf(variable)),
      spec,
      `an alias of ${property}`,
    );
    return { kind: 'slot', slot: need(slotOf(variable, part), spec, `the part "${part}"`), query };
  }

  const header = attributeOf(spec, 'header');
  const part = attributeOf(spec, 'part') ?? header;
  const query = expressionIn(spec, 'query', site);
  if (part === undefined && !query) return whole(variable);
  const slot = slotOf(variable, part) ?? (variable.kind === 'message' ? variable.headers.get(header ?? '') : undefined);
  return { kind: 'slot', slot: need(slot, spec, `a part that "${name}" has`), query };
}

/** `$name` alone means the variable itself, even where XPath could only give its value or nothing at all. */
function loneVariableIn(spec: Element, use: 'read' | 'write', site: Site): VariableSpec | undefined {
  const { name, part } = splitReference(LONE_VARIABLE.exec(ownTextOf(spec))?.[1] ?? '');
  const variable = site.declarations.find('variable', name, use);
  if (variable && part === undefined) return whole(variable);
  const slot = slotOf(variable, part);
  return slot && { kind: 'slot', slot };
}

const STEP = new RegExp(`^(?:(@|attribute::)|child::)?((?:${NCNAME_PATTERN}:)?${NCNAME_PATTERN})$`, 'u');

/** For ODE's `insertMissingToData`: the steps below the target's variable, if each is just the name of a node. */
function creatableStepsOf(to: To): PathStep[] | undefined {
  const path = to.kind === 'expression' ? to.expression : to.kind === 'slot' ? to.query : undefined;
  if (!path) return undefined;
  const texts = path.text.split('/').slice(to.kind === 'expression' ? 1 : 0);
  const steps = texts.flatMap((text, index): PathStep[] => {
    const [, attributeAxis, written] = STEP.exec(text.trim()) ?? [];
    if (!written || (attributeAxis && index < texts.length - 1)) return [];
    const name = written.includes(':') ? resolveQName(path.source, written) : qname('', written);
    return name ? [{ name, written, isAttribute: attributeAxis !== undefined }] : [];
  });
  return steps.length === texts.length ? steps : undefined;
}
