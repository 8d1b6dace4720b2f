import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Holdings } from '../../src/api/http/callers.ts';
import { FairShare } from '../../src/api/http/fair-share.ts';

function newShare(queued = () => 0) {
  const [server, underWay, begun] = [new EventEmitter(), new Holdings(), []];
  const share = new FairShare(server, queued, underWay);
  function send(caller, count = 1) {
    for (let n = 0; n < count; n++) {
      underWay.add(caller, 1);
      const begin = () => begun.push(`${caller} ${n}`);
      share.turnOf(caller)?.then(begin) ?? begin();
    }
  }
  return { server, underWay, begun, send };
}
const inOrder = (caller, count) => Array.from({ length: count }, (_, n) => `${caller} ${n}`);

test('a flood begins a few at a time and in its order, and another caller at once', async () => {
  const { begun, send } = newShare();
  send('ann', 100);
  send('bob');
  expect(begun).toEqual([...inOrder('ann', 16), 'bob 0']);
  await nextTurn();
  expect(begun).toHaveLength(33);
  await expect.poll(() => begun.filter((one) => one !== 'bob 0')).toEqual(inOrder('ann', 100));
});

test('a turn in which a connection came is kept short', async () => {
  const { server, begun, send } = newShare();
  send('ann', 100);
  server.emit('connection');
  await nextTurn();
  expect(begun).toHaveLength(17);
});

test('while commands queue, a busy caller adds one a turn at most, but is not held for ever', async () => {
  const { begun, underWay, send } = newShare(() => 1000);
  const anns = () => begun.filter((one) => one.startsWith('ann'));
  send('ann', 30);
  await nextTurn();
  expect(anns().length).toBeLessThanOrEqual(17);
  // Others begin requests in every turn meanwhile.
  while (anns().length < 30) {
    const before = begun.length;
    send('bob');
    expect(begun).toHaveLength(before + 1);
    underWay.add('bob', -1);
    await nextTurn();
  }
});
