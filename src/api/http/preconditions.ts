import type { IncomingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { sha256 } from '../../kernel/hash.ts';
import { canonicalJson, type Json } from '../../kernel/json.ts';
import { Refusal } from '../../kernel/refusal.ts';

/** The headers of a call that replaces a setting, by which two editors do not overwrite each other. */
export const preconditions = z.looseObject({
  'if-match': z.string().optional().describe('The ETag that was read. If it has changed since, the answer is 412.'),
  'if-none-match': z.literal('*').optional().describe('If it exists already, the answer is 412.'),
});

/** The member by which each item of a list gives its ETag. */
export const etag = z.string().describe('For If-Match.');
/** What was read may be sent back whole. */
export const ignored = z.unknown().optional().describe('Ignored.');

/** The catalog's values never change in place, and a table's tag takes long to work out. */
const etags = new WeakMap<object, string>();

export function etagOf(stored: Json): string {
  const compute = (): string => `"${sha256(canonicalJson(stored)).slice(0, 32)}"`;
  if (typeof stored !== 'object' || stored === null) return compute();
  const tag = etags.get(stored) ?? compute();
  etags.set(stored, tag);
  return tag;
}

/** Repeats an answer's `etag` as its header. */
export function tagged<Answer extends { etag?: string }>(reply: FastifyReply, answer: Answer): Answer {
  if (answer.etag) reply.header('etag', answer.etag);
  return answer;
}

/** Only inside `Engine.configure`, where nobody else can change `stored`. `what` is such as `The role "hr"`. */
export function requireUnchanged(what: string, stored: Json | undefined, headers: IncomingHttpHeaders): void {
  if (stored !== undefined && headers['if-none-match'])
    throw new Refusal('precondition', `${what} exists already.`, { reason: 'exists' });
  const wanted = headers['if-match'];
  // A proxy that compresses marks a tag as weak, though it stands for the same content.
  if (wanted === undefined || (stored !== undefined && (wanted === '*' || wanted.includes(etagOf(stored))))) return;
  throw new Refusal('precondition', `${what} has been changed since it was read. Read it again.`, { reason: 'stale' });
}
