import type { HostLoad } from '../../../services/dispatch/protocol.ts';
import { LoadMeter } from './meter.ts';
import { SpeedMeter } from './speed.ts';
import { type StormCounters, stormCounters, stormWorkersBetween } from './storm-workers.ts';
import { type Interval, intervalsOf, thisSystem } from './system.ts';

/** Adds to the load what the Storm scheduler needs: the speed of a core, and which part of the load is which topology's. */
export class HostMeter {
  readonly #load: LoadMeter;
  readonly #speed = new SpeedMeter();
  readonly #nextInterval: () => Interval<StormCounters>;

  constructor(folder = '.', system = thisSystem) {
    this.#load = new LoadMeter(folder, system);
    this.#nextInterval = intervalsOf(system, () => stormCounters(system));
  }

  read(): HostLoad {
    const { load, ...sizes } = this.#load.readWithSizes();
    const { before, after, ms } = this.#nextInterval();
    return { ...load, ...sizes, speed: this.#speed.read(), stormWorkers: stormWorkersBetween(before, after, ms) };
  }
}
