// Limits that are long times or huge counts, made small so that they can be reached.

import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import net from 'node:net';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { createApp } from '../../src/api/app.ts';
import { readProblem } from '../../src/cli/placement/read-problem.ts';
import { deleteExpired } from '../../src/engine/housekeeping.ts';
import { sourceOf } from '../../src/kernel/diagnostic.ts';
import { evaluate } from '../../src/languages/approval/cel/evaluate.ts';
import { parse } from '../../src/languages/approval/cel/syntax.ts';
import { bpmnMachine } from '../../src/languages/bpmn/machine.ts';
import { parseXml } from '../../src/languages/shared/xml/parse.ts';
import { formOfMessage } from '../../src/languages/ws-humantask/form/fields.ts';
import { verifyDossier } from '../../src/services/cases/verify.ts';
import { Connection } from '../../src/services/identity/ldap/connection.ts';
import { smtpSender } from '../../src/services/notify/smtp.ts';
import { readLookupSheet } from '../../src/services/policy/sheets.ts';
import { ThreadPool } from '../../src/services/threads/pool.ts';
import { flowFile, stepBy } from '../languages/approval/office.ts';
import * as shop from '../languages/bpel/run/shop.ts';
import { compile } from '../languages/bpel/run/world.ts';
import * as bpmn from '../languages/bpmn/models.ts';
import * as dmn from '../languages/dmn/models.ts';
import * as ht from '../languages/ws-humantask/support.ts';
import { serviceFlow } from '../services/dispatch/support.ts';
import { envelope, mockPartner, send } from '../services/soap/support.ts';
import { call, startPuppetServer } from '../support/puppet.ts';
import { TestServer } from '../support/server.ts';
import { caps, equals, holds, names, times, untilRefused, x } from './support.ts';

vi.mock('../../src/kernel/limits.ts', async (original) => ({
  ...(await original()),
  MAX_CALLS_UNDER_WAY: 5,
  MAX_CALLS_PER_LANE: 3,
  MAX_UPLOAD_MS: 123_456,
  MAX_WAITING_JOBS: 2,
  LDAP_TIMEOUT_MS: 300,
  MAX_FORM_FIELDS: 5,
  MAX_BPMN_MOVES: 1000,
  MAX_BPMN_CHECKED_STATES: 300,
  MAX_TABLE_CHECK_STEPS: 100,
  MAX_STATE_BYTES: 100_000,
  MAX_CHILD_DEPTH: 3,
  MAX_OWN_TOKENS: 3,
  MAX_OWN_CHANGES: 8,
  MAX_ATTEMPTS_PER_ACCOUNT_AND_ADDRESS: 2,
  MAX_ATTEMPTS_PER_ACCOUNT: 3,
  MAX_ATTEMPTS_PER_ADDRESS: 4,
  MAX_EXPRESSION_WORK: 500,
  MAX_COMMENTS: 3,
  MAX_ATTACHMENTS: 3,
  MAX_STORED_FILES: 5,
  MAX_STORED_FILE_BYTES: 1000,
  MAX_DOSSIER_BYTES: 1000,
  MAX_DRAFTS_CHARACTERS: 5000,
  MAX_SUMMARISED_CASES: 5,
  MAX_TIMED_CASES: 2,
  MAX_REPORT_GROUPS: 3,
  MAX_WORKBOOK_BYTES: 1000,
  MAX_CHILDREN: 4,
  HTTP_STEP_TIMEOUT_MS: 1000,
  SMTP_TIMEOUT_MS: 300,
  WEBHOOK_TIMEOUT_MS: 300,
  MAX_XML_NODES: 5000,
  CALLBACK_ATTEMPTS: 2,
  MAX_FRAMES: 31,
  MAX_COMPENSATIONS: 5,
  MAX_PROCESS_TASKS: 3,
  MAX_COPY_LENGTH: 2000,
  MAX_DESCRIPTION_LENGTH: 100,
  MAX_SUBTASKS: 2,
  MAX_NAMED_PEOPLE: 4,
  MAX_BPMN_TOKENS: 50,
  MAX_BPMN_INSTANCES: 20,
  MAX_BPMN_OPEN_JOBS: 4,
  MAX_BPMN_VALUE_DEPTH: 10,
  MAX_FETCHED_JOBS: 2,
  MAX_TABLE_RULES: 30,
  MAX_WORKERS: 3,
  MAX_WORKER_NODES: 3,
  MAX_WAITING_CLAIMS: 3,
  MAX_PROBLEM_BYTES: 100,
}));

