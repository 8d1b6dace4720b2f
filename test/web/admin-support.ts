import type { Locator, Page } from 'playwright-core';
import { readPackage } from '../../src/engine/packages/read.ts';
import { envelope, send } from '../services/soap/support.ts';
import type { TestServer } from '../support/server.ts';
import { button } from './office.ts';

export const PARCEL_FOLDER = 'test/web/fixtures/parcel';
export const parcel = readPackage(PARCEL_FOLDER);
export const order = readPackage('test/web/fixtures/order.flow.yaml');

export const row = (page: Page | Locator, text: string) => page.getByRole('row').filter({ hasText: text });

/** Presses a button, and then the one that goes ahead in its dialog. */
export async function confirm(page: Page, name: string, within: Page | Locator = page) {
  await button(within, name).click();
  await submit(page, name);
}

export async function submit(page: Page, name: string) {
  const goAhead = button(page.getByRole('dialog'), name);
  await goAhead.click();
  await goAhead.waitFor({ state: 'detached' });
}

/** Chooses a folder by its path, or files by their content. */
export async function choose(page: Page, picker: string, files: string | Record<string, string | Uint8Array>) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, picker).click()]);
  await chooser.setFiles(
    typeof files === 'string'
      ? files
      : Object.entries(files).map(([name, content]) => ({ name, mimeType: '', buffer: Buffer.from(content) })),
  );
}

export async function tellDepot(server: TestServer, operation: 'book' | 'pay', id: string) {
  const [{ url }] = (await server.ok('admin', 'GET', '/deployments/parcel/settings')).endpoints;
  const message = `<p:${operation} xmlns:p="urn:test:parcel"><id>${id}</id></p:${operation}>`;
  const { status, text } = await send(server, 'admin', url, envelope(message));
  if (status !== 202) throw new Error(text);
}

const types = ['place-order'];

/** Registers a worker, and gives it the next job. */
export async function takeJob(server: TestServer, worker: string, cpu = 0.25) {
  const load = { cores: 4, free: { cpu, memory: 0.6, disk: 0.92, network: 0.97 } };
  await server.ok('admin', 'PUT', `/workers/${worker}`, { host: 'rack-1', types, slots: 2, leaseMs: 300_000, load });
  const { job, lease } = await server.ok('admin', 'POST', `/workers/${worker}/claim`, { types, waitMs: 10_000 });
  return (answer: 'complete' | 'fail', body = {}) =>
    server.ok('admin', 'POST', `/jobs/${job.id}/${answer}`, { worker, lease, ...body });
}

export async function reportStorm(server: TestServer) {
  const free = { cpu: 0.08, memory: 0.45, disk: 0.8, network: 0.9 };
  await server.ok('admin', 'PUT', '/nodes/storm-1', { host: 'storm-1', cores: 8, free });
  const supervisor = (host: string, availableCores: number, before: number, after: number) => ({
    id: `id-${host}`,
    host,
    availableCores,
    speed: availableCores < 2 ? 0.6 : 1.2,
    current: { workers: 2, executors: 12, load: before },
    planned: { workers: 2, executors: Math.round((12 * after) / before), load: after },
  });
  const topology = {
    id: 'word-count-1',
    name: 'word-count',
    state: 'ready',
    status: 'Moving two workers would lower the highest load.',
    algorithm: 'auto',
    predictedGain: 0.6,
    restarts: 2,
    supervisors: [supervisor('storm-1', 0.64, 1.2, 0.4), supervisor('storm-2', 2.7, 0.29, 0.48)],
  };
  await server.ok('admin', 'POST', '/storm/plans', { cluster: 'production', mode: 'advise', topologies: [topology] });
}
