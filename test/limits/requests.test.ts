import http from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll } from 'vitest';
import { flowFile, stepBy } from '../languages/approval/office.ts';
import { processXml, SHOP_WSDL } from '../languages/bpel/run/shop-files.ts';
import { incidentsOf, puppet, serviceFlow } from '../services/dispatch/support.ts';
import * as soap from '../services/soap/support.ts';
import { TestServer } from '../support/server.ts';
import { caps, chinese, equals, fields, holds, names, nested, times, x } from './support.ts';

let server: TestServer;
/** As Python's `json` writes it. */
const escaped = (json: unknown) =>
  JSON.stringify(json).replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function post(who: string, route: string, body: string | Buffer, method = 'POST') {
  const headers = {
    authorization: `Bearer ${server.tokens.get(who)}`,
    'content-type': typeof body === 'string' ? 'application/json' : 'application/octet-stream',
  };
  const response = await fetch(`${server.url}/api${route}`, { method, headers, body });
  return { status: response.status, text: await response.text() };
}
const oneStep = (more = {}) => flowFile({ one: stepBy('signers', 'yes', more) }, { flow: 'trial' });
const deployText = (text: string) =>
  server.call('admin', 'POST', '/deployments', { name: 'trial', files: { 'a.flow.yaml': text } });
const deploy = (flow: object) => deployText(JSON.stringify(flow));
const start = (data: object) => post('pat', '/instances', escaped({ process: 'open', data }));
const newCase = () => server.ok('pat', 'POST', '/instances', { process: 'open' });
const edit = async (data: object) =>
  post('ann', `/tasks/${(await newCase()).tasks[0].id}/complete`, escaped({ action: 'approve', data }));
const importPeople = (csv: string, apply = true) => server.call('admin', 'POST', '/people-import', { csv, apply });

beforeAll(async () => {
  server = await TestServer.start();
  await server.role('signers', ['ann']);
  await server.user('pat');
  const flow = flowFile(
    { one: stepBy('signers', 'yes', { edit: 'all' }) },
    {
      flow: 'open',
      attachments: true,
      titleField: 'title',
      form: { type: 'object', properties: { a: {}, title: { type: 'string' } } },
    },
  );
  await server.deploy('open', { 'open.flow.yaml': JSON.stringify(flow) });
});
afterAll(() => server.stop());

const chain = (n: number) =>
  times(n, (index) => [`s${index}`, stepBy('signers', index === n - 1 ? 'yes' : `s${index + 1}`)]);

