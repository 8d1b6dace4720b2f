import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyRequest,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { AuditEntry } from '../engine/audit.ts';
import { type Once, onceFor } from '../engine/idempotency.ts';
import type { JsonObject } from '../kernel/json.ts';
import { MAX_IDEMPOTENCY_KEY_CHARACTERS, MAX_PAGE_ITEMS } from '../kernel/limits.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { Identity, Scope } from '../services/people/tokens.ts';
import type { Services } from '../services/services.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Adds the routes of one area. A route decodes, authorises, calls a service, and encodes. */
export type Routes = (app: Api, services: Services) => void | Promise<void>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Default: any active person. A public route gets the anonymous caller when there are no valid credentials. */
    access?: 'public' | 'owners' | 'admin';
    /** Tokens of these narrow scopes may call it too, whoever they belong to. */
    scopes?: Scope[];
    /**
     * It is open to any active person, and does nothing outside one command, whose `admit` checks the token against the
     * catalog as it is then. That spares PostgreSQL a query for each request.
     */
    rechecksInCommit?: true;
    /** Its numbers are readings, not records, and Java prints some floats with a digit too many. They may be rounded. */
    takesMeasurements?: true;
  }
  interface FastifyRequest {
    caller: Identity;
    /** The catalog's `version` under which its token was found good, on a route that `rechecksInCommit`. */
    identifiedAt?: number;
  }
}

export const ADMIN = { access: 'admin' } as const;
/** Administrators, and those who own some flow. The route must see to it that they reach only their own. */
export const OWNERS = { access: 'owners' } as const;
export const PUBLIC = { access: 'public' } as const;
export const RECHECKED = { rechecksInCommit: true } as const;

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_ITEMS).default(50),
  cursor: z.string().min(1).max(500).optional(),
});

/** For a list that is short, and of little use in part. */
export const longPageQuery = pageQuery.extend({ limit: pageQuery.shape.limit.unwrap().default(MAX_PAGE_ITEMS) });

export function pageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const idParams = z.object({ id: z.string() });
export const nameParams = z.object({ name: z.string() });
export const noContent = { 204: z.undefined().describe('Done') };

/** The request's Idempotency-Key, if it has one. */
export function onceOf({ headers, caller, method, url, body }: FastifyRequest): Once | undefined {
  const key = headers['idempotency-key'];
  if (typeof key !== 'string' || method !== 'POST') return undefined;
  if (key.length === 0 || key.length > MAX_IDEMPOTENCY_KEY_CHARACTERS) {
    throw new Refusal('malformed', `An Idempotency-Key has 1 to ${MAX_IDEMPOTENCY_KEY_CHARACTERS} characters.`);
  }
  const content = body instanceof Uint8Array ? body : Buffer.from(JSON.stringify(body) ?? '');
  return onceFor(caller.id, key, Buffer.concat([Buffer.from(`${url}\n`), content]));
}

/** What `Engine.configure` needs to know of a request. */
export function changeBy(
  request: FastifyRequest,
  action: string,
  target: string,
  detail?: JsonObject,
): AuditEntry & { once?: Once } {
  return { actor: request.caller, action, target, detail, once: onceOf(request) };
}
