import type { Element } from 'slimdom';
import { mapInSteps, type Steps, stepThrough } from '../../../kernel/steps.ts';
import { attributeOf, childrenOf, listAttributeOf, qnameAttributeOf } from '../../shared/xml/dom.ts';
import { type QName, resolveQName } from '../../shared/xml/names.ts';
import { actsAsScope, child, children, FAULT_HANDLERS, is, isYes, members } from '../check/tree.ts';
import { fromOf, whole } from './assign.ts';
import type { Alarm, Copy } from './data-model.ts';
import { Declarations } from './declarations.ts';
import { expressionIn } from './expressions.ts';
import { compileCall, inboundOf, operationOf } from './messaging.ts';
import type { Activity, ActivityOf } from './model.ts';
import { activityOf, compileBody, idOf, inherited, need, required, type Site } from './site.ts';
import { declareValue, declareVariable, messageTypeOf } from './variables.ts';

/** Adds what the construct around a scope declares in it, such as the counter of a `forEach`. */
type Prepare = (inside: Site) => void;

/** Compiles a `scope`, the `process`, or the scope that the inline handlers of an `invoke` imply. */
export function* compileScope(element: Element, outside: Site, prepare?: Prepare): Steps<ActivityOf<'scope'>> {
  const { unit } = outside;
  const id = idOf('scope', element);
  const declarations = new Declarations(id, outside.declarations);
  if (isYes(element, 'isolated')) declarations.isolation = { uses: new Map(), awaits: [] };
  if (element === unit.root) declarations.defaultChannels = new Set();
  const exitOnStandardFault = inherited(element, 'exitOnStandardFault', outside);
  const site: Site = { ...outside, declarations, exitOnStandardFault, inHandler: false };
  const inboundsBefore = unit.inbounds.length;

  declareLinksAndSets(element, site);
  prepare?.(site);
  const initialisers = (yield* declareVariables(element, site)).flat();
  const isInvoke = element.localName === 'invoke';
  const body = isInvoke ? compileCall(element, site) : yield* compileBody(element, site);

  const handlerSite = { ...site, inHandler: true };
  function* handler(local: string): Steps<Activity | undefined> {
    const source = child(element, local);
    return source && (yield* compileBody(source, handlerSite, local));
  }
  const catches = yield* stepThrough(
    childrenOf(isInvoke ? element : child(element, 'faultHandlers')).filter((source) => is(source, ...FAULT_HANDLERS)),
    (source) => compileCatch(source, handlerSite),
  );
  const events = child(element, 'eventHandlers');
  const eventHandlers = [
    ...(yield* stepThrough(children(events, 'onEvent'), (source) => compileOnEvent(source, site))),
    ...(yield* stepThrough(children(events, 'onAlarm'), (source) => compileOnAlarm(source, site))),
  ];
  const compensationHandler = yield* handler('compensationHandler');
  const terminationHandler = yield* handler('terminationHandler');

  const details = {
    body,
    initialisers,
    catches,
    eventHandlers,
    compensationHandler,
    terminationHandler,
    defaultHandler: activityOf('compensate', element, site, {}),
    exitOnStandardFault,
    isolation: declarations.isolation,
    holdsStart: unit.inbounds.slice(inboundsBefore).some(({ inbound }) => inbound.starts),
    compensable: !outside.inHandler && element !== unit.root,
  };
  const inside = [body, ...eventHandlers, ...catches, compensationHandler, terminationHandler];
  return activityOf('scope', element, site, details, inside);
}

/** The scope of a `forEach` or an event handler. No link may reach it. */
export function* scopeIn(parent: Element, site: Site, prepare?: Prepare): Steps<Activity> {
  const element = need(child(parent, 'scope'), parent, 'a <scope>');
  const suppressJoinFailure = inherited(element, 'suppressJoinFailure', site);
  return yield* compileScope(element, { ...site, suppressJoinFailure }, prepare);
}

