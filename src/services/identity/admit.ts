import { isDeepStrictEqual } from 'node:util';
import { audit } from '../../engine/audit.ts';
import type { Person } from '../../kernel/directory.ts';
import { sha256 } from '../../kernel/hash.ts';
import { isJsonObject } from '../../kernel/json.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Core } from '../core.ts';
import { folded } from '../people/directory.ts';
import { type DirectoryEdit, editDirectory } from '../people/edit.ts';
import { personFieldsSchema } from '../people/schemas.ts';
import {
  type Account,
  type AccountNames,
  accountKey,
  accountsOf,
  accountsWithIds,
  provisionedAs,
  provisionedUsers,
  signOnAccounts,
} from './accounts.ts';
import type { Claims } from './provider.ts';

const SIGN_ON = { id: '@sign-on', admin: false };
const NO_ACCOUNT = 'You have no account here yet. Ask an administrator to add you.';

/** Finds or makes the person behind a provider's account, and brings their mapped roles up to date. */
export async function admit(core: Core, claims: Claims): Promise<Account> {
  const { directory, settings, log } = core;
  const accounts = signOnAccounts(core);
  const key = accountKey(claims.iss, claims.sub);
  const names = namesOf(claims, settings.oidcIdClaim);
  const groups = groupsOf(claims, settings.oidcGroupsClaim);
  const mapped = groups ? settings.oidcRoles : [];
  if (mapped.length < settings.oidcRoles.length)
    log.warn(
      { subject: claims.sub },
      "the provider left this account's groups out of its token, so its roles stay as they are",
    );
  const granted = new Set(mapped.filter(([group]) => groups?.includes(group)).map(([, role]) => role));
  const rolesToChange = (person: string): string[] =>
    mapped.map(([, role]) => role).filter((role) => granted.has(role) !== directory.rolesOf(person).includes(role));

  /** Nothing, for someone who is to be added. */
  const findPerson = (): string | undefined => {
    const linked = accounts.get(key);
    const person = linked === undefined ? firstMatch(core, claims.iss, names) : laterMatch(core, linked, names);
    if (person !== undefined && !directory.person(person)?.active)
      throw new Refusal('forbidden', 'Your account has been deactivated.');
    // A provider may sign in many people who have no business here.
    if (person === undefined && granted.size === 0)
      throw new Refusal('forbidden', groups ? NO_ACCOUNT : `The provider did not list your groups. ${NO_ACCOUNT}`);
    return person;
  };

  // Only a change takes the lock that holds up every node.
  const [found, stored] = [findPerson(), accounts.get(key)];
  const isCurrent = stored && isDeepStrictEqual(stored, { ...stored, ...names, person: found });
  if (isCurrent && rolesToChange(stored.person).length === 0) return stored;

  return editDirectory(
    core,
    { actor: SIGN_ON, action: 'account.synchronised', target: claims.sub },
    async (edit, work) => {
      const person = findPerson() ?? addPerson(edit, claims, names);
      const before = accounts.get(key);
      const issuedBy =
        before?.person === person ? before.issuedBy : await core.accessNotices.issuerOfAddress(work, person);
      const account = { issuer: claims.iss, person, issuedBy, ...names };
      accounts.set(work, key, account);
      const roles = rolesToChange(person);
      for (const role of roles) edit.setMembership(role, person, granted.has(role));
      if (roles.length > 0)
        audit(work, { actor: SIGN_ON, action: 'user.roles-mapped', target: person, detail: { roles: [...granted] } });
      return account;
    },
  );
}

function namesOf(claims: Claims, idClaim: string): Required<AccountNames> {
  const texts = (...values: unknown[]): string[] => [
    ...new Set(values.filter((value): value is string => typeof value === 'string' && value !== '')),
  ];
  // In Entra ID, which alone sends these two claims, only the tenant's administrators can set a member's user name.
  const isTenantMember =
    claims.tid !== undefined && claims.oid !== undefined && (claims.idp ?? claims.iss) === claims.iss;
  const userName = claims.upn ?? claims.preferred_username;
  return {
    ids: texts(claims[idClaim], claims.tid !== undefined && claims.oid),
    verified: texts(verifiedAddress(claims), isTenantMember && userName).map(folded),
    claimed: texts(claims.email, userName).map(folded),
  };
}

/** Nothing, if the provider says that they were too many for the token. */
function groupsOf(claims: Claims, claim: string): unknown[] | undefined {
  const areElsewhere = (isJsonObject(claims._claim_names) && claim in claims._claim_names) || Boolean(claims.hasgroups);
  return claims[claim] === undefined && areElsewhere ? undefined : [claims[claim]].flat();
}

/**
 * The person who was provisioned under this account's id, or else the only one with a name that the provider vouches
 * for. Nobody gets a second account this way, or whoever can change those could sign in as them.
 */
function firstMatch(core: Core, issuer: string, { ids, verified }: Required<AccountNames>): string | undefined {
  const { directory } = core;
  // Entra ID gives an account another subject for each application, so one that is registered anew meets old people.
  const same = accountsWithIds(core, ids).find((account) => account.issuer === issuer);
  if (same) return same.person;

  const withName = (name: string): Person[] => [
    ...directory.everWithAddress(name),
    ...(name.includes('@') ? directory.withId(name) : []),
  ];
  const [provisioned] = provisionedAs(core, { ids });
  const named = (): string[] => [
    ...provisionedAs(core, { verified }),
    ...verified.flatMap(withName).map(({ id }) => id),
  ];
  const candidates = provisioned === undefined ? [...new Set(named())] : [provisioned];
  const isFree = (person: string): boolean => !hasAccountAt(core, issuer, person);
  const [person, rival] = candidates.filter((id) => directory.person(id)?.active);
  if (person === undefined) return provisioned ?? candidates.find(isFree);
  if (rival === undefined && isFree(person)) return person;
  throw new Refusal(
    'forbidden',
    'You have no account here, and someone else has your address or id. Ask an administrator.',
  );
}

/** The account's own person, unless that is the twin of someone provisioned and one of the two has been deactivated. */
function laterMatch(core: Core, { issuer, person }: Account, names: AccountNames): string {
  const [twin] = provisionedUsers(core).get(person) ? [] : provisionedAs(core, names);
  if (twin === undefined || hasAccountAt(core, issuer, twin)) return person;
  return [person, twin].every((id) => core.directory.person(id)?.active) ? person : twin;
}

function hasAccountAt(core: Core, issuer: string, person: string): boolean {
  return accountsOf(core, person).some((account) => account.issuer === issuer);
}

function verifiedAddress({ email, email_verified }: Claims): string | undefined {
  return email_verified === true ? personFieldsSchema.shape.email.safeParse(email).data : undefined;
}

function addPerson(edit: DirectoryEdit, claims: Claims, { verified }: Required<AccountNames>): string {
  // Not a name that people choose themselves: a flow or a manager field may name someone still to come.
  const id = edit.freeId(verified[0] ?? `sso-${sha256(claims.sub).slice(0, 12)}`);
  const { name, language } = personFieldsSchema.shape;
  edit.putPerson(id, {
    name: name.safeParse(claims.name).data ?? id,
    email: verifiedAddress(claims),
    language: language.safeParse(claims.locale).data,
  });
  return id;
}
