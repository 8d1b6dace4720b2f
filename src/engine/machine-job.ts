import type { DirectoryView } from '../kernel/directory.ts';
import { LimitError } from '../kernel/effort.ts';
import { sha256 } from '../kernel/hash.ts';
import type {
  Input,
  LargeValues,
  Machine,
  Message,
  MessageInput,
  StartInput,
  Step,
  StepContext,
} from '../kernel/machine.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import type { LoadedProcess, ProcessRef } from './deployments.ts';

export type StepCall =
  | { method: 'start'; input: StartInput | MessageInput }
  | { method: 'step'; input: Input }
  | { method: 'resume' }
  | { method: 'migrate'; to: ProcessRef };

/** Work for a machine on another thread. States and calls are JSON. Of several calls, only the last one's step is wanted. */
export type MachineJob = { process: ProcessRef } & (
  | { state: string; calls: string[]; context: Pick<StepContext, 'instance' | 'baseUrl' | 'now' | 'fuel'> }
  | { route: Message }
);

/** What a job may ask of the node while it runs. */
export type Surroundings = {
  keyOf(deployment: string, version: number): string;
  files(deployment: string, version: number): Promise<Record<string, string>>;
  directory: DirectoryView;
  holderOf(taskKey: string): string | null;
  largeValue(hash: string): Promise<string>;
};

/** An error as it crosses between threads. */
export type Failure = {
  message: string;
  stack?: string;
  isLimit?: boolean;
  refusal?: Pick<Refusal, 'kind' | 'detail'>;
};

export type ComputedStep = { step: Step<string>; largeValues: Map<string, string> };

/** Where heavy work runs. */
export interface Threads {
  canRun(machine: Machine): boolean;
  /** Gives what `runJob` gives or throws, or throws a `LimitError`. */
  runMachine(job: MachineJob, surroundings: Surroundings): Promise<unknown>;
  /** Gives up the jobs under way. */
  close(): Promise<void>;
}

/** `Surroundings` as the job's own thread sees them. */
export type Host = Pick<Surroundings, 'directory' | 'holderOf'> & {
  load(process: ProcessRef): LoadedProcess;
  largeValue(hash: string): string;
};

export function runJob(job: MachineJob, host: Host): unknown {
  let process = host.load(job.process);
  if ('route' in job) return process.machine.route?.(process.definition, job.route);

  const { directory, holderOf } = host;
  const largeValues = new Map<string, string>();
  const large = largeValuesIn(largeValues, host.largeValue);
  let step: Step<unknown> = { state: JSON.parse(job.state), effects: [], events: [] };
  for (const text of job.calls) {
    const call: StepCall = JSON.parse(text);
    const to = call.method === 'migrate' ? host.load(call.to) : process;
    const context = {
      ...job.context,
      deployment: process.deployment,
      version: process.version,
      directory,
      holderOf,
      large,
    };
    step = callMachine(process, to, step.state, call, context);
    process = to;
  }
  return { step: { ...step, state: JSON.stringify(step.state) }, largeValues } satisfies ComputedStep;
}

/** `to` is the process that the instance has afterwards. */
export function callMachine(
  { machine, definition }: LoadedProcess,
  to: LoadedProcess,
  state: unknown,
  call: StepCall,
  context: StepContext,
): Step<unknown> {
  if (call.method === 'step') return machine.step(definition, state, call.input, context);
  if (call.method === 'start') return machine.start(definition, call.input, context);
  const step =
    call.method === 'resume'
      ? machine.resume?.(definition, state, context)
      : machine.migrate?.(definition, to.definition, state, context);
  return step ?? { state, effects: [], events: [] };
}

/** New values go into `fresh`. */
export function largeValuesIn(fresh: Map<string, string>, stored: (hash: string) => string): LargeValues {
  return {
    keep(text) {
      const large = sha256(text);
      fresh.set(large, text);
      return { large, length: text.length };
    },
    read: ({ large }) => fresh.get(large) ?? stored(large),
  };
}

export function failureOf(error: unknown): Failure {
  return {
    message: messageOf(error),
    stack: (error as Error | undefined)?.stack,
    isLimit: error instanceof LimitError,
    refusal: error instanceof Refusal ? { kind: error.kind, detail: error.detail } : undefined,
  };
}

export function errorOf({ message, stack, isLimit, refusal }: Failure): Error {
  if (refusal) return new Refusal(refusal.kind, message, refusal.detail);
  return Object.assign(isLimit ? new LimitError(message) : new Error(message), { stack });
}
