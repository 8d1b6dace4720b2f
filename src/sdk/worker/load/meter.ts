import { statfsSync } from 'node:fs';
import type { Load } from '../../../services/dispatch/protocol.ts';
import { memoryLimits } from './cgroups.ts';
import { type CpuCounters, cpuBetween, cpuCounters } from './cpu.ts';
import { type NetworkCounters, networkBetween, networkCounters } from './network.ts';
import { type Interval, intervalsOf, type System, thisSystem } from './system.ts';

/** Long enough for CPU counters, which tick every 10 ms, to mean something. */
export const FIRST_READING_MS = 250;

type Counters = { cpu: CpuCounters; network: NetworkCounters };

/** Measures what this process could still use, within its container's limits and on the cores that it is pinned to. */
export class LoadMeter {
  readonly #folder: string;
  readonly #system: System;
  readonly #nextInterval: () => Interval<Counters>;

  /** Disk space is that of the file system which holds `folder`. */
  constructor(folder = '.', system = thisSystem) {
    this.#folder = folder;
    this.#system = system;
    this.#nextInterval = intervalsOf(system, () => ({ cpu: cpuCounters(system), network: networkCounters(system) }));
  }

  /** CPU and network are means over the time since the last reading. */
  read(): Load {
    return this.readWithSizes().load;
  }

  /** The load, and the sizes that its shares of memory and network are shares of. */
  readWithSizes(): { load: Load; memoryMb: number; networkMbps: number } {
    const { before, after, ms } = this.#nextInterval();
    const { cores, free: cpu } = cpuBetween(before.cpu, after.cpu, ms);
    const { bavail, blocks } = statfsSync(this.#folder);
    const limits = [this.#system.memory(), ...memoryLimits(this.#system)];
    const memory = Math.min(...limits.map(({ total }) => total));
    const network = networkBetween(this.#system, before.network, after.network, ms);
    const free = {
      cpu: share(cpu),
      memory: share(Math.min(...limits.map(({ available }) => available)) / memory),
      disk: share(blocks > 0 ? bavail / blocks : 1),
      network: share(network.free),
    };
    return { load: { cores, free }, memoryMb: Math.ceil(memory / 2 ** 20), networkMbps: network.megabits };
  }
}

function share(value: number): number {
  return Math.round(Math.min(1, Math.max(0, value)) * 1000) / 1000;
}
