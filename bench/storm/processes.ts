import { type ChildProcess, spawn } from 'node:child_process';
import { openSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHE } from './design.ts';
import { onSupervisor } from './quotas.ts';

export const WORK = path.join(CACHE, 'work');
const PATIENCE_MS = 300_000;

type Options = { supervisor?: number; env?: Record<string, string>; piped?: boolean };

/** On a supervisor it has the lowest priority, so that a background load there gets its stated share. */
export function start(name: string, command: string[], { supervisor, env, piped }: Options = {}): ChildProcess {
  const log = openSync(path.join(WORK, `${name}.log`), 'a');
  const [program, ...args] =
    supervisor === undefined ? command : onSupervisor(supervisor, ['nice', '-n', '19', ...command]);
  const child = spawn(program!, args, {
    cwd: WORK,
    env: { ...process.env, ...env },
    stdio: piped ? ['pipe', 'pipe', log] : ['ignore', log, log],
  });
  return child.on('exit', (code) => {
    throw new Error(`${name} ended with ${code}: see the logs in ${WORK}`);
  });
}

export async function until<Value>(
  what: string,
  look: () => Value | Promise<Value>,
  everyMs = 250,
): Promise<NonNullable<Value>> {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(everyMs)) {
    const value = await look();
    if (value) return value;
  }
  throw new Error(`Waited in vain until ${what}: see the logs in ${WORK}`);
}

/** Through a rename, so that a worker never reads half a file. */
export function replaceFile(file: string, text: string): void {
  writeFileSync(`${file}.new`, text);
  renameSync(`${file}.new`, file);
}