const PASSWORD = 'a long enough password';
let server: TestServer;
let serial = 0;
const admin = (method: string, route: string, json?: object) => server.call('admin', method, route, json);

beforeAll(async () => {
  server = await TestServer.start({
    settings: { logLevel: 'silent', trustProxy: '127.0.0.1', smtpUrl: 'smtp://127.0.0.1:1', mailFrom: 'a@example.org' },
  });
  await ht.addStaff(server);
  await server.role('signers', ['ann']);
});
afterAll(() => server.stop());

async function newFlow(steps: object = { one: stepBy('signers') }, more = {}) {
  const flow = `flow${++serial}`;
  await server.deploy(flow, { 'a.flow.yaml': JSON.stringify(flowFile(steps, { flow, attachments: true, ...more })) });
  return flow;
}
const start = (process: string, data = {}) => server.ok('pat', 'POST', '/instances', { process, data });
const newCase = async () => start(await newFlow());
async function newTask(at: TestServer, more = '') {
  const request = `<createTask xmlns="urn:leafcutter:tasks"><title>T</title><user>ann</user><action>go</action>${more}</createTask>`;
  return (await send(at, 'admin', `${at.url}/soap/tasks`, envelope(request))).value('taskID');
}
async function newPerson() {
  await server.user(`person${++serial}`);
  return `person${serial}`;
}
function upload(who: string, route: string, bytes = 1) {
  const headers = { authorization: `Bearer ${server.tokens.get(who)}`, 'content-type': 'application/octet-stream' };
  return fetch(`${server.url}/api${route}/attachments?name=f${++serial}`, { method: 'POST', headers, body: x(bytes) });
}

// Times that the database's clock counts

/** Stops the clock, and gives a way to set it so many milliseconds later. */
function stopClock() {
  const { database } = server.services.engine;
  const [{ now }, began] = [database, Date.now()];
  const pass = (ms: number) => Object.assign(database, { now: () => began + ms });
  onTestFinished(() => void Object.assign(database, { now }));
  pass(0);
  return pass;
}
const secretOf = (link: unknown) => /#([\w-]+)/.exec(JSON.stringify(link))[1];
const signInBy = (link: unknown) =>
  server.call(null, 'POST', '/password', { token: secretOf(link), password: PASSWORD });

// Something that lasts n milliseconds still works in its nth, which begins n - 1 after it was made.
holds('INVITATION_MS', 'a link', async (ms) => {
  const pass = stopClock();
  const link = await server.ok('admin', 'POST', `/users/${await newPerson()}/invitation`, {});
  pass(ms - 1);
  return signInBy(link);
});
holds('RESET_LINK_MS', 'a link', async (ms) => {
  const pass = stopClock();
  const { signIn, directory } = server.services;
  const link = await signIn.makeMailedLink(directory.person(await newPerson()), 'reset');
  pass(ms - 1);
  return signInBy(link);
});
holds('SESSION_MS', 'a session', async (ms) => {
  const pass = stopClock();
  const { headers } = await signInBy(await server.ok('admin', 'POST', `/users/${await newPerson()}/invitation`, {}));
  pass(ms - 1);
  return server.call(null, 'GET', '/me', undefined, { cookie: headers.get('set-cookie').split(';')[0] });
});
holds('IDEMPOTENCY_MS', 'a repeated start', async (ms) => {
  const pass = stopClock();
  const process = await newFlow();
  const again = () => server.ok('pat', 'POST', '/instances', { process }, { 'idempotency-key': process });
  const { id } = await again();
  pass(ms);
  await deleteExpired(server.services.engine);
  return (await again()).id === id;
});
holds('KEEP_UNDELIVERED_MS', 'the sweep', async (ms) => {
  const { engine } = server.services;
  const now = Date.now();
  const insert =
    "INSERT INTO undelivered (id, lane, transport, attempts, last_error, request, given_up_at) VALUES (?, '', 'mail', 1, '', '{}', ?)";
  await engine.submit({}, ({ changes }) => {
    changes.run(insert, `kept${ms}`, now - ms);
    changes.run(insert, `ancient${ms}`, 0);
  });
  // The sweep runs when a server starts.
  const clock = vi.spyOn(Date, 'now').mockReturnValue(now);
  await server.restart();
  const has = async (id: string) =>
    (await server.services.engine.database.all('SELECT 1 FROM undelivered WHERE id = ?', id)).length > 0;
  await expect.poll(() => has(`ancient${ms}`)).toBe(false);
  clock.mockRestore();
  return has(`kept${ms}`);
});

