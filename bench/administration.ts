// How long approvals wait beside an administrator's largest requests: npx tsx bench/administration.ts [sqlite|postgres]
import assert from 'node:assert/strict';
import { finished } from 'node:stream/promises';
import { request } from 'undici';
import { MAX_ATTACHMENT_BYTES, MAX_LOOKUP_ROWS, MAX_SHEET_ROWS, MAX_STORED_FILE_BYTES } from '../src/kernel/limits.ts';
import { type Dialect, newStorage } from '../test/support/databases.ts';
import { Approvals } from './support/approvals.ts';
import { BenchServer } from './support/server.ts';

const TARGET_MS = 150;
const people = Array.from(
  { length: MAX_SHEET_ROWS },
  (_, n) => `p${n},Person ${n},p${n}@example.org,${n > 0 ? `p${Math.floor((n - 1) / 10)}` : ''},team-${n % 500}`,
);
const rows = Array.from({ length: MAX_LOOKUP_ROWS }, (_, n) => ({
  code: `c${n}`,
  name: `Cost centre ${n}`,
  owner: `p${n}`,
  limit: n,
}));
const user = (userName: string): object => ({ schemas: ['urn:ietf:params:scim:schemas:core:2.0:User'], userName });

const REQUESTS: [what: string, method: string, path: string, body?: object][] = [
  ['The first search for a person', 'GET', '/api/users?search=person%2077'],
  ['The first person added over SCIM', 'POST', '/scim/v2/Users', user('first@example.org')],
  ['The next', 'POST', '/scim/v2/Users', user('next@example.org')],
  ['A look-up over SCIM', 'GET', `/scim/v2/Users?filter=${encodeURIComponent('userName eq "p7"')}`],
  ['A download of all people', 'GET', '/api/people-export'],
  ['A search of the audit log that finds nothing', 'GET', '/api/audit?search=nothing'],
  ['Saving a table of 50,000 rows', 'PUT', '/api/tables/costs', { key: 'code', rows }],
  ['Its download', 'GET', '/api/table-exports/costs'],
  [
    'Setting 50,000 balances',
    'PATCH',
    '/api/balances',
    { balances: rows.map(({ code, limit }) => ({ name: code, amount: limit })) },
  ],
  ['Their download', 'GET', '/api/balance-export'],
];

const storage = await newStorage((process.argv[2] ?? 'sqlite') as Dialect);
const server = await new BenchServer().start(storage);
try {
  const approvals = await new Approvals().setUp(server);
  const requester = (await server.call<{ token: string }>(server.admin, 'POST', '/users/requester/tokens', {})).token;
  const start = { process: 'three-steps', data: { ref: 'files', amount: 1 } };
  const path = `/api/instances/${(await server.call<{ id: string }>(requester, 'POST', '/instances', start)).id}`;
  for (let count = 0; count < MAX_STORED_FILE_BYTES / MAX_ATTACHMENT_BYTES; count++) {
    const url = `${server.url}${path}/attachments?name=${count}.txt`;
    await server.send(requester, 'POST', url, `${count}`.padEnd(MAX_ATTACHMENT_BYTES), 'application/octet-stream');
  }
  REQUESTS.push(['A dossier with 100 MB of files', 'GET', `${path}/dossier`]);
  const csv = ['id,name,email,manager,roles', ...people].join('\n');
  await server.call(server.admin, 'POST', '/people-import', { csv, apply: true });
  await approvals.beside(server, () => new Promise((resolve) => setTimeout(resolve, 1500)));
  console.log('| Request | Its time | The longest approval request beside it |\n| --- | --- | --- |');
  for (const [what, method, path, json] of REQUESTS) {
    const body = JSON.stringify(json);
    const send = async (): Promise<void> => {
      const headers = { authorization: `Bearer ${server.admin}`, ...(body && { 'content-type': 'application/json' }) };
      const answer = await request(server.url + path, { method, headers, body });
      assert.ok(answer.statusCode < 300, what);
      // Gathering a large answer would hold up the approvals' client.
      await finished(answer.body.resume());
    };
    const [longest, total] = await approvals.beside(server, send);
    console.log(`| ${what} | ${total.toFixed(0)} ms | ${longest.toFixed(0)} ms |`);
    if (longest > TARGET_MS) process.exitCode = 1;
  }
} finally {
  await server.stop();
  await storage.remove();
}
