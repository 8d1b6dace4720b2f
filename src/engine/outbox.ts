import { setMaxListeners } from 'node:events';
import type { Json } from '../kernel/json.ts';
import { MAX_CALLS_PER_LANE, MAX_CALLS_UNDER_WAY } from '../kernel/limits.ts';
import type { Effect } from '../kernel/machine.ts';
import { messageOf } from '../kernel/refusal.ts';
import { Changes } from '../storage/changes.ts';
import { StorageError } from '../storage/database.ts';
import { CallEndings, type Ending } from './call-endings.ts';
import type { Engine } from './engine.ts';
import { waitsOfKind } from './instance.ts';
import type { Loop } from './loop.ts';
import { diffProjected, type Projection, projectedIds } from './projection.ts';
import type { InstanceRun } from './run.ts';
import { type OutboxRow, outbox, PARKED } from './tables.ts';
import type { CallOrigin, CallOutcome, Transport } from './transport.ts';
import type { Work } from './work.ts';

const POLL_MS = 500;
/** A call whose node died is taken up again after this long. A living node renews its leases. */
const LEASE_MS = 6000;
const RENEW_MS = 1500;
const CLAIMS_PER_ROUND = 64;
const ATTEMPTS_AFTER_AN_ERROR = 5;

/** Calls are stored with the step that wants them, and made at least once after it commits. */
export class Outbox implements Projection {
  readonly transports = new Map<string, Transport>();
  readonly #engine: Engine;
  readonly #sender: Loop;
  readonly #endings: CallEndings;
  readonly #underWay = new Map<string, { lane: string; done: Promise<void> }>();
  readonly #stopping = new AbortController();

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#sender = engine.addLoop('outbox', () => this.#sendDue());
    this.#endings = new CallEndings(engine, this.#sender);
    engine.addLoop('outbox leases', () => this.#renewLeases());
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Queues a call that no instance waits for, such as a mail. */
  add(
    work: Work,
    call: { id: string; transport: string; request: Json; dueAt?: number; lane?: string },
    origin?: CallOrigin,
  ): void {
    work.changes.put(outbox, {
      id: call.id,
      lane: origin ? `deployment ${origin.deployment}` : (call.lane ?? call.transport),
      transport: call.transport,
      attempts: 0,
      due_at: call.dueAt ?? work.now,
      last_error: null,
      origin: origin ? JSON.stringify(origin) : null,
      request: JSON.stringify(call.request),
    });
    work.afterCommit(() => this.#sender.nudge());
  }

  /** Sends a call that was added as `PARKED`. Its request becomes the pair of what it was and `content`. */
  release(work: Work, id: string, content: Json): void {
    // As a statement, since this very command may have added the row.
    const sql = "UPDATE outbox SET due_at = ?, request = '[' || request || ',' || ? || ']' WHERE id = ? AND due_at = ?";
    work.changes.run(sql, work.now, JSON.stringify(content), id, PARKED);
    work.afterCommit(() => this.#sender.nudge());
  }

  addCall(run: InstanceRun, { key, transport, request }: Extract<Effect, { type: 'call' }>): void {
    if (!run.waits.some((wait) => wait.kind === 'call' && wait.key === key)) return;
    const { deployment, version, process, id: instance } = run.row;
    this.add(
      run.work,
      { id: `${instance}-${key}`, transport, request },
      { deployment, version, process, instance, key },
    );
  }

  sync(run: InstanceRun): void {
    const wanted = waitsOfKind(run.waits, 'call').map(({ key }) => key);
    for (const key of diffProjected(run, 'calls', wanted).removed)
      run.work.changes.remove(outbox, { id: `${run.id}-${key}` });
  }

  /** Makes the calls again in which the engine failed. */
  retry(run: InstanceRun): void {
    const ids = projectedIds(run, 'calls').map((key) => `${run.id}-${key}`);
    if (ids.length === 0) return;
    run.work.changes.run('UPDATE outbox SET due_at = ? WHERE id IN ? AND due_at = ?', run.work.now, ids, PARKED);
    run.work.afterCommit(() => this.#sender.nudge());
  }

  /** Resolves when the attempts now under way have ended. False if there were none. */
  async settle(): Promise<boolean> {
    const attempts = [...this.#underWay.values()].map(({ done }) => done);
    await Promise.all(attempts);
    return attempts.length > 0;
  }

  abort(): void {
    this.#stopping.abort();
  }

  async #sendDue(): Promise<number> {
    const { database, catalog } = this.#engine;
    const room = Math.min(CLAIMS_PER_ROUND, MAX_CALLS_UNDER_WAY - this.#underWay.size);
    const due = await database.all('SELECT 1 FROM outbox WHERE due_at <= ? LIMIT 1', database.now());
    if (room === 0 || due.length === 0) return POLL_MS;
    const claimed = await database.transaction(async (transaction) => {
      const { now, revision } = await transaction.start;
      // Transports find their addresses in the catalog, and this node may have had no other reason to look.
      await catalog.catchUp(transaction, revision);
      const counts = this.#callsByLane();
      const found = await transaction.all<OutboxRow>(
        `SELECT * FROM outbox WHERE due_at <= ? AND lane NOT IN ? AND id NOT IN ?
         ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED`,
        now,
        [...counts].filter(([, count]) => count >= MAX_CALLS_PER_LANE).map(([lane]) => lane),
        [...this.#underWay.keys()],
        room,
      );
      // A lane can fill up within one round.
      const rows = found.filter(({ lane }) => {
        const count = counts.get(lane) ?? 0;
        counts.set(lane, count + 1);
        return count < MAX_CALLS_PER_LANE;
      });
      const changes = new Changes();
      for (const row of rows)
        changes.patch(outbox, {
          id: row.id,
          attempts: ++row.attempts,
          last_error: null,
          due_at: now + LEASE_MS,
        });
      transaction.write(changes);
      return rows;
    });
    for (const row of claimed) this.#underWay.set(row.id, { lane: row.lane, done: this.#attempt(row) });
    return claimed.length > 0 ? 0 : POLL_MS;
  }

  #callsByLane(): Map<string, number> {
    const counts = new Map<string, number>();
    for (const { lane } of this.#underWay.values()) counts.set(lane, (counts.get(lane) ?? 0) + 1);
    return counts;
  }

  async #renewLeases(): Promise<number> {
    if (this.#underWay.size === 0) return RENEW_MS;
    await this.#engine.database.transaction(async (transaction) => {
      const { now } = await transaction.start;
      await transaction.all(
        'UPDATE outbox SET due_at = ? WHERE id IN (SELECT id FROM outbox WHERE id IN ? AND last_error IS NULL FOR UPDATE SKIP LOCKED)',
        now + LEASE_MS,
        [...this.#underWay.keys()],
      );
    });
    return RENEW_MS;
  }

  async #attempt(row: OutboxRow): Promise<void> {
    const engine = this.#engine;
    const origin: CallOrigin | undefined = row.origin === null ? undefined : JSON.parse(row.origin);
    const { signal } = this.#stopping;
    try {
      const outcome = await this.#send(row, origin).catch((err: unknown): Ending['outcome'] => {
        if (err instanceof StorageError) return { retry: err.message, attempts: Number.POSITIVE_INFINITY };
        if (origin) return { engineError: err };
        if (!signal.aborted) engine.log.error({ err, call: row.id }, 'a transport failed');
        return { retry: messageOf(err), attempts: ATTEMPTS_AFTER_AN_ERROR };
      });
      if (signal.aborted && !('answer' in outcome)) return;
      await this.#endings.store({ row, origin, outcome });
    } catch (err) {
      engine.log.error({ err, call: row.id }, 'the end of a call could not be stored, so it will be made again');
    } finally {
      const wasCrowded = this.#underWay.size >= MAX_CALLS_PER_LANE;
      this.#underWay.delete(row.id);
      if (wasCrowded) this.#sender.nudge();
    }
  }

  async #send({ id, transport, attempts, request }: OutboxRow, origin?: CallOrigin): Promise<CallOutcome> {
    const send = this.transports.get(transport);
    if (!send) throw new Error(`This node has no transport "${transport}".`);
    return send({ id, attempt: attempts, origin, request: JSON.parse(request), signal: this.#stopping.signal });
  }
}