for (const [way, send] of [
  ['a start', start],
  ['an edit', edit],
]) {
  holds('MAX_DATA_CHARACTERS', way, (n) => send({ a: chinese(n - '{"a":""}'.length) }));
  holds('MAX_DATA_VALUES', way, (n) => send({ a: fields(n - 2, 0) }));
  holds('MAX_LIST_ITEMS', way, (n) => send({ a: times(n) }));
  holds('MAX_NESTING', way, (n) => send(nested(n)));
}
holds('MAX_BODY_BYTES', 'a start', (n) => post('pat', '/instances', '{"process":"open"}'.padEnd(n)));
holds('MAX_PAGE_ITEMS', 'a list', (n) => server.call('pat', 'GET', `/tasks?limit=${n}`));
holds('MAX_IDEMPOTENCY_KEY_CHARACTERS', 'a start', (n) =>
  server.call('pat', 'POST', '/instances', { process: 'open' }, { 'idempotency-key': x(n) }),
);
holds('MAX_COMMENT_LENGTH', 'a decision', async (n) =>
  server.call('ann', 'POST', `/tasks/${(await newCase()).tasks[0].id}/complete`, {
    action: 'approve',
    comment: chinese(n),
  }),
);
holds('MAX_FLOW_CHARACTERS', 'a deployment', (n) => deployText(`${JSON.stringify(oneStep())} #`.padEnd(n, '字')));
holds('MAX_FLOW_CHARACTERS', 'a draft', (n) =>
  server.call('admin', 'PUT', `/flow-drafts/d${n}`, { text: chinese(n), revision: 0 }),
);
holds('MAX_COMMENT_LENGTH', 'a case', async (n) =>
  post('pat', `/instances/${(await newCase()).id}/comments`, escaped({ comment: chinese(n) })),
);
holds('MAX_SHEET_ROWS', 'an import', (n) =>
  importPeople(['id,name', ...names(n).map((id) => `${id},${id}`)].join('\n'), false),
);
holds('MAX_NAME_LENGTH', 'a flow', (n) => deploy({ ...oneStep(), flow: x(n) }));
holds('MAX_NAME_LENGTH', 'an exit', (n) => deploy(oneStep({ exits: { [x(n)]: 'no' } })));
holds('MAX_STEPS', 'a flow', (n) => deploy(flowFile(Object.fromEntries(chain(n)))));
holds('MAX_MANAGER_LEVELS', 'a flow', (n) => deploy(oneStep({ by: { manager: n } })));
holds('MAX_REMINDERS', 'a flow', (n) =>
  deploy(oneStep({ due: { in: '30 days', remindAfter: times(n, (index) => `${index + 1} days`) } })),
);
holds('MAX_DURATION_DAYS', 'a flow', (n) => deploy(oneStep({ due: { in: `${n} days` } })));
holds('MAX_CONDITION_LENGTH', 'a flow', (n) =>
  deploy(oneStep({ forward: { approve: [{ when: `data.note == "${x(n - 15)}"`, to: 'no' }, { to: 'yes' }] } })),
);
holds('MAX_ATTACHMENT_MEGABYTES', 'a flow', (n) => deploy({ ...oneStep(), attachments: { maxMegabytes: n } }));
holds('MAX_PACKAGE_FILES', 'a deployment', (n) =>
  server.call('admin', 'POST', '/deployments', {
    name: 'trial',
    files: {
      'a.flow.yaml': JSON.stringify(oneStep()),
      ...Object.fromEntries(times(n - 1, (index) => [`${index}.xml`, '<a/>'])),
    },
  }),
);
holds('MAX_SHEET_BYTES', 'an import', (n) => importPeople('id,name,note\r\nzed,"Zed",'.padEnd(n, 'x'), false));
holds('MAX_TITLE_LINES', 'an import', (n) => importPeople(`${'A title\n'.repeat(n)}id,name\nzed,Zed`, false));
holds('MAX_ROLE_MEMBERS', 'an import', (n) =>
  importPeople(['id,name,roles', ...names(n).map((id) => `${id},${id},all`)].join('\n')),
);
holds('MAX_ROLE_MEMBERS', 'a role', (n) =>
  server.call('admin', 'PUT', '/roles/all', { members: ['ann', ...names(n - 1)] }),
);

const admin = (method: string, route: string, json?: object) => server.call('admin', method, route, json);
const newTask = async () => (await newCase()).tasks[0].id;

// Bodies

/** Whether a body of this length would be read. The server refuses one by its header, so none is sent. */
function isAwaited(method: string, route: string, bytes: number, type = 'application/json') {
  const headers = { ...soap.bearer(server, 'admin'), 'content-type': type, 'content-length': bytes };
  return new Promise((resolve) => {
    const request = http.request(server.url + route, { method, headers }, ({ statusCode }) =>
      resolve(statusCode !== 413),
    );
    request.on('error', () => {}).flushHeaders();
    request.on('socket', (socket) =>
      socket.on('connect', async () => {
        for (let round = 0; round < 3; round++) await admin('GET', '/me');
        resolve(true);
        request.destroy();
      }),
    );
  });
}
for (const route of ['/deployments', '/packages/check', '/decisions/trial', '/decisions/sheet'])
  holds('MAX_PACKAGE_BODY_BYTES', route, (n) => isAwaited('POST', `/api${route}`, n));
for (const route of ['/people-import', '/table-previews', '/balance-previews'])
  holds('MAX_SHEET_BODY_BYTES', route, (n) => isAwaited('POST', `/api${route}`, n));
holds('MAX_LOOKUP_BYTES', 'a table', (n) => isAwaited('PUT', '/api/tables/t', n));
holds('MAX_START_BODY_BYTES', 'a start with files', (n) => isAwaited('POST', '/api/flows/open/start', n));
holds('MAX_TASK_BODY_BYTES', 'a draft', (n) => isAwaited('PUT', '/api/me/drafts/d', n));
holds('MAX_TASK_BODY_BYTES', 'a decision', async (n) => isAwaited('POST', `/api/tasks/${await newTask()}/complete`, n));
holds('MAX_PLACEMENT_BODY_BYTES', 'a request', (n) => isAwaited('POST', '/api/placements', n));
holds('MAX_NODE_REPORT_BYTES', 'a report', (n) => isAwaited('PUT', '/api/nodes/n', n));
holds('MAX_JSON_DEPTH', 'a body', (n) =>
  server.call('pat', 'PUT', `/me/drafts/deep${n}`, { revision: null, content: nested(n - 1) }),
);
holds('MAX_PACKAGE_BYTES', 'a deployment', (n) => {
  const flow = JSON.stringify(oneStep());
  return admin('POST', '/deployments', { name: 'trial', files: { 'a.flow.yaml': flow, 'a.txt': x(n - flow.length) } });
});
holds('MAX_PLACEMENT_TIME_MS', 'a request', (n) => admin('POST', '/placements', { nodes: [], tasks: [], timeMs: n }));
equals('MAX_EVENT_STREAMS_PER_PERSON', 'the streams that open', async (limit) => {
  const streams = [];
  for (let n = 0; n <= limit; n++)
    streams.push(await fetch(`${server.url}/api/events`, { headers: soap.bearer(server, 'pat') }));
  await Promise.all(streams.map(({ body }) => body.cancel()));
  return streams.filter(({ ok }) => ok).length;
});

