import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as limits from '../../src/kernel/limits.ts';

/** Limits whose test belongs with its subject. */
const ELSEWHERE = {
  'api/sharing': [
    'MAX_BODY_PAUSE_MS',
    'MAX_BYTES_UNDER_WAY',
    'RATE_WINDOW_MS',
    'MAX_REQUESTS_PER_WINDOW',
    'MAX_REQUESTS_UNDER_WAY',
    'DRAIN_MS',
  ],
  'engine/heavy-steps': ['LARGE_VALUE_CHARACTERS'],
  'api/forced-exit': ['MAX_STOP_MS'],
  'languages/bpel/run/time-limit': ['MAX_EVALUATION_MS'],
  'languages/ws-humantask/queries': ['MAX_QUERIED_TASKS'],
  'services/cases/policy': ['MAX_MISSED_TICKS'],
  'services/dispatch/jobs': ['MAX_LOST_LEASES'],
  'services/notify/undelivered': ['DELIVERY_ATTEMPTS'],
  'storage/cluster/outages': ['MAX_QUEUED_COMMANDS'],
};

const testsOf = (name: string) => readFileSync(`test/${name}.test.ts`, 'utf8').replace(/^import [^;]*;/gm, '');

test('every limit in the manual has a test', () => {
  const own = readdirSync('test/limits').flatMap((file) => /^(.*)\.test\.ts$/.exec(file)?.[1] ?? []);
  const text = own.map((name) => testsOf(`limits/${name}`)).join('');
  const tested = new Set([...text.matchAll(/^ *(?:holds|caps|equals)\(\s*'(\w+)'/gm)].map(([, name]) => name));
  for (const [file, names] of Object.entries(ELSEWHERE))
    for (const name of names) if (testsOf(file).includes(name)) tested.add(name);
  expect(Object.keys(limits).filter((name) => !tested.has(name))).toEqual([]);
});
