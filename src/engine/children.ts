import { isSameJson } from '../kernel/json.ts';
import { MAX_CHILD_DEPTH } from '../kernel/limits.ts';
import { type ChildResult, type Effect, type Undoing, undoingOfAll } from '../kernel/machine.ts';
import { messageOf, Refusal } from '../kernel/refusal.ts';
import type { Table } from '../storage/changes.ts';
import { beginInstance, loadStartable } from './commands.ts';
import { voidsCommand } from './computed.ts';
import { terminate } from './control.ts';
import type { Engine } from './engine.ts';
import { type InstanceMeta, waitsOfKind } from './instance.ts';
import type { Loop } from './loop.ts';
import { deliverInput, postInput } from './mailbox.ts';
import { diffProjected, type Projection } from './projection.ts';
import type { InstanceRun } from './run.ts';
import type { InstanceRow } from './tables.ts';
import type { Work } from './work.ts';

/** A row is `due` when its child is to be started or ended, or has just ended. */
type ChildRow = {
  parent: string;
  batch: string;
  place: number;
  request: string | null;
  child: string | null;
  result: string | null;
  due: 0 | 1;
};
const children: Table<ChildRow, 'parent' | 'batch' | 'place'> = { name: 'children', key: ['parent', 'batch', 'place'] };

type Batch = Pick<ChildRow, 'parent' | 'batch'>;
type Request = Extract<Effect, { type: 'children' }>['each'][number] & {
  process: string;
  mayRecurse?: boolean;
  language?: string;
  asOf?: number;
};

const POLL_MS = 1000;
const BATCHES_PER_ROUND = 20;
const ROWS_PER_COMMAND = 50;
const PARENT = { id: '@parent', admin: true };
const NOBODY = { id: '', admin: false };

/**
 * Starts the children that an instance asks for, ends those that it no longer waits for, and tells it when all of a
 * batch have ended. A child's end touches only its own row, so a batch costs no more than its children do.
 */