// People

const person = (more: object) => admin('PUT', '/users/zoe', { name: 'Zoe', ...more });
holds('MAX_ATTRIBUTES', 'a person', (n) => person({ attributes: fields(n) }));
holds('MAX_ATTRIBUTES', 'an import', (n) => importPeople(`id,name,${names(n, 'f')}\nyan,Yan,${times(n)}`));
holds('MAX_CELL_LENGTH', 'a person', (n) => person({ attributes: { a: chinese(n) } }));
holds('MAX_CELL_LENGTH', 'an import', (n) => importPeople(`id,name,note\nwen,Wen,${chinese(n)}`));
caps(
  'MAX_PROBLEMS',
  'the problems of an import',
  async (n) => (await importPeople(`id,name\n${',Nobody\n'.repeat(n)}`, false)).body.problems.length,
);
holds('MAX_ABSENCES', 'a request', (n) => {
  const day = (index: number) => new Date(Date.UTC(2090, 0, index)).toISOString();
  const absences = times(n, (index) => ({ substitute: 'ann', from: day(2 * index), until: day(2 * index + 1) }));
  return admin('PUT', '/users/zoe/absences', { absences });
});
async function setPassword(n: number) {
  const link = Object.values(await server.ok('admin', 'POST', '/users/zoe/invitation', {})).join(' ');
  return server.call(null, 'POST', '/password', {
    token: /#(\S+)/.exec(link)[1],
    password: 'k7#Qz!p2Lw'.repeat(n).slice(0, n),
  });
}
holds('MIN_PASSWORD_CHARACTERS', 'a link', setPassword, (n) => n - 1);
holds('MAX_PASSWORD_CHARACTERS', 'a link', setPassword);

// Cases and tasks

const attach = (route: string, bytes: number, name = 'a.txt') =>
  post('pat', `${route}/attachments?name=${name}`, Buffer.alloc(bytes, 'x'));
const attachToTask = async (bytes: number, name = 'a.txt') =>
  post('ann', `/tasks/${await outsideTask()}/attachments?name=${name}`, Buffer.alloc(bytes));
const startWith = (attachments: object[]) => server.call('pat', 'POST', '/flows/open/start', { attachments });
caps(
  'MAX_TITLE_LENGTH',
  "a case's title",
  async (n) =>
    JSON.stringify(
      await server
        .ok('pat', 'POST', '/instances', { process: 'open', data: { title: x(n) } })
        .then(({ data: _, tasks: __, ...rest }) => rest),
    ).match(/x{50,}/)[0].length,
);
holds(
  'DEFAULT_ATTACHMENT_MEGABYTES',
  'an upload',
  async (n) => attach(`/instances/${(await newCase()).id}`, n * 2 ** 20),
  (n) => n + 2 ** -20,
);
holds(
  'DEFAULT_ATTACHMENT_MEGABYTES',
  'a start',
  (n) => startWith([{ name: 'a.txt', base64: Buffer.alloc(n * 2 ** 20).toString('base64') }]),
  (n) => n + 2 ** -20,
);
holds('MAX_ATTACHMENT_BYTES', 'an upload', attachToTask);
holds('MAX_FILE_NAME_LENGTH', 'a case', async (n) => attach(`/instances/${(await newCase()).id}`, 1, x(n)));
holds('MAX_FILE_NAME_LENGTH', 'a task', (n) => attachToTask(1, x(n)));
holds('MAX_ATTACHMENTS', 'a start', (n) => startWith(names(n).map((name) => ({ name, base64: 'eA==' }))));
holds('MAX_COMMENT_LENGTH', 'a task', async (n) =>
  post('ann', `/tasks/${await outsideTask()}/comments`, escaped({ text: chinese(n) })),
);
holds('MAX_DRAFT_CHARACTERS', 'a draft', (n) =>
  post('pat', `/me/drafts/long${n}`, escaped({ revision: null, content: { a: chinese(n - 8) } }), 'PUT'),
);
holds('MAX_CONDITION_LENGTH', 'a list', (n) =>
  admin('GET', `/instances?process=open&where=${encodeURIComponent('true'.padEnd(n))}`),
);

