import { sha256 } from '../kernel/hash.ts';
import type { Input } from '../kernel/machine.ts';
import { messageOf } from '../kernel/refusal.ts';
import { isUnstorable, storableText } from '../storage/database.ts';
import { voidsCommand } from './computed.ts';
import type { Engine } from './engine.ts';
import { hasEnded, type InstanceMeta, waitsOfKind } from './instance.ts';
import { diffProjected, type Projection } from './projection.ts';
import { type InstanceRow, incidents } from './tables.ts';
import type { Work } from './work.ts';

const ENGINE_ERROR = 'engine-error';

/** Shows each `alert` wait as an incident for as long as it lasts, and the engine error that pauses an instance. */
export const incidentProjection: Projection = {
  sync(run, waits) {
    const { id, work, meta, row } = run;
    const raised = waitsOfKind(waits, 'alert');
    if (raised.length === 0 && meta.failure === undefined && !meta.kept.incidents) return;
    const alerts = new Map(raised.map((alert) => [sha256(`${alert.key} ${alert.message}`).slice(0, 12), alert]));
    const wanted = [...alerts.keys(), ...(meta.failure === undefined ? [] : [ENGINE_ERROR])];
    const { added, removed } = diffProjected(run, 'incidents', wanted);
    for (const key of removed) work.changes.remove(incidents, { id: `${id}-${key}` });
    for (const key of added) {
      const alert = alerts.get(key);
      if (alert) putIncident(work, row, key, alert);
    }
  },
};

function putIncident(
  { changes, now }: Work,
  { id, process }: InstanceRow,
  key: string,
  { code, message, step }: { code: string; message: string; step?: string },
): void {
  const cause = { code, message: storableText(message), step: step ?? null };
  changes.put(incidents, { id: `${id}-${key}`, instance: id, process, at: now, ...cause });
}

/**
 * Runs a step that nobody waits on. If the engine fails in it, the instance pauses as it was, and `inputs` are kept for
 * the retry. The machine is not involved in pausing, since it may be what is broken.
 */
export async function orRaiseIncident(
  engine: Engine,
  work: Work,
  { id, inputs }: { id: string; inputs?: Input[] },
  step: (work: Work) => Promise<void>,
): Promise<void> {
  try {
    await work.attempt(step);
  } catch (err) {
    if (voidsCommand(err) || !(await work.instanceRow(id))) throw err;
    await pause(engine, work, { id, inputs }, err);
  }
}

/** Stops an instance as it was last saved, with an incident, until an administrator retries it. */
export async function pause(
  engine: Engine,
  work: Work,
  { id, inputs }: { id: string; inputs?: Input[] },
  err: unknown,
): Promise<void> {
  engine.log.error({ err, instance: id }, 'an engine error paused an instance');
  const row = await work.instanceRow(id);
  if (!row || hasEnded(row)) return;
  const meta: InstanceMeta = JSON.parse(row.ledger);
  const message = storableText(messageOf(err)).slice(0, 2000);
  meta.failure = message;
  meta.kept.incidents = [...((meta.kept.incidents as string[] | undefined) ?? []), ENGINE_ERROR];
  if (inputs) meta.mailbox = [...(meta.mailbox ?? []), ...inputs];
  work.saveInstance({ ...row, wake_at: null, ledger: JSON.stringify(meta) });
  putIncident(work, row, ENGINE_ERROR, { code: ENGINE_ERROR, message });
}

/**
 * Commits background steps of one instance, as `orRaiseIncident` runs them. It also pauses if the database will not store them:
 * otherwise it would stay first in the queue, and hold up all behind it.
 */
export async function submitOrRaiseIncident(
  engine: Engine,
  id: string,
  run: (work: Work) => Promise<void>,
  onReserved?: () => void,
): Promise<void> {
  await againIfUnstorable((failure) =>
    engine.submit({ instances: [id], onReserved }, (work) =>
      failure ? pause(engine, work, { id }, failure) : orRaiseIncident(engine, work, { id }, run),
    ),
  );
}

/** If the database will not store what `submit` did, calls it again with that `failure`, to record only an incident. */
export async function againIfUnstorable<Result>(submit: (failure?: Error) => Promise<Result>): Promise<Result> {
  try {
    return await submit();
  } catch (error) {
    if (!isUnstorable(error)) throw error;
    return submit(new Error(`It could not be stored: ${messageOf(error)}`));
  }
}