// Attempts

const isHeard = async (route: string, body: object, address: string) =>
  (await server.call(null, 'POST', route, body, { 'x-forwarded-for': address })).status !== 429;
const guess = (user: string, address: string) => isHeard('/session', { user, password: PASSWORD }, address);
equals('MAX_ATTEMPTS_PER_ACCOUNT_AND_ADDRESS', 'the guesses heard', (limit) =>
  untilRefused(limit, () => guess('a', '192.0.2.1')),
);
equals('MAX_ATTEMPTS_PER_ACCOUNT', 'the guesses heard', (limit) =>
  untilRefused(limit, (n) => guess('b', `198.51.100.${n}`)),
);
equals('MAX_ATTEMPTS_PER_ADDRESS', 'the guesses heard', (limit) =>
  untilRefused(limit, (n) => guess(`c${n}`, '192.0.2.2')),
);
equals('MAX_RESET_MAILS', 'the requests heard', (limit) =>
  untilRefused(limit, (n) => isHeard('/password-reset', { user: 'd' }, `203.0.113.${n}`)),
);
holds('ATTEMPT_WINDOW_MS', 'a refusal', async (ms) => {
  const pass = stopClock();
  const again = () => guess(`e${ms}`, `192.0.2.${10 + (ms % 2)}`);
  await untilRefused(10, again);
  pass(ms - 1);
  return !(await again());
});
equals('MAX_OWN_TOKENS', 'the tokens that a person comes to have', async (limit) => {
  const id = await newPerson();
  return 1 + (await untilRefused(limit, () => server.call(id, 'POST', `/users/${id}/tokens`, {})));
});
equals('MAX_OWN_CHANGES', 'the changes that are taken', async (limit) => {
  const id = await newPerson();
  return untilRefused(limit, (n) => server.call(id, 'PUT', '/me/language', { language: `en-x${n}` }));
});

// Cases and tasks

equals('MAX_COMMENTS', 'the comments that a task takes', async (limit) => {
  const id = await newTask(server);
  return untilRefused(limit, () => server.call('ann', 'POST', `/tasks/${id}/comments`, { text: 'Hm.' }));
});
equals('MAX_ATTACHMENTS', 'the files that a task takes', async (limit) => {
  const id = await newTask(server);
  return untilRefused(limit, () => upload('ann', `/tasks/${id}`));
});
equals('MAX_ATTACHMENTS', 'the files that a case takes', async (limit) => {
  const { id } = await newCase();
  return untilRefused(limit, () => upload('pat', `/instances/${id}`));
});
equals('MAX_STORED_FILES', 'the files that can be added and removed', async (limit) => {
  const { id } = await newCase();
  return untilRefused(limit, async () => {
    const added = await upload('pat', `/instances/${id}`);
    return added.ok && server.call('pat', 'DELETE', `/instances/${id}/attachments/${(await added.json()).id}`);
  });
});
holds('MAX_STORED_FILE_BYTES', 'two uploads', async (n) => {
  const { id } = await newCase();
  await upload('pat', `/instances/${id}`, 100);
  return upload('pat', `/instances/${id}`, n - 100);
});
holds('MAX_DRAFTS_CHARACTERS', 'two drafts', async (n) => {
  const id = await newPerson();
  const save = (subject: string, length: number) =>
    server.call(id, 'PUT', `/me/drafts/${subject}`, { revision: null, content: { a: x(length - 8) } });
  await save('a', 100);
  return save('b', n - 100 - 1000);
});
holds('MAX_DOSSIER_BYTES', 'verifying', (n) => {
  const verdict = (() => {
    try {
      return JSON.stringify(verifyDossier(zipSync({ a: new Uint8Array(n) })));
    } catch (error) {
      return String(error);
    }
  })();
  return !verdict.includes('unpacks to');
});
holds('MAX_WORKBOOK_BYTES', 'a table', (n) =>
  readLookupSheet({ bytes: zipSync({ 'a.xml': new Uint8Array(n) }) }).catch(({ kind }) => kind !== 'too-large'),
);
// A list takes one step, and so does each of its items.
holds('MAX_EXPRESSION_WORK', 'an expression', (n) =>
  evaluate({ op: 'list', args: Array(n - 1).fill(parse('1')) }, new Map()),
);
holds('MAX_CHILDREN', 'a step', async (n) => {
  const sub = {
    call: { flow: await newFlow(), each: `[${times(n)}]`, with: { amount: 'item' }, into: 'results' },
    forward: { done: 'yes' },
  };
  const { id } = await start(
    await newFlow({ sub }, { outcomes: ['yes'], form: { properties: { results: { type: 'array' } } } }),
  );
  return (await server.list('admin', `/incidents?instance=${id}`)).length === 0;
});
holds('MAX_CHILD_DEPTH', 'a chain of calls', async (n) => {
  const leaf = await newFlow();
  let flow = leaf;
  for (let level = 0; level < n; level++)
    flow = await newFlow({ sub: { call: { flow }, forward: { done: 'yes' } } }, { outcomes: ['yes'] });
  const incidents = async () => (await server.list('admin', '/incidents')).length;
  const leaves = async () => (await server.list('admin', `/instances?process=${leaf}`)).length;
  const before = await incidents();
  await start(flow);
  await expect.poll(async () => (await incidents()) + (await leaves())).toBeGreaterThan(before);
  return (await leaves()) === 1;
});

