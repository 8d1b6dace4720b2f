import { parentPort } from 'node:worker_threads';
import { MAX_PLACEMENT_TIME_MS } from '../../kernel/limits.ts';
import { Refusal, type RefusalKind } from '../../kernel/refusal.ts';
import { solve } from '../../placement/solve.ts';
import { checkRequest, parseJson } from '../../placement/validate.ts';

export type ThreadAnswer = { json: string } | { kind: RefusalKind; message: string };

/** Parsing and printing happen here too, because a large matrix would hold up the server's own thread. */
function answer(body: Uint8Array): ThreadAnswer {
  try {
    const { problem, settings } = checkRequest(parseJson(new TextDecoder().decode(body)));
    const timeMs = settings.timeMs ?? (settings.iterations ? MAX_PLACEMENT_TIME_MS : undefined);
    if (timeMs !== undefined && timeMs > MAX_PLACEMENT_TIME_MS) {
      throw new Refusal('invalid', `timeMs must be at most ${MAX_PLACEMENT_TIME_MS}, but is ${timeMs}.`);
    }
    return { json: JSON.stringify(solve(problem, { ...settings, timeMs, now: () => performance.now() })) };
  } catch (error) {
    if (error instanceof Refusal) return { kind: error.kind, message: error.message };
    throw error;
  }
}

parentPort?.on('message', (body: Uint8Array) => parentPort?.postMessage(answer(body)));
