import type { Json } from '../kernel/json.ts';
import { Refusal } from '../kernel/refusal.ts';
import { type Addressed, deliverMessage, locksOf, requireSameVersions, routeMessage } from './correlation.ts';
import type { Engine } from './engine.ts';
import type { Once } from './idempotency.ts';
import type { Loop } from './loop.ts';
import { postInput } from './mailbox.ts';
import { PARKED, type ReplyRow, replies } from './tables.ts';
import type { Work } from './work.ts';

export type CallResult = { answer: Json } | { failure: string };
export type Request = Addressed & { once?: Once };

/** The request of a call that carries a reply. */
export type PostedReply<Route> = [route: Route, result: CallResult];

const POLL_MS = 500;
const HINT = 'reply';

/** The exchange by which one instance waits for another's reply. */
export function exchangeOfCall(instance: string, key: string): string {
  return `call:${instance}:${key}`;
}

/** The instance that waits on an exchange, if one does. */
export function callerOf(exchange: string | undefined): string | undefined {
  const [kind, instance] = exchange?.split(':') ?? [];
  return kind === 'call' ? instance : undefined;
}

/** Messages from outside, and the way back to those who wait for a reply, whichever node holds their connection. */
export class Exchanges {
  readonly #engine: Engine;
  readonly #waiting = new Map<string, Set<(result: CallResult) => void>>();
  readonly #poller: Loop;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#poller = engine.addLoop('replies', () => this.#poll());
    engine.database.listen(HINT, (exchange) => {
      if (this.#waiting.has(exchange)) this.#poller.nudge();
    });
  }

  /** Resolves once the message is durable. */
  async tell(request: Request, exchange?: string, prepare?: (work: Work) => void): Promise<{ instance?: string }> {
    const { to, channel, payload, once } = request;
    const engine = this.#engine;
    requireSameVersions(engine, request);
    const routed = await routeMessage(engine, engine.database, to, { channel, payload, exchange });
    return engine.submit({ locks: locksOf(routed), once }, (work) => {
      requireSameVersions(engine, request);
      prepare?.(work);
      return deliverMessage(engine, work, routed);
    });
  }

  /** As `tell`. Whenever the reply comes, the transport gets it as a `PostedReply`. */
  async tellAndPostReply(request: Request, transport: string, route: Json): Promise<void> {
    const { database, outbox, newId } = this.#engine;
    const id = `reply-${newId(database.now())}`;
    await this.tell(request, `post:${id}`, (work) =>
      outbox.add(work, { id, transport, request: route, dueAt: PARKED }),
    );
  }

  /** Resolves with the reply, or with undefined if `giveUp` comes first. The message stays delivered either way. */
  async ask(request: Request, giveUp: AbortSignal): Promise<Json | undefined> {
    const { database, newId } = this.#engine;
    // A repeat must find the first reply, so it is kept, under a name that the repeat can work out.
    const exchange = request.once ? `kept:${request.once.id}` : `live:${newId(database.now())}`;
    let hear: (result?: CallResult) => void = () => undefined;
    const heard = new Promise<CallResult | undefined>((resolve) => {
      hear = resolve;
    });
    const stopWaiting = (): void => hear();
    const listeners = this.#waiting.get(exchange) ?? new Set();
    this.#waiting.set(exchange, listeners.add(hear));
    giveUp.addEventListener('abort', stopWaiting);
    try {
      await this.tell(request, exchange);
      if (request.once) this.#poller.nudge();
      if (giveUp.aborted) stopWaiting();
      const result = await heard;
      if (result && 'failure' in result) throw new Refusal('conflict', result.failure);
      return result?.answer;
    } finally {
      giveUp.removeEventListener('abort', stopWaiting);
      listeners.delete(hear);
      if (listeners.size === 0) this.#waiting.delete(exchange);
    }
  }

  async reply(work: Work, exchange: string, result: CallResult): Promise<void> {
    const [kind, instance = '', ...key] = exchange.split(':');
    if (kind === 'call') return postInput(this.#engine, work, instance, { type: 'answer', key: key.join(':'), result });
    if (kind === 'post') return this.#engine.outbox.release(work, instance, result);
    const isWaitingHere = this.#waiting.has(exchange);
    if (kind === 'kept' || !isWaitingHere)
      work.changes.put(replies, { exchange, at: work.now, payload: JSON.stringify(result) });
    work.afterCommit(() =>
      isWaitingHere ? this.#hand(exchange, result) : this.#engine.database.notify(HINT, exchange),
    );
  }

  #hand(exchange: string, result: CallResult): void {
    for (const hear of this.#waiting.get(exchange) ?? []) hear(result);
  }

  async #poll(): Promise<number> {
    if (this.#waiting.size === 0) return POLL_MS;
    const sql = 'SELECT * FROM replies WHERE exchange IN ?';
    const rows = await this.#engine.database.all<ReplyRow>(sql, [...this.#waiting.keys()]);
    for (const { exchange, payload } of rows) this.#hand(exchange, JSON.parse(payload));
    return POLL_MS;
  }
}
