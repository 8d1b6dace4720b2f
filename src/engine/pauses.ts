import { setTimeout as sleep } from 'node:timers/promises';
import { TOO_HEAVY, tryLightly } from '../kernel/effort.ts';
import { LIGHT_STEP_MS } from '../kernel/limits.ts';
import type { Steps } from '../kernel/steps.ts';

const SLICE_MS = 20;
/** A request takes several turns of the event loop, and must not meet a slice at each. */
const PAUSE_MS = 8;

// All long work shares one slice. Otherwise ten jobs at once, or many short ones in a row, would leave no pause.
let sliceEnd = 0;
let lastStepEnd = Number.NEGATIVE_INFINITY;
let lastPause = Promise.resolve();

/** Does long work on the thread that serves requests, and lets those through between its slices. */
export async function withPauses<Result>(steps: Steps<Result>, signal?: AbortSignal): Promise<Result> {
  if (performance.now() - lastStepEnd >= PAUSE_MS) sliceEnd = performance.now() + SLICE_MS;
  for (;;) {
    if (lastStepEnd >= sliceEnd) {
      lastPause = lastPause.then(() => sleep(PAUSE_MS));
      await lastPause;
      signal?.throwIfAborted();
      sliceEnd = performance.now() + SLICE_MS;
    }
    const step = steps.next();
    lastStepEnd = performance.now();
    if (step.done) return step.value;
  }
}

/** The same steps, unless one of them gives up because it would be too long for the thread that serves requests. */
export function* whileLight<Result>(steps: Steps<Result>, stepMs = LIGHT_STEP_MS): Steps<Result | typeof TOO_HEAVY> {
  for (;;) {
    const deadline = performance.now() + stepMs;
    const step = tryLightly(
      () => deadline - performance.now(),
      () => steps.next(),
    );
    if (step === TOO_HEAVY) return step;
    if (step.done) return step.value;
    yield;
  }
}
