import { setTimeout as sleep } from 'node:timers/promises';
import type { Steps } from '../kernel/steps.ts';

const SLICE_MS = 20;
/** A request takes several turns of the event loop, and must not meet a slice at each. */
const PAUSE_MS = 8;

/** Does long work on the thread that serves requests, and lets those through between its slices. */
export async function withPauses<Result>(steps: Steps<Result>): Promise<Result> {
  for (let pauseAt = performance.now() + SLICE_MS; ; ) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    await sleep(PAUSE_MS);
    pauseAt = performance.now() + SLICE_MS;
  }
}
