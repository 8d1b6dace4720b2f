import type { Element } from 'slimdom';
import type { Steps } from '../../../kernel/steps.ts';
import { attributeOf, listAttributeOf, qnameAttributeOf } from '../../shared/xml/dom.ts';
import { nameOf, type QName, qname } from '../../shared/xml/names.ts';
import { NS } from '../../shared/xml/namespaces.ts';
import { B4P } from '../../ws-humantask/index.ts';
import { child, members, unwrapped } from '../check/tree.ts';
import { compilePeopleActivity } from '../people/compile.ts';
import { compileAssign } from './assign.ts';
import { Declarations } from './declarations.ts';
import { expressionIn } from './expressions.ts';
import { compileReceive, compileReply } from './messaging.ts';
import type { Activity, Link } from './model.ts';
import { alarmOf, compileInvoke, compileScope } from './scope.ts';
import { activityOf, inherited, need, required, type Site } from './site.ts';
import { compileFlow, compileForEach, compileIf, compileLoop, compilePick, compileSequence } from './structured.ts';
import { variableNamed } from './variables.ts';

/** One that compiles the activities inside its own does so in steps. */
type Compiler = (element: Element, site: Site) => Activity | Steps<Activity>;

const STANDARD: Record<string, Compiler> = {
  assign: compileAssign,
  compensate: (element, site) => activityOf('compensate', element, site, {}),
  compensateScope: (element, site) => activityOf('compensate', element, site, { target: required(element, 'target') }),
  empty: compileEmpty,
  exit: (element, site) => activityOf('exit', element, site, {}),
  flow: compileFlow,
  forEach: compileForEach,
  if: compileIf,
  invoke: compileInvoke,
  pick: compilePick,
  receive: compileReceive,
  repeatUntil: compileLoop,
  reply: compileReply,
  rethrow: (element, site) => activityOf('rethrow', element, site, {}),
  scope: compileScope,
  sequence: compileSequence,
  throw: compileThrow,
  validate: compileValidate,
  wait: (element, site) => activityOf('wait', element, site, alarmOf(element, site)),
  while: compileLoop,
};

/** By the name of the activity's element, which for an extension is the one inside `<extensionActivity>`. */
const COMPILERS = new Map<QName, Compiler>(
  Object.entries(STANDARD).map(([local, compiler]) => [qname(NS.bpel, local), compiler]),
).set(qname(B4P, 'peopleActivity'), compilePeopleActivity);

export function* compileActivity(source: Element, outside: Site): Steps<Activity> {
  const element = unwrapped(source);
  // Static analysis lets an unknown extension through only if the process says that it need not be understood.
  const compile = COMPILERS.get(nameOf(element)) ?? compileEmpty;
  const site = { ...outside, suppressJoinFailure: inherited(element, 'suppressJoinFailure', outside) };
  const compiled = compile(element, site);
  const activity = 'kind' in compiled ? compiled : yield* compiled;

  const linkOf = (end: Element): Link => need(site.links.get(required(end, 'linkName')), end, 'a declared link');
  activity.targets = members(element, 'target').map((end) => Object.assign(linkOf(end), { target: activity }));
  activity.sources = members(element, 'source').map((end) =>
    Object.assign(linkOf(end), { source: activity, condition: expressionIn(end, 'transitionCondition', site) }),
  );
  // In a join condition every `$name` is a link, so no variable is in reach.
  const withoutVariables = { ...site, declarations: new Declarations(activity.id) };
  activity.joinCondition = expressionIn(child(element, 'targets'), 'joinCondition', withoutVariables);
  return activity;
}

function compileEmpty(element: Element, site: Site): Activity {
  return activityOf('empty', element, site, {});
}

function compileThrow(element: Element, site: Site): Activity {
  const name = attributeOf(element, 'faultVariable');
  return activityOf('throw', element, site, {
    fault: need(qnameAttributeOf(element, 'faultName'), element, 'a faultName with a declared prefix'),
    variable: name === undefined ? undefined : variableNamed(name, 'read', element, site),
  });
}

function compileValidate(element: Element, site: Site): Activity {
  const names = listAttributeOf(element, 'variables') ?? [];
  const variables = names.map((name) => variableNamed(name, 'read', element, site));
  return activityOf('validate', element, site, { variables });
}
