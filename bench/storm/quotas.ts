import { existsSync, mkdirSync, rmdirSync, writeFileSync } from 'node:fs';
import { SUPERVISORS } from './design.ts';

const MOUNT = '/sys/fs/cgroup';
const PERIOD_MICROSECONDS = 50_000;

/** A supervisor's control group in the two hierarchies of cgroup v1 that limit and count CPU. */
function groupsOf(supervisor: number): string[] {
  return ['cpu', 'cpuacct'].map((controller) => `${MOUNT}/${controller}/leafcutter-bench-${supervisor}`);
}

export function makeGroups(): void {
  if (!existsSync(`${MOUNT}/cpu/cpu.cfs_quota_us`))
    throw new Error('The benchmark needs the CPU controller of cgroup v1.');
  for (const { index } of SUPERVISORS) for (const group of groupsOf(index)) mkdirSync(group, { recursive: true });
  setQuotas(undefined);
}

export function removeGroups(): void {
  for (const { index } of SUPERVISORS) for (const group of groupsOf(index)) if (existsSync(group)) rmdirSync(group);
}

export function setQuotas(cores: number | undefined): void {
  for (const { index } of SUPERVISORS) {
    const [group] = groupsOf(index);
    writeFileSync(`${group}/cpu.cfs_period_us`, String(PERIOD_MICROSECONDS));
    writeFileSync(`${group}/cpu.cfs_quota_us`, String(cores === undefined ? -1 : cores * PERIOD_MICROSECONDS));
  }
}

/** The command, run on that supervisor's core and within its quota. */
export function onSupervisor(supervisor: number, command: string[]): string[] {
  const join = groupsOf(supervisor).map((group) => `echo $$ > ${group}/cgroup.procs`);
  return [
    'sh',
    '-ec',
    `${join.join('; ')}; exec "$@"`,
    'sh',
    'taskset',
    '-c',
    String(SUPERVISORS[supervisor]!.core),
    ...command,
  ];
}