export class Children implements Projection {
  readonly #engine: Engine;
  readonly #loop: Loop;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.#loop = engine.addLoop('children', () => this.#round());
  }

  async sync(run: InstanceRun, _: unknown, effects: readonly Effect[]): Promise<void> {
    const { id: parent, work } = run;
    const wanted = waitsOfKind(run.waits, 'children').map(({ key }) => key);
    for (const batch of diffProjected(run, 'children', wanted).removed) {
      work.changes.run('UPDATE children SET due = 1 WHERE parent = ? AND batch = ?', parent, batch);
      this.#nudge(work);
    }
    for (const effect of effects) {
      if (effect.type === 'report' && run.meta.asChild && run.row.parent !== null) {
        const input = { type: 'report', key: run.meta.asChild.batch, report: effect.report } as const;
        await postInput(this.#engine, work, run.row.parent, input);
      }
      if (effect.type !== 'children' || !wanted.includes(effect.key)) continue;
      const { key: batch, process, mayRecurse } = effect;
      const language = effect.isOfOwnLanguage && run.process.machine.language;
      const asOf = run.meta.asChild?.asOf ?? (effect.isConfidential && run.row.started_at);
      for (const [place, start] of effect.each.entries()) {
        const request = JSON.stringify({ ...start, process, mayRecurse, language, asOf } satisfies Request);
        work.changes.put(children, { parent, batch, place, request, child: null, result: null, due: 1 });
      }
      this.#nudge(work);
    }
    const undo = undoingOfAll(run.unread.splice(0).flatMap((input) => ('results' in input ? input.results : [])));
    if (undo.length > 0) await this.#engine.startUndoing(run, undo);
    if (run.hasEnded) this.#report(run);
  }

  #report(run: InstanceRun): void {
    const { row, meta, work } = run;
    if (!meta.asChild || row.parent === null) return;
    const { batch, place } = meta.asChild;
    meta.asChild = undefined;
    const { machine, definition } = run.process;
    const shown = run.view(NOBODY)?.data ?? {};
    const data = (run.isReadable && machine.result?.(definition, run.state)) || shown;
    const undo = leftToUndo(run).map((undoing) => ({ child: row.id, ...undoing }));
    const result: ChildResult = {
      instance: row.id,
      status: row.status as ChildResult['status'],
      outcome: row.outcome,
      data,
    };
    if (!isSameJson(data, shown)) result.isConfidential = true;
    if (undo.length > 0) result.undo = undo;
    work.changes.patch(children, { parent: row.parent, batch, place, result: JSON.stringify(result), due: 1 });
    this.#nudge(work);
  }

  #nudge(work: Work): void {
    work.afterCommit(() => this.#loop.nudge());
  }

  async #round(): Promise<number> {
    const engine = this.#engine;
    const sql = 'SELECT DISTINCT parent, batch FROM children WHERE due = 1 LIMIT ?';
    const due = await engine.database.all<Batch>(sql, BATCHES_PER_ROUND);
    await Promise.all(
      due.map((batch) => engine.submit({ instances: [batch.parent] }, (work) => this.#advance(work, batch))),
    );
    return due.length > 0 ? 0 : POLL_MS;
  }

  /** Under the parent's lock, so that only one command can find the batch complete. */
  async #advance(work: Work, { parent: id, batch }: Batch): Promise<void> {
    const parent = await work.instanceRow(id);
    const meta: InstanceMeta | undefined = parent && JSON.parse(parent.ledger);
    const rows = await work.all<ChildRow>(
      'SELECT * FROM children WHERE parent = ? AND batch = ? AND due = 1 ORDER BY place LIMIT ? FOR UPDATE',
      id,
      batch,
      ROWS_PER_COMMAND,
    );
    if (!parent || !(meta?.kept.children as string[] | undefined)?.includes(batch)) return this.#end(work, rows);
    if (rows.length === 0) return;

    const unstarted = rows.filter(({ child }) => child === null);
    for (const { place } of rows) work.changes.patch(children, { parent: id, batch, place, due: 0 });
    try {
      await work.attempt(async (attempt) => {
        for (const row of unstarted) await this.#start(attempt, parent, meta?.asChild?.ancestors ?? [], row);
      });
    } catch (error) {
      if (voidsCommand(error)) throw error;
      if (!(error instanceof Refusal)) this.#engine.log.error({ err: error, instance: id }, 'a child failed to start');
      return deliverInput(this.#engine, work, id, { type: 'children', key: batch, failure: messageOf(error) });
    }
    if (unstarted.length === 0) await this.#finish(work, { parent: id, batch });
  }

  async #start(work: Work, parent: InstanceRow, above: string[], { batch, place, request }: ChildRow): Promise<void> {
    const { process, mayRecurse, language, asOf, ...start }: Request = JSON.parse(request ?? '');
    const ancestors = [...above, parent.process];
    if (!mayRecurse && ancestors.includes(process))
      throw new Refusal('invalid', `"${process}" would call itself: ${[...ancestors, process].join(' → ')}.`);
    if (ancestors.length > MAX_CHILD_DEPTH)
      throw new Refusal('too-large', `Children may be nested ${MAX_CHILD_DEPTH} deep.`);
    const { deployments } = this.#engine;
    const current = await loadStartable(this.#engine, work, process);
    if (language !== undefined && current.machine.language !== language)
      throw new Refusal('invalid', `"${process}" is in another language, which "${parent.process}" cannot call.`);
    const loaded = asOf === undefined ? current : await deployments.load(work, deployments.trustedAsOf(current, asOf));
    const actor = { id: parent.initiator ?? PARENT.id, admin: false };
    const run = await beginInstance(this.#engine, work, loaded, { ...start, actor, parent: parent.id });
    run.meta.asChild = { batch, place, ancestors, asOf };
    work.changes.patch(children, { parent: parent.id, batch, place, request: null, child: run.id });
    await run.save();
  }

  async #finish(work: Work, { parent, batch }: Batch): Promise<void> {
    const where = 'FROM children WHERE parent = ? AND batch = ?';
    if ((await work.all(`SELECT 1 ${where} AND result IS NULL LIMIT 1`, parent, batch)).length > 0) return;
    const rows = await work.all<{ result: string }>(`SELECT result ${where} ORDER BY place`, parent, batch);
    work.changes.run(`DELETE ${where}`, parent, batch);
    const results = rows.map(({ result }): ChildResult => JSON.parse(result));
    await deliverInput(this.#engine, work, parent, { type: 'children', key: batch, results });
  }

  /** Its history tells of the undoing, and it keeps the time at which it ended. */
  async #undoEnded(run: InstanceRun, undo: Undoing[]): Promise<void> {
    const { updated_at } = run.row;
    await this.#engine.startUndoing(run, undo);
    await run.save();
    run.work.saveInstance({ ...run.row, updated_at });
  }

  async #end(work: Work, rows: ChildRow[]): Promise<void> {
    for (const { parent, batch, place, child } of rows) {
      const run = child === null ? undefined : await this.#engine.open(work, child);
      // One that has ended well did its work for a parent that will never hear of it.
      const undo = run?.hasEnded ? leftToUndo(run) : [];
      if (run && undo.length > 0) await this.#undoEnded(run, undo);
      if (run && !run.hasEnded) await terminate(run, PARENT);
      work.changes.remove(children, { parent, batch, place });
    }
  }
}

function leftToUndo(run: InstanceRun): Undoing[] {
  const { machine, definition } = run.process;
  return (run.isReadable && machine.leftToUndo?.(definition, run.state)) || [];
}
