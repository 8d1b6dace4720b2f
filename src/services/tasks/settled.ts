import type { InstanceRun } from '../../engine/run.ts';
import { copyJson, isSameJson, type JsonObject } from '../../kernel/json.ts';
import type { Wait } from '../../kernel/machine.ts';
import type { TaskSpec } from '../../kernel/task.ts';
import type { OpenTask } from './task.ts';

/** All that a task's entry and rows were worked out from, and the waits that came of it. */
type Grounds = { spec: TaskSpec; status: string; revision?: number; until: number; waits: readonly Wait[] };

const groundsOf = new WeakMap<OpenTask, Grounds>();

/** The spec that an entry was last saved with, if that is at hand without asking its machine for all of them. */
export function settledSpecOf(task: OpenTask): TaskSpec | undefined {
  return groundsOf.get(task)?.spec;
}

/** Tells, at one save, which of an instance's many tasks need no work because nothing that they rest on has changed. */
export class SettledTasks {
  readonly #run: InstanceRun;
  readonly #revision: number;
  /** Specs often share their data, or its large values, which are then copied or compared once. */
  readonly #copies = new Map<unknown, unknown>();
  #sameData: JsonObject[] = [];

  constructor(run: InstanceRun) {
    this.#run = run;
    this.#revision = run.engine.directory.revision;
  }

  /** Undefined if it must be worked out again. */
  waitsOf(task: OpenTask, spec: TaskSpec): readonly Wait[] | undefined {
    const grounds = groundsOf.get(task);
    const { row, work } = this.#run;
    if (!grounds || grounds.status !== row.status || grounds.until <= work.now) return undefined;
    if ((grounds.revision ?? this.#revision) !== this.#revision) return undefined;
    const { data } = grounds.spec;
    if (spec.data !== this.#sameData[0] || data !== this.#sameData[1]) {
      if (!isSameJson(spec.data, data, this.#isSameValue)) return undefined;
      this.#sameData = [spec.data, data];
    }
    return isSameJson(spec, grounds.spec, this.#isSamePart) ? grounds.waits : undefined;
  }

  readonly #isSamePart = (part: unknown, copy: unknown): boolean =>
    copy === this.#sameData[1] || isSameJson(part, copy);

  readonly #isSameValue = (value: unknown, copy: unknown): boolean => {
    if (copy !== undefined && this.#copies.get(value) === copy) return true;
    if (!isSameJson(value, copy)) return false;
    this.#copies.set(value, copy);
    return true;
  };

  /** It knows the entry by its identity, and so freezes it. */
  remember(task: OpenTask, spec: TaskSpec, waits: readonly Wait[]): void {
    groundsOf.set(Object.freeze(task), {
      // A machine may change in place what its spec holds.
      spec: this.#copy(spec, 2),
      status: this.#run.row.status,
      revision: spec.owner === undefined ? this.#revision : undefined,
      until: waits.reduce((at, wait) => (wait.kind === 'timer' ? Math.min(at, wait.at) : at), Number.POSITIVE_INFINITY),
      waits,
    });
  }

  /** What is shared within `levels` of the top stays shared among the copies. */
  #copy<Value>(value: Value, levels: number): Value {
    if (typeof value !== 'object' || value === null) return value;
    let copy = this.#copies.get(value) as Value | undefined;
    if (copy) return copy;
    if (levels === 0 || Array.isArray(value)) copy = copyJson(value);
    else {
      const members = { ...value };
      for (const name in members) members[name] = this.#copy(members[name], levels - 1);
      copy = members;
    }
    this.#copies.set(value, copy);
    return copy;
  }
}
