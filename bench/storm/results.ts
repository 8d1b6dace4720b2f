import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { CACHE, type Case, type Scheduler } from './design.ts';

export const DEFAULT_RESULTS = path.join(CACHE, 'results.jsonl');

export type Timing = {
  /** On each supervisor, at the start. */
  splitters: number[];
  seconds: number;
  moves: { seconds: number; splitters: number[] }[];
  /** The most seconds between two acks. */
  longestPause: number;
  /** Pages a second, from 70% to 95% of the input. */
  latePace: number;
};
export type Result = Timing & { repeat: number; case: Case; scheduler: Scheduler };

export function readResults(file: string): Result[] {
  if (!existsSync(file)) return [];
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line) as Result);
}

export function appendResults(file: string, results: Result[]): void {
  appendFileSync(file, results.map((result) => `${JSON.stringify(result)}\n`).join(''));
}