async function summaryOf(cases: number, query = '') {
  const process = await newFlow();
  for (let amount = 0; amount < cases; amount++) {
    const [{ id }] = (await start(process, { amount })).tasks;
    await server.ok('ann', 'POST', `/tasks/${id}/complete`, { action: 'approve' });
  }
  return server.ok('admin', 'GET', `/reports/summary?process=${process}${query}`);
}
caps('MAX_SUMMARISED_CASES', 'the cases of a summary', async (n) => (await summaryOf(n)).count);
caps('MAX_TIMED_CASES', 'the cases that are timed', async (n) => (await summaryOf(n)).steps[0].decided);
holds('MAX_REPORT_GROUPS', 'a summary', (n) => summaryOf(n, '&groupBy=amount'));

// Calls

/** Whether an HTTP step gets its answer from this partner. */
async function isAnswered(respond: Parameters<typeof mockPartner>[0]) {
  const connection = `partner${++serial}`;
  await server.ok('admin', 'PUT', `/connections/${connection}`, { url: (await mockPartner(respond)).url });
  const ask = { http: { connection, method: 'GET', path: '/', attempts: 1 }, forward: { done: 'yes' } };
  const { id } = await start(await newFlow({ ask }, { outcomes: ['yes'] }));
  const hasEnded = async () => (await server.ok('admin', 'GET', `/instances/${id}`)).outcome === 'yes';
  await expect
    .poll(async () => (await hasEnded()) || (await server.list('admin', `/incidents?instance=${id}`)).length > 0)
    .toBe(true);
  return hasEnded();
}
holds('MAX_HTTP_ANSWER_BYTES', 'an HTTP step', (n) => isAnswered((response) => response.end('{}'.padEnd(n))));
holds('MAX_REDIRECTS', 'an HTTP step', (n) =>
  isAnswered((response, seen) => (seen.length > n ? response : response.writeHead(307, { location: '/' })).end('{}')),
);

// A timer is not exact, so these wait a tenth of the limit, and then without end.
const never = () => Number.POSITIVE_INFINITY;
const within = (ms: number, act: () => unknown) => void (ms < never() && setTimeout(act, ms / 10));
holds(
  'HTTP_STEP_TIMEOUT_MS',
  'an HTTP step',
  (ms) => isAnswered((response) => within(ms, () => response.end('{}'))),
  never,
);
holds(
  'SMTP_TIMEOUT_MS',
  'a greeting',
  async (ms) => {
    const mailServer = net.createServer((socket) => within(ms, () => socket.end('554 Heard.\r\n')));
    await once(mailServer.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void mailServer.close());
    const sender = smtpSender(`smtp://127.0.0.1:${mailServer.address().port}`, { name: 'A', address: 'a@example.org' });
    const outcome = await sender(
      'id',
      { name: 'B', email: 'b@example.org' },
      { subject: 'S', text: 'T' },
      new AbortController().signal,
    ).catch(String);
    return JSON.stringify(outcome).includes('Heard');
  },
  never,
);
holds(
  'WEBHOOK_TIMEOUT_MS',
  'a delivery',
  async (ms) => {
    const { url, seen } = await mockPartner((response) => within(ms, () => response.end()));
    await server.ok('admin', 'PUT', '/webhooks/hook', { url, events: ['instance.started'] });
    await newCase();
    const waiting = () =>
      server.services.engine.database.all("SELECT last_error FROM outbox WHERE transport = 'webhook'");
    await expect
      .poll(async () => seen.length > 0 && (await waiting()).every(({ last_error }) => last_error))
      .toBe(true);
    const isDelivered = (await waiting()).length === 0;
    await admin('DELETE', '/webhooks/hook');
    return isDelivered;
  },
  never,
);

