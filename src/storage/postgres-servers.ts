import type pg from 'pg';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import { StorageError } from './database.ts';
import { Client } from './postgres-client.ts';
import { failStorage, send } from './postgres-queries.ts';
import { connectionsOf } from './postgres-url.ts';

/** Finds out which of a URL's servers to use, and whether Leafcutter can work with it. */

export function ignore(): void {}

/** A broken connection also fails its next query, which is where it is handled. */
async function connect(config: pg.ClientConfig): Promise<pg.Client> {
  const client = new Client(config).on('error', ignore);
  await client.connect().catch((error: Error) => {
    client.connection.stream.destroy();
    failStorage(error);
  });
  return client;
}

async function ask<Row>(client: pg.ClientBase, text: string): Promise<Row> {
  return (await send(client, { text })).rows[0];
}

/** Throws unless the server can be written to. Gives what tells it from another, or from itself before a restart. */
export async function requirePrimary(client: pg.ClientBase): Promise<string> {
  const { read_only, started } = await ask<{ read_only: string; started: string }>(
    client,
    "SELECT current_setting('transaction_read_only') AS read_only, pg_postmaster_start_time()::text AS started",
  );
  if (read_only === 'on') throw new StorageError('unavailable', new Error('It is read-only.'));
  return started;
}

/** The first way that leads to a server which passes `check`, with that connection. */
async function connectToFirst(
  ways: pg.ClientConfig[],
  check?: (client: pg.Client) => Promise<unknown>,
): Promise<{ config: pg.ClientConfig; client: pg.Client }> {
  const problems = new Set<string>();
  const passed = new Set<string>();
  for (const config of ways) {
    const server = `${config.host}:${config.port}`;
    if (passed.has(server)) continue;
    let client: pg.Client | undefined;
    try {
      client = await connect(config);
      await check?.(client);
      return { config, client };
    } catch (error) {
      problems.add(`${server}: ${messageOf(error) || 'It does not answer.'}`);
      // Neither would be any different with or without TLS.
      if (client || messageOf(error) === 'timeout expired') passed.add(server);
      await client?.end();
    }
  }
  throw new StorageError('unavailable', new Error(['PostgreSQL cannot be used.', ...problems].join('\n')));
}

export async function findPrimary(ways: pg.ClientConfig[]): Promise<pg.ClientConfig> {
  const { config, client } = await connectToFirst(ways, requirePrimary);
  await client.end();
  return config;
}

/** To the primary if there is one, and otherwise to a standby. */
export async function connectToRead(url: string): Promise<pg.Client> {
  const ways = connectionsOf(url);
  return (await connectToFirst(ways, requirePrimary).catch(() => connectToFirst(ways))).client;
}

/** Refuses a server on which Leafcutter would start, and fail later. */
export async function requireFit(config: pg.ClientConfig): Promise<void> {
  const clients: pg.Client[] = [];
  try {
    for (const _ of ['one', 'other']) clients.push(await connect(config));
    const [one, other] = clients as [pg.Client, pg.Client];
    const { server_encoding: encoding } = await ask<{ server_encoding: string }>(one, 'SHOW server_encoding');
    // SQL_ASCII stores any bytes as they come.
    if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
      throw new Refusal(
        'invalid',
        `The database has the encoding ${encoding}, which cannot hold all text. Make one with "createdb --encoding UTF8 --template template0", and move any data there with pg_dump.`,
      );
    }
    if (await sharesSessions(one, other)) {
      throw new Refusal(
        'invalid',
        'A pooler in front of PostgreSQL shares sessions between its clients. Leafcutter needs sessions of its own: set pool_mode = session, or connect directly.',
      );
    }
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

/** Such a pooler gives the second client the session that the first has just used, or the first another one next time. */
async function sharesSessions(one: pg.Client, other: pg.Client): Promise<boolean> {
  const sessionOf = async (client: pg.Client): Promise<number> =>
    (await ask<{ pid: number }>(client, 'SELECT pg_backend_pid() AS pid')).pid;
  const [first, second] = [await sessionOf(one), await sessionOf(other)];
  for (let round = 0; round < 3 && first !== second; round++) {
    if ((await sessionOf(other)) !== second || (await sessionOf(one)) !== first) return true;
  }
  return first === second;
}
