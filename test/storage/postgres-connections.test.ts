import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { backUp } from '../../src/services/backup/backup.ts';
import { PostgresDatabase } from '../../src/storage/postgres.ts';
import { connectionsOf } from '../../src/storage/postgres-url.ts';
import { hasOpenssl, makeCertificate } from '../support/certificates.ts';
import { freePort } from '../support/free-port.ts';
import { findProgram, has } from '../support/needs.ts';
import { start, startOffice, storedRefs } from './cluster/office.ts';
import { IS_ROOT, mayStartPostgres, startOwnPostgres } from './cluster/own-postgres.ts';

const NO_HOME = { HOME: '/nonexistent' };

test.each([
  ['postgres://a:1,b,[::1]:3/d', 'a:1 b:5432 ::1:3'],
  ['postgresql:///d?host=a,b&port=7', 'a:7 b:7'],
  ['postgres://%2Frun%2Fpostgresql/d', '/run/postgresql:5432'],
  ['postgres://u@/d?host=/run/postgresql', '/run/postgresql:5432'],
  ['postgres://', 'localhost:5432'],
])('%s names %s', (url, servers) => {
  const named = connectionsOf(url, NO_HOME).map(({ host, port }) => `${host}:${port}`);
  expect([...new Set(named)].join(' ')).toBe(servers);
});

test('what the URL leaves out comes from the variables of libpq', () => {
  const environment = { ...NO_HOME, PGHOST: 'h', PGSSLMODE: 'disable', PGUSER: 'other' };
  expect(connectionsOf('postgres://a%40b:p@s:%25+@/d%20b?options=-c%20a=b', environment)).toMatchObject([
    { host: 'h', user: 'a@b', password: 'p@s:%+', database: 'd b', options: '-c a=b', ssl: false },
  ]);
});

test.each([
  ['h/d?sslmod=require', /Did you mean "sslmode"/],
  ['h/d?sslmode=required', /one of these as its sslmode/],
  ['h/d?sslmode=verify-ca', /needs an sslrootcert/],
  ['h/d?sslmode=require&sslrootcert=system', /needs sslmode=verify-full/],
  ['h/d?sslrootcert=/nonexistent/root.crt', /sslrootcert that cannot be read/],
  ['h/d?channel_binding=required', /as its channel_binding/],
  ['a,b,c/d?port=1,2', /2 ports for 3 hosts/],
  ['h/d?target_session_attrs=standby', /cannot be written to/],
  ['u:secret/word@h/d', /^(?!.*secret).*Percent-encode/],
])('postgres://%s is refused', (rest, reason) => {
  expect(() => connectionsOf(`postgres://${rest}`, NO_HOME)).toThrow(reason);
});

