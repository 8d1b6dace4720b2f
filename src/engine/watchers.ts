import type { Engine } from './engine.ts';
import { submitOrRaiseIncident } from './incidents.ts';
import type { Loop } from './loop.ts';
import { type TouchedTopicRow, touchedTopics } from './tables.ts';
import type { Work } from './work.ts';

const POLL_MS = 1000;
const INSTANCES_PER_ROUND = 100;
const TOPICS_PER_ROUND = 500;
const WATCHED_TOPICS_PER_ROUND = 10;
const LEAST_AT_ONCE = 4;
const SLICE_MS = 200;

/** Carries directory changes to the instances that watch them, a few at a time, so that requests go on meanwhile. */
export class Watchers {
  readonly #engine: Engine;
  readonly #loop: Loop;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#loop = engine.addLoop('watchers', () => this.#round());
  }

  /** Only inside `Engine.configure`. */
  touch(work: Work, topics: Iterable<string>): void {
    for (const topic of topics) work.changes.put(touchedTopics, { topic, done_up_to: '', revision: work.revision + 1 });
    work.afterCommit(() => this.#loop.nudge());
  }

  async #round(): Promise<number> {
    const touched = await this.#engine.database.all<TouchedTopicRow & { watcher: string | null }>(
      `SELECT *, (SELECT min(instance) FROM subscriptions WHERE topic = touched_topics.topic) AS watcher
       FROM touched_topics ORDER BY revision DESC LIMIT ?`,
      TOPICS_PER_ROUND,
    );
    // An import touches thousands that nobody watches.
    const unwatched = touched.filter(({ watcher }) => watcher === null);
    const watched = touched.filter(({ watcher }) => watcher !== null).slice(0, WATCHED_TOPICS_PER_ROUND);
    await Promise.all([this.#forget(unwatched), ...watched.map((row) => this.#advance(row))]);
    return touched.length > 0 ? 0 : POLL_MS;
  }

  /** `rows` are newest first. A topic that has been touched again since stays. */
  async #forget(rows: TouchedTopicRow[]): Promise<void> {
    const [newest] = rows;
    if (!newest) return;
    const topics = rows.map(({ topic }) => topic);
    await this.#engine.submit({}, ({ changes }) =>
      changes.run('DELETE FROM touched_topics WHERE topic IN ? AND revision <= ?', topics, newest.revision),
    );
  }

  async #advance({ topic, done_up_to, revision }: TouchedTopicRow): Promise<void> {
    const engine = this.#engine;
    const watchers = await engine.database.all<{ instance: string }>(
      'SELECT instance FROM subscriptions WHERE topic = ? AND instance > ? ORDER BY instance LIMIT ?',
      topic,
      done_up_to,
      INSTANCES_PER_ROUND,
    );
    const ids = watchers.map(({ instance }) => instance);
    await this.#refreshInSlices(ids);
    await engine.submit({}, (work) => {
      // A newer change starts the topic again, under a newer revision.
      const last = ids[INSTANCES_PER_ROUND - 1];
      if (last === undefined)
        work.changes.run('DELETE FROM touched_topics WHERE topic = ? AND revision = ?', topic, revision);
      else
        work.changes.run(
          'UPDATE touched_topics SET done_up_to = ? WHERE topic = ? AND revision = ?',
          last,
          topic,
          revision,
        );
    });
  }

  /** Requests queue behind whatever is submitted at once, so that is only as many as take a moment. */
  async #refreshInSlices(ids: string[]): Promise<void> {
    for (let done = 0, size = LEAST_AT_ONCE; done < ids.length; ) {
      const began = performance.now();
      const slice = ids.slice(done, done + size);
      await Promise.all(slice.map((id) => submitOrRaiseIncident(this.#engine, id, (work) => this.#refresh(work, id))));
      done += size;
      size = Math.max(LEAST_AT_ONCE, Math.floor((size * SLICE_MS) / (performance.now() - began + 1)));
    }
  }

  async #refresh(work: Work, id: string): Promise<void> {
    const run = await this.#engine.open(work, id);
    // A paused instance catches up when it runs again.
    if (!run?.isActive || run.meta.revision === this.#engine.directory.revision) return;
    run.refresh();
    await run.save();
  }
}
