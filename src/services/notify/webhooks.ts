import { randomBytes } from 'node:crypto';
import { Webhook as Signer } from 'standardwebhooks';
import { request as post } from 'undici';
import type { Collection } from '../../engine/collection.ts';
import type { InstanceRun } from '../../engine/run.ts';
import type { OutgoingCall } from '../../engine/transport.ts';
import { sha256 } from '../../kernel/hash.ts';
import type { StoredEvent } from '../../kernel/history.ts';
import { WEBHOOK_TIMEOUT_MS } from '../../kernel/limits.ts';
import { messageOf } from '../../kernel/refusal.ts';
import type { Core } from '../core.ts';
import type { Sealed } from '../secrets/vault.ts';
import { type Attempt, type Deliveries, retryAfterMs } from './deliveries.ts';
import { type Offer, offersIn, taskTitleOf } from './notices.ts';

/** After a 429 that does not say how long. */
const THROTTLE_MS = 30_000;

export type Webhook = {
  name: string;
  /** Each is a history event's type, or a prefix such as `task.`. */
  events: string[];
  origin: string;
  /** A URL's path and query may hold a secret of their own. */
  access: Sealed<{ url: string; secret: string; retiring?: { secret: string; until: number } }>;
  /** When its receiver answered 410. It gets nothing more until it is saved again. */
  stoppedAt?: number;
};
export type WebhookRequest = { webhook: string; body: string };

const TRANSPORT = 'webhook';

export function newWebhookSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** Tells other programs of history events, signed by the Standard Webhooks convention, at least once. */
export class Webhooks {
  readonly collection: Collection<Webhook>;
  readonly #core: Core;
  /** Until when each has asked this node to leave it alone. */
  readonly #restsUntil = new Map<string, number>();

  constructor(core: Core, deliveries: Deliveries) {
    const { engine } = core;
    this.#core = core;
    this.collection = engine.catalog.collection('webhooks');
    deliveries.addChannel(TRANSPORT, (call) => this.#deliver(call));
    engine.observers.push((run, events) => {
      const offerOf = offersIn(run);
      for (const { name, events: wanted, stoppedAt } of this.collection.values()) {
        if (stoppedAt !== undefined) continue;
        for (const event of events.filter(({ type }) => wanted.some((prefix) => matches(type, prefix)))) {
          const id = `msg_${sha256(`${run.id} ${event.seq} ${name}`).slice(0, 32)}`;
          const offer = event.type === 'task.created' ? offerOf(event.task) : undefined;
          const request: WebhookRequest = { webhook: name, body: bodyOf(run, event, offer) };
          engine.outbox.add(run.work, { id, transport: TRANSPORT, lane: `webhook ${name}`, request });
        }
      }
    });
  }

  async #deliver({ id, request, signal }: OutgoingCall): Promise<Attempt> {
    const { engine, vault } = this.#core;
    const { webhook: name, body } = request as WebhookRequest;
    const webhook = this.collection.get(name);
    if (!webhook) return 'done';
    const it = `The webhook "${name}"`;
    const gone = { failure: `${it} answered 410, and is stopped until it is saved again.` };
    if (webhook.stoppedAt !== undefined) return gone;
    const now = engine.database.now();
    const rest = (this.#restsUntil.get(name) ?? 0) - now;
    if (rest > 0) return { retry: `${it} has asked for a pause.`, atLeastMs: rest };

    const { url, secret, retiring } = vault.open(webhook.access);
    const secrets = retiring && now < retiring.until ? [secret, retiring.secret] : [secret];
    const sentAt = new Date();
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(sentAt.getTime() / 1000)),
      'webhook-signature': secrets.map((key) => new Signer(key).sign(id, sentAt, body)).join(' '),
    };
    const answer = await post(url, { method: 'POST', headers, body, signal, headersTimeout: WEBHOOK_TIMEOUT_MS }).catch(
      messageOf,
    );
    if (typeof answer === 'string') return { retry: `${it} failed: ${answer}` };
    // Only the head matters, and a body might never end.
    answer.body.on('error', () => undefined).destroy();
    const { statusCode } = answer;
    if (statusCode < 300) return 'done';
    if (statusCode === 410 && (await this.#stop(webhook))) return gone;
    const atLeastMs = retryAfterMs(answer.headers['retry-after']) ?? (statusCode === 429 ? THROTTLE_MS : undefined);
    if (atLeastMs) this.#restsUntil.set(name, engine.database.now() + atLeastMs);
    return { retry: `${it} answered ${statusCode}.`, atLeastMs };
  }

  /** Ends the pauses that receivers have asked for, when an administrator wants something sent now. */
  wake(): void {
    this.#restsUntil.clear();
  }

  /** False if it has been saved since it was called, perhaps with another address. */
  async #stop({ name, access }: Webhook): Promise<boolean> {
    const entry = { actor: { id: '@webhook', admin: false }, action: 'webhook.stopped', target: name };
    if (this.collection.get(name)?.stoppedAt !== undefined) return true;
    return this.#core.engine.configure(entry, (work) => {
      const current = this.collection.get(name);
      if (current?.access.sealed !== access.sealed) return false;
      this.collection.set(work, name, { stoppedAt: work.now, ...current });
      return true;
    });
  }
}

function matches(type: string, wanted: string): boolean {
  return wanted.endsWith('.') ? type.startsWith(wanted) : type === wanted;
}

/** It says what happened and where, and leaves the form's data and comments to be fetched with a token. */
function bodyOf(
  run: InstanceRun,
  { type, at, seq, step, actor, action, task, outcome }: StoredEvent,
  offer?: Offer,
): string {
  const { row } = run;
  const data = {
    instance: row.id,
    number: run.view({ id: '', admin: false })?.number,
    initiator: row.initiator,
    process: row.process,
    version: row.version,
    seq,
    step,
    task,
    actor,
    action,
    outcome,
    ...(offer && {
      people: offer.holders,
      title: offer.spec && taskTitleOf(offer.spec),
      link: `${run.engine.baseUrl}/tasks/${task}`,
    }),
  };
  return JSON.stringify({ type, timestamp: at, data });
}
