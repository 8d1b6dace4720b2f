import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { unescape as decode } from 'node:querystring';
import type { ConnectionOptions } from 'node:tls';
import type pg from 'pg';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import { didYouMean } from '../kernel/suggest.ts';

/** The driver reads a URL with one host, and takes every `sslmode` for `verify-full`. This reads it as libpq does. */

/** The parameters, each with the variable that stands in for it. */
const PARAMETERS = new Map([
  ...'host port user password options sslmode sslrootcert sslcert sslkey sslcrl sslnegotiation connect_timeout'
    .split(' ')
    .map((name): [string, string] => [name, `PG${name.toUpperCase()}`]),
  ['dbname', 'PGDATABASE'],
  ['application_name', 'PGAPPNAME'],
  ['channel_binding', 'PGCHANNELBINDING'],
  ['target_session_attrs', ''],
  ['sslpassword', ''],
  ['ssl', ''],
]);

/** For each mode, whether to use TLS, in the order in which to try. */
const SSL_MODES = new Map([
  ['disable', [false]],
  ['allow', [false, true]],
  ['prefer', [true, false]],
  ['require', [true]],
  ['verify-ca', [true]],
  ['verify-full', [true]],
]);

const CONNECT_TIMEOUT_SECONDS = 10;

type Parameter = (name: string) => string | undefined;

/** Never quotes the URL, which may hold a password. */
function refuse(problem: string): never {
  throw new Refusal('invalid', `The PostgreSQL URL ${problem}`);
}

/** Every way to connect that the URL allows, in order: host by host, with and without TLS. */
export function connectionsOf(url: string, environment: NodeJS.ProcessEnv = process.env): pg.ClientConfig[] {
  const given = parametersOf(url);
  const parameter: Parameter = (name) => given.get(name) || environment[PARAMETERS.get(name) ?? ''] || undefined;
  if (!['any', 'read-write', 'primary'].includes(parameter('target_session_attrs') ?? 'any')) {
    refuse('asks for a server that cannot be written to. Remove target_session_attrs.');
  }
  const hosts = (parameter('host') ?? '').split(',');
  const ports = (parameter('port') ?? '').split(',');
  if (ports.length > 1 && ports.length !== hosts.length) refuse(`has ${ports.length} ports for ${hosts.length} hosts.`);
  const seconds = Number(parameter('connect_timeout') ?? CONNECT_TIMEOUT_SECONDS);
  if (!Number.isInteger(seconds)) refuse('needs whole seconds as its connect_timeout.');
  const binding = parameter('channel_binding') ?? 'disable';
  if (!['disable', 'prefer', 'require'].includes(binding))
    refuse('needs disable, prefer or require as its channel_binding.');
  const shared = {
    user: parameter('user'),
    password: parameter('password'),
    database: parameter('dbname'),
    options: parameter('options'),
    application_name: parameter('application_name') ?? 'leafcutter',
    sslnegotiation: parameter('sslnegotiation'),
    enableChannelBinding: binding !== 'disable',
    requiresChannelBinding: binding === 'require',
    connectionTimeoutMillis: (seconds > 0 ? seconds : CONNECT_TIMEOUT_SECONDS) * 1000,
    // After a failover that drops packets, a connection would otherwise look alive for hours.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
  const choices = tlsChoices(parameter, environment.HOME ?? homedir());
  return hosts.flatMap((host, index) => {
    const port = (ports[index] ?? ports[0]) || '5432';
    if (!/^\d{1,5}$/.test(port)) refuse('has a port that is no number. Percent-encode any / ? # in the password.');
    return (host.startsWith('/') ? [false] : choices).map(
      (ssl) => ({ ...shared, host: host || 'localhost', port: Number(port), ssl }) as pg.ClientConfig,
    );
  });
}

function parametersOf(url: string): Map<string, string> {
  const [, credentials = '', authority = '', dbname = '', query = ''] =
    /^postgres(?:ql)?:\/\/(?:([^/?]*)@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(url) ??
    refuse('must start with postgres://');
  const [user = '', ...password] = credentials.split(':');
  const servers = authority.split(',').map((server) => /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/s.exec(server) ?? []);
  const host = servers.map(([, ipv6, name]) => ipv6 ?? name).join();
  const port = servers.map(([, , , number]) => number).join();
  const parts = Object.entries({
    user,
    password: password.join(':'),
    host,
    port: /[^,]/.test(port) ? port : '',
    dbname,
  });
  const given = new Map(parts.map(([name, value]) => [name, decode(value)]));
  for (const pair of query.split('&').filter(Boolean)) {
    const [name = '', ...value] = pair.split('=').map((text) => decode(text));
    if (!PARAMETERS.has(name))
      refuse(`has the unknown parameter "${name}".${didYouMean(name, [...PARAMETERS.keys()])}`);
    given.set(name, value.join('='));
  }
  return given;
}

function tlsChoices(parameter: Parameter, home: string): (ConnectionOptions | false)[] {
  const trustsSystem = parameter('sslrootcert') === 'system';
  const bySwitch = { true: 'verify-full', 1: 'verify-full', false: 'disable', 0: 'disable' }[parameter('ssl') ?? ''];
  const mode = parameter('sslmode') ?? bySwitch ?? parameter('ssl') ?? (trustsSystem ? 'verify-full' : 'prefer');
  const order =
    SSL_MODES.get(mode) ?? refuse(`needs one of these as its sslmode: ${[...SSL_MODES.keys()].join(', ')}.`);
  if (trustsSystem && mode !== 'verify-full') refuse('needs sslmode=verify-full with sslrootcert=system.');
  if (mode === 'disable') return [false];

  function file(name: string, usual: string): string | undefined {
    const atHome = path.join(home, '.postgresql', usual);
    const location = parameter(name) ?? (existsSync(atHome) ? atHome : undefined);
    try {
      return location && readFileSync(location, 'utf8');
    } catch (error) {
      return refuse(`has an ${name} that cannot be read: ${messageOf(error)}`);
    }
  }
  const ca = trustsSystem ? undefined : file('sslrootcert', 'root.crt');
  if (mode === 'verify-ca' && !ca) refuse('needs an sslrootcert with sslmode=verify-ca.');
  const tls: ConnectionOptions = {
    ca,
    crl: file('sslcrl', 'root.crl'),
    cert: file('sslcert', 'postgresql.crt'),
    key: file('sslkey', 'postgresql.key'),
    passphrase: parameter('sslpassword'),
    // As in libpq, a root certificate turns the check on in any mode.
    rejectUnauthorized: mode === 'verify-full' || ca !== undefined,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  return order.map((usesTls) => usesTls && tls);
}
