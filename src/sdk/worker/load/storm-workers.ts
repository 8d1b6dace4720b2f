import type { StormWorkerLoad } from '../../../services/dispatch/protocol.ts';
import { field, numberIn, type System } from './system.ts';

const MS_PER_TICK = 10;
/** Storm starts a worker with the ids of its topology and its supervisor after the main class. */
const WORKER_COMMAND = /\0org\.apache\.storm\.daemon\.worker(?:\.Worker)?\0([^\0]+)\0([^\0]+)\0/;

type Owner = { topology: string; supervisor: string };
type Process = { parent: string; isJava: boolean; cpuMs: number; startedAt: string };
type Counters = Owner & { isChild: boolean; cpuMs: number; memoryMb: number; read: number; written: number };
const TOTALS = ['cpuMs', 'read', 'written'] as const;
/** By process id and starting time, as ids are used again. */
export type StormCounters = Map<string, Counters>;

/** Storm's worker processes, and those that they started, such as a Python bolt's. */
export function stormCounters(system: System): StormCounters {
  const processes = processesOf(system);
  const owners = new Map<string, Owner | undefined>();
  const ownerOf = (id: string): Owner | undefined => {
    const process = processes.get(id);
    if (!process || owners.has(id)) return owners.get(id);
    owners.set(id, undefined);
    const [, topology, supervisor] = (process.isJava && WORKER_COMMAND.exec(system.read(`/proc/${id}/cmdline`))) || [];
    return owners.set(id, topology && supervisor ? { topology, supervisor } : ownerOf(process.parent)).get(id);
  };

  const counters: StormCounters = new Map();
  for (const [id, { parent, isJava, cpuMs, startedAt }] of processes) {
    const owner = ownerOf(id);
    if (!owner) continue;
    // Only the process's own user and root may read this. It counts how Java uses sockets, and not how Python does.
    const io = isJava ? system.read(`/proc/${id}/io`) : '';
    counters.set(`${id} ${startedAt}`, {
      ...owner,
      isChild: ownerOf(parent) !== undefined,
      cpuMs,
      memoryMb: (numberIn(field(system.read(`/proc/${id}/status`), 'RssAnon:')) || 0) / 1024,
      read: numberIn(field(io, 'rchar:')),
      written: numberIn(field(io, 'wchar:')),
    });
  }
  return counters;
}

/** What each topology used on each supervisor. The kernel counts a process's files and sockets together. */
export function stormWorkersBetween(before: StormCounters, after: StormCounters, ms: number): StormWorkerLoad[] {
  const sums = new Map<string, Counters>();
  for (const [id, now] of after) {
    const key = keyOf(now);
    const sum = sums.get(key) ?? { ...now, cpuMs: 0, memoryMb: 0, read: 0, written: 0 };
    for (const counter of TOTALS) sum[counter] += now[counter] - (before.get(id)?.[counter] ?? 0);
    sum.memoryMb += now.memoryMb;
    sums.set(key, sum);
  }
  // When a child ends, its totals are added to its parent's, though most of them were counted before.
  for (const [id, ended] of before) {
    const sum = sums.get(keyOf(ended));
    if (!sum || after.has(id) || !ended.isChild) continue;
    for (const counter of TOTALS) sum[counter] = Math.max(sum[counter] - ended[counter], 0);
  }
  return [...sums.values()].map(({ topology, supervisor, cpuMs, memoryMb, read, written }) => {
    const megabits = (Math.max(read, written) * 8) / ms / 1000;
    return {
      topology,
      supervisor,
      cores: Number((cpuMs / ms).toFixed(3)),
      memoryMb: Math.round(memoryMb),
      ...(megabits >= 0 && { networkMbps: Number(megabits.toFixed(3)) }),
    };
  });
}

function keyOf({ topology, supervisor }: Owner): string {
  return `${topology}\0${supervisor}`;
}

function processesOf(system: System): Map<string, Process> {
  const processes = new Map<string, Process>();
  for (const id of system.list('/proc').filter((name) => /^\d+$/.test(name))) {
    // The program's name may hold spaces and brackets. The fields after it start with the third of proc_pid_stat(5).
    const [, name, rest] = /^\d+ \((.*)\) (.*)/s.exec(system.read(`/proc/${id}/stat`)) ?? [];
    if (!rest) continue;
    const fields = rest.split(' ');
    const { 1: parent = '', 19: startedAt = '' } = fields;
    // Its own time in user and kernel mode, and that of its children which have ended.
    const cpuMs = fields.slice(11, 15).reduce((total, ticks) => total + MS_PER_TICK * Number(ticks), 0);
    processes.set(id, { parent, isJava: name === 'java', cpuMs, startedAt });
  }
  return processes;
}
