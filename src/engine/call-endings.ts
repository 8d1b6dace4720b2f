import type { Input } from '../kernel/machine.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import { isUnstorable, storableText } from '../storage/database.ts';
import { voidsCommand } from './computed.ts';
import { deliverMessage, Redeployed, requireSameVersions, routeMessage } from './correlation.ts';
import type { Engine } from './engine.ts';
import { exchangeOfCall } from './exchanges.ts';
import { pause } from './incidents.ts';
import type { Loop } from './loop.ts';
import { deliverInput, postInput } from './mailbox.ts';
import { type OutboxRow, outbox, PARKED } from './tables.ts';
import type { CallOrigin, CallOutcome } from './transport.ts';
import type { Work } from './work.ts';

export type Ending = { row: OutboxRow; origin?: CallOrigin; outcome: CallOutcome | { engineError: unknown } };
type Forward = Extract<CallOutcome, { forward: unknown }>['forward'];

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 3_600_000;

/** Stores how attempts at calls ended. Answers that reach one instance together share one load and save of it. */
export class CallEndings {
  readonly #engine: Engine;
  readonly #sender: Loop;
  readonly #gathering = new Map<string, { endings: Ending[]; stored: Promise<void> }>();

  constructor(engine: Engine, sender: Loop) {
    this.#engine = engine;
    this.#sender = sender;
  }

  store(ending: Ending): Promise<void> {
    const instance = ending.origin?.instance;
    // A forwarded message gets a command of its own, so that it sees the instances that those before it started.
    const name = instance === undefined || 'forward' in ending.outcome ? ending.row.id : instance;
    const open = this.#gathering.get(name);
    if (open) {
      open.endings.push(ending);
      return open.stored;
    }
    const endings = [ending];
    const close = (): void => {
      if (this.#gathering.get(name)?.endings === endings) this.#gathering.delete(name);
    };
    const stored = this.#engine
      .submit({ instances: instance === undefined ? [] : [instance] }, (work) => {
        close();
        return this.#write(work, endings, instance);
      })
      .finally(close)
      .catch((error: unknown) => {
        if (!isUnstorable(error)) throw error;
        return this.#storeForLater(endings, instance, `Its outcome could not be stored: ${messageOf(error)}`);
      });
    this.#gathering.set(name, { endings, stored });
    return stored;
  }

  /** Through the mailbox, where a step that cannot be stored pauses its instance. The partner is not called for ever. */
  #storeForLater(endings: Ending[], instance: string | undefined, reason: string): Promise<void> {
    const storable = endings.map((ending) =>
      'forward' in ending.outcome ? { ...ending, outcome: { engineError: new Error(reason) } } : ending,
    );
    return this.#engine.submit({}, (work) => this.#write(work, storable, instance, postInput));
  }

  async #write(work: Work, endings: Ending[], instance?: string, hand = deliverInput): Promise<void> {
    const answers: Input[] = [];
    const errors: unknown[] = [];
    const leases = await work.all<Pick<OutboxRow, 'id' | 'attempts'>>(
      'SELECT id, attempts FROM outbox WHERE id IN ? ORDER BY id FOR UPDATE',
      endings.map(({ row }) => row.id),
    );
    const held = new Set(leases.map(({ id, attempts }) => `${id} ${attempts}`));
    for (const { row, origin, outcome: sent } of endings) {
      const { id, attempts } = row;
      // The fence: once the lease has gone to another node, only that node's attempt counts.
      if (!held.has(`${id} ${attempts}`)) continue;
      const outcome = 'forward' in sent ? await this.#forward(work, origin, sent.forward) : sent;
      if (outcome && 'engineError' in outcome) {
        // The partner is not at fault, so the process must not be told that it is.
        work.changes.patch(outbox, { id, due_at: PARKED, last_error: storableText(messageOf(outcome.engineError)) });
        errors.push(outcome.engineError);
        continue;
      }
      if (outcome && 'retry' in outcome && attempts < outcome.attempts) {
        const pauseMs =
          outcome.pauseMs ??
          Math.ceil(Math.min(LONGEST_PAUSE_MS, (outcome.firstPauseMs ?? FIRST_PAUSE_MS) * 2 ** (attempts - 1)));
        work.changes.patch(outbox, { id, due_at: work.now + pauseMs, last_error: storableText(outcome.retry) });
        work.afterCommit(() => this.#sender.nudge(pauseMs));
        continue;
      }
      work.changes.remove(outbox, { id });
      if (!outcome) continue;
      const result = 'retry' in outcome ? { failure: `${outcome.retry} (${attempts} attempts)` } : outcome;
      if (origin) answers.push({ type: 'answer', key: origin.key, result });
      else if ('failure' in result) this.#engine.log.error({ call: id, reason: result.failure }, 'a call was given up');
    }
    if (instance === undefined) return;
    const isForwarded = endings.some(({ outcome }) => 'forward' in outcome);
    if (answers.length > 0) await (isForwarded ? postInput : hand)(this.#engine, work, instance, ...answers);
    if (errors.length > 0) await pause(this.#engine, work, { id: instance }, errors[0]);
  }

  /**
   * In the transaction that takes it out of the outbox, so a call between processes happens exactly once.
   * Undefined when the reply is still to come.
   */
  async #forward(
    work: Work,
    origin: CallOrigin | undefined,
    forward: Forward,
  ): Promise<Exclude<Ending['outcome'], { forward: unknown }> | undefined> {
    const engine = this.#engine;
    const { to, channel, payload, acknowledgement } = forward;
    const exchange = origin && acknowledgement === undefined ? exchangeOfCall(origin.instance, origin.key) : undefined;
    try {
      requireSameVersions(engine, forward);
      const routed = await routeMessage(engine, work, to, { channel, payload, exchange });
      await work.attempt((attempt) => deliverMessage(engine, attempt, routed));
      return acknowledgement === undefined ? undefined : { answer: acknowledgement };
    } catch (error) {
      if (voidsCommand(error)) throw error;
      if (error instanceof Redeployed)
        return { retry: error.message, attempts: Number.POSITIVE_INFINITY, firstPauseMs: 0 };
      return error instanceof Refusal ? { failure: error.message } : { engineError: error };
    }
  }
}
