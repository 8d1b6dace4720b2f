import { parse as parseLosslessly } from 'lossless-json';
import { Agent, errors } from 'undici';
import type { Collection } from '../../engine/collection.ts';
import type { CallOutcome, OutgoingCall } from '../../engine/transport.ts';
import type { Json } from '../../kernel/json.ts';
import { HTTP_STEP_TIMEOUT_MS, MAX_HTTP_ANSWER_BYTES, MAX_REDIRECTS } from '../../kernel/limits.ts';
import { isKeptExactly } from '../../kernel/parse-json.ts';
import { messageOf } from '../../kernel/refusal.ts';
import { HTTP_TRANSPORT, type HttpAnswer, type HttpRequest } from '../../languages/shared/http.ts';
import type { Core } from '../core.ts';
import type { Sealed } from '../secrets/vault.ts';
import { isPassing } from '../soap/answer.ts';

export type Connection = { url: string; headerNames: string[]; headers: Sealed<Record<string, string>> };

const agent = new Agent({ maxResponseSize: MAX_HTTP_ANSWER_BYTES });

/** The systems that HTTP steps may call, and the outbox's transport to them. */
export class Connections {
  readonly collection: Collection<Connection>;
  readonly #core: Core;

  constructor(core: Core) {
    this.#core = core;
    this.collection = core.engine.catalog.collection('connections');
    core.engine.outbox.transports.set(HTTP_TRANSPORT, (call) => this.#send(call));
  }

  /** What it says of a failure is shown to the people in the case, so that quotes neither an address nor an answer. */
  async #send({ id, request, signal }: OutgoingCall): Promise<CallOutcome> {
    const { connection: name, method, path, body, key = id, attempts, backoffMs } = request as HttpRequest;
    const connection = this.collection.get(name);
    if (!connection) return { failure: `There is no connection "${name}".` };
    const it = `The connection "${name}"`;
    const again = (retry: string): CallOutcome => ({ retry, attempts, firstPauseMs: backoffMs });
    const options = {
      method,
      headers: {
        accept: 'application/json',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...this.#core.vault.open(connection.headers),
        'idempotency-key': key,
      },
      body: JSON.stringify(body),
      signal: AbortSignal.any([signal, AbortSignal.timeout(HTTP_STEP_TIMEOUT_MS)]),
    };
    const { origin } = new URL(connection.url);
    try {
      let url = new URL(connection.url.replace(/\/$/, '') + path);
      for (let redirects = 0; url.origin === origin && redirects <= MAX_REDIRECTS; redirects++) {
        const {
          statusCode: status,
          headers,
          body: answer,
        } = await agent.request({ origin, path: url.pathname + url.search, ...options });
        const text = await answer.text();
        if (status < 300) return answerOf(it, status, text);
        if (isPassing(status)) return again(`${it} answered with status ${status}.`);
        // Other redirects would turn a request that changes something into one that only reads.
        const isFollowed = [307, 308].includes(status) || (method === 'GET' && status < 400);
        if (!isFollowed || typeof headers.location !== 'string')
          return { failure: `${it} answered with status ${status}.` };
        url = new URL(headers.location, url);
      }
      return { failure: `${it} redirected the call to another origin, or too often. That is not followed.` };
    } catch (error) {
      if (error instanceof errors.ResponseExceededMaxSizeError)
        return { failure: `${it} answered with more than ${MAX_HTTP_ANSWER_BYTES} bytes.` };
      const { code, name: kind } = error as NodeJS.ErrnoException;
      return again(`${it} gave no answer: ${typeof code === 'string' ? code : kind}.`);
    }
  }
}

/** A number with more digits than a case can keep, such as a long id, comes as text. An answer that is no JSON does too. */
function answerOf(it: string, status: number, text: string): CallOutcome {
  const parseNumber = (digits: string): Json => (isKeptExactly(digits) ? Number(digits) : digits);
  let body: Json = text === '' ? null : text;
  try {
    if (/^\s*[[{"\d-]/.test(text))
      body = parseLosslessly(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue }) as Json;
  } catch (error) {
    if (error instanceof RangeError)
      return { failure: `${it} gave an answer that cannot be read: ${messageOf(error)}` };
  }
  return { answer: { status, body } satisfies HttpAnswer };
}
