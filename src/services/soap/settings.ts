import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import type { Catalog } from '../../engine/catalog.ts';
import type { Collection } from '../../engine/collection.ts';
import type { Work } from '../../engine/work.ts';
import type { Caller, DirectoryView } from '../../kernel/directory.ts';
import { messageOf, Refusal } from '../../kernel/refusal.ts';
import type { People } from '../../kernel/task.ts';
import type { Sealed, Vault } from '../secrets/vault.ts';
import type { TlsOptions } from './post.ts';
import type { UsernameToken } from './security.ts';

type EndpointSettings = {
  /** It needs no credentials. */
  public?: boolean;
  /** Where it is served, besides its standard path. */
  path?: string;
};

export type Credentials = { username: string; password: string } | { token: string };

/** The last two are WS-Security's UsernameToken. */
export const SCHEMES = ['basic', 'bearer', 'passwordText', 'passwordDigest'] as const;
type Scheme = (typeof SCHEMES)[number];

type SealedCredentials = { origin: string; scheme: Scheme; secret: Sealed<Credentials> };

type TlsSettings = { certificate?: string; key?: string; passphrase?: string; authority?: string };
type SealedTls = Pick<TlsSettings, 'certificate' | 'authority'> & {
  origin: string;
  secret?: Sealed<Pick<TlsSettings, 'key' | 'passphrase'>>;
};

export type PartnerSettings = {
  address?: string;
  /** Sent only to the origin for which they were given, wherever a later version or a message points. */
  credentials?: SealedCredentials;
  /** For one origin too. */
  tls?: SealedTls;
  timestamp?: boolean;
  addressing?: boolean;
  mtom?: boolean;
  timeoutMs?: number;
  retries?: number;
};

/** `port` is written `Service/Port`. */
export type PortName = { deployment: string; port: string };

/** What operators have set. It belongs to a deployment's name, and so holds for all its versions. */
export class SoapSettings {
  readonly grants: Collection<People>;
  readonly endpoints: PortCollection<EndpointSettings>;
  readonly partners: PortCollection<PartnerSettings>;
  readonly customPaths: () => ReadonlyMap<string, PortName>;
  readonly #directory: DirectoryView;

  constructor(catalog: Catalog, directory: DirectoryView) {
    const endpoints = catalog.collection<PortName & EndpointSettings>('soap-endpoints');
    this.#directory = directory;
    this.grants = catalog.collection('soap-grants');
    this.endpoints = new PortCollection(endpoints);
    this.partners = new PortCollection(catalog.collection('soap-partners'));
    this.customPaths = endpoints.derive(
      () => new Map([...endpoints.values()].flatMap((entry) => (entry.path ? [[entry.path, entry]] : []))),
    );
  }

  isGranted(deployment: string, { id, admin }: Caller): boolean {
    const { users = [], roles = [] } = this.grants.get(deployment) ?? {};
    return admin || users.includes(id) || this.#directory.rolesOf(id).some((role) => roles.includes(role));
  }
}

class PortCollection<Value extends object> {
  readonly #collection: Collection<PortName & Value>;

  constructor(collection: Collection<PortName & Value>) {
    this.#collection = collection;
  }

  get({ deployment, port }: PortName): Partial<Value> {
    return this.#collection.get(`${deployment}/${port}`) ?? {};
  }

  set(work: Work, { deployment, port }: PortName, value: Value): void {
    this.#collection.set(work, `${deployment}/${port}`, { ...value, deployment, port });
  }
}

export function sealCredentials(
  vault: Vault,
  { origin, ...given }: Credentials & { origin: string; scheme?: Scheme },
): SealedCredentials {
  const { scheme = 'token' in given ? 'bearer' : 'basic', ...credentials } = given;
  return { origin, scheme, secret: vault.seal(credentials) };
}

/** As an HTTP header, or for WS-Security. */
export function openCredentials(
  vault: Vault,
  sealed?: SealedCredentials,
): { authorization?: string; token?: UsernameToken } {
  if (!sealed) return {};
  const credentials = vault.open(sealed.secret);
  if ('token' in credentials) return { authorization: `Bearer ${credentials.token}` };
  if (sealed.scheme !== 'basic') return { token: { ...credentials, isDigest: sealed.scheme === 'passwordDigest' } };
  return {
    authorization: `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64')}`,
  };
}

/** Refuses what no connection could be made with. */
export function sealTls(
  vault: Vault,
  origin: string,
  { certificate, key, passphrase, authority }: TlsSettings,
): SealedTls {
  try {
    for (const pem of [certificate, authority]) if (pem !== undefined) new X509Certificate(pem);
    createSecureContext({ cert: certificate, key, passphrase });
  } catch (error) {
    const needs = 'They must be in PEM, and the key must belong to the certificate and open with the passphrase.';
    throw new Refusal('invalid', `The certificates and key cannot be used. ${needs} (${messageOf(error)})`, {
      reason: 'bad-certificate',
    });
  }
  return { origin, certificate, authority, secret: key === undefined ? undefined : vault.seal({ key, passphrase }) };
}

export function openTls(vault: Vault, { certificate, authority, secret }: SealedTls): TlsOptions {
  return { cert: certificate, ca: authority, ...(secret && vault.open(secret)) };
}
