import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { catalog } from '../../src/engine/tables.ts';
import { Changes } from '../../src/storage/changes.ts';
import { openDatabase } from '../../src/storage/open.ts';
import { dialects, newStorage, type Storage } from '../support/databases.ts';

describe.each(dialects())('%s', (dialect) => {
  let storage: Storage;
  beforeEach(async () => {
    storage = await newStorage(dialect);
  });
  afterEach(() => storage.remove());

  test('a database newer than the program is refused', async () => {
    const database = await openDatabase(storage);
    await database.transaction((transaction) => transaction.all('INSERT INTO migrations VALUES (999)'));
    await database.close();
    await expect(openDatabase(storage)).rejects.toThrow(/format 999.*newer Leafcutter/);
  });

  test(dialect === 'sqlite' ? 'a second server is refused' : 'nodes that start together migrate once', async () => {
    const results = await Promise.allSettled([1, 2, 3].map(() => openDatabase(storage)));
    const opened = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    expect(opened).toHaveLength(dialect === 'sqlite' ? 1 : 3);
    expect(await opened[0].all('SELECT * FROM catalog_revision')).toHaveLength(1);
    for (const database of opened) await database.close();
  });

  test('a row with a version is not replaced by an older one, in one batch or the next', async () => {
    const database = await openDatabase(storage);
    const put = (...revisions) => {
      const changes = new Changes();
      for (const revision of revisions) changes.put(catalog, { shelf: 's', name: 'n', value: `${revision}`, revision });
      return database.transaction(async (transaction) => transaction.write(changes));
    };
    await put(1, 3, 2);
    await put(2);
    expect(await database.all('SELECT value FROM catalog')).toEqual([{ value: '3' }]);
    await database.close();
  });

  test('a scan sees what was committed, holds up no other query, and fails as a query does', async () => {
    const database = await openDatabase(storage);
    await database.transaction((transaction) => transaction.all('UPDATE catalog_revision SET revision = 7'));
    const order = [];
    await Promise.all([
      database.scans
        .all(`WITH RECURSIVE up (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 500000)
          SELECT max(revision) AS revision FROM up, catalog_revision`)
        .then((rows) => order.push(rows)),
      database.all('SELECT 1 AS one').then((rows) => order.push(rows)),
    ]);
    expect(order).toEqual([[{ one: 1 }], [{ revision: 7 }]]);
    await expect(database.scans.all('SELECT * FROM nowhere')).rejects.toMatchObject({ kind: 'statement' });
    await database.close();
  });

  test.runIf(dialect === 'sqlite')('only its owner can read the database or its journal', async () => {
    const database = await openDatabase(storage);
    const modes = ['leafcutter.db', 'leafcutter.db-wal'].map(
      (name) => statSync(`${storage.data}/${name}`).mode & 0o077,
    );
    await database.close();
    expect(modes).toEqual([0, 0]);
  });

  test.runIf(dialect === 'postgres')('a node starts while another is in a long change to the catalog', async () => {
    const database = await openDatabase(storage);
    let joining: ReturnType<typeof openDatabase>;
    await database.transaction(async ({ start }) => {
      await start;
      joining = openDatabase(storage);
      await Promise.race([joining.catch(() => {}), sleep(2000)]);
    }, true);
    await database.close();
    const joined = await joining;
    expect(Math.abs(joined.now() - Date.now())).toBeLessThan(60_000);
    await joined.close();
  });

  const versions = { name: 'migrations', key: ['version'] };
  const adding = (version, table = versions) => {
    const changes = new Changes();
    changes.put(table, { version });
    return changes;
  };

  test('a failure voids the transaction, even if it is caught', async () => {
    const database = await openDatabase(storage);
    const swallowing = database.transaction(async (transaction) => {
      transaction.write(adding(-1));
      transaction.write(adding(-2, { ...versions, name: 'missing' }));
      await transaction.all('SELECT 1').catch(() => {});
    });
    const outcome = await swallowing.catch(({ kind }) => kind);
    const rows = await database.all('SELECT * FROM migrations WHERE version < 0');
    await database.close();
    expect([outcome, rows]).toEqual(['statement', []]);
  });

  test('closing lets the transactions under way finish, and refuses later ones', async () => {
    const database = await openDatabase(storage);
    const add = (version) => database.transaction(async (transaction) => transaction.write(adding(version)));
    const early = add(-1);
    await sleep(0);
    const closing = database.close();
    const late = await add(-2).catch(({ kind }) => kind);
    await Promise.all([early, closing]);
    expect([late, await add(-3).catch(({ kind }) => kind)]).toEqual(['unavailable', 'unavailable']);
  });

  test('merged changes leave what they would have left one by one', async () => {
    const database = await openDatabase(storage);
    const table = { name: 'scratch', key: ['id'] };
    await database.transaction((transaction) =>
      transaction.all('CREATE TABLE scratch (id TEXT PRIMARY KEY, a TEXT, b BIGINT)'),
    );
    const model = new Map();
    const change = fc.record({
      operation: fc.constantFrom('put', 'patch', 'remove'),
      id: fc.constantFrom('x', 'y', `"?'\\`),
      a: fc.option(fc.string({ unit: 'grapheme' })),
      b: fc.maxSafeNat(),
    });
    const property = fc.asyncProperty(fc.array(change), async (steps) => {
      const changes = new Changes();
      for (const { operation, ...row } of steps) {
        const { id, b } = row;
        changes[operation](table, operation === 'patch' ? { id, b } : row);
        if (operation === 'put') model.set(id, row);
        else if (operation === 'remove') model.delete(id);
        else if (model.has(id)) model.set(id, { ...model.get(id), b });
      }
      await database.transaction(async (transaction) => transaction.write(changes));
      const rows = await database.all('SELECT * FROM scratch');
      expect(new Map(rows.map((row) => [row.id, row]))).toEqual(model);
    });
    await fc.assert(property, { seed: 1, numRuns: 100, endOnFailure: true }).finally(() => database.close());
  });

  test('transactions that overlap count as if they took turns, and one that fails takes no other with it', async () => {
    const database = await openDatabase(storage);
    const table = { name: 'tallies', key: ['id'] };
    await database.transaction(async (transaction) => {
      await transaction.all('CREATE TABLE tallies (id TEXT PRIMARY KEY, count BIGINT NOT NULL)');
      await transaction.all("INSERT INTO tallies VALUES ('x', 0), ('y', 0), ('z', 0)");
    });
    const read = {
      byKey: (transaction, id) => transaction.lockRows(table, [id]),
      byQuery: (transaction, id) => transaction.all('SELECT * FROM tallies WHERE id = ? FOR UPDATE', id),
    };
    const write = {
      row: (changes, id, count) => changes.put(table, { id, count }),
      statement: (changes, id, count) => changes.run('UPDATE tallies SET count = ? WHERE id = ?', count, id),
      refused: (changes, id) => changes.put(table, { id, count: null }),
    };
    const increment = fc.record({
      id: fc.constantFrom('x', 'y', 'z'),
      reads: fc.constantFrom('byKey', 'byKey', 'byQuery'),
      writes: fc.constantFrom('row', 'row', 'statement', 'refused'),
      times: fc.constantFrom(1, 1, 1, 2),
    });
    const model = { x: 0, y: 0, z: 0 };
    const property = fc.asyncProperty(fc.array(increment, { maxLength: 6 }), async (increments) => {
      const transactions = increments.map(({ id, reads, writes, times }) =>
        database.transaction(async (transaction) => {
          for (let time = 0; time < times; time++) {
            const [{ count }] = await read[reads](transaction, id);
            const changes = new Changes();
            write[writes](changes, id, count + 1);
            transaction.write(changes);
          }
        }),
      );
      const outcomes = (await Promise.allSettled(transactions)).map(({ reason }) => reason?.kind);
      expect(outcomes).toEqual(increments.map(({ writes }) => (writes === 'refused' ? 'statement' : undefined)));
      for (const { id, writes, times } of increments) if (writes !== 'refused') model[id] += times;
      const rows = await database.all('SELECT * FROM tallies');
      expect(Object.fromEntries(rows.map(({ id, count }) => [id, count]))).toEqual(model);
    });
    await fc.assert(property, { seed: 1, numRuns: 150, endOnFailure: true }).finally(() => database.close());
  });
});
