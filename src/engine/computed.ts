import { StorageError } from '../storage/database.ts';

/** Work that a command cannot do in its transaction. */
export type Errand = {
  /** The instance that it steps, if that is stored already. */
  instance?: string;
  /** Missing when it only has to wait for another's reservation. */
  run?: () => Promise<void>;
  /** It loads a version of a deployment. That rests on nothing that could change, so it is never done in vain. */
  isLoad?: boolean;
};

/** Takes a command out of its transaction. It runs again when the errand is done. */
export class SetAside extends Error {
  readonly errand: Errand;

  constructor(errand: Errand) {
    super('The command was set aside.');
    this.errand = errand;
  }
}

/** Such an error says nothing about the instance at hand, and must reach whoever submitted the command. */
export function voidsCommand(error: unknown): boolean {
  return error instanceof StorageError || error instanceof SetAside;
}

type Entry = { key: readonly string[]; outcome: { value: unknown } | { error: unknown }; isUsed: boolean };

/** What one command has had computed outside its transaction, kept from one of its attempts to the next. */
export class Computed {
  /** The time that its machines are told in every attempt, so that the light steps before a heavy one come out the same. */
  now?: number;
  /** Large values that its steps have made, by hash. */
  readonly largeValues = new Map<string, string>();
  /** The text of the pages that its saves have made, by name. */
  readonly pages = new Map<string, string>();
  /** The versions that were loaded for it, or failed to load, so that its next attempt does not ask for them again. */
  readonly versions = new Map<string, Promise<unknown>>();
  /** The instance on which a step passed its limit. */
  overLimit?: string;
  #entries: Entry[] = [];
  readonly #drawn: unknown[] = [];
  #draws = 0;

  /** Call it as an attempt begins. */
  begin(): void {
    this.#draws = 0;
  }

  /** Call it after an attempt. Whether something was computed in vain, since what it rested on had changed. */
  dropUnused(): boolean {
    const used = this.#entries.filter(({ isUsed }) => isUsed);
    const hasLost = used.length < this.#entries.length;
    this.#entries = used.map((entry) => ({ ...entry, isUsed: false }));
    if (used.length === 0) this.now = undefined;
    return hasLost;
  }

  /** A random value that is the same in every attempt. */
  draw<Value>(make: () => Value): Value {
    this.#drawn[this.#draws] ??= make();
    return this.#drawn[this.#draws++] as Value;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  /** What was computed under this key. If that failed, it throws the error. */
  find<Value>(key: readonly string[]): { value: Value } | undefined {
    const entry = this.#entries.find(
      (each) => each.key.length === key.length && each.key.every((part, index) => part === key[index]),
    );
    if (!entry) return undefined;
    entry.isUsed = true;
    if ('error' in entry.outcome) throw entry.outcome.error;
    return entry.outcome as { value: Value };
  }

  /** Has `compute` run outside the transaction, and the command run again. */
  setAside(key: readonly string[], now: number, compute: () => Promise<unknown>, instance?: string): never {
    throw new SetAside({
      instance,
      run: async () => {
        const outcome = await compute().then(
          (value) => ({ value }),
          (error: unknown) => {
            if (error instanceof StorageError) throw error;
            return { error };
          },
        );
        this.now = now;
        this.#entries.push({ key, outcome, isUsed: false });
      },
    });
  }
}
