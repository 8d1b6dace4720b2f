import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WORK } from './processes.ts';
import { removeGroups } from './quotas.ts';
import { buildJars } from './storm-home.ts';

const INSIDE = 'STORM_BENCH_ISOLATED';
const NAMESPACES = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

/**
 * Storm's daemons listen on every interface. So the script starts itself again in a network of its own and does its
 * work there, and all that it started ends with it.
 */
export async function isolated(work: () => Promise<void>): Promise<never> {
  if (process.env[INSIDE]) {
    execFileSync('ip', ['link', 'set', 'lo', 'up']);
    await work();
    process.exit(0);
  }
  buildJars();
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(WORK, { recursive: true });
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn('unshare', [...NAMESPACES, ...again], {
    stdio: 'inherit',
    env: { ...process.env, [INSIDE]: '1' },
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill('SIGKILL'));
  const [code] = await once(child, 'exit');
  // The groups can go only once the kernel has ended their processes.
  await sleep(1000);
  removeGroups();
  process.exit(code ?? 1);
}