const trial = (more: object) =>
  admin('POST', '/flow-trials', { text: JSON.stringify(oneStep()), initiator: 'pat', ...more });
holds('MAX_TRIAL_PEOPLE', 'a trial', (n) =>
  trial({ people: ['pat', ...names(n - 1)].map((id) => ({ id, roles: ['signers'] })) }),
);
holds('MAX_TRIAL_ACTIONS', 'a trial', (n) => {
  const text = JSON.stringify(flowFile(Object.fromEntries(chain(n))));
  return trial({ text, actions: times(n, () => ({ type: 'complete', by: 'ann', action: 'approve' })) });
});
holds('MAX_REHEARSED_CASES', 'a rehearsal', (n) =>
  admin('POST', '/flow-rehearsals', { text: JSON.stringify(oneStep()), limit: n }),
);

// Tables

const putTable = (rows: object[]) => admin('PUT', '/tables/t', { key: 'f0', rows });
const preview = (csv: string) => admin('POST', '/table-previews', { file: Buffer.from(csv).toString('base64') });
holds('MAX_LOOKUP_ROWS', 'a table', (n) => putTable(names(n).map((f0) => ({ f0 }))));
holds('MAX_LOOKUP_ROWS', 'a file', (n) => preview(`code,owner\n${names(n).join(',a\n')},a`));
holds('MAX_LOOKUP_COLUMNS', 'a table', (n) => putTable([fields(n, 'a')]));
holds('MAX_LOOKUP_COLUMNS', 'a file', (n) => preview(`${names(n, 'f')}\n${names(n)}`));
holds('MAX_CELL_LENGTH', 'a table', (n) => putTable([{ f0: 'a', note: chinese(n) }]));
holds('MAX_TABLE_RULES', 'a file', (n) =>
  admin('POST', '/decisions/sheet', { csv: `in,out\n${names(n).join(',a\n')},a` }),
);
holds('MAX_TABLE_COLUMNS', 'a file', (n) =>
  admin('POST', '/decisions/sheet', { csv: `${names(n, 'f')}\n${names(n)}` }),
);

// SOAP

let shop: Promise<{ name: string; url: string }>;
function deployedShop() {
  const wsdl = SHOP_WSDL.replace('http://depot.test/', server.url);
  shop ??= soap.deploy(server, { 'shop.bpel': processXml(''), 'shop.wsdl': wsdl });
  return shop;
}
const order = (content = '', headers = '') =>
  soap.envelope(`<order xmlns="urn:shop"><id>1</id>${content}</order>`, headers);
const sendOrder = async (body: string | Buffer, headers = {}) =>
  soap.send(server, 'admin', (await deployedShop()).url, body, { soapaction: 'start', ...headers });
holds('MAX_MESSAGE_BYTES', 'a request', async (n) =>
  isAwaited('POST', new URL((await deployedShop()).url).pathname, n, 'text/xml'),
);
holds('MAX_MESSAGE_BYTES', 'a compressed request', (n) =>
  sendOrder(gzipSync(order().padEnd(n), { level: 1 }), { 'content-encoding': 'gzip' }),
);
holds('MAX_XML_DEPTH', 'a request', (n) => sendOrder(order('<a>'.repeat(n - 3) + '</a>'.repeat(n - 3))));
holds('MAX_UNBOUND_HEADERS_LENGTH', 'a request', (n) => {
  const inherited = ' xmlns:e="http://schemas.xmlsoap.org/soap/envelope/" xmlns:s="urn:test:shop"';
  return sendOrder(order('', `<h>${x(n - `<h${inherited}></h>`.length)}</h>`));
});
holds('MAX_GRANTS', 'a request', async (n) =>
  admin('PUT', `/deployments/${(await deployedShop()).name}/grants`, { users: names(n) }),
);

let relay: ReturnType<typeof soap.deployRelay>;
async function setPartner(settings: object) {
  relay ??= soap.deployRelay(server, soap.relayOutside(server.url));
  return (await relay).set(settings);
}
holds('MAX_TIMEOUT_MS', "a partner's settings", (timeoutMs) => setPartner({ timeoutMs }));
holds('MAX_RETRIES', "a partner's settings", (retries) => setPartner({ retries }));
equals('DEFAULT_TIMEOUT_MS', "a partner's setting", async () => (await setPartner({})).body.timeoutMs);
equals('DEFAULT_RETRIES', "a partner's setting", async () => (await setPartner({})).body.retries);

