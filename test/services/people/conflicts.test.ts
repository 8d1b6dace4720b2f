import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { flowFile, stepBy } from '../../languages/approval/office.ts';
import { TestServer } from '../../support/server.ts';
import { storePeople } from '../../support/stored-people.ts';

const ENTERPRISE = 'urn:ietf:params:scim:schemas:extension:enterprise:2.0:User';
let server: TestServer;
beforeAll(async () => {
  server = await TestServer.start();
  await server.user('Mia', { email: 'mia@example.org' });
  await server.user('tom', { manager: 'Mia' });
});
afterAll(() => server.stop());

const put = (id, fields = {}) => server.call('admin', 'PUT', `/users/${id}`, { name: id, ...fields });
const importing = (csv) => server.call('admin', 'POST', '/people-import', { csv, apply: true });
const scim = (method, path, body) => server.call('admin', method, `/../scim/v2${path}`, body);
const conflicts = () => server.list('admin', '/people-conflicts');

test('an id in other letters is the same person', async () => {
  expect((await put('MIA', { email: 'MIA@example.org' })).body.id).toBe('Mia');
  expect((await server.ok('admin', 'GET', '/users/mia')).id).toBe('Mia');
  expect((await server.ok('admin', 'POST', '/users/mia/tokens', {})).user).toBe('Mia');
  expect((await put('uma', { manager: 'mIA' })).body.manager).toBe('Mia');
  expect((await server.ok('admin', 'PUT', '/roles/board', { members: ['mia', 'TOM'] })).members).toEqual([
    'Mia',
    'tom',
  ]);
  expect((await server.call('admin', 'PUT', '/roles/board', { members: ['mia', 'Mia'] })).status).toBe(422);
});

test.each([
  ['the API', () => put('other', { email: 'Mia@Example.org' }), () => put('Mia', { manager: 'TOM' })],
  [
    'an import',
    () => importing('id,name,email\nother,O,Mia@Example.org'),
    () => importing('id,name,manager\nMia,M,tom'),
  ],
  [
    'SCIM',
    () => scim('PUT', '/Users/tom', { userName: 'tom', emails: [{ value: 'Mia@Example.org' }] }),
    () => scim('PUT', '/Users/Mia', { userName: 'Mia', [ENTERPRISE]: { manager: 'tom' } }),
  ],
])('%s refuses a shared address and a loop of managers', async (_, share, loop) => {
  const before = await server.list('admin', '/users');
  expect((await share()).body.detail).toContain('the mail address of "Mia"');
  expect((await loop()).body.detail).toContain('Mia → tom → Mia');
  expect(await server.list('admin', '/users')).toEqual(before);
});

test('a loop cannot be closed by a manager who is added later, by two saves at once, or by oneself', async () => {
  await put('early', { manager: 'LATE' });
  expect((await put('late', { manager: 'early' })).status).toBe(409);
  expect((await put('self', { manager: 'SELF' })).status).toBe(409);
  for (const id of ['x', 'y']) await put(id);
  const answers = await Promise.all([put('x', { manager: 'y' }), put('y', { manager: 'x' })]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
});

test('an import may swap addresses and turn a team round, since only its end counts', async () => {
  await importing('id,name,email,manager\np,P,p@example.org,\nq,Q,q@example.org,p');
  expect((await importing('id,name,email,manager\np,P,q@example.org,q\nq,Q,p@example.org,')).status).toBe(200);
});

test("a leaver's address is free, and then keeps them from coming back with it", async () => {
  await put('old', { email: 'desk@example.org', active: false });
  expect((await put('new', { email: 'desk@example.org' })).status).toBe(200);
  expect((await put('old', { email: 'desk@example.org', active: true })).status).toBe(409);
});

test('no series of saves leaves a conflict', async () => {
  const name = fc.constantFrom('a', 'A', 'b', 'B', 'c', 'd');
  const fields = fc.record(
    { email: name.map((local) => `${local}@example.org`), manager: name, active: fc.boolean() },
    { requiredKeys: [] },
  );
  const statuses = new Set();
  for (const [step, [id, given]] of fc.sample(fc.tuple(name, fields), { seed: 1, numRuns: 200 }).entries()) {
    const own = (text) => text && `${step >> 3}${text}`;
    statuses.add((await put(own(id), { ...given, email: own(given.email), manager: own(given.manager) })).status);
    expect(await conflicts()).toEqual([]);
  }
  expect(statuses).toEqual(new Set([200, 409]));
});

test('stored conflicts are listed, block no other change, and go once mended', async () => {
  const email = 'twin@example.org';
  await storePeople(server, { twin: { email }, TWIN: { email }, up: { manager: 'down' }, down: { manager: 'up' } });
  expect(await conflicts()).toEqual(
    [
      { kind: 'manager-loop', people: ['up', 'down'] },
      { kind: 'same-address', people: ['twin', 'TWIN'] },
      { kind: 'same-id', people: ['twin', 'TWIN'] },
    ].map(({ kind, people }) => ({ kind, people: expect.arrayContaining(people) })),
  );
  expect((await put('Twin')).status).toBe(409);
  expect((await put('twin', { email, department: 'Ops', manager: 'up' })).status).toBe(200);
  await put('TWIN', { active: false });
  await put('up');
  expect(await conflicts()).toEqual([]);
  expect((await put('TWIN', { active: true })).status).toBe(409);
});

test.each([
  ['id', 'lee', 'LEE', undefined],
  ['address', 'sam', 'samuel', 'sam@example.org'],
])('stored twins with one %s cast one vote, and none on their own request', async (flow, one, other, email) => {
  await storePeople(server, { [one]: { email }, [other]: { email: email?.toUpperCase() } });
  for (const id of [one, other])
    server.tokens.set(id, (await server.ok('admin', 'POST', `/users/${id}/tokens`, {})).token);
  await server.role(flow, [one, other, 'tom']);
  const steps = { vote: stepBy(flow, 'yes', { mode: { quorum: 2 } }) };
  await server.deploy(flow, { 'a.flow.yaml': JSON.stringify(flowFile(steps, { flow })) });
  const start = (who) => server.ok(who, 'POST', '/instances', { process: flow, data: {} });
  async function approve(who, { tasks }) {
    const { id } = tasks.find(({ owner }) => owner === who);
    const { body } = await server.call(who, 'POST', `/tasks/${id}/complete`, { action: 'approve' });
    return body.reason ?? body.instance.status;
  }
  const [request, own] = [await start('Mia'), await start(one)];
  expect([await approve(one, request), await approve(other, request)]).toEqual(['running', 'twin']);
  expect([await approve('tom', request), await approve(other, own)]).toEqual(['completed', 'twin']);
});
