import { z } from 'zod';
import { MAX_OWN_TOKENS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { countOwnChange } from '../../services/identity/throttle.ts';
import { isoTime, timestamp } from '../../services/json-forms.ts';
import { ACCESS_KINDS } from '../../services/people/access-notices.ts';
import { ANY_JOB_TYPE, type Identity, PERSONAL_SCOPES, SCOPES, type Token } from '../../services/people/tokens.ts';
import { pageByName } from '../../storage/page.ts';
import { ownOrAdministered } from '../people/user-json.ts';
import { changeBy, idParams, noContent, pageQuery, pageSchema, type Routes } from '../routes.ts';
import { recheck } from './authenticate.ts';

const tags = ['Tokens'];
const tokenSchema = z
  .object({
    id: z.string(),
    user: z.string(),
    scope: z.enum(SCOPES),
    jobTypes: z.array(z.string()).optional(),
    label: z.string().optional(),
    issuedBy: z.string().optional().describe('Someone else who made it, or a credential that it was made with.'),
    createdAt: timestamp,
    expiresAt: timestamp.optional(),
    stopped: z
      .literal(true)
      .optional()
      .describe('Someone who could have kept it is no longer an active administrator.'),
  })
  .meta({ id: 'Token' });

const tokenBody = z
  .strictObject({
    scope: z.enum(SCOPES).default('all'),
    jobTypes: z
      .union([z.array(z.string().min(1).max(255)).min(1).max(100), z.literal(ANY_JOB_TYPE).transform((any) => [any])])
      .optional()
      .describe('The types of job that a token of the scope worker may take, or * for all.'),
    label: z.string().max(200).optional(),
    expiresAt: timestamp.optional(),
  })
  .refine(({ scope, jobTypes }) => !jobTypes || scope === 'worker', {
    path: ['jobTypes'],
    error: 'needs the scope worker',
  })
  .refine(({ scope, jobTypes }) => jobTypes || scope !== 'worker', {
    path: ['jobTypes'],
    error: 'a worker token must name its types of job, or * for all',
  });

const noticeSchema = z
  .object({ id: z.string(), at: timestamp, kind: z.enum(ACCESS_KINDS), issuedBy: z.string() })
  .meta({ id: 'AccessNotice' });

function tokenJson(token: Token): z.output<typeof tokenSchema> {
  return {
    ...token,
    issuedBy: token.issuedBy ?? undefined,
    createdAt: isoTime(token.createdAt),
    expiresAt: isoTime(token.expiresAt),
  };
}

/** A token that is lent for a day must not be a way in for ever. An administrator has other ways anyhow. */
function expiryOf(wanted: string | undefined, { admin, expiresAt }: Identity, now: number): number | undefined {
  const latest = admin ? undefined : expiresAt;
  if (wanted === undefined) return latest;
  const time = Date.parse(wanted);
  if (time <= now) throw new Refusal('invalid', 'expiresAt is in the past.', { reason: 'in-the-past' });
  if (latest !== undefined && time > latest)
    throw new Refusal('invalid', `expiresAt is after ${isoTime(latest)}, when the token that makes it expires.`, {
      reason: 'outlives-token',
    });
  return time;
}

export const tokenRoutes: Routes = (app, services) => {
  const { engine, directory, tokens, accessNotices } = services;

  app.post(
    '/api/users/:id/tokens',
    {
      schema: {
        tags,
        summary: 'Make a token, which is shown this once',
        description: 'By an administrator or, with the scope all or read, by that person.',
        params: idParams,
        body: tokenBody,
        response: { 201: tokenSchema.extend({ token: z.string() }) },
      },
    },
    async (request, reply) => {
      const { caller: actor, params, body } = request;
      const person = ownOrAdministered(directory, actor, params.id, 'tokens');
      if (!actor.admin && !PERSONAL_SCOPES.includes(body.scope))
        throw new Refusal('forbidden', `Only an administrator may make a token with the scope "${body.scope}".`);
      if (!actor.admin && tokens.of(person.id).length >= MAX_OWN_TOKENS)
        throw new Refusal('conflict', `You have ${MAX_OWN_TOKENS} tokens. Revoke one first.`, {
          reason: 'too-many-tokens',
          limit: MAX_OWN_TOKENS,
        });
      await countOwnChange(engine, actor);
      // No Idempotency-Key here: its stored answer would hold the secret.
      const { token, secret } = await engine.configure(
        { actor, action: 'token.made', target: person.id, detail: body },
        (work) => {
          // The credential may have been revoked while this waited, and must not leave a successor behind.
          recheck(services, request)();
          return tokens.issue(work, actor, person, { ...body, expiresAt: expiryOf(body.expiresAt, actor, work.now) });
        },
      );
      reply.code(201).header('cache-control', 'no-store');
      return { ...tokenJson(token), token: secret };
    },
  );

  app.get(
    '/api/users/:id/tokens',
    {
      schema: {
        tags,
        summary: "List a person's tokens",
        params: idParams,
        querystring: pageQuery,
        response: { 200: pageSchema(tokenSchema) },
      },
    },
    ({ caller, params, query }) => {
      const person = ownOrAdministered(directory, caller, params.id, 'tokens');
      const items = tokens
        .of(person.id)
        .map((token) => ({ ...tokenJson(token), stopped: tokens.isStopped(token) || undefined }));
      return pageByName(items, query, ({ id }) => id);
    },
  );

  app.delete(
    '/api/users/:id/tokens/:token',
    {
      schema: {
        tags,
        summary: 'Revoke a token, by its id',
        params: idParams.extend({ token: z.string() }),
        response: noContent,
      },
    },
    async (request, reply) => {
      const { token } = request.params;
      const { id } = ownOrAdministered(directory, request.caller, request.params.id, 'tokens');
      // Revoking is never throttled, so only a real token may take the lock that holds up every node.
      tokens.requireHash(id, token);
      await engine.configure(changeBy(request, 'token.revoked', id, { token }), (work) =>
        tokens.revoke(work, id, token),
      );
      reply.code(204);
    },
  );

  app.get(
    '/api/me/access-notices',
    {
      schema: {
        tags,
        summary:
          "List the tokens and password links that others made for the caller, and their changes to the caller's address",
        querystring: pageQuery,
        response: { 200: pageSchema(noticeSchema) },
      },
    },
    async ({ caller, query }) => {
      const { items, next } = await accessNotices.of(engine.database, caller.id, query);
      return {
        items: items.map(({ id, at, kind, issued_by }) => ({ id, at: isoTime(at), kind, issuedBy: issued_by })),
        next,
      };
    },
  );
};