const createTask = (content: string, title = 'T') =>
  soap.send(
    server,
    'admin',
    `${server.url}/soap/tasks`,
    soap.envelope(
      `<createTask xmlns="urn:leafcutter:tasks"><title>${title}</title><user>ann</user><action>go</action>${content}</createTask>`,
    ),
  );
const outsideTask = async () => (await createTask('')).value('taskID');
const finish = async (data: object) =>
  post('ann', `/tasks/${await outsideTask()}/complete`, escaped({ action: 'go', data }));
holds('MAX_HEADING_LENGTH', 'createTask', (n) => createTask('', chinese(n)));
holds('MAX_TASK_NAME_LENGTH', 'createTask', (n) => createTask(`<action>${x(n)}</action>`));
holds('MAX_NAMED_PEOPLE', 'createTask', (n) =>
  createTask(
    names(n - 1)
      .map((id) => `<user>${id}</user>`)
      .join(''),
  ),
);
holds('MAX_DATA_LENGTH', "a task's output", (n) => finish({ output: chinese(n) }));
holds('MAX_OUTPUT_DEPTH', "a task's output", (n) => finish({ output: '<a>'.repeat(n) + '</a>'.repeat(n) }));
holds('MAX_SAVED_CHARACTERS', "a task's output", async (n) => {
  const id = await outsideTask();
  await server.call('ann', 'POST', `/tasks/${id}/start`, {});
  return post('ann', `/tasks/${id}/output`, escaped({ data: { output: chinese(n - '{"output":""}'.length) } }), 'PUT');
});
holds('MAX_CLAUSES_LENGTH', 'a query', (n) => {
  const clause = `<whereClause>Task.Priority ${'= 1'.padStart(n - 14)}</whereClause>`;
  const query = `<getMyTaskAbstracts xmlns="http://docs.oasis-open.org/ns/bpel4people/ws-humantask/api/200803">${clause}</getMyTaskAbstracts>`;
  return soap.send(server, 'ann', `${server.url}/soap/ws-humantask`, soap.envelope(query));
});

// Workers

const beat = (more: object, id = 'w') => admin('PUT', `/workers/${id}`, { host: 'h', types: ['t'], ...more });
const fetchAndLock = (topics: object[]) =>
  post('admin', '/../engine-rest/external-task/fetchAndLock', JSON.stringify({ workerId: 'c', maxTasks: 1, topics }));
holds('MAX_NAME_CHARACTERS', "a worker's name", (n) => beat({}, x(n)));
holds('MAX_NAME_CHARACTERS', 'a job type', (n) => beat({ types: [x(n)] }));
holds('MAX_TYPES_PER_WORKER', 'a heartbeat', (n) => beat({ types: names(n) }));
holds('MAX_TYPES_PER_WORKER', 'fetchAndLock', (n) =>
  fetchAndLock(names(n).map((topicName) => ({ topicName, lockDuration: 1000 }))),
);
holds('MAX_LOCK_MS', 'fetchAndLock', (lockDuration) => fetchAndLock([{ topicName: 't', lockDuration }]));
holds('MAX_SLOTS', 'a heartbeat', (slots) => beat({ slots }));
holds('MAX_LEASE_MS', 'a heartbeat', (leaseMs) => beat({ leaseMs }));
holds(
  'MIN_LEASE_MS',
  'a heartbeat',
  (leaseMs) => beat({ leaseMs }),
  (n) => n - 1,
);

/** A worker that holds a job, for which it was ready to wait so long. */
async function claim(waitMs = 5000) {
  const { type, start } = await serviceFlow(server, 'attempts: 1');
  const id = await start();
  const worker = await puppet(server, 'admin', 'w', type);
  return { id, worker, grant: await worker.claim(waitMs) };
}
holds('MAX_CLAIM_WAIT_MS', 'a claim', claim);
caps('MAX_ERROR_CHARACTERS', "a job's error", async (n) => {
  const { id, worker, grant } = await claim();
  await worker.fail(grant, { message: x(n) });
  return (await incidentsOf(server, id))[0].message.match(/x{50,}/)[0].length;
});
equals('DEFAULT_LEASE_MS', "a worker's lease", async () => {
  const { worker } = await claim();
  return (await server.services.engine.database.all('SELECT lease_ms FROM workers WHERE id = ?', worker.worker))[0]
    .lease_ms;
});
