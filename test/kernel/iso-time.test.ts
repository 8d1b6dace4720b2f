import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoTime } from '../../src/kernel/iso-time.ts';

test('a time is written as Date writes it, whatever time came before', () => {
  const starts = fc.oneof(fc.integer({ min: -8e15, max: 8e15 }), fc.integer({ min: -1e5, max: 1e5 }));
  const offsets = fc.array(fc.double({ min: -70_000, max: 70_000, noNaN: true }));
  const property = fc.property(starts, offsets, (start, near) => {
    for (const ms of near.map((offset) => start + offset)) expect(isoTime(ms)).toBe(new Date(ms).toISOString());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(() => isoTime(Number.NaN)).toThrow(RangeError);
});
