import { randomBytes } from 'node:crypto';
import type { Catalog } from '../../engine/catalog.ts';
import type { Collection } from '../../engine/collection.ts';
import type { Work } from '../../engine/work.ts';
import type { Caller, Person } from '../../kernel/directory.ts';
import { sha256 } from '../../kernel/hash.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { AccessNotices } from './access-notices.ts';
import type { Directory } from './directory.ts';

/** `all` is whatever its person may do, and `read` the same without changes. The rest each open one small door. */
export const SCOPES = ['all', 'read', 'worker', 'agent', 'placement', 'metrics', 'scim'] as const;
export type Scope = (typeof SCOPES)[number];

/** These give no more than their person has, so anyone may make them for themselves. */
export const PERSONAL_SCOPES: readonly Scope[] = ['all', 'read'];
export const ANY_JOB_TYPE = '*';

/** A token of the scope `worker` takes only jobs of its `jobTypes`. */
type Reach = { scope: Scope; jobTypes?: string[]; expiresAt?: number };
type TokenFields = Reach & { label?: string };
/** The other people who could have kept a token: whoever made it, and the keepers of a token that it was made with. */
type Kept = { keepers?: string[] };
export type Token = TokenFields & Kept & { id: string; user: string; createdAt: number; issuedBy: string | null };
export type Identity = Caller & Reach & Kept;

/** One from 0.1.0 names only its maker. */
function keepersOf({ keepers, issuedBy }: Token): string[] {
  return keepers ?? (issuedBy ? [issuedBy] : []);
}

export const TOKEN_ADMINISTRATOR: Identity = { id: '@admin', admin: true, scope: 'all' };

/** API tokens. They are long and random, so a fast hash is enough to keep them out of the database. */
export class Tokens {
  /** Each hears of the tokens that stop because `keeper` is no longer an active administrator. */
  readonly onStop: ((work: Work, keeper: Person, stopped: Token[]) => void)[] = [];
  readonly #byHash: Collection<Token>;
  readonly #directory: Directory;
  readonly #notices: AccessNotices;
  readonly #adminTokenHash?: string;

  constructor(catalog: Catalog, directory: Directory, notices: AccessNotices, adminToken?: string) {
    this.#byHash = catalog.collection('tokens');
    this.#directory = directory;
    this.#notices = notices;
    this.#adminTokenHash = adminToken ? sha256(adminToken) : undefined;
  }

  identify(secret: string, now: number): Identity | undefined {
    const hash = sha256(secret);
    if (hash === this.#adminTokenHash) return TOKEN_ADMINISTRATOR;
    const token = this.#byHash.get(hash);
    if (!token || !this.#works(token, now)) return undefined;
    return {
      id: token.user,
      admin: this.#directory.requirePerson(token.user).admin,
      scope: token.scope,
      jobTypes: token.jobTypes,
      expiresAt: token.expiresAt,
      ...(token.issuedBy && { issuedBy: token.issuedBy }),
      keepers: keepersOf(token),
    };
  }

  #works(token: Token, now: number): boolean {
    const { user, expiresAt = Number.POSITIVE_INFINITY } = token;
    return this.#directory.person(user)?.active === true && expiresAt > now && !this.isStopped(token);
  }

  /** Only an administrator may act as others, so a token works only while all who could have kept it are. */
  isStopped(token: Token): boolean {
    return keepersOf(token).some((id) => {
      const keeper = this.#directory.person(id);
      return keeper !== undefined && !(keeper.active && keeper.admin);
    });
  }

  find(secret: string): Token | undefined {
    return this.#byHash.get(sha256(secret));
  }

  /** The working tokens of others that would stop with this person. */
  keptBy(person: string, now: number): Token[] {
    return [...this.#byHash.values()].filter((token) => keepersOf(token).includes(person) && this.#works(token, now));
  }

  /** Only inside `Engine.configure`, with a person as they are about to be. */
  tellOfStops(work: Work, person: Person): void {
    if (!this.#directory.person(person.id)?.admin || (person.active && person.admin)) return;
    const stopped = this.keptBy(person.id, work.now);
    if (stopped.length > 0) for (const listener of this.onStop) listener(work, person, stopped);
  }

  of(user: string): Token[] {
    return [...this.#byHash.values()].filter((token) => token.user === user);
  }

  /** Only inside `Engine.configure`. The secret is given this once. */
  issue(work: Work, actor: Caller & Kept, person: Person, fields: TokenFields): { token: Token; secret: string } {
    const secret = `lc_${randomBytes(32).toString('base64url')}`;
    const issuedBy = this.#notices.tell(work, actor, person, 'token') ?? null;
    const keepers = [...new Set([actor.id, ...(actor.keepers ?? [])])].filter((id) => id !== person.id);
    const token = {
      ...fields,
      id: randomBytes(8).toString('hex'),
      user: person.id,
      createdAt: work.now,
      issuedBy,
      keepers,
    };
    this.#byHash.set(work, sha256(secret), token);
    return { token, secret };
  }

  requireHash(user: string, id: string): string {
    const [hash] = [...this.#byHash.entries()].find(([, token]) => token.user === user && token.id === id) ?? [];
    if (hash === undefined) throw new Refusal('not-found', `"${user}" has no token "${id}".`);
    return hash;
  }

  /** Only inside `Engine.configure`. */
  revoke(work: Work, user: string, id: string): void {
    this.#byHash.set(work, this.requireHash(user, id), undefined);
  }
}
