import { text as readText } from 'node:stream/consumers';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Refusal } from '../../../src/kernel/refusal.ts';
import { readBalanceSheet, readLookupSheet } from '../../../src/services/policy/sheets.ts';
import { writeSheet } from '../../../src/services/sheets.ts';
import { hasPostgres } from '../../support/databases.ts';
import { TestServer } from '../../support/server.ts';

let server: TestServer;
beforeAll(async () => {
  server = await TestServer.start();
});
afterAll(() => server.stop());

const read = (csv: string, before?) => readLookupSheet({ bytes: Buffer.from(csv), before });
const base64 = (content) => Buffer.from(content).toString('base64');
const download = async (path) =>
  (
    await fetch(`${server.url}/api${path}`, { headers: { authorization: `Bearer ${server.tokens.get('admin')}` } })
  ).text();

function workbook(rows, more = {}) {
  const cell = (value, at) =>
    typeof value === 'number'
      ? `<c r="${at}"><v>${value}</v></c>`
      : `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const data = rows.map(
    (row, n) => `<row r="${n + 1}">${row.map((value, m) => cell(value, 'ABCDE'[m] + (n + 1))).join('')}</row>`,
  );
  const office = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${office}"><sheets><sheet name="One" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Type="${office}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${data.join('')}</sheetData></worksheet>`,
  };
  return zipSync({ ...Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])), ...more });
}

const ROWS = [
  { code: '0042', account: '0100', limit: 1200.5, open: true },
  { code: '17', account: '4100', limit: 3, open: false },
];

test.each([
  ['plain CSV', 'code,account,limit,open\n0042,0100,1200.5,true\n17,4100,3,false\n'],
  ['a Markdown fence', '```csv\ncode,account,limit,open\n0042,0100,1200.5,true\n17,4100,3,false\n```\n'],
  [
    'a German one',
    '\uFEFFKostenstellen, Stand Mai;;;\r\n\r\ncode;account;limit;open\r\n0042;0100;1.200,50 €;WAHR\r\n;;;\r\n17;4100;3,00 €;FALSCH\r\n',
  ],
  [
    'a workbook',
    workbook([
      ['Centres'],
      [],
      ['code', 'account', 'limit', 'open'],
      ['0042', '0100', 1200.5000000000002, 'yes'],
      [17, 4100, 3, 'no'],
    ]),
  ],
])('a table is read from %s', async (_, content) => {
  const preview = await server.ok('admin', 'POST', '/table-previews', { file: base64(content) });
  expect(preview).toMatchObject({ key: 'code', rows: ROWS, problems: [], notes: [], added: ['0042', '17'] });
});

test('what is unclear or wrong is named by its line', async () => {
  const causes = ({ problems, notes }) => [...problems, ...notes].map(({ line, reason }) => `${line} ${reason}`);
  expect(causes(await read('code;limit\na;1.200\na;5\n;6\nb;7;8\n'))).toEqual([
    '2 unclear-number',
    '3 duplicate-key',
    '4 empty-cell',
    '5 extra-cells',
  ]);
  expect(causes(await read('code,limit\na,5OO\nb,7\n'))).toEqual(['2 column-is-text']);
  expect((await read('code;limit\na;1,2005E+03\nb;15,25-\n')).rows.map(({ limit }) => limit)).toEqual([1200.5, -15.25]);
  const before = { key: 'code', columns: ['code', 'limit', 'owner'], rows: [{ code: 'a', limit: 1, owner: 'x' }] };
  expect(causes(await read('Code,Limit\na,5OO\n', before))).toEqual(['2 not-a-number', '1 column-goes']);
  const bomb = workbook([['a']], { 'xl/sharedStrings.xml': new Uint8Array(65 * 2 ** 20) });
  await expect(readLookupSheet({ bytes: bomb })).rejects.toThrow('may unpack to');
});

