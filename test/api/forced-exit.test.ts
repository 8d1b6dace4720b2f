import { expect, onTestFinished, test, vi } from 'vitest';
import { serveUntilSignalled } from '../../src/cli/serving.ts';
import { MAX_STOP_MS } from '../../src/kernel/limits.ts';
import { parseSettings } from '../../src/services/settings.ts';
import { ADMIN_TOKEN } from '../support/client.ts';
import { newStorage } from '../support/databases.ts';

test('a stop that hangs on a commit ends the process when its time is up, and says so', async () => {
  const storage = await newStorage();
  const others = process.listeners('SIGTERM');
  const server = await serveUntilSignalled(
    parseSettings({ port: 0, data: storage.data, adminToken: ADMIN_TOKEN, logLevel: 'silent' }),
  );
  const { engine, log } = server.services;
  const release = await new Promise((holding) => engine.submit({}, () => new Promise(holding)));
  const exit = vi.spyOn(process, 'exit').mockImplementation(() => undefined);
  const error = vi.spyOn(log, 'error');
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const stopped = process.listeners('SIGTERM').find((listener) => !others.includes(listener))('SIGTERM');
  onTestFinished(async () => {
    vi.useRealTimers();
    release();
    await stopped;
    await storage.remove();
  });

  expect(process.listeners('SIGTERM'), 'a second signal ends it at once').toEqual(others);
  await vi.advanceTimersByTimeAsync(MAX_STOP_MS - 1);
  expect(exit).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(exit).toHaveBeenCalledWith(1);
  expect(error).toHaveBeenCalledWith(expect.stringContaining('did not finish within 28 seconds'));
});