/** The most calls that are under way at once, when each of these deployments has made more than any limit allows. */
async function callsAtOnce(deployments: number) {
  const puppet = await startPuppetServer('sqlite');
  onTestFinished(() => puppet.stop());
  const { engine } = puppet.services;
  const count = { now: 0, most: 0, done: 0 };
  engine.outbox.transports.set('slow', async () => {
    count.most = Math.max(count.most, ++count.now);
    await sleep(60);
    count.now--;
    count.done++;
    return { answer: null };
  });
  const calls = names(6).map((key) => call(key, 'slow'));
  const data = { waits: calls.flatMap(({ waits }) => waits), effects: calls.flatMap(({ effects }) => effects) };
  for (const name of names(deployments)) await puppet.deploy(name, { [name]: '' });
  await Promise.all(names(deployments).map((process) => puppet.ok('admin', 'POST', '/instances', { process, data })));
  await expect.poll(() => count.done).toBe(deployments * calls.length);
  return count.most;
}
equals('MAX_CALLS_PER_LANE', 'the calls of one deployment at once', () => callsAtOnce(1));
equals('MAX_CALLS_UNDER_WAY', 'the calls of all deployments at once', () => callsAtOnce(3));
holds('MAX_STATE_BYTES', 'a start', async (n) => {
  const puppet = await startPuppetServer('sqlite');
  onTestFinished(() => puppet.stop());
  const begin = (length: number) => puppet.begin({ waits: [{ kind: 'call', key: 'k', padding: x(length) }] });
  const [{ state }] = await puppet.rows('instances', 'id', await begin(0));
  return begin(n - state.length);
});

// Workers

const beat = (id: string) => admin('PUT', `/workers/${id}`, { host: 'h', types: ['t'] });
caps('MAX_FETCHED_JOBS', 'one fetchAndLock', async (n) => {
  const { type, start } = await serviceFlow(server);
  for (let job = 0; job < n; job++) await start();
  const topics = [{ topicName: type, lockDuration: 60_000 }];
  return (
    await server.ok('admin', 'POST', '/../engine-rest/external-task/fetchAndLock', {
      workerId: 'u0',
      maxTasks: n,
      topics,
    })
  ).length;
});
equals('MAX_WORKERS', 'the workers that can be online', (limit) => untilRefused(limit, (n) => beat(`u${n}`)));
equals('MAX_WORKER_NODES', 'the machines that can report', (limit) => {
  const load = { cores: 1, free: { cpu: 1, memory: 1, disk: 1, network: 1 } };
  return untilRefused(limit, (n) => server.ok('admin', 'PUT', `/nodes/n${n}`, { host: 'h', ...load }));
});
equals('MAX_WAITING_CLAIMS', 'the claims that wait', async (limit) => {
  const claims = times(limit + 1, () => admin('POST', '/workers/u1/claim', { types: ['t'], waitMs: 1000 }));
  return (await Promise.all(claims)).filter(({ status }) => status !== 429).length;
});

// WS-HumanTask

