import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Collection } from '../../src/engine/collection.ts';

const letter = fc.constantFrom(...'abcd');
const change = fc.record({
  name: letter,
  keys: fc.option(fc.uniqueArray(letter), { nil: undefined }),
  times: fc.constantFrom(1, 1, 1, 1001),
  looksUp: fc.boolean(),
});

test('a look-up gives what a search of every value would, after any changes', () => {
  const index = (keys) => keys;
  fc.assert(
    fc.property(fc.array(change, { maxLength: 20 }), (changes) => {
      const collection = new Collection('things');
      for (const { name, keys, times, looksUp } of changes) {
        for (let time = 0; time < times; time++) collection.load(name, keys);
        for (const key of looksUp ? 'abcd' : '') {
          const found = [...collection.entries()].flatMap(([one, held]) => (held.includes(key) ? one : []));
          expect(collection.lookUp(index, key).toSorted()).toEqual(found.sort());
        }
      }
    }),
    { seed: 17, numRuns: 100 },
  );
});

test('one change indexes only the value that changed', () => {
  const collection = new Collection('things');
  for (let n = 0; n < 100; n++) collection.load(`n${n}`, `key ${n}`);
  const index = vi.fn((value) => [value]);
  expect(collection.lookUp(index, 'key 7')).toEqual(['n7']);
  index.mockClear();
  collection.load('n7', 'other');
  expect([collection.lookUp(index, 'key 7'), collection.lookUp(index, 'other')]).toEqual([[], ['n7']]);
  expect(index).toHaveBeenCalledTimes(2);
});
