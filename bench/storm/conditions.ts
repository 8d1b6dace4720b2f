import { type ChildProcess, spawn } from 'node:child_process';
import path from 'node:path';
import { type Conditions, QUOTA_CORES, SUPERVISORS } from './design.ts';
import { replaceFile, WORK } from './processes.ts';
import { onSupervisor } from './quotas.ts';

let loads: ChildProcess[] = [];

/** `FixedEffort.java` reads it for every page. */
export function slowdownFile(supervisor: number): string {
  return path.join(WORK, `slowdown-${supervisor}`);
}

export function setConditions({ slowdown, background }: Conditions): void {
  if (loads.some((load) => load.exitCode !== null)) throw new Error('A background load ended early.');
  for (const load of loads) load.kill('SIGKILL');
  for (const { index } of SUPERVISORS) replaceFile(slowdownFile(index), String(slowdown[index]));
  loads = SUPERVISORS.filter(({ index }) => background[index]! > 0).map(({ index }) => {
    const script = [path.join(import.meta.dirname, 'background.ts'), String(background[index]! * QUOTA_CORES)];
    const [program, ...args] = onSupervisor(index, [process.execPath, ...process.execArgv, ...script]);
    return spawn(program!, args, { stdio: 'ignore' });
  });
}