const office = () => ht.officeOf(server);
caps('MAX_DESCRIPTION_LENGTH', "a task's description", async (n) => {
  const texts = `<htd:presentationElements><htd:description>${x(n)}</htd:description></htd:presentationElements>`;
  const [id] = await office().openTasks(
    await office().run(ht.activity(ht.task(ht.people({ potentialOwners: ht.from('sue') }) + texts))),
  );
  return JSON.stringify(await office().read(id)).match(/x{50,}/)[0].length;
});
holds('MAX_NAMED_PEOPLE', 'a forwarding', async (n) => {
  await server.role('crowd', names(n, 'member'));
  const [id] = await office().openTasks(
    await office().run(ht.activity(ht.task(ht.people({ potentialOwners: ht.from('sue') })))),
  );
  return server.call('sue', 'POST', `/tasks/${id}/forward`, { users: names(n, 'member') });
});
holds('MAX_SUBTASKS', 'a parallel routing', async (n) => {
  await server.role('panel', names(n, 'judge'));
  const potentialOwners = `<htd:parallel type="all">${ht.from(...names(n, 'judge'))}</htd:parallel>`;
  return (
    (await office().openTasks(await office().run(ht.activity(ht.task(ht.people({ potentialOwners })))))).length >= n
  );
});
equals('CALLBACK_ATTEMPTS', 'the attempts at a result', async () => {
  const { url, seen } = await mockPartner((response) => response.writeHead(503).end());
  const own = await TestServer.start({ settings: { logLevel: 'silent', allowOrigins: url } });
  onTestFinished(() => own.stop());
  await own.user('ann');
  await own.ok('ann', 'POST', `/tasks/${await newTask(own, `<callbackUrl>${url}/</callbackUrl>`)}/complete`, {
    action: 'go',
  });
  await expect.poll(() => own.list('admin', '/incidents')).toHaveLength(1);
  return seen.length;
});

// BPEL

function runs(body: string, more = '') {
  const world = new shop.Shop(compile({ 'shop.bpel': shop.processXml(body), 'shop.wsdl': shop.SHOP_WSDL }), 500);
  return world.result(more) === '';
}
holds('MAX_XML_NODES', 'a document', (n) => parseXml(`<a>${'<b/>'.repeat(n - 1)}</a>`));
// The process, its sequence and the loop are under way too, and a branch is a scope with an activity in it.
holds('MAX_FRAMES', 'a parallel loop', (n) => runs(shop.forEach(Math.ceil((n - 3) / 2), shop.wait(1), true)));
holds('MAX_COMPENSATIONS', 'a loop', (n) => runs(shop.forEach(n, `${shop.undoneBy('<empty/>')}<empty/>`)));
holds('MAX_COPY_LENGTH', 'a text', (n) => runs(shop.set('$log', `'${x(n)}'`) + shop.set('$log', "''")));
holds('MAX_PROCESS_TASKS', 'a loop', (n) => {
  const request =
    '<tm:createTask><tm:title>T</tm:title><tm:user>ann</tm:user><tm:action>go</tm:action></tm:createTask>';
  const variables = '<variable name="request" element="tm:createTask"/>';
  const create = '<invoke partnerLink="tasks" operation="createTask" inputVariable="request" outputVariable="made"/>';
  const body = shop.set('$request', shop.literal(request)) + shop.forEach(n, create);
  const process = shop.processXml(body, {
    variables: `${variables}<variable name="made" element="tm:createTaskResponse"/>`,
  });
  return new shop.Shop(compile({ 'shop.bpel': process, 'shop.wsdl': shop.SHOP_WSDL }), 500).result() === '';
});

// BPMN and DMN

/** What a model waits for once it has started. It throws if that is an incident. */
function waitsOf(element: string, data = {}) {
  const [{ definition }] = bpmnMachine.compile(
    sourceOf({ 'p.bpmn': bpmn.model(element + bpmn.flows('start a end')) }),
  ).processes;
  const context = {
    instance: 'i',
    deployment: 'd',
    baseUrl: '',
    now: 0,
    fuel: 1e6,
    directory: server.services.directory,
  };
  const { state } = bpmnMachine.start(definition, { type: 'start', actor: { id: 'pat' }, data, salt: '' }, context);
  const waits = bpmnMachine.waits(definition, state);
  const alert = waits.find(({ kind }) => kind === 'alert');
  if (alert) throw new Error(alert.message);
  return waits;
}
const job = (inside: string) => `<serviceTask id="a" c:type="external" c:topic="t">${inside}</serviceTask>`;
holds('MAX_BPMN_INSTANCES', 'a task', (n) => waitsOf(job(bpmn.instances(n, '', true))));
caps(
  'MAX_BPMN_OPEN_JOBS',
  'the jobs of a task',
  (n) => waitsOf(job(bpmn.instances(n))).filter(({ kind }) => kind === 'job').length,
);
caps(
  'MAX_BPMN_ATTEMPTS',
  "a job's attempts",
  (n) => waitsOf(job(bpmn.extension(`<c:failedJobRetryTimeCycle>R${n}/PT1S</c:failedJobRetryTimeCycle>`)))[0].attempts,
);
// The process has a token of its own.
holds('MAX_BPMN_TOKENS', 'a fork', (n) => {
  const branches = names(n - 2);
  return waitsOf(
    `<parallelGateway id="a"/>${bpmn.tasks(...branches)}${bpmn.flows(...branches.map((id) => `a ${id}`))}`,
  );
});
holds('MAX_BPMN_VALUE_DEPTH', 'a result', (n) =>
  waitsOf(`<serviceTask id="a" c:expression="${bpmn.el('true ? deep : 0')}" c:resultVariable="copy"/>`, {
    deep: JSON.parse(`${'['.repeat(n)}1${']'.repeat(n)}`),
  }),
);
holds('MAX_TABLE_RULES', 'a model', (n) => {
  const table = dmn.table(
    '',
    ['a:number'],
    times(n, (at) => [`${at}`, '1']),
  );
  return dmn.load(dmn.model(dmn.decision('d', table))).diagnostics.every(({ severity }) => severity !== 'error');
});

