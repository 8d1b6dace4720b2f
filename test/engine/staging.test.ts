import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { audit } from '../../src/engine/audit.ts';
import { Catalog } from '../../src/engine/catalog.ts';
import { dialects } from '../support/databases.ts';
import { TestServer } from '../support/server.ts';

const actor = { id: '@admin', admin: true };
const NAMES = Array.from({ length: 1100 }, (_, n) => `n${n}`);

describe.each(dialects())('a staged change on %s', (dialect) => {
  let server: TestServer;
  beforeAll(async () => {
    server = await TestServer.start({ dialect });
  });
  afterAll(() => server.stop());
  afterEach(() => vi.restoreAllMocks());

  const engine = () => server.services.engine;
  const count = async (rows: string) => (await engine().database.all(`SELECT count(*) AS n FROM ${rows}`))[0].n;
  const setOne = (shelf, name, value) =>
    engine().configure({ actor, action: 'one', target: name }, (work) =>
      engine().catalog.collection(shelf).set(work, name, value),
    );
  const fill = (shelf, { during = async () => {}, once = undefined } = {}) =>
    engine().staging.configure({ actor, action: 'filled', target: shelf, once }, async (work) => {
      const things = engine().catalog.collection(shelf);
      const mark = things.get('mark') ?? 'none';
      things.set(work, 'n0', 'set twice');
      for (const name of NAMES) {
        things.set(work, name, { mark, padding: '.'.repeat(200) });
        audit(work, { actor, action: shelf, target: name });
      }
      await during();
      return mark;
    });
  /** What a node that starts now would hold. */
  async function freshCopy(shelf, beforeQuery = async (_sql) => {}) {
    const all = (sql, ...rest) => beforeQuery(sql).then(() => engine().database.all(sql, ...rest));
    const catalog = new Catalog({ listen() {}, all });
    await catalog.refresh();
    return Object.fromEntries(catalog.collection(shelf).entries());
  }
  const heldHere = (shelf) => Object.fromEntries(engine().catalog.collection(shelf).entries());
  /** As if its node died right before or after the commit that puts it into force. */
  function die(when) {
    const configure = engine().configure.bind(engine());
    vi.spyOn(engine().log, 'warn').mockReturnValue();
    vi.spyOn(engine(), 'configure').mockImplementationOnce(async (...command) => {
      if (when === 'after') await configure(...command);
      const all = engine().database.all.bind(engine().database);
      vi.spyOn(engine().database, 'all').mockImplementation((sql, ...rest) =>
        sql.startsWith('SELECT id FROM staged_parts') ? Promise.reject(new Error('dead')) : all(sql, ...rest),
      );
      throw new Error('dead');
    });
  }
  async function finishAbandoned() {
    vi.restoreAllMocks();
    await engine().submit({}, ({ changes }) => changes.run('UPDATE staged_parts SET at = 0'));
    await engine()
      .loops.find(({ name }) => name === 'staged changes')
      .round();
  }

  test('is seen whole or not at all, and no commit writes more than a part of it', async () => {
    const transaction = engine().database.transaction.bind(engine().database);
    const [sizes, written] = [new Set(), []];
    vi.spyOn(engine().database, 'transaction').mockImplementation(async (run, exclusive) => {
      const result = await transaction((one) => {
        const write = one.write.bind(one);
        one.write = (changes) => {
          written.push(changes.size);
          write(changes);
        };
        return run(one);
      }, exclusive);
      sizes.add(Object.keys(await freshCopy('whole')).length);
      return result;
    });
    await fill('whole');
    expect([...sizes]).toEqual([0, NAMES.length]);
    expect(Math.max(...written)).toBeLessThan(NAMES.length);
    expect(await freshCopy('whole')).toEqual(heldHere('whole'));
    expect(heldHere('whole').n0.mark).toBe('none');
    expect([await count("audit_log WHERE action = 'whole'"), await count('staged_parts')]).toEqual([NAMES.length, 0]);
  });

  test('is drafted again when another change overtakes it', async () => {
    let drafts = 0;
    const during = async () => void (++drafts <= 2 && (await setOne('raced', 'mark', drafts)));
    expect(await fill('raced', { during })).toBe(2);
    expect(drafts).toBe(3);
    expect((await freshCopy('raced')).n7.mark).toBe(2);
    expect([await count("audit_log WHERE action = 'raced'"), await count('staged_parts')]).toEqual([NAMES.length, 0]);
  });

  test.each([
    ['runs alone if it is brief', 0, 'fulfilled', NAMES.length],
    ['is refused if it is long', 1000, 'rejected', 0],
  ])('that is always overtaken %s', async (shelf, draftMs, status, rows) => {
    let [drafts, clock] = [0, performance.now()];
    vi.spyOn(performance, 'now').mockImplementation(() => clock);
    const during = async () => {
      clock += draftMs;
      if (++drafts <= 3) await setOne('other', 'mark', drafts);
    };
    expect(await Promise.allSettled([fill(shelf, { during })])).toMatchObject([{ status }]);
    expect(Object.keys(await freshCopy(shelf))).toHaveLength(rows);
  });

  test('happens once under one key', async () => {
    const once = { id: 'key', fingerprint: 'same' };
    await Promise.all([fill('twice', { once }), fill('twice', { once })]);
    expect([await count("audit_log WHERE action = 'twice'"), await count('staged_parts')]).toEqual([NAMES.length, 0]);
  });

  test('leaves nothing when its node dies before the commit', async () => {
    die('before');
    await expect(fill('early')).rejects.toThrow('dead');
    expect(await count('staged_parts')).toBeGreaterThan(0);
    expect(await freshCopy('early')).toEqual({});
    await finishAbandoned();
    expect(await freshCopy('early')).toEqual({});
    expect([await count("audit_log WHERE action = 'early'"), await count('staged_parts')]).toEqual([0, 0]);
  });

  test('holds when its node dies after the commit, and undoes no later change as its rows move', async () => {
    await setOne('late', 'n1', 'older');
    die('after');
    await expect(fill('late')).rejects.toThrow('dead');
    await setOne('late', 'n2', 'newer');
    await setOne('late', 'n3', undefined);
    const expected = heldHere('late');
    expect(expected).toMatchObject({ n1: { mark: 'none' }, n2: 'newer' });
    expect(Object.keys(expected)).toHaveLength(NAMES.length - 1);
    expect(await freshCopy('late')).toEqual(expected);

    // The rows move between a starting node's two reads.
    const overtaken = async (sql) => sql.includes('staged_parts') && finishAbandoned();
    expect(await freshCopy('late', overtaken)).toEqual(expected);
    expect(await freshCopy('late')).toEqual(expected);
    expect([await count("audit_log WHERE action = 'late'"), await count('staged_parts')]).toEqual([NAMES.length, 0]);
  });

  test('is drafted again if its parts were taken for abandoned', async () => {
    const configure = engine().configure.bind(engine());
    vi.spyOn(engine(), 'configure').mockImplementationOnce((...command) =>
      finishAbandoned().then(() => configure(...command)),
    );
    await fill('slow');
    expect(Object.keys(await freshCopy('slow'))).toHaveLength(NAMES.length);
  });
});
