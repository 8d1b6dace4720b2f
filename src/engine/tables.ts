import type { Table } from '../storage/changes.ts';

export const INSTANCE_STATUSES = ['running', 'suspended', 'completed', 'faulted', 'terminated'] as const;
export type InstanceStatus = (typeof INSTANCE_STATUSES)[number];

export type InstanceRow = {
  id: string;
  deployment: string;
  version: number;
  process: string;
  status: InstanceStatus;
  outcome: string | null;
  initiator: string | null;
  parent: string | null;
  /** Its titles and listed data as anyone involved sees them, in lower case. */
  search: string;
  started_at: number;
  updated_at: number;
  /** When the scheduler next has something to do for it. */
  wake_at: number | null;
  /** The `InstanceMeta`, as JSON. */
  ledger: string;
  state: string;
};
export const instances: Table<InstanceRow, 'id'> = { name: 'instances', key: ['id'] };

/** One row holds all the events of one transaction. */
export type HistoryRow = { instance: string; last_seq: number; events: string };
export const history: Table<HistoryRow, 'instance' | 'last_seq'> = { name: 'history', key: ['instance', 'last_seq'] };

export const RELATIONS = ['initiator', 'participant', 'copy'] as const;
export type Relation = (typeof RELATIONS)[number];
type InvolvementRow = { person: string; instance: string; relation: Relation };
export const involvements: Table<InvolvementRow, keyof InvolvementRow> = {
  name: 'involvements',
  key: ['person', 'instance', 'relation'],
};

/** Who waits for a message or watches the directory. */
export const subscriptions: Table<{ topic: string; instance: string }, 'topic' | 'instance'> = {
  name: 'subscriptions',
  key: ['topic', 'instance'],
};

/** Directory changes whose watchers have not all been told yet. */
export type TouchedTopicRow = { topic: string; done_up_to: string; revision: number };
export const touchedTopics: Table<TouchedTopicRow, 'topic'> = {
  name: 'touched_topics',
  key: ['topic'],
  version: 'revision',
};

/** A message that came before its receiver. With a `dead_reason` it is a dead letter. */
export type MessageRow = {
  id: string;
  deployment: string;
  process: string;
  received_at: number;
  expires_at: number | null;
  dead_reason: string | null;
  topics: string;
  message: string;
};
export const messages: Table<MessageRow, 'id'> = { name: 'messages', key: ['id'] };

export const messageTopics: Table<{ topic: string; message: string }, 'topic' | 'message'> = {
  name: 'message_topics',
  key: ['topic', 'message'],
};

export type ReplyRow = { exchange: string; at: number; payload: string };
export const replies: Table<ReplyRow, 'exchange'> = { name: 'replies', key: ['exchange'] };

/** The `due_at` of a call that waits for something other than time: a retry, or its content. */
export const PARKED = Number.MAX_SAFE_INTEGER;

export type OutboxRow = {
  id: string;
  /** Calls of one lane share a bound on how many are under way, so one slow partner cannot hold up the rest. */
  lane: string;
  transport: string;
  /** Also the fencing number of the lease that `due_at` stands for while an attempt is under way. */
  attempts: number;
  due_at: number;
  last_error: string | null;
  origin: string | null;
  request: string;
};
export const outbox: Table<OutboxRow, 'id'> = { name: 'outbox', key: ['id'] };

export type IncidentRow = {
  id: string;
  instance: string;
  process: string;
  step: string | null;
  at: number;
  code: string;
  message: string;
};
export const incidents: Table<IncidentRow, 'id'> = { name: 'incidents', key: ['id'] };

export type IdempotencyRow = { id: string; at: number; fingerprint: string; result: string };
export const idempotencyKeys: Table<IdempotencyRow, 'id'> = { name: 'idempotency_keys', key: ['id'] };

/** `shelf` names the collection. */
export type CatalogRow = { shelf: string; name: string; value: string | null; revision: number };
export const catalog: Table<CatalogRow, 'shelf' | 'name'> = {
  name: 'catalog',
  key: ['shelf', 'name'],
  version: 'revision',
};

/** Rows of a large change on their way to the table `target`. `content` is a list of them, as JSON. */
type StagedPartRow = { id: string; change: string; target: string; at: number; content: string };
export const stagedParts: Table<StagedPartRow, 'id'> = { name: 'staged_parts', key: ['id'] };

export const packages: Table<{ deployment: string; version: number; files: string }, 'deployment' | 'version'> = {
  name: 'packages',
  key: ['deployment', 'version'],
};
