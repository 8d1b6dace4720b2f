import { expect, test } from 'vitest';
import { firstIdAt, ID_SLACK_MS, newId } from '../../src/engine/new-id.ts';

test('ids keep their order when the clock steps back a little, and follow one that was far ahead', () => {
  const now = Date.now();
  newId(now + 3 * ID_SLACK_MS);
  const ids = [newId(now), newId(now - ID_SLACK_MS), newId(now)];
  const time = firstIdAt(now);
  expect(ids.map((id) => id.slice(0, time.length))).toEqual([time, time, time]);
  expect(ids.toSorted()).toEqual(ids);
});
