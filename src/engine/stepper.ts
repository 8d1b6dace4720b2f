import { giveUp, LimitError, TOO_HEAVY, tryLightly } from '../kernel/effort.ts';
import { LARGE_VALUE_CHARACTERS, LIGHT_STEP_MS } from '../kernel/limits.ts';
import type { Message, Route, Step, StepContext } from '../kernel/machine.ts';
import type { Reader } from '../storage/database.ts';
import { SetAside } from './computed.ts';
import { BUILT_IN, type LoadedProcess, type ProcessRef } from './deployments.ts';
import type { Engine } from './engine.ts';
import { readLargeValue } from './large-values.ts';
import { type ComputedStep, callMachine, largeValuesIn, type StepCall, type Surroundings } from './machine-job.ts';
import type { InstanceRun } from './run.ts';
import { reservedUntil } from './set-aside.ts';
import { Work } from './work.ts';

/** Takes the steps of one run: a light one in place, and a heavy one by setting its command aside. */
export class Stepper {
  readonly #run: InstanceRun;
  readonly #now: number;
  readonly #isStored: boolean;
  /**
   * A state as JSON, unless that is the saved one, and the calls since. A machine changes its state in place, so another
   * thread starts from here.
   */
  #base: { process: ProcessRef; state?: string; calls: string[] };

  constructor(run: InstanceRun, isStored: boolean) {
    const { row, work } = run;
    this.#run = run;
    this.#isStored = isStored;
    const pinned = work.computed.now;
    this.#now = pinned === undefined ? work.now : Math.max(pinned, isStored ? row.updated_at : 0);
    this.#base = { process: refOf(row), state: undefined, calls: [] };
  }

  get context(): StepContext {
    const run = this.#run;
    const { baseUrl, fuel, directory } = run.engine;
    return {
      instance: run.id,
      deployment: run.row.deployment,
      version: run.row.version,
      baseUrl,
      now: this.#now,
      fuel,
      directory,
      holderOf: (key) => run.openTasks.get(key)?.owner ?? null,
    };
  }

  startFrom(state?: string, process: ProcessRef = this.#run.row): void {
    this.#base = { process: refOf(process), state, calls: [] };
  }

  step(call: StepCall, to = this.#run.process): Step<unknown> {
    const run = this.#run;
    const { engine, process, work } = run;
    if (reservedUntil(run.meta, work)) throw new SetAside({});
    const state = call.method === 'start' ? undefined : run.state;
    const { context } = this;
    if (!canLeave(engine, process)) return callMachine(process, to, state, call, context);

    const text = JSON.stringify(call);
    this.#base.calls.push(text);
    const computed = work.computed.isEmpty ? undefined : this.#findComputed();
    if (computed) {
      for (const [hash, value] of computed.largeValues) work.computed.largeValues.set(hash, value);
      this.startFrom(computed.step.state, to);
      return { ...computed.step, state: JSON.parse(computed.step.state) };
    }
    context.large = largeValuesIn(work.computed.largeValues, giveUp);
    const step =
      text.length > LARGE_VALUE_CHARACTERS ? TOO_HEAVY : lightly(() => callMachine(process, to, state, call, context));
    return step === TOO_HEAVY ? this.#setAside() : step;
  }

  get #baseState(): string {
    this.#base.state ??= this.#run.savedState();
    return this.#base.state;
  }

  /** All that a step rests on, but for the directory, whose revision is added if the step reads it. */
  get #key(): string[] {
    const { process, calls } = this.#base;
    const { id, openTasks } = this.#run;
    const holders = Array.from(openTasks, ([key, { owner }]) => [key, owner]);
    return [id, JSON.stringify([process, holders]), this.#baseState, ...calls];
  }

  #findComputed(): ComputedStep | undefined {
    const { engine, work, id } = this.#run;
    try {
      return (
        work.computed.find<ComputedStep>(this.#key) ??
        work.computed.find<ComputedStep>([...this.#key, `${engine.directory.revision}`])
      )?.value;
    } catch (error) {
      if (error instanceof LimitError && this.#isStored) work.computed.overLimit = id;
      throw error;
    }
  }

  #setAside(): never {
    const { engine, work, id } = this.#run;
    const { instance, baseUrl, now, fuel, holderOf } = this.context;
    const job = { ...this.#base, state: this.#baseState, context: { instance, baseUrl, now, fuel } };
    const key = this.#key;
    const { revision } = engine.directory;
    let hasReadDirectory = false;
    const surroundings: Surroundings = {
      ...versionsOf(engine),
      holderOf: (task) => holderOf?.(task) ?? null,
      largeValue: async (hash) => work.computed.largeValues.get(hash) ?? readLargeValue(engine.database, id, hash),
      get directory() {
        if (!hasReadDirectory) key.push(`${revision}`);
        hasReadDirectory = true;
        return engine.directory;
      },
    };
    const compute = (): Promise<unknown> =>
      engine.threads.runMachine(job, surroundings).catch((error: unknown) => {
        // A change of staff meanwhile is no reason to run into the limit again.
        if (error instanceof LimitError && hasReadDirectory) key.pop();
        throw error;
      });
    return work.computed.setAside(key, now, compute, this.#isStored ? id : undefined);
  }
}

/** `Machine.route`, which may have to read a large message. */
export async function routeIn(
  engine: Engine,
  reader: Reader,
  process: LoadedProcess,
  message: Message,
): Promise<Route | undefined> {
  const route = (): Route | undefined => process.machine.route?.(process.definition, message);
  if (!canLeave(engine, process)) return route();
  const keyOf = (): string[] => [JSON.stringify(refOf(process)), JSON.stringify(message)];
  const known = reader instanceof Work && !reader.computed.isEmpty && reader.computed.find<Route | undefined>(keyOf());
  if (known) return known.value;
  const light = lightly(route);
  if (light !== TOO_HEAVY) return light;

  const compute = (): Promise<unknown> =>
    engine.threads.runMachine(
      { process: refOf(process), route: message },
      {
        ...versionsOf(engine),
        directory: engine.directory,
        holderOf: () => null,
        largeValue: () => Promise.reject(new Error('A message holds no stored value.')),
      },
    );
  if (reader instanceof Work) reader.computed.setAside(keyOf(), reader.computed.now ?? reader.now, compute);
  return (await compute()) as Route | undefined;
}

function versionsOf({ deployments, database }: Engine): Pick<Surroundings, 'keyOf' | 'files'> {
  return {
    keyOf: (...version) => deployments.keyOf(...version),
    files: (...version) => deployments.files(database, ...version),
  };
}

function canLeave({ threads }: Engine, { deployment, machine }: LoadedProcess): boolean {
  return deployment !== BUILT_IN && threads.canRun(machine);
}

function lightly<Result>(step: () => Result): Result | typeof TOO_HEAVY {
  const deadline = performance.now() + LIGHT_STEP_MS;
  return tryLightly(() => deadline - performance.now(), step);
}

export function refOf({ deployment, version, process }: ProcessRef): ProcessRef {
  return { deployment, version, process };
}
