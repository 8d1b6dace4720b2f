import { existsSync, readdirSync, readFileSync } from 'node:fs';
import os from 'node:os';

/** What the meter reads of the machine. */
export interface System {
  /** A file under /proc or /sys. Empty where this system has none. */
  read(path: string): string;
  /** The names in such a folder. */
  list(path: string): string[];
  nowMs(): number;
  memory(): { total: number; available: number };
}

export const thisSystem: System = {
  read(path) {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  },
  list: (path) => (existsSync(path) ? readdirSync(path) : []),
  nowMs: () => performance.now(),
  memory: () => ({ total: os.totalmem(), available: os.freemem() }),
};

export type Interval<Counters> = { before: Counters; after: Counters; ms: number };

/** Counts now, and again at each call, which gives the interval since the count before. */
export function intervalsOf<Counters>(system: System, count: () => Counters): () => Interval<Counters> {
  let last = { atMs: system.nowMs(), counters: count() };
  return () => {
    const first = last;
    last = { atMs: system.nowMs(), counters: count() };
    return { before: first.counters, after: last.counters, ms: last.atMs - first.atMs };
  };
}

/** The first word as a number. NaN for a missing file, and for the word `max`. */
export function numberIn(text: string | undefined): number {
  return Number.parseFloat(text ?? '');
}

/** The rest of the line that starts with this word. */
export function field(text: string, name: string): string | undefined {
  return new RegExp(`^${name}\\s+(.*)$`, 'm').exec(text)?.[1];
}
