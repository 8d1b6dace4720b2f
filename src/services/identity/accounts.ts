import type { Collection, Index } from '../../engine/collection.ts';
import { sha256 } from '../../kernel/hash.ts';
import type { Core } from '../core.ts';
import type { Conflict } from '../people/conflicts.ts';
import { folded } from '../people/directory.ts';

/** What a provider's token says of an account, by which its person is found whichever comes first, SCIM or a sign-in. */
export type AccountNames = {
  /** Each may be what SCIM sends as `externalId`. */
  ids?: string[];
  /** Addresses and user names that the provider vouches for. */
  verified?: string[];
  /** Those that their owner may have chosen. They let nobody in, and can only shut this account out. */
  claimed?: string[];
};

export type Account = AccountNames & {
  issuer: string;
  person: string;
  /** Had just changed the address by which the account was matched. */
  issuedBy?: string;
};

/** What a provider knows a person by. A removed person stays in the directory, inactive, for the history's sake. */
export type Provisioned = {
  userName: string;
  externalId?: string;
  name?: Partial<Record<'formatted' | 'givenName' | 'familyName', string | null>>;
  /** The names of the person's attributes that the provider has set. */
  attributes?: string[];
  isRemoved?: true;
};
type ScimNames = Pick<Provisioned, 'userName' | 'externalId'> & { email?: string };

const BY_ID: Index<Account> = ({ ids = [] }) => [...new Set(ids)];
const BY_PERSON: Index<Account> = ({ person }) => [person];
const BY_NAME: Record<'verified' | 'claimed', Index<Account>> = {
  verified: ({ verified = [] }) => [...new Set(verified)],
  claimed: ({ verified = [], claimed = [] }) => [...new Set([...verified, ...claimed])],
};
const BY_EXTERNAL_ID: Index<Provisioned> = ({ externalId }) => (externalId === undefined ? [] : [externalId]);
const BY_USER_NAME: Index<Provisioned> = ({ userName, isRemoved }) => (isRemoved ? [] : [folded(userName)]);

export function signOnAccounts({ engine }: Core): Collection<Account> {
  return engine.catalog.collection('sign-on-accounts');
}

export function provisionedUsers({ engine }: Core): Collection<Provisioned> {
  return engine.catalog.collection('scim-users');
}

export function accountKey(issuer: string, subject: string): string {
  return sha256(JSON.stringify([issuer, subject]));
}

function accountsUnder(core: Core, index: Index<Account>, keys: string[]): Account[] {
  const accounts = signOnAccounts(core);
  return keys.flatMap((key) => accounts.lookUp(index, key)).flatMap((name) => accounts.get(name) ?? []);
}

export function accountsWithIds(core: Core, ids: string[]): Account[] {
  return accountsUnder(core, BY_ID, ids);
}

export function accountsOf(core: Core, person: string): Account[] {
  return accountsUnder(core, BY_PERSON, [person]);
}

/** Active people first, and those who were removed last. Among equals, the latest. */
function bestFirst(core: Core, ids: readonly string[]): string[] {
  const rank = (id: string): number =>
    provisionedUsers(core).get(id)?.isRemoved ? 2 : core.directory.person(id)?.active ? 0 : 1;
  return ids.toReversed().sort((one, other) => rank(one) - rank(other));
}

export function withExternalId(core: Core, externalId: string): string[] {
  return bestFirst(core, provisionedUsers(core).lookUp(BY_EXTERNAL_ID, externalId));
}

/** In any letter case, and not those who were removed. */
export function withUserName(core: Core, userName: string): string[] {
  return bestFirst(core, provisionedUsers(core).lookUp(BY_USER_NAME, folded(userName)));
}

/** The people who have only signed in, and not been provisioned, with an account that this SCIM user names. */
export function signedInAs(core: Core, user: ScimNames, trust: 'verified' | 'claimed'): string[] {
  const { externalId, userName, email } = user;
  const names = [userName, email].flatMap((name) => (name ? folded(name) : []));
  const bySubject = externalId && signOnAccounts(core).get(accountKey(core.settings.oidcIssuer ?? '', externalId));
  const people = [
    ...(bySubject ? [bySubject] : []),
    ...accountsWithIds(core, externalId === undefined ? [] : [externalId]),
    ...accountsUnder(core, BY_NAME[trust], names),
  ].map(({ person }) => person);
  return [...new Set(people)].filter((person) => !provisionedUsers(core).get(person));
}

/** The provisioned people whom an account names, best first. */
export function provisionedAs(core: Core, { ids = [], verified = [] }: AccountNames): string[] {
  return [
    ...ids.flatMap((id) => withExternalId(core, id).slice(0, 1)),
    ...verified.flatMap((name) => withUserName(core, name).slice(0, 1)),
  ];
}

/** People whom SCIM and a sign-in each added, before the two were told to be one. */
export function accountTwins(core: Core): Conflict[] {
  return [...signOnAccounts(core).values()].flatMap((account): Conflict[] => {
    const [twin] = provisionedUsers(core).get(account.person) ? [] : provisionedAs(core, account);
    const people = twin === undefined ? [] : [account.person, twin];
    const areActive = people.length > 0 && people.every((id) => core.directory.person(id)?.active);
    return areActive ? [{ kind: 'same-account', people }] : [];
  });
}
