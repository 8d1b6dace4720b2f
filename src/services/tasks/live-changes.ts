import type { InstanceRun } from '../../engine/run.ts';
import { audiencesWith, type Caller } from '../../kernel/directory.ts';
import type { StoredEvent } from '../../kernel/history.ts';
import type { Core } from '../core.ts';
import { taskRolesOf } from './people.ts';
import { offeredRoles, openTasksOf, standInsOf } from './task.ts';

type Change = [instance: string, people: string[], roles: readonly string[]];
/** An empty list means that anything may have changed. */
type Listener = { caller: Caller; hear(instances: string[]): void };

const HINT = 'changes';
const GATHER_MS = 150;
/** PostgreSQL's limit on a notification is 8,000 bytes, and the text is escaped once more on its way. */
const MAX_HINT_BYTES = 3800;
const MAX_GATHERED = 100;
/** More names than this would not fit in a hint. */
const MAX_NAMED = MAX_HINT_BYTES / 4;

/** Tells open pages, on every node, that something of theirs has changed. They then read it as usual. */
export class LiveChanges {
  readonly listeners = new Set<Listener>();
  readonly #core: Core;
  /** Since the last hint, by instance. */
  #gathered: Map<string, Change> | 'too-much' = new Map();

  constructor(core: Core) {
    this.#core = core;
    const { observers, database } = core.engine;
    observers.push((run, events) => {
      if (events.length > 0 && (database.dialect === 'postgres' || this.listeners.size > 0)) {
        run.work.afterCommit(() => this.#gather(run, events));
      }
    });
    database.listen(HINT, (text) => this.#tell(JSON.parse(text)));
  }

  #gather(run: InstanceRun, events: readonly StoredEvent[]): void {
    const gathered = this.#gathered;
    if (gathered === 'too-much') return;
    if (gathered.size === 0) setTimeout(() => this.#publish(), GATHER_MS).unref();
    if (run.meta.involved.length > MAX_NAMED || (gathered.size >= MAX_GATHERED && !gathered.has(run.id))) {
      this.#gathered = 'too-much';
      return;
    }
    const people = new Set([
      ...run.meta.involved.map(([person]) => person),
      ...[...openTasksOf(run).values()].flatMap(standInsOf),
      ...events.flatMap(({ type, people }) => (type === 'notification.sent' ? (people as string[]) : [])),
      ...(gathered.get(run.id)?.[1] ?? []),
    ]);
    gathered.set(run.id, [run.id, [...people], offeredRoles(run)]);
  }

  #publish(): void {
    const text = JSON.stringify(this.#gathered === 'too-much' ? [] : [...this.#gathered.values()]);
    this.#gathered = new Map();
    this.#core.engine.database.notify(HINT, Buffer.byteLength(text) > MAX_HINT_BYTES ? '[]' : text);
  }

  #tell(changes: Change[]): void {
    for (const { caller, hear } of this.listeners) {
      const roles = taskRolesOf(caller.id, this.#core.directory);
      const audiences = audiencesWith(caller.id, this.#core.directory);
      const own = changes.filter(([, people]) => caller.admin || people.some((one) => audiences.includes(one)));
      const isOffered = changes.some(
        (change) => !own.includes(change) && change[2].some((role) => roles.includes(role)),
      );
      // Someone who is only in an offered role may not learn which instance it is.
      if (changes.length === 0 || isOffered) hear([]);
      else if (own.length > 0) hear(own.map(([instance]) => instance));
    }
  }
}
