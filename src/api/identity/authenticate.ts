import type { FastifyRequest } from 'fastify';
import { Refusal } from '../../kernel/refusal.ts';
import { ownedFlows } from '../../services/cases/ownership.ts';
import type { Identity } from '../../services/people/tokens.ts';
import type { Services } from '../../services/services.ts';
import { sessionSecretOf } from './session-cookie.ts';

const CSRF_HEADER = 'x-leafcutter-csrf';
const SHOWN_USER_HEADER = 'x-leafcutter-user';

export const ANONYMOUS: Identity = { id: '@anonymous', admin: false, scope: 'read' };

/** Sets `request.caller`, and refuses a caller whom the route's `access` and `scopes` do not admit. */
export async function authenticate(services: Services, request: FastifyRequest): Promise<void> {
  const { database, catalog } = services.engine;
  const { access = request.is404 ? 'public' : undefined, scopes = [], rechecksInCommit } = request.routeOptions.config;
  const { authorization } = request.headers;
  const known = rechecksInCommit && authorization !== undefined && identify(services, authorization);
  if (known && known.scope === 'all') {
    request.caller = known;
    request.identifiedAt = catalog.version;
    return;
  }
  // Another node may have just revoked this token, or deployed what is asked for.
  if (database.dialect === 'postgres' && (authorization || request.url.startsWith('/api/'))) await catalog.refresh();
  const identity =
    authorization === undefined ? await identifyBrowser(services, request) : identify(services, authorization);
  const isAdmitted = identity && (identity.scope === 'all' || (identity.scope === 'read' && isReading(request)));

  if (identity && scopes.includes(identity.scope)) request.caller = identity;
  else if (access === 'public') request.caller = isAdmitted ? identity : ANONYMOUS;
  else if (!identity) throw notAuthenticated(services, authorization);
  else if (!isAdmitted)
    throw new Refusal('forbidden', `A token with the scope "${identity.scope}" cannot make this call.`);
  else if (access === 'admin' && !identity.admin) throw new Refusal('forbidden', 'Only an administrator may do this.');
  else if (access === 'owners' && !identity.admin && ownedFlows(services.engine, identity).length === 0)
    throw new Refusal('forbidden', 'Only an administrator, or the owner of a flow, may do this.');
  else request.caller = identity;
}

/** For the `admit` of a route that `rechecksInCommit`. */
export function recheck(services: Services, request: FastifyRequest): () => void {
  const {
    headers: { authorization },
    caller,
    identifiedAt,
  } = request;
  return () => {
    if (authorization === undefined) return;
    if (identifiedAt === services.engine.catalog.version && caller.expiresAt === undefined) return;
    const identity = identify(services, authorization);
    if (!identity) throw notAuthenticated(services, authorization);
    // Nothing else about a token can change.
    caller.admin = identity.admin;
  };
}

function notAuthenticated({ tokens }: Services, authorization = ''): Refusal {
  const token = tokens.find(secretIn(authorization) ?? '');
  if (token && tokens.isStopped(token))
    return new Refusal(
      'unauthenticated',
      'This token has stopped, because whoever made it is no longer an administrator. Ask for a new one.',
    );
  return new Refusal('unauthenticated', 'Send a valid token as "Authorization: Bearer TOKEN".');
}

/** Another site can make a browser send its cookie, but not a header of our own. */
async function identifyBrowser({ signIn }: Services, request: FastifyRequest): Promise<Identity | undefined> {
  const secret = request.url.startsWith('/api/') ? sessionSecretOf(request) : undefined;
  const identity = secret === undefined ? undefined : await signIn.sessions.identify(secret);
  if (identity && !isReading(request) && request.headers[CSRF_HEADER] === undefined) {
    throw new Refusal('forbidden', `A change made with a session cookie needs the header ${CSRF_HEADER}.`);
  }
  // All windows share the cookie, so one may still show the person who was signed in before.
  const shown = request.headers[SHOWN_USER_HEADER];
  if (identity && shown !== undefined && shown !== encodeURIComponent(identity.id)) {
    throw new Refusal('unauthenticated', 'Someone else has signed in since this page was opened.', {
      reason: 'other-user',
    });
  }
  return identity;
}

function isReading({ method }: FastifyRequest): boolean {
  return method === 'GET' || method === 'HEAD';
}

function identify({ tokens, engine }: Services, authorization: string): Identity | undefined {
  const secret = secretIn(authorization);
  return secret === undefined ? undefined : tokens.identify(secret, engine.database.now());
}

/** Basic carries a token as its password, for SOAP clients that know nothing else. */
function secretIn(authorization: string): string | undefined {
  const [, scheme = '', credentials = ''] = /^(\S+) +(.+)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return credentials;
  if (scheme.toLowerCase() !== 'basic') return undefined;
  const pair = Buffer.from(credentials, 'base64').toString();
  return pair.slice(pair.indexOf(':') + 1);
}
