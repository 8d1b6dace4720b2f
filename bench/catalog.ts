// How long approvals wait beside a large import or deployment: npx tsx bench/catalog.ts [sqlite|postgres] [FILTER]
import { MAX_PACKAGE_BYTES, MAX_SHEET_ROWS } from '../src/kernel/limits.ts';
import { type Dialect, newStorage } from '../test/support/databases.ts';
import { LARGE_PACKAGES } from '../test/support/large-packages.ts';
import { Approvals } from './support/approvals.ts';
import { BenchServer } from './support/server.ts';

const TARGET_MS = 150;
const [dialect = 'sqlite', filter = ''] = process.argv.slice(2);
const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** About 200 bytes a row, so that the most rows are also the largest file. */
function people(rows: number, prefix: string, domain: string): string {
  const row = (n: number): string =>
    `${prefix}${n},Person ${n},${prefix}${n}@${domain},${n > 0 ? prefix + Math.floor((n - 1) / 10) : ''},Unit ${n % 300},${prefix}-team-${n % 500},${'Clerk'.padEnd(115, '.')}`;
  return ['id,name,email,manager,department,roles,title', ...times(rows, row)].join('\n');
}

const importing =
  (rows: number, prefix: string, apply: boolean, domain = 'example.org') =>
  () =>
    ['/people-import', { csv: people(rows, prefix, domain), apply }] as const;
const deploying = (kind: string, bytes: number) => () =>
  ['/deployments', { name: 'large', files: LARGE_PACKAGES[kind]!(bytes) }] as const;
const CHANGES: Record<string, () => readonly [route: string, body: object]> = {
  'Import 2,000 people': importing(2000, 'a', true),
  'Preview 50,000 people': importing(MAX_SHEET_ROWS, 'b', false),
  'Import 50,000 people': importing(MAX_SHEET_ROWS, 'b', true),
  'Import the same 50,000 again': importing(MAX_SHEET_ROWS, 'b', true),
  'Import new addresses for all 50,000': importing(MAX_SHEET_ROWS, 'b', true, 'example.com'),
  ...Object.fromEntries(
    Object.keys(LARGE_PACKAGES).map((kind) => [`Deploy 1 MB of ${kind}`, deploying(kind, 2 ** 20)]),
  ),
  ...Object.fromEntries(
    ['flows', 'DMN', 'BPMN'].map((kind) => [`Deploy 20 MB of ${kind}`, deploying(kind, MAX_PACKAGE_BYTES)]),
  ),
};

const FIRST_USE = 'First use of 1 MB of flows after a restart';
const isWanted = (what: string): boolean => new RegExp(filter).test(what);

const storage = await newStorage(dialect as Dialect);
const server = await new BenchServer().start(storage);
try {
  const approvals = await new Approvals().setUp(server);
  const warmUp = () => approvals.beside(server, () => new Promise((resolve) => setTimeout(resolve, 500)));
  async function measure(what: string, route: string, json: object): Promise<void> {
    const body = JSON.stringify(json);
    const send = (): Promise<string> => server.send(server.admin, 'POST', `${server.url}/api${route}`, body);
    const [longest, total] = await approvals.beside(server, send);
    console.log(`| ${what} | ${total.toFixed(0)} ms | ${longest.toFixed(0)} ms |`);
    if (longest > TARGET_MS) process.exitCode = 1;
  }

  await warmUp();
  console.log('| Change | Its time | The longest approval request beside it |\n| --- | --- | --- |');
  for (const [what, make] of Object.entries(CHANGES)) if (isWanted(what)) await measure(what, ...make());

  if (isWanted(FIRST_USE)) {
    // A server compiles only current versions as it starts, so the case is one of an earlier version.
    const deploy = (files: object) => server.call(server.admin, 'POST', '/deployments', { name: 'large', files });
    const files = LARGE_PACKAGES.flows!(2 ** 20);
    await deploy(files);
    const { id } = await server.call<{ id: string }>(server.admin, 'POST', '/instances', { process: 'f0', data: {} });
    await deploy({ '0.flow.yaml': files['0.flow.yaml'] });
    await server.stop();
    await server.start(storage);
    await warmUp();
    await measure(FIRST_USE, `/instances/${id}/terminate`, {});
  }
} finally {
  await server.stop();
  await storage.remove();
}
