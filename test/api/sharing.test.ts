import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import * as limits from '../../src/kernel/limits.ts';
import { signFlow } from '../support/flows.ts';
import { TestServer } from '../support/server.ts';

vi.mock('../../src/kernel/limits.ts', async (original) => ({
  ...(await original()),
  MAX_BYTES_UNDER_WAY: 1_000_000,
  MAX_BODY_PAUSE_MS: 2000,
  MAX_REQUESTS_PER_WINDOW: 100,
  RATE_WINDOW_MS: 4000,
  MAX_REQUESTS_UNDER_WAY: 10,
  DRAIN_MS: 200,
}));

let server: TestServer;
const lines = [];
const uploads = [];
beforeAll(async () => {
  server = await TestServer.start({ overrides: { log: pino({}, { write: (line) => lines.push(line) }) } });
  await server.role('signers', ['ann', 'bob', 'cy', 'di', 'ed']);
  await server.deploy('sign', signFlow());
});
afterEach(() => {
  for (const request of uploads.splice(0)) request.destroy();
});
afterAll(() => server.stop());

/** Begins a body of spaces, which `CASE` can end. With no declared length it goes in chunks. */
function upload(who: string, sent: number, declared?: number) {
  const headers = {
    authorization: `Bearer ${server.tokens.get(who)}`,
    'content-type': 'application/json',
    ...(declared && { 'content-length': declared }),
  };
  const request = http.request(`${server.url}/api/instances`, { method: 'POST', headers, agent: false });
  const status = new Promise((resolve) => {
    request.on('response', ({ statusCode }) => resolve(statusCode)).on('error', () => resolve('cut'));
  });
  request.write(' '.repeat(sent));
  uploads.push(request);
  return { request, status };
}
const CASE = '{"process":"sign"}';
const start = async (who: string, characters: number) =>
  (await server.call(who, 'POST', '/instances', { process: 'sign', data: { note: 'x'.repeat(characters) } })).status;

test('stalled uploads are charged for what they sent, and are cut, large or small', async () => {
  const stalled = Array.from({ length: 7 }, () => upload('ann', 10_000, 900_000));
  stalled.push(upload('ann', 1, 50), upload('ann', 1));
  expect([await start('ann', 200_000), await start('bob', 200_000)]).toEqual([201, 201]);
  expect(await Promise.all(stalled.map(({ status }) => status))).toEqual(Array(9).fill(408));
});

test('a caller who has used their share is refused, others are not, and the share comes back', async () => {
  const both = [upload('bob', 300_000), upload('bob', 300_000)];
  expect(await Promise.race(both.map(({ status }) => status))).toBe(503);
  expect(await start('ann', 200_000)).toBe(201);
  for (const { request } of both) request.destroy();
  await expect.poll(() => start('bob', 450_000)).toBe(201);
});

test('a steady upload may take longer than a pause may', async () => {
  const { request, status } = upload('cy', 10_000);
  for (let piece = 0; piece < 6; piece++) {
    await sleep(limits.MAX_BODY_PAUSE_MS / 5);
    request.write(' '.repeat(10_000));
  }
  request.end(CASE);
  expect(await status).toBe(201);
});

test('a caller past the rate gets 429 until Retry-After, and others are served', async () => {
  const me = (who: string) => server.call(who, 'GET', '/me');
  for (let sent = 0; sent < limits.MAX_REQUESTS_PER_WINDOW; sent++) expect((await me('di')).status).toBe(200);
  const { status, headers } = await me('di');
  expect([status, (await me('ann')).status]).toEqual([429, 200]);
  await sleep(Number(headers.get('retry-after')) * 1000 + 50);
  expect((await me('di')).status).toBe(200);
});

test('requests with a token that is refused count under their address', async () => {
  const refused = async () =>
    (await server.call(null, 'GET', '/me', undefined, { authorization: 'Bearer old' })).status;
  const statuses = new Set();
  for (let sent = 0; sent < 20 && !statuses.has(429); sent++)
    for (const status of await Promise.all(Array.from({ length: 10 }, refused))) statuses.add(status);
  expect([...statuses, (await server.call('ann', 'GET', '/me')).status]).toEqual([401, 429, 200]);
});

test('a caller with too many requests under way gets 429 for the next only', async () => {
  const all = Array.from({ length: limits.MAX_REQUESTS_UNDER_WAY + 1 }, () => upload('ed', 1));
  expect(await Promise.race(all.map(({ status }) => status))).toBe(429);
  expect(await start('ann', 1)).toBe(201);
  for (const { request } of all) request.end(CASE);
  const statuses = await Promise.all(all.map(({ status }) => status));
  expect(statuses.filter((status) => status === 201)).toHaveLength(limits.MAX_REQUESTS_UNDER_WAY);
  expect(await start('ed', 1)).toBe(201);
});

test('a stop closes a request that does not finish, and says so', async () => {
  const { request, status } = upload('ann', 1);
  await once(request, 'socket');
  await start('ann', 1);
  await server.restart();
  expect(await status).toBe('cut');
  expect(lines.join()).toMatch(/"connections":1,.*did not finish/);
});
