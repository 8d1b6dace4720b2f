import type { Steps } from '../../../kernel/steps.ts';
import type { Activity, ActivityOf, Link } from './model.ts';

type Scope = ActivityOf<'scope'>;

/** The activities around one, innermost first, up to but without the one that has the id `until`. */
function ancestorsOf(activity: Activity | undefined, until?: string): Activity[] {
  const ancestors: Activity[] = [];
  for (let each = activity?.parent; each && each.id !== until; each = each.parent) ancestors.push(each);
  return ancestors;
}

const isScope = (activity: Activity): activity is Scope => activity.kind === 'scope';
const isIsolated = (activity: Activity): activity is Scope => isScope(activity) && activity.isolation !== undefined;

/** Works out what links mean for the activities whose boundaries they cross. */
export function* connectLinks(links: Link[]): Steps<void> {
  for (const link of links) {
    for (const activity of ancestorsOf(link.source, link.flow)) activity.leaving.push(link);
    link.heldBy = isolatedScopeAround(link.source, link.target, link)?.id;
  }
  for (const link of links) {
    awaitBeforeIsolating(link);
    orderCompensation(link);
    yield;
  }
}

/** The isolated scope around one end of a link and not around the other, if the flow is outside it. */
function isolatedScopeAround(end: Activity | undefined, other: Activity | undefined, link: Link): Scope | undefined {
  const scope = ancestorsOf(end, link.flow).find(isIsolated);
  return scope && ancestorsOf(other).includes(scope) ? undefined : scope;
}

/** An isolated scope must not lock out another one whose work it is going to wait for. */
function awaitBeforeIsolating(link: Link): void {
  const entered = isolatedScopeAround(link.target, link.source, link);
  if (!entered || !link.source) return;
  const needsAnother = ({ source }: Link): boolean =>
    source !== undefined && workBehind(source).some((activity) => isIsolated(activity) && activity !== entered);
  if (needsAnother(link) || linksBefore(link.source).some(needsAnother)) entered.isolation?.awaits.push(link);
}

/** All that has started by the time an activity completes, leaving links aside. A handler comes after its scope's body. */
function workBehind(activity: Activity): Activity[] {
  const around = ancestorsOf(activity);
  const handled = around.filter(isScope).filter(({ body }) => body !== activity && !around.includes(body));
  return [...around, ...activitiesBefore(activity), ...[activity, ...handled].flatMap(subtreeOf)];
}

/** A scope that waited for work inside a peer is compensated before that peer, even if it completed first. */
function orderCompensation(link: Link): void {
  const earlier = ancestorsOf(link.source, link.flow).findLast(isScope);
  const parent = ancestorsOf(earlier).find(isScope);
  if (!earlier || !parent) return;
  const flow = ancestorsOf(earlier, parent.id).findLast(({ kind }) => kind === 'flow');
  if (!flow) return;
  const reached = new Set<Activity>();
  const ended = new Set<Activity>();
  const start = (activity: Activity | undefined): void => {
    if (!activity || reached.has(activity)) return;
    reached.add(activity);
    ended.add(activity);
    for (const each of activity.children) start(each);
  };
  start(link.target);
  // The set grows while it is read.
  for (const activity of ended) {
    for (const { target } of activity.sources) start(target);
    const siblings = activity.parent?.kind === 'sequence' ? activity.parent.children : [];
    start(siblings[siblings.indexOf(activity) + 1]);
    if (activity.parent && activity.parent !== flow && ancestorsOf(activity.parent).includes(flow))
      ended.add(activity.parent);
  }
  const scopes = [...ended].filter((each) => isScope(each) && each !== earlier).map(({ id }) => id);
  earlier.followers = { flow: flow.id, scopes: new Set([...(earlier.followers?.scopes ?? []), ...scopes]) };
}

function subtreeOf(activity: Activity): Activity[] {
  return [activity, ...activity.children.flatMap(subtreeOf)];
}

/** What sequences make complete before an activity starts. */
function activitiesBefore(activity: Activity): Activity[] {
  return [activity, ...ancestorsOf(activity)].flatMap((each) => {
    const siblings = each.parent?.kind === 'sequence' ? each.parent.children : [];
    return siblings.slice(0, siblings.indexOf(each)).flatMap(subtreeOf);
  });
}

/** Every link whose status would be known before an activity completes. */
export function linksBefore(activity: Activity): Link[] {
  const links = new Set<Link>();
  const sources = new Set([activity]);
  // The set grows while it is read.
  for (const source of sources) {
    for (const { targets } of [...subtreeOf(source), ...ancestorsOf(source), ...activitiesBefore(source)]) {
      for (const link of targets) {
        links.add(link);
        if (link.source) sources.add(link.source);
      }
    }
  }
  return [...links];
}
