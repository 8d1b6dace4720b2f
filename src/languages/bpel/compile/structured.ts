import type { Element } from 'slimdom';
import { type Steps, stepThrough } from '../../../kernel/steps.ts';
import { attributeOf } from '../../shared/xml/dom.ts';
import { qname } from '../../shared/xml/names.ts';
import { NS } from '../../shared/xml/namespaces.ts';
import { child, children, isYes, members } from '../check/tree.ts';
import type { ValueVariable } from './data-model.ts';
import { expressionIn, requiredExpressionIn } from './expressions.ts';
import { inboundOf } from './messaging.ts';
import { type Activity, deadLinkId, type Link } from './model.ts';
import { alarmOf, scopeIn } from './scope.ts';
import { activityElementsIn, activityOf, compileBody, idOf, need, required, type Site } from './site.ts';
import { declareValue } from './variables.ts';

const activitiesIn = (element: Element, site: Site): Steps<Activity[]> =>
  stepThrough(activityElementsIn(element), (each) => site.unit.compileActivity(each, site));

export function* compileSequence(element: Element, site: Site): Steps<Activity> {
  return activityOf('sequence', element, site, {}, yield* activitiesIn(element, site));
}

export function* compileIf(element: Element, site: Site): Steps<Activity> {
  const sources = [element, ...children(element, 'elseif'), ...children(element, 'else')];
  const branches = yield* stepThrough(sources, function* (branch) {
    const condition = branch.localName === 'else' ? undefined : requiredExpressionIn(branch, 'condition', site);
    return { condition, body: yield* compileBody(branch, site, branch.localName) };
  });
  const bodies = branches.map(({ body }) => body);
  return activityOf('if', element, site, { branches }, bodies);
}

export function* compileLoop(element: Element, site: Site): Steps<Activity> {
  const body = yield* compileBody(element, site);
  const condition = requiredExpressionIn(element, 'condition', site);
  return activityOf(element.localName === 'while' ? 'while' : 'repeatUntil', element, site, { condition, body }, [
    body,
  ]);
}

export function* compilePick(element: Element, site: Site): Steps<Activity> {
  const messages = yield* stepThrough(children(element, 'onMessage'), function* (branch) {
    const inbound = inboundOf(branch, site, idOf('pick', element), isYes(element, 'createInstance'));
    return { inbound, body: yield* compileBody(branch, site, `onMessage ${attributeOf(branch, 'operation')}`) };
  });
  const alarms = yield* stepThrough(children(element, 'onAlarm'), function* (branch) {
    return { ...alarmOf(branch, site), body: yield* compileBody(branch, site, 'onAlarm') };
  });
  const bodies = [...messages, ...alarms].map(({ body }) => body);
  return activityOf('pick', element, site, { messages, alarms }, bodies);
}

export function* compileFlow(element: Element, site: Site): Steps<Activity> {
  const flow = idOf('flow', element);
  const links = members(element, 'link').map(
    (source, index): Link => ({ name: required(source, 'name'), flow, index }),
  );
  const visible = new Map(site.links);
  for (const link of links) {
    visible.set(link.name, link);
    site.unit.links.push(link);
    activityOf('deadLink', element, site, { id: deadLinkId(link), link });
    yield;
  }
  return activityOf('flow', element, site, { links }, yield* activitiesIn(element, { ...site, links: visible }));
}

export function* compileForEach(element: Element, site: Site): Steps<Activity> {
  const parallel = isYes(element, 'parallel');
  let counter: ValueVariable | undefined;
  const body = yield* scopeIn(element, site, (inside) => {
    if (parallel) inside.declarations.defaultChannels = new Set();
    counter = declareValue(required(element, 'counterName'), { type: qname(NS.xsd, 'unsignedInt') }, inside);
  });
  const completion = child(element, 'completionCondition');
  const details = {
    parallel,
    counter: need(counter, element, 'a counter'),
    first: requiredExpressionIn(element, 'startCounterValue', site),
    last: requiredExpressionIn(element, 'finalCounterValue', site),
    branches: expressionIn(completion, 'branches', site),
    successfulOnly: isYes(child(completion, 'branches'), 'successfulBranchesOnly'),
    body,
  };
  return activityOf('forEach', element, site, details, [body]);
}
