import { afterAll, beforeAll, expect, test } from 'vitest';
import { SqliteDatabase } from '../../../src/storage/sqlite.ts';
import { openMailbox } from '../../support/mailbox.ts';
import { TestServer } from '../../support/server.ts';

const PASSWORD = 'correct horse battery';
const mailbox = await openMailbox();
let server: TestServer;
let clockAhead = 0;
beforeAll(async () => {
  const database = new SqliteDatabase(undefined, () => Date.now() + clockAhead);
  server = await TestServer.start({ settings: mailbox.settings, overrides: { database } });
  await server.user('root', { name: 'Ruth Root', admin: true });
});
afterAll(async () => {
  await server.stop();
  mailbox.close();
});

const hire = (id) => server.user(id, { email: `${id}@example.org` });
const sessionOf = ({ headers }) => ({ cookie: headers.get('set-cookie').split(';')[0], 'x-leafcutter-csrf': '1' });
const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const issuerOf = async (headers) => {
  const { user, issuedBy = 'nobody' } = await server.ok(null, 'GET', '/session', undefined, headers);
  return user && issuedBy;
};
const follow = (text) => server.call(null, 'POST', '/password', { token: /#(\S+)/.exec(text)[1], password: PASSWORD });
const signIn = async (user, password = PASSWORD) =>
  sessionOf(await server.call(null, 'POST', '/session', { user, password }));
async function resetLink(user, address = `${user}@example.org`) {
  await server.ok(null, 'POST', '/password-reset', { user });
  return (await mailbox.take(address, /Set a new password/)).text;
}

test('a borrowed token passes its issuer on to the tokens and passwords that it makes, and to the audit log', async () => {
  await hire('ann');
  const own = sessionOf(await follow(await resetLink('ann')));
  const make = async (headers) => bearer(await server.ok(null, 'POST', '/users/ann/tokens', {}, headers));
  expect([await issuerOf(own), await issuerOf(await make(own))]).toEqual(['nobody', 'nobody']);

  const borrowed = bearer(await server.ok('root', 'POST', '/users/ann/tokens', {}));
  expect([await issuerOf(borrowed), await issuerOf(await make(await make(borrowed)))]).toEqual(['root', 'root']);
  expect((await server.list('admin', '/audit'))[0]).toMatchObject({
    action: 'token.made',
    actor: 'ann',
    issuedBy: 'root',
  });

  const changed = await server.call(
    null,
    'PUT',
    '/me/password',
    { current: PASSWORD, password: 'a laundered one' },
    borrowed,
  );
  expect([await issuerOf(sessionOf(changed)), await issuerOf(await signIn('ann', 'a laundered one'))]).toEqual([
    'root',
    'root',
  ]);
});

test('a link that an administrator saw names them, and one that was only mailed names nobody', async () => {
  await hire('bob');
  const { url } = await server.ok('root', 'POST', '/users/bob/invitation');
  expect([await issuerOf(sessionOf(await follow(url))), await issuerOf(await signIn('bob'))]).toEqual(['root', 'root']);
  await server.ok('root', 'POST', '/users/bob/mailed-invitation');
  await follow((await mailbox.take('bob@example.org', /Choose your password/)).text);
  expect(await issuerOf(await signIn('bob'))).toBe('nobody');
});

test('a link that is mailed to an address that someone has just entered names them', async () => {
  await hire('cy');
  await server.ok('root', 'PUT', '/users/cy', { name: 'Cy', email: 'roots-own@example.org' });
  await mailbox.take('cy@example.org', /Ruth Root changed your mail address/);
  expect(await issuerOf(sessionOf(await follow(await resetLink('cy', 'roots-own@example.org'))))).toBe('root');
  clockAhead += 31 * 86_400_000;
  expect(await issuerOf(sessionOf(await follow(await resetLink('cy', 'roots-own@example.org'))))).toBe('nobody');
});

test("an administrator's borrowed token does not come clean by a link or an address of their own", async () => {
  await server.user('dee', { admin: true, email: 'dee@example.org' });
  server.tokens.set('dee', (await server.ok('root', 'POST', '/users/dee/tokens', {})).token);
  const { url } = await server.ok('dee', 'POST', '/users/dee/invitation');
  expect(await issuerOf(sessionOf(await follow(url)))).toBe('root');
  await server.ok('dee', 'PUT', '/users/dee', { name: 'Dee', email: 'elsewhere@example.org' });
  expect(await issuerOf(sessionOf(await follow(await resetLink('dee', 'elsewhere@example.org'))))).toBe('root');
});

test('a person is told of each token and link, even if they have turned mail off', async () => {
  await hire('eve');
  await server.ok('eve', 'PUT', '/me/mail', { choice: 'none' });
  await server.ok('root', 'POST', '/users/eve/tokens', {});
  await server.ok('root', 'POST', '/users/eve/invitation');
  await mailbox.take('eve@example.org', /Ruth Root made a token/);
  expect((await mailbox.take('eve@example.org', /Ruth Root made a link/)).text).not.toContain('welcome#');
  expect(await server.list('eve', '/me/access-notices', 2)).toMatchObject([
    { kind: 'link', issuedBy: 'root' },
    { kind: 'token', issuedBy: 'root' },
    { kind: 'token', issuedBy: '@admin' },
  ]);
});

test.each([
  ['the API', (id) => server.ok('root', 'PUT', `/users/${id}`, { name: id, email: `${id}@right.example` })],
  [
    'an import',
    (id) =>
      server.ok('root', 'POST', '/people-import', { csv: `id,name,email\n${id},X,${id}@right.example`, apply: true }),
  ],
  [
    'SCIM',
    (id) =>
      server.ok('root', 'PUT', `/../scim/v2/Users/${id}`, { userName: id, emails: [{ value: `${id}@right.example` }] }),
  ],
])('correcting an address through %s ends the links from before', async (way, correct) => {
  const id = way.replace(' ', '-').toLowerCase();
  await hire(id);
  const links = [(await server.ok('root', 'POST', `/users/${id}/invitation`)).url, await resetLink(id)];
  await correct(id);
  for (const link of links) expect((await follow(link)).status).toBe(403);
});

test('a new password lifts a lockout', async () => {
  await hire('gus');
  const attempt = async (password) => (await server.call(null, 'POST', '/session', { user: 'gus', password })).status;
  await Promise.all(Array.from({ length: 10 }, () => attempt('wrong')));
  expect(await attempt(PASSWORD)).toBe(429);
  await follow(await resetLink('gus'));
  expect(await attempt(PASSWORD)).toBe(200);
});

test.each([
  ['leave', 'ida', { active: false }],
  ['are no administrator any more', 'ike', { admin: false }],
])('a link that someone made for another ends when they %s', async (_, id, change) => {
  await server.user(id, { admin: true });
  await hire(`jo-${id}`);
  const { url } = await server.ok(id, 'POST', `/users/jo-${id}/invitation`);
  const own = await resetLink(`jo-${id}`);
  await server.ok('root', 'PUT', `/users/${id}`, { name: id, ...change });
  expect([(await follow(url)).status, (await follow(own)).status]).toEqual([403, 200]);
});

test.each([
  ['is deactivated', 'kai', { active: false }],
  ['is no administrator any more', 'lou', { admin: false }],
])('the tokens that someone may have kept stop when that person %s, and the others are told', async (_, id, change) => {
  const [robot, colleague] = [`robot-${id}`, `colleague-${id}`];
  await server.user(id, { admin: true });
  await server.user(colleague, { admin: true, email: `${colleague}@example.org` });
  await server.user(robot);
  const make = async (user, headers) =>
    bearer(await server.ok(null, 'POST', `/users/${user}/tokens`, { label: 'ERP' }, headers));
  const leaver = bearer({ token: server.tokens.get(id) });
  const [lent, borrowed] = [await make(robot, leaver), await make(colleague, leaver)];
  const kept = [lent, borrowed, await make(robot, lent), await make(robot, borrowed)];
  const invited = sessionOf(await follow((await server.ok(id, 'POST', `/users/${robot}/invitation`)).url));
  const own = await make(robot, invited);
  expect((await server.ok('root', 'GET', `/users/${id}/duties`)).tokens).toHaveLength(4);

  await server.ok('root', 'PUT', `/users/${id}`, { name: id, ...change });
  const answerTo = (headers) => server.call(null, 'GET', '/tasks', undefined, headers);
  for (const headers of kept)
    expect(await answerTo(headers)).toMatchObject({ status: 401, text: expect.stringContaining('whoever made it') });
  for (const headers of [own, await make(robot, invited)]) expect((await answerTo(headers)).status).toBe(200);
  expect((await server.list('root', `/users/${robot}/tokens`)).filter(({ stopped }) => stopped)).toHaveLength(3);
  expect((await mailbox.take(`${colleague}@example.org`, /tokens that .* made have stopped/)).text).toContain(robot);
});
