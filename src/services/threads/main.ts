// What runs on a thread of the pool.

import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { type Zippable, zipSync } from 'fflate';
import { LRUCache } from 'lru-cache';
import { compileVersion, type LoadedProcess, type ProcessRef } from '../../engine/deployments.ts';
import { errorOf, type Failure, failureOf, type MachineJob, runJob } from '../../engine/machine-job.ts';
import type { PackageFiles } from '../../engine/packages/files.ts';
import { compilePackage } from '../../kernel/compile.ts';
import { type Diagnostic, sourceOf } from '../../kernel/diagnostic.ts';
import type { DirectoryView } from '../../kernel/directory.ts';
import { withoutPause } from '../../kernel/steps.ts';
import { askFiles, tryDraft } from '../decisions/draft.ts';
import { readTableSheet } from '../decisions/sheet.ts';
import { machines } from '../languages.ts';
import { planFromSnapshot } from '../people/large-import.ts';
import { readBalanceSheet, readLookupSheet } from '../policy/sheets.ts';
import { readAnswerOrFailure } from '../soap/answer.ts';
import { readLargeRequest, splitLargeRequest } from '../soap/large-requests.ts';
import { shared } from './shared-bytes.ts';

export type Question =
  | { about: 'directory'; args: [method: string, ...unknown[]] }
  | { about: 'start' | 'keyOf' | 'files' | 'holderOf' | 'largeValue'; args: unknown[] };
export type Outcome = { value: unknown } | { failure: Failure };
/** Questions go through `port`, and `answered` wakes the thread when the answer is there. */
export type Task = { name: keyof Jobs; args: unknown[]; port: MessagePort; answered: Int32Array };

const JOBS = {
  machine,
  check: (files: PackageFiles): Diagnostic[] => compilePackage(machines, sourceOf(files)).diagnostics,
  planFromSnapshot,
  readLookupSheet,
  readBalanceSheet,
  readTableSheet,
  tryDraft,
  askFiles,
  zip: (files: Zippable): Uint8Array => shared(zipSync(files)),
  splitLargeRequest,
  readLargeRequest,
  readAnswerOrFailure,
};
export type Jobs = typeof JOBS;

const versions = new LRUCache<string, LoadedProcess[]>({ max: 50 });
let current: Task;

export default async function perform(task: Task): Promise<Outcome> {
  current = task;
  try {
    ask({ about: 'start', args: [] });
    return { value: await Reflect.apply(JOBS[task.name], undefined, task.args) };
  } catch (error) {
    return { failure: failureOf(error) };
  }
}

/** A machine cannot await, so the thread sleeps until the node has answered. */
function ask<Answer>(question: Question): Answer {
  const { port, answered } = current;
  Atomics.store(answered, 0, 0);
  port.postMessage(question);
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  const outcome: Outcome = receiveMessageOnPort(port)?.message;
  if ('failure' in outcome) throw errorOf(outcome.failure);
  return outcome.value as Answer;
}

function machine(job: MachineJob): unknown {
  const known = new Map<string, unknown>();
  const remembered = (question: Question): unknown => {
    const key = JSON.stringify(question);
    if (!known.has(key)) known.set(key, ask(question));
    return known.get(key);
  };
  return runJob(job, {
    load,
    directory: new Proxy({} as DirectoryView, {
      // Its answers are remembered, so it has one revision for the whole job.
      get: (_, method: string) =>
        method === 'revision' ? 0 : (...args: unknown[]) => remembered({ about: 'directory', args: [method, ...args] }),
    }),
    holderOf: (key) => ask({ about: 'holderOf', args: [key] }),
    largeValue: (hash) => remembered({ about: 'largeValue', args: [hash] }) as string,
  });
}

function load({ deployment, version, process }: ProcessRef): LoadedProcess {
  const key = ask<string>({ about: 'keyOf', args: [deployment, version] });
  const processes =
    versions.get(key) ??
    withoutPause(compileVersion(machines, deployment, version, ask({ about: 'files', args: [deployment, version] })));
  versions.set(key, processes);
  const loaded = processes.find((each) => each.process === process);
  if (!loaded) throw new Error(`Version ${version} of "${deployment}" has no process "${process}".`);
  return loaded;
}