describe.runIf(mayStartPostgres())('a real PostgreSQL', () => {
  let postgres: Awaited<ReturnType<typeof startOwnPostgres>>;
  beforeAll(async () => {
    postgres = await startOwnPostgres();
  });
  afterAll(() => postgres.stop());

  async function open(url = postgres.url) {
    const database = await PostgresDatabase.open(url);
    onTestFinished(() => database.close());
    return database;
  }

  test('anything may be sent on the channel of hints', async () => {
    const database = await open();
    const heard = [];
    database.listen('topic', (text) => heard.push(text));
    const payloads = ['{', 'null', '7', '["error"]', '["error", "x"]', '["topic", {}]', '["topic", "last"]'];
    await postgres.query(`NOTIFY leafcutter; ${payloads.map((text) => `NOTIFY leafcutter, '${text}';`).join('')}`);
    await expect.poll(() => heard).toEqual(['last']);
  });

  test('a LATIN1 database is refused before anything is written to it', async () => {
    await postgres.query("CREATE DATABASE latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");
    await expect(open(postgres.url.replace(/postgres$/, 'latin'))).rejects.toThrow(/encoding LATIN1.*createdb/);
  });

  test('an SQL_ASCII database holds any text', async () => {
    await postgres.query("CREATE DATABASE bytes ENCODING SQL_ASCII LOCALE 'C' TEMPLATE template0");
    const { server } = await startOffice(postgres.url.replace(/postgres$/, 'bytes'));
    await server.ok('bob', 'POST', '/instances', { process: 'sign', data: { ref: '茶😀' } });
    expect(await storedRefs(server)).toEqual(['茶😀']);
  });

  test('a host that is down is passed over, by backups too, and each is named when all are', async () => {
    const down = `127.0.0.1:${await freePort()}`;
    const database = postgres.url.replace('@', `@${down},`);
    await open(database);
    await backUp({ data: '', database }, path.join(postgres.folder, 'backup.db'));
    await expect(open(`postgres://${down}/postgres`)).rejects.toThrow(`${down}: connect ECONNREFUSED`);
  });

  const pgbouncer = findProgram('pgbouncer', '../sbin/pgbouncer');
  describe.runIf(has('the PgBouncer tests', pgbouncer, 'install pgbouncer'))('behind PgBouncer', () => {
    async function startPooler(settings: string) {
      const port = await freePort();
      const [file, users] = ['pgbouncer.ini', 'users.txt'].map((name) => path.join(postgres.folder, name));
      writeFileSync(users, '"postgres" ""\n');
      writeFileSync(
        file,
        `[databases]\n* = host=127.0.0.1 port=${postgres.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}
unix_socket_dir =\nauth_type = trust\nauth_file = ${users}\n${settings}\n`,
      );
      const pooler = spawn(pgbouncer, [...(IS_ROOT ? ['-u', 'postgres'] : []), file]);
      onTestFinished(async () => void (pooler.kill('SIGKILL') && (await once(pooler, 'exit'))));
      await new Promise((resolve) => pooler.stderr.on('data', (line) => /process up/.test(line) && resolve(0)));
      return `postgres://postgres@127.0.0.1:${port}/postgres`;
    }

    test('session mode runs a case, and carries hints', async () => {
      const url = await startPooler('pool_mode = session');
      const { server } = await startOffice(url);
      const [task] = (await start(server, 'pooled')).body.tasks;
      const { instance } = await server.ok('ann', 'POST', `/tasks/${task.id}/complete`, { action: 'approve' });
      expect(instance.status).toBe('completed');
      const database = await open(url);
      const heard = new Promise((resolve) => database.listen('topic', resolve));
      database.notify('topic', 'through');
      expect(await heard).toBe('through');
    });

    test.each(['transaction', 'transaction\nserver_round_robin = 1\nmin_pool_size = 4', 'statement'])(
      'pool_mode = %j is refused',
      async (mode) => {
        await expect(open(await startPooler(`pool_mode = ${mode}`))).rejects.toThrow(/set pool_mode = session/);
      },
    );
  });

  describe.runIf(hasOpenssl())('sslmode', () => {
    /** Whether the connection is encrypted, or else why there is none. */
    async function outcome(query: string, host = 'localhost') {
      const url = `${postgres.url.replace('127.0.0.1', host)}?${query.replaceAll('~', postgres.folder)}`;
      const sql = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
      return open(url).then(async (database) => (await database.all(sql))[0].ssl, String);
    }
    async function admit(rule: string) {
      await postgres.write('pg_hba.conf', `local all all trust\n${rule}\n`);
      await postgres.set({});
    }

    test('with a server that has no TLS', async () => {
      expect(await outcome('sslmode=prefer')).toBe(false);
      expect(await outcome('sslmode=require')).toMatch(/does not support SSL/);
    });

    describe('with a certificate from an authority of its own', () => {
      beforeAll(async () => {
        const [authority, , server] = [
          ['authority'],
          ['stranger'],
          ['localhost', 'authority'],
          ['postgres', 'authority'],
        ].map(([name, issuer]) => makeCertificate(postgres.folder, name, issuer));
        await postgres.write('server.crt', server.cert);
        await postgres.write('server.key', server.key);
        await postgres.set({ ssl: 'on', ssl_ca_file: authority.certFile });
      });

      test.each([
        ['', 'localhost', true],
        ['sslmode=disable', 'localhost', false],
        ['sslmode=allow', 'localhost', false],
        ['sslmode=require', '127.0.0.1', true],
        ['sslmode=require&sslrootcert=~/stranger.crt', 'localhost', /certificate/],
        ['sslmode=verify-ca&sslrootcert=~/authority.crt', '127.0.0.1', true],
        ['sslmode=verify-ca&sslrootcert=~/stranger.crt', 'localhost', /certificate/],
        ['sslmode=verify-full&sslrootcert=~/authority.crt', 'localhost', true],
        ['sslmode=verify-full&sslrootcert=~/authority.crt', '127.0.0.1', /does not match/],
        ['sslmode=verify-full', 'localhost', /certificate/],
      ])('"%s" at %s gives %s', async (query, host, expected) => {
        expect(await outcome(query, host)).toEqual(
          expected instanceof RegExp ? expect.stringMatching(expected) : expected,
        );
      });

      test('allow and prefer take the other way when the server insists', async () => {
        await admit('hostssl all all all trust');
        expect(await outcome('sslmode=allow')).toBe(true);
        await admit('hostnossl all all all trust');
        expect(await outcome('sslmode=prefer')).toBe(false);
      });

      test.each([
        ['scram-sha-256', 'require', true],
        ['scram-sha-256', 'disable', /without channel binding/],
        ['password', 'require', /without channel binding/],
        ['trust', 'require', /without channel binding/],
      ])('channel_binding=require, with %s and sslmode=%s, gives %s', async (method, mode, expected) => {
        await postgres.query("ALTER ROLE postgres PASSWORD 'word'");
        await admit(`host all all all ${method}`);
        expect(await outcome(`password=word&sslmode=${mode}&channel_binding=require`)).toEqual(
          expected instanceof RegExp ? expect.stringMatching(expected) : expected,
        );
      });

      test('a client certificate signs in', async () => {
        await admit('hostssl all all all cert');
        expect(await outcome('sslmode=require')).toMatch(/client certificate/);
        expect(await outcome('sslmode=require&sslcert=~/postgres.crt&sslkey=~/postgres.key')).toBe(true);
      });
    });
  });
});
