import type { Server } from 'node:http';
import { Holdings } from './callers.ts';

/** Of one caller's requests, so many may begin in one turn of the event loop. */
const PER_TURN = 16;
/** While so many commands wait for a commit, a caller may have only one turn's requests at work. */
const LONG_QUEUE = 64;
/** Its requests at work may be waiting for one that is held back, so one is let through after each such pause. */
const PAUSE_MS = 5;

/** Holds a busy caller's requests in a line of their own, so that other callers do not queue behind all of them. */
export class FairShare {
  readonly #queued: () => number;
  readonly #underWay: Holdings;
  readonly #lines = new Map<string, (() => void)[]>();
  readonly #pause = setTimeout(() => this.#expectTurn(), PAUSE_MS).unref();
  #begun = new Holdings();
  #isTurnDue = false;
  #isAccepting = false;
  #pauseEndsAt = 0;

  /** `underWay` counts those that are held back too. */
  constructor(server: Server, queued: () => number, underWay: Holdings) {
    this.#queued = queued;
    this.#underWay = underWay;
    // Node accepts one connection in each turn. More may be waiting, so turns are kept short until none comes.
    server.on('connection', () => {
      this.#isAccepting = true;
    });
  }

  /** Gives nothing if the request may begin at once. */
  turnOf(caller: string): Promise<void> | undefined {
    this.#expectTurn();
    const line = this.#lines.get(caller) ?? [];
    if (line.length === 0 && this.#mayBegin(caller, 1)) {
      this.#begun.add(caller, 1);
      return undefined;
    }
    this.#lines.set(caller, line);
    return new Promise((begin) => line.push(begin));
  }

  #mayBegin(caller: string, held: number): boolean {
    const atWork = this.#underWay.of(caller) - held;
    return this.#begun.of(caller) < PER_TURN && (atWork < PER_TURN || this.#queued() < LONG_QUEUE);
  }

  #expectTurn(): void {
    if (this.#isTurnDue) return;
    this.#isTurnDue = true;
    setImmediate(() => this.#takeTurn());
  }

  #takeTurn(): void {
    const hasPaused = performance.now() >= this.#pauseEndsAt;
    if (hasPaused) this.#pauseEndsAt = performance.now() + PAUSE_MS;
    const most = this.#isAccepting ? 1 : PER_TURN;
    [this.#isTurnDue, this.#isAccepting, this.#begun] = [false, false, new Holdings()];
    for (const [caller, line] of this.#lines) {
      for (let count = 0; count < most && line.length > 0; count++) {
        if (!this.#mayBegin(caller, line.length) && !(hasPaused && count === 0)) break;
        this.#begun.add(caller, 1);
        line.shift()?.();
      }
      if (line.length === 0) this.#lines.delete(caller);
    }
    if (this.#begun.total > 0) this.#expectTurn();
    else if (this.#lines.size > 0) this.#pause.refresh();
  }
}
