import type { JsonObject } from '../../kernel/json.ts';

/** What a machine has to spare. `cores` may be a fraction, under a quota. Each share runs from 0 to 1. */
export type Load = { cores: number; free: { cpu: number; memory: number; disk: number; network: number } };

export type StormWorkerLoad = {
  topology: string;
  supervisor: string;
  cores: number;
  memoryMb: number;
  networkMbps?: number;
};
export type HostLoad = Load & {
  speed?: number;
  memoryMb?: number;
  networkMbps?: number;
  stormWorkers?: StormWorkerLoad[];
};

export type Job<Data = JsonObject> = {
  /** The same in every attempt, so it serves as an idempotency key. */
  id: string;
  type: string;
  instance: string;
  process: string;
  step: string;
  initiator?: string;
  /** The case's number, if its flow gives one. */
  number?: string;
  /** The case, now ended, in which it is to undo `step`. */
  undoes?: string;
  /** Its instance's business key. */
  key?: string;
  /** A BPMN task's injected fields, properties and headers, and the script if it has one. */
  headers?: JsonObject;
  data: Data;
  /** What a result may name as its `action`. */
  actions: string[];
  /** Starts at 1, and rises after each failure. */
  attempt: number;
  /** Rises each time the job is handed out, so that another system can refuse the writes of an earlier holder. */
  fence: number;
};

/** `error` throws a BPMN error, which the process may catch. */
export type JobResult = { action?: string; data?: JsonObject; error?: { code: string; message?: string } };

/** With `retry: false` the job becomes an incident at once. */
export type JobFailure = { message: string; retry: boolean };

/** `lease` is a secret that only the job's holder knows. */
export type Grant = { job: Job; lease: string };

export type Heartbeat = {
  host: string;
  types: string[];
  slots: number;
  leaseMs: number;
  load?: Load;
  /** No job ran while `load` was measured, so it shows what other programs take. */
  idle: boolean;
  /** The leases to renew. */
  leases: { job: string; lease: string }[];
};
