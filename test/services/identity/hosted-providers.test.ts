import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { TestServer } from '../../support/server.ts';

const CLIENT = { oidcClientId: '123-abc.apps.example', oidcClientSecret: 'GOCSPX-a_b.c' };

/** A provider with the habits of the hosted ones. Like Google, it does not decode Basic credentials. */
const provider = {
  issuer: '',
  methods: ['client_secret_post', 'client_secret_basic'],
  token: {},
  userinfo: {},
  authenticatedBy: '',
};
const listener = http.createServer(async (request, response) => {
  const { issuer, methods, token, userinfo } = provider;
  const answer = (json, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
  if (request.url === '/userinfo') return answer({ sub: token.sub, ...userinfo });
  if (request.url !== '/token') {
    const endpoints = ['authorization', 'token', 'userinfo'].map((name) => [`${name}_endpoint`, `${issuer}/${name}`]);
    return answer({ issuer, token_endpoint_auth_methods_supported: methods, ...Object.fromEntries(endpoints) });
  }
  const form = new URLSearchParams(await text(request));
  const basic = request.headers.authorization?.slice(6);
  provider.authenticatedBy = basic ? 'basic' : 'post';
  if (
    (basic ? atob(basic) : `${form.get('client_id')}:${form.get('client_secret')}`) !== Object.values(CLIENT).join(':')
  )
    return answer({ error: 'invalid_client', error_description: 'The secret has expired.' }, 401);
  const now = Math.floor(Date.now() / 1000);
  const parts = [
    { alg: 'RS256' },
    { iss: issuer, aud: CLIENT.oidcClientId, iat: now, exp: now + 60, ...token },
    'signature',
  ];
  const idToken = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  answer({ access_token: 'a', token_type: 'bearer', id_token: idToken });
});

let server: TestServer;
const start = (more = {}) =>
  TestServer.start({ settings: { oidcIssuer: provider.issuer, ...CLIENT, oidcRoles: 'g1=finance', ...more } });
beforeAll(async () => {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  provider.issuer = `http://127.0.0.1:${listener.address().port}`;
  server = await start();
});
afterAll(() => server.stop().then(() => listener.close()));

/** The person and their cookie, or else the refusal. */
async function signIn(token, { userinfo = {}, at = server, query = 'code=c' } = {}) {
  const get = (path, cookie = '') => fetch(`${at.url}/api/session${path}`, { redirect: 'manual', headers: { cookie } });
  const cookieOf = (response) => response.headers.getSetCookie().at(-1).split(';')[0];
  const begun = await get('/sign-on');
  const asked = new URL(begun.headers.get('location')).searchParams;
  Object.assign(provider, { token: { ...token, nonce: asked.get('nonce') }, userinfo });
  const ended = await get(`/sign-on/callback?${query}&state=${asked.get('state')}`, cookieOf(begun));
  if (ended.status !== 302) return ended.text();
  const whoIs = async () => (await (await get('', cookieOf(ended))).json()).user;
  return { ...(await whoIs()), whoIs };
}
const entra = (name, more = {}) => ({
  sub: `pairwise-${name}`,
  tid: 't',
  oid: `oid-${name}`,
  preferred_username: `${name}@example.org`,
  groups: ['g1'],
  ...more,
});
const scim = (method, path, body?) => server.ok('admin', method, `/../scim/v2/Users${path}`, body);
const deactivate = (id) => scim('PATCH', `/${id}`, { Operations: [{ op: 'Replace', path: 'active', value: 'False' }] });

test.each([
  ['its object id', 'ann', { userName: 'a.n@example.org', externalId: 'oid-ann' }],
  ['its user name, with the default mapping', 'bob', { userName: 'Bob@example.org', externalId: 'bob' }],
])('an Entra ID account that SCIM names by %s is one person, whichever comes first', async (_, name, user) => {
  const early = await signIn(entra(name));
  expect((await scim('POST', '', user)).id).toBe(early.id);
  await deactivate(early.id);
  expect([await early.whoIs(), await signIn(entra(name))]).toEqual([undefined, expect.stringContaining('deactivated')]);

  const { id } = await scim('POST', '', {
    userName: `2${user.userName}`,
    externalId: user.externalId.replace(name, `2${name}`),
  });
  expect((await signIn(entra(`2${name}`))).id).toBe(id);
  expect((await signIn(entra(`2${name}`, { sub: `other-application-${name}` }))).id).toBe(id);
});

test.each([
  ['at another provider', 'cy', { tid: undefined, oid: undefined }],
  ['of a guest', 'dan', { idp: 'https://elsewhere.example' }],
])('a user name %s lets nobody in as that person, but a leaver loses that account too', async (_, name, more) => {
  const { id } = await scim('POST', '', { userName: `${name}@example.org` });
  const other = await signIn(entra(name, more));
  expect(other.id).toMatch(/^sso-/);
  await scim('DELETE', `/${id}`);
  expect(await other.whoIs()).toBeUndefined();
});

test('twins from before are shown, and the account follows the provisioned one once the other is deactivated', async () => {
  const twin = await signIn({ sub: 'pairwise-eve', groups: ['g1'] });
  const { id } = await scim('POST', '', { userName: 'eve@example.org' });
  expect((await signIn(entra('eve'))).id).toBe(twin.id);
  expect(await server.list('admin', '/people-conflicts')).toEqual([{ kind: 'same-account', people: [twin.id, id] }]);
  await server.user(twin.id, { active: false });
  expect((await signIn(entra('eve'))).id).toBe(id);
});

test("a sign-in makes no second person with someone's address", async () => {
  const claims = { email: 'FAY@example.org', email_verified: true, groups: ['g1'] };
  await server.user('fay', { email: 'fay@example.org' });
  expect((await signIn({ sub: 'fay', ...claims })).id).toBe('fay');
  expect(await signIn({ sub: 'not-fay', ...claims })).toContain('someone else has your address');
});

test.each([
  ['before', 'kim', true],
  ['after', 'lee', false],
])(
  'of two people with one externalId, the active one signs in, also if provisioned %s the other',
  async (_, name, isFirst) => {
    const people = [];
    for (const active of [isFirst, !isFirst])
      people.push(
        await scim('POST', '', { userName: `${name}-${active}@example.org`, externalId: `oid-${name}`, active }),
      );
    expect((await signIn(entra(name))).id).toBe(people.find(({ active }) => active).id);
  },
);

test('someone who has an account gets no second one through a change of their externalId', async () => {
  const { id } = await scim('POST', '', { userName: 'max@example.org', externalId: 'oid-max' });
  await signIn(entra('max'));
  const intruder = await signIn(entra('ned'));
  await server.user(intruder.id, { active: false });
  for (const name of ['ned', 'stranger']) {
    await scim('PUT', `/${id}`, { userName: 'max@example.org', externalId: `oid-${name}` });
    expect(await signIn(entra(name))).toMatch(/deactivated|no account here/);
  }
});

test('roles stay when the groups are too many for the token, and go when there are none', async () => {
  const overage = {
    groups: undefined,
    _claim_names: { groups: 'src1' },
    _claim_sources: { src1: { endpoint: 'http://graph.invalid' } },
  };
  expect(await signIn(entra('gil', overage))).toContain('did not list your groups');
  await signIn(entra('gil'));
  for (const more of [overage, { groups: undefined, hasgroups: true }])
    expect((await signIn(entra('gil', more))).roles).toEqual(['finance']);
  expect((await signIn(entra('gil', { groups: undefined }))).roles).toEqual([]);
});

test.each([
  ['only in userinfo', 'hal', {}, { email: 'hal@example.org', email_verified: true }, true],
  ['as text', 'ida', { email_verified: 'true' }, {}, true],
  ['as the text "false"', 'jo', { email_verified: 'false' }, {}, false],
  ['in userinfo for another address', 'kit', {}, { email: 'own@example.org', email_verified: true }, false],
])('a verified mark %s', async (_, id, token, userinfo, matches) => {
  const email = `${id}@example.org`;
  await server.user(id, { email });
  expect((await signIn({ sub: id, email, ...token }, { userinfo })).id).toBe(matches ? id : undefined);
});

test.each([
  ['Basic by default', {}, ['client_secret_post', 'client_secret_basic'], 'basic'],
  ['the body if that is all there is', {}, ['client_secret_post'], 'post'],
  [
    'the body if it is told to',
    { oidcClientAuth: 'client_secret_post' },
    ['client_secret_basic', 'client_secret_post'],
    'post',
  ],
])('the client authenticates by %s', async (_, settings, methods, way) => {
  provider.methods = methods;
  const at = await start(settings);
  onTestFinished(() => at.stop());
  expect([(await signIn(entra('lou'), { at })).id, provider.authenticatedBy]).toEqual(['lou@example.org', way]);
});

test("the provider's own reason is shown", async () => {
  const query = 'error=access_denied&error_description=You+are+not+assigned+to+this+application.';
  expect(await signIn({}, { query })).toContain('access_denied: You are not assigned to this application.');
  const at = await start({ oidcClientSecret: 'old' });
  onTestFinished(() => at.stop());
  expect(await signIn({}, { at })).toContain('The secret has expired.');
});