export function* compileInvoke(element: Element, site: Site): Steps<Activity> {
  return actsAsScope(element) ? yield* compileScope(element, site) : compileCall(element, site);
}

export function alarmOf(element: Element, site: Site): Alarm {
  return { for: expressionIn(element, 'for', site), until: expressionIn(element, 'until', site) };
}

function declareLinksAndSets(element: Element, { declarations, unit }: Site): void {
  const declared = (source: Element): { name: string; owner: string } => ({
    name: required(source, 'name'),
    owner: declarations.owner,
  });
  for (const source of members(element, 'partnerLink')) {
    const roles = unit.wsdl.partnerLinkTypes.get(qnameAttributeOf(source, 'partnerLinkType') ?? '')?.roles;
    const portTypeOf = (role: string): QName | undefined =>
      roles?.find(({ name }) => name === attributeOf(source, role))?.portType;
    const link = { ...declared(source), myRole: portTypeOf('myRole'), partnerRole: portTypeOf('partnerRole') };
    declarations.declare('partnerLink', link);
  }
  for (const source of members(element, 'correlationSet')) {
    const properties = (listAttributeOf(source, 'properties') ?? []).map((name) =>
      need(resolveQName(source, name), source, `a declared prefix in "${name}"`),
    );
    declarations.declare('correlationSet', { ...declared(source), properties });
  }
  for (const source of members(element, 'messageExchange')) declarations.declare('messageExchange', declared(source));
}

/** In order, because an initial value may use the variables before it. */
function declareVariables(element: Element, site: Site): Steps<Copy[][]> {
  return mapInSteps(members(element, 'variable'), (source) => {
    const initial = child(source, 'from');
    const from = initial && fromOf(initial, site);
    const [messageType, element, type] = ['messageType', 'element', 'type'].map((name) =>
      qnameAttributeOf(source, name),
    );
    const variable = declareVariable(required(source, 'name'), { messageType, element, type }, source, site);
    return from ? [{ from, to: whole(variable) }] : [];
  });
}

function* compileCatch(source: Element, outside: Site): Steps<ActivityOf<'catch'>> {
  const site = { ...outside, declarations: new Declarations(idOf('catch', source), outside.declarations) };
  const name = attributeOf(source, 'faultVariable');
  const type = {
    messageType: qnameAttributeOf(source, 'faultMessageType'),
    element: qnameAttributeOf(source, 'faultElement'),
  };
  const variable = name === undefined ? undefined : declareVariable(name, type, source, site);
  const body = yield* compileBody(source, site);
  return activityOf('catch', source, site, { fault: qnameAttributeOf(source, 'faultName'), variable, body }, [body]);
}

/** Its variables belong to its scope, and its other names are looked up from there. */
function* compileOnEvent(source: Element, site: Site): Steps<Activity> {
  let inbound: ReturnType<typeof inboundOf> | undefined;
  const body = yield* scopeIn(source, site, (inside) => {
    inside.declarations.defaultChannels = new Set();
    const { input } = operationOf(source, 'myRole', inside).operation;
    const name = attributeOf(source, 'variable');
    const element = qnameAttributeOf(source, 'element');
    if (name !== undefined) declareVariable(name, element ? { element } : { messageType: input }, source, inside);
    for (const item of members(source, 'fromPart')) {
      const shape = messageTypeOf(input, source, inside).parts.get(required(item, 'part'));
      const { type, root } = need(shape, item, 'a part of the message');
      declareValue(required(item, 'toVariable'), type ? { type } : { element: root }, inside);
    }
    inbound = inboundOf(source, inside, idOf('onEvent', source), false);
  });
  return activityOf('onEvent', source, site, { inbound: need(inbound, source, 'a message'), body }, [body]);
}

function* compileOnAlarm(source: Element, site: Site): Steps<Activity> {
  const body = yield* scopeIn(source, site);
  const repeatEvery = expressionIn(source, 'repeatEvery', site);
  return activityOf('onAlarm', source, site, { ...alarmOf(source, site), repeatEvery, body }, [body]);
}
