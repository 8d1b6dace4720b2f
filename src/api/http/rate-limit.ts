import type { Server } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { MAX_REQUESTS_PER_WINDOW, MAX_REQUESTS_UNDER_WAY, RATE_WINDOW_MS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { callerKeyOf, Holdings } from './callers.ts';
import { FairShare } from './fair-share.ts';

/** A whole fleet of workers may wait there with one token. Waiting claims have a limit of their own. */
const CLAIM_ROUTE = '/api/workers/:id/claim';

/** Limits how fast each caller sends, and how much of the queue of commands they can fill ahead of the others. */
export function rateLimit(
  server: Server,
  queued: () => number,
): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  const seconds = RATE_WINDOW_MS / 1000;
  const rate = new RateLimiterMemory({ points: MAX_REQUESTS_PER_WINDOW, duration: seconds });
  const underWay = new Holdings();
  const share = new FairShare(server, queued, underWay);
  return async (request, reply) => {
    const { url } = request.routeOptions;
    // A probe may share its address with a flood, and a failed probe restarts the server.
    if (url?.startsWith('/health/')) return;
    const caller = callerKeyOf(request);
    await rate.consume(caller).catch(({ msBeforeNext }: RateLimiterRes) => {
      const message = `One caller may send ${MAX_REQUESTS_PER_WINDOW} requests in ${seconds} seconds.`;
      throw new Refusal('too-many', message, { retryAfter: Math.max(1, Math.ceil(msBeforeNext / 1000)) });
    });
    if (url === CLAIM_ROUTE || reply.raw.destroyed) return;
    if (underWay.of(caller) >= MAX_REQUESTS_UNDER_WAY) {
      throw new Refusal('too-many', `One caller may have ${MAX_REQUESTS_UNDER_WAY} requests under way.`);
    }
    underWay.add(caller, 1);
    reply.raw.once('close', () => underWay.add(caller, -1));
    const turn = share.turnOf(caller);
    if (!turn) return;
    await turn;
    // Nothing has been done for it yet, and nobody waits for it any more.
    if (reply.raw.destroyed) reply.hijack();
  };
}
