import { afterEach, expect, test, vi } from 'vitest';
import { Computed } from '../../../src/engine/computed.ts';
import { FirstResults } from '../../../src/engine/idempotency.ts';
import { Work } from '../../../src/engine/work.ts';
import { openDatabase } from '../../../src/storage/open.ts';
import { dialects, newStorage } from '../../support/databases.ts';
import { simulate } from './simulate.ts';

const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const SEEDS = Number(process.env.SEEDS ?? 100);

afterEach(() => vi.restoreAllMocks());

async function runSeeds(first, count) {
  const faults = new Set();
  for (let seed = first; seed < first + count; seed++) {
    for (const line of await simulate(seed)) if (!line.startsWith('answered')) faults.add(line);
  }
  return faults;
}

test(`nothing is lost or doubled in ${SEEDS} seeds`, { timeout: 60_000 + SEEDS * 500 }, async () => {
  const faults = await runSeeds(FIRST_SEED, SEEDS);
  // A crash at each of six points, a stall at the five outside a transaction, and a step that lost its race.
  if (SEEDS >= 100) expect(faults.size).toBe(12);
});

test.each(dialects())('nor on a real %s database', { timeout: 60_000 + SEEDS * 500 }, async (dialect) => {
  let hasLostRace = false;
  // The database's timing has a part, so it goes on until a step has been computed again.
  for (let seed = FIRST_SEED; seed < FIRST_SEED + (hasLostRace ? SEEDS / 20 : SEEDS); seed++) {
    const storage = await newStorage(dialect);
    const trace = await simulate(seed, await openDatabase(storage)).finally(storage.remove);
    expect(trace.filter((line) => line.startsWith('answered')).length).toBeGreaterThanOrEqual(12);
    hasLostRace ||= trace.includes('computed again');
  }
  if (SEEDS >= 100) expect(hasLostRace).toBe(true);
});

test('a seed replays the same run', async () => {
  expect(await simulate(7)).toEqual(await simulate(7));
  expect(await simulate(7)).not.toEqual(await simulate(8));
});

/** Makes the engine's queries that hold `words` give `rows`, whatever is stored. */
function blind(words, rowsFor) {
  const all = Work.prototype.all;
  vi.spyOn(Work.prototype, 'all').mockImplementation(function (sql, ...parameters) {
    return sql.includes(words) ? Promise.resolve(rowsFor(...parameters)) : all.call(this, sql, ...parameters);
  });
}

const everyLease = (ids) => ids.flatMap((id) => Array.from({ length: 50 }, (_, attempts) => ({ id, attempts })));

function ignoreStates() {
  for (const method of ['find', 'setAside']) {
    const real = Computed.prototype[method];
    vi.spyOn(Computed.prototype, method).mockImplementation(function (key, ...rest) {
      return real.call(this, [key[0], ...key.slice(3)], ...rest);
    });
  }
}

test.each([
  ['commits a step that was computed from an old state', ignoreStates],
  [
    'forgets idempotency keys',
    () => vi.spyOn(FirstResults.prototype, 'runOnce').mockImplementation(async (work, _, run) => run(work)),
  ],
  ['does not look for early messages', () => blind('SELECT 1 FROM message_topics', () => [])],
  ["takes a stalled node's late answer", () => blind('attempts FROM outbox WHERE id', everyLease)],
])('it catches a runtime that %s', async (_, plantBug) => {
  plantBug();
  await expect(runSeeds(1, 200)).rejects.toThrow(/^seed \d+: /);
});
