/** A speed of 1 is a core that takes this long for a lap. */
const REFERENCE_LAP_MS = 0.2;
const STEPS = 50_000;
/** The compiler has settled by then. */
const FIRST_LAPS = 100;
const LAPS = 3;
const READINGS_KEPT = 120;

/** How fast one core is, from a short fixed loop. The quickest recent lap is the one that nothing interrupted. */
export class SpeedMeter {
  readonly #table = new Int32Array(2 ** 13);
  readonly #lapsMs: number[] = [];

  read(): number {
    const laps = Array.from({ length: this.#lapsMs.length === 0 ? FIRST_LAPS : LAPS }, () => this.#lapMs());
    if (this.#lapsMs.push(Math.min(...laps)) > READINGS_KEPT) this.#lapsMs.shift();
    return Number((REFERENCE_LAP_MS / Math.min(...this.#lapsMs)).toPrecision(3));
  }

  /** Each step needs the one before, and nothing is allocated, so the time depends on the core alone. */
  #lapMs(): number {
    const table = this.#table;
    const start = performance.now();
    for (let step = 0, hash = 1; step < STEPS; step++) {
      hash = Math.imul(hash ^ (table[hash >>> 19] ?? 0), 0x01000193) + step;
      table[step & (table.length - 1)] = hash;
    }
    return performance.now() - start;
  }
}