holds('MAX_PROBLEM_BYTES', 'a file', (n) => {
  const file = path.join(server.storage.data, 'problem.json');
  writeFileSync(file, '{"nodes":[],"tasks":[]}'.padEnd(n));
  return readProblem(file);
});

// Node enforces this one, and looks only every 30 seconds.
equals(
  'MAX_UPLOAD_MS',
  "the HTTP server's limit",
  async () => (await createApp(server.services)).server.requestTimeout,
);

holds(
  'LDAP_TIMEOUT_MS',
  'an answer',
  async (ms) => {
    let isHeard = false;
    const hangUp = (socket: net.Socket) => within(ms, () => (isHeard = !!socket.destroy()));
    const directory = net.createServer((socket) => hangUp(socket.on('error', () => {}).resume()));
    await once(directory.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void directory.close());
    const at = { url: `ldap://127.0.0.1:${directory.address().port}`, bindDn: 'cn=a', bindPassword: 'b', base: '' };
    await expect(Connection.use(at, async () => {})).rejects.toThrow();
    return isHeard;
  },
  never,
);

equals('MAX_WAITING_JOBS', 'the jobs that wait while every thread is busy', async (limit) => {
  const pool = new ThreadPool();
  const threads = Math.max(2, availableParallelism());
  const jobs = times(threads + limit + 2, () => pool.run('zip', {}).catch(String));
  await pool.close();
  return (await Promise.all(jobs)).filter((outcome) => !String(outcome).includes('Too many')).length - threads;
});

caps('MAX_FORM_FIELDS', "the fields of a task's form", async (n) => {
  const elements = names(n - 1, 'extra').map((name) => `<element name="${name}" type="string"/>`);
  const schema = `<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:a"><element name="a"><complexType><sequence>${elements.join('')}</sequence></complexType></element></schema>`;
  const schemas = {
    elements: new Map([['{urn:a}a', { source: parseXml(schema).firstElementChild }]]),
    types: new Map(),
    all: [],
  };
  // The sequence counts too.
  return 1 + formOfMessage({ parts: [{ name: 'p', element: '{urn:a}a' }] }, schemas)[0].fields.length;
});

// These count steps that no input sets one by one, so they are tried far below the limit and far above it.
const far = (n: number) => 100 * n;
holds(
  'MAX_BPMN_MOVES',
  'a loop',
  (n) =>
    waitsOf(
      `${bpmn.counter('a', 'n', `<standardLoopCharacteristics><loopCondition>${bpmn.el(`n lt ${n / 50}`)}</loopCondition></standardLoopCharacteristics>`)}`,
      { n: 0 },
    ),
  far,
);
holds(
  'MAX_BPMN_CHECKED_STATES',
  'a check',
  (n) => {
    const ids = names(n / 50);
    const model = bpmn.model(
      `<parallelGateway id="fork"/><parallelGateway id="join"/>${bpmn.tasks(...ids)}${bpmn.flows(`start fork ${ids.join(' ')} join end`, 'fork join')}`,
    );
    return bpmnMachine.compile(sourceOf({ 'p.bpmn': model })).diagnostics.every(({ code }) => code !== 'unchecked');
  },
  far,
);
holds(
  'MAX_TABLE_CHECK_STEPS',
  'a check',
  (n) => {
    const table = dmn.table(
      '',
      ['a:number'],
      times(Math.min(n / 100, 30), (at) => [`${at}`, '1']),
    );
    return !dmn.load(dmn.model(dmn.decision('d', table))).codes.includes('table-unchecked');
  },
  far,
);
