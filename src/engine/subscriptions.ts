import { sha256 } from '../kernel/hash.ts';
import type { Wait } from '../kernel/machine.ts';
import { type Instance, waitsOfKind } from './instance.ts';
import { diffProjected, type Projection, projectedIds } from './projection.ts';
import type { InstanceRun } from './run.ts';
import { subscriptions } from './tables.ts';

export type ProcessName = { deployment: string; process: string };

/**
 * The lock under which a message is matched or stored, and under which a subscription looks for stored messages.
 * It leaves out the channel, so that first messages of one conversation start one instance between them.
 */
function correlationLock({ deployment, process }: ProcessName, correlation: string): string {
  return sha256(JSON.stringify([deployment, process, correlation])).slice(0, 32);
}

/** It leaves out the version, so that instances of older versions still get their messages. */
export function messageTopic(name: ProcessName, channel: string, correlation: string): string {
  return `${correlationLock(name, correlation)} ${channel}`;
}

/** Under this an instance says that it will wait for the topic's messages later. */
export function laterTopic(topic: string): string {
  return `${topic} later`;
}

export function takesLater(instance: Instance, topics: string[]): boolean {
  const reserved = projectedIds(instance, 'later');
  return topics.some((topic) => reserved.includes(laterTopic(topic)));
}

export function lockOfTopic(topic: string): string {
  return topic.slice(0, topic.indexOf(' '));
}

export function subscribedTopics(instance: Instance): readonly string[] {
  return projectedIds(instance, 'messages');
}

export function syncTopics(run: InstanceRun, name: string, wanted: string[]): { added: string[]; removed: string[] } {
  const { added, removed } = diffProjected(run, name, wanted);
  for (const topic of removed) run.work.changes.remove(subscriptions, { topic, instance: run.id });
  for (const topic of added) run.work.changes.put(subscriptions, { topic, instance: run.id });
  return { added, removed };
}

/** A message that was held back for the instance is looked at again as soon as the instance no longer wants it. */
async function keepReservations(run: InstanceRun, topics: string[]): Promise<void> {
  const { added, removed } = syncTopics(run, 'later', topics.map(laterTopic));
  await run.work.lock(added.map(lockOfTopic));
  const released = removed.map((topic) => topic.slice(0, -laterTopic('').length));
  if (released.length === 0) return;
  run.work.changes.run(
    `UPDATE messages SET expires_at = ? WHERE id IN (SELECT id FROM messages WHERE dead_reason IS NULL
     AND id IN (SELECT message FROM message_topics WHERE topic IN ?) FOR UPDATE SKIP LOCKED)`,
    run.work.now,
    released,
  );
}

export const subscriptionProjection: Projection = {
  sync(run, waits) {
    const watched = waitsOfKind(waits, 'watch').map(({ topic }) => topic);
    syncTopics(run, 'watches', watched);
    const messages = waitsOfKind(waits, 'message');
    const { kept } = run.meta;
    return messages.length > 0 || kept.messages || kept.later ? syncMessages(run, messages) : undefined;
  },
};

async function syncMessages(run: InstanceRun, waits: Extract<Wait, { kind: 'message' }>[]): Promise<void> {
  const topicsOf = (later?: true): string[] =>
    waits.filter((wait) => wait.later === later).map((wait) => messageTopic(run.row, wait.channel, wait.correlation));
  const { added } = syncTopics(run, 'messages', topicsOf());
  await keepReservations(run, topicsOf(true));
  if (added.length === 0) return;
  await run.work.lock(added.map(lockOfTopic));
  const stored = await run.work.all('SELECT 1 FROM message_topics WHERE topic IN ? LIMIT 1', added);
  if (stored.length > 0) run.meta.hasMail = true;
}