test('a download is read back as it was, and holds no formula', async () => {
  const text = fc.constantFrom('0042', '4100', '=1+1', '-x', '@a', 'true', 'a;b', 'a,"b"', '1.200', '两 个', 'a|b');
  const number = fc.constantFrom(-5, 1.234, 1e21, 0.1, 1200);
  const column = fc.oneof(
    ...[text, number, fc.boolean()].map((cell) =>
      fc.array(cell as fc.Arbitrary<string>, { minLength: 3, maxLength: 3 }),
    ),
  );
  await fc.assert(
    fc.asyncProperty(column, column, async (as, bs) => {
      const rows = as.map((a, n) => ({ id: `k${n}`, a, b: bs[n] }));
      const csv = await readText(writeSheet([['id', 'a', 'b'], ...rows.map(Object.values)]));
      expect(csv).not.toMatch(/,"?([=@]|-\D)/);
      expect(await read(csv, { key: 'id', columns: ['id', 'a', 'b'], rows })).toMatchObject({ rows, problems: [] });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('any bytes are read or refused', async () => {
  const piece = fc.constantFrom(...'name amount , ; " 1 . - ( ) € __proto__ PK\u0003'.split(' '), '\n');
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 30 }), async (pieces) => {
      for (const csv of [pieces.join(''), `name,amount\n${pieces.join('')}`]) {
        for (const reading of [() => read(csv), () => readBalanceSheet(Buffer.from(csv))])
          await reading().catch((error) => expect(error).toBeInstanceOf(Refusal));
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('balances are set all together, or not at all', async () => {
  await server.ok('admin', 'PUT', '/balances/b', { amount: 1 });
  const preview = async (csv) => {
    const { balances } = await server.ok('admin', 'POST', '/balance-previews', { file: base64(csv) });
    return balances.map(({ line: _, ...one }) => one);
  };
  const balances = await preview('Name;Amount\n=a;12,5\nb;2\n');
  expect(balances).toEqual([
    { name: '=a', amount: 12.5, from: null },
    { name: 'b', amount: 2, from: 1 },
  ]);
  await server.ok('admin', 'PUT', '/balances/b', { amount: 7 });
  expect((await server.call('admin', 'PATCH', '/balances', { balances })).status).toBe(409);
  expect(await server.list('admin', '/balances')).toMatchObject([{ name: 'b', amount: 7 }]);
  await server.ok('admin', 'PATCH', '/balances', { balances: await preview('name,amount\n=a,12.5\nb,2\n') });
  const csv = await download('/balance-export');
  expect(csv).toContain("'=a,12.5,0,0,12.5");
  expect(await preview(csv)).toEqual([]);
});

test("extra columns are people's attributes, and an export changes nothing", async () => {
  const csv =
    'id;name;Approval limit;Cost center;Badge;Password\nann;Ann;1.200,50;4100;0042;secret\nbo;Bo;;17;7;secret\n';
  const plan = await server.ok('admin', 'POST', '/people-import', { csv, apply: true });
  expect(plan.ignoredColumns).toEqual(['Password']);
  expect(plan.people[0].changes).toContainEqual({ field: 'attributes.approvalLimit', to: 1200.5 });
  expect(server.services.directory.person('ann')?.attributes).toEqual({
    approvalLimit: 1200.5,
    costCenter: '4100',
    badge: '0042',
  });
  await server.user('cy', {
    attributes: { role: '=x', 'Odd name': '12', status: true, approvalLimit: 1.234, empty: '' },
  });
  expect(await server.ok('admin', 'POST', '/people-import', { csv: await download('/people-export') })).toMatchObject({
    people: [],
    problems: [],
    ignoredColumns: [],
  });
  const typo = await server.ok('admin', 'POST', '/people-import', { csv: 'id,name,approvalLimit\nann,Ann,5OO\n' });
  expect(typo.problems).toMatchObject([{ line: 2, reason: 'not-a-number' }]);
});

test('no download holds a formula, wherever a spreadsheet splits it', async () => {
  const csv = await readText(writeSheet([['a;=1+1', ' =2', '@x', -1.5, 1e21, 1e-7, true]]));
  expect(csv).toBe(`\uFEFF"a;=1+1",' =2,'@x,-1.5,1000000000000000000000,0.0000001,true\r\n`);
});

test.runIf(hasPostgres())('many balances are set at once, with no lock for each', async () => {
  const node = await TestServer.start({ dialect: 'postgres' });
  onTestFinished(() => node.stop());
  const { database } = node.services.engine;
  await node.ok('admin', 'PUT', '/balances/b7', { amount: 1 });
  const transaction = database.transaction.bind(database);
  let locks = 0;
  database.transaction = (run, exclusive) =>
    transaction(async (one) => {
      const result = await run(one);
      const [{ held }] = await one.all('SELECT count(*) AS held FROM pg_locks WHERE pid = pg_backend_pid()');
      locks = Math.max(locks, held);
      return result;
    }, exclusive);
  const balances = Array.from({ length: 1100 }, (_, n) => ({ name: `b${n}`, amount: n, from: n === 7 ? 1 : null }));
  await node.ok('admin', 'PATCH', '/balances', { balances });
  // By default a connection's share is 64.
  expect(locks).toBeLessThan(64);
  const lines = (await node.call('admin', 'GET', '/balance-export')).text.trim().split('\r\n');
  expect(lines).toHaveLength(1101);
  expect(lines).toContain('b7,7,0,0,7');
});
