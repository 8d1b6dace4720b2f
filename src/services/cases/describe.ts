import type { Engine } from '../../engine/engine.ts';
import type { Instance } from '../../engine/instance.ts';
import type { Explanation, Reading } from '../../kernel/describe.ts';
import type { Caller } from '../../kernel/directory.ts';
import type { Capability, Machine } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { abandonedJobs } from '../dispatch/projection.ts';

type Subject<Name extends Capability> = {
  instance: Instance;
  machine: Machine & Required<Pick<Machine, Name>>;
  /** With its texts in the viewer's language. */
  definition: unknown;
  state: unknown;
  reading: Reading;
};

/** Reads an instance in order to ask its machine something, and refuses if that machine cannot tell. */
export async function readFor<Name extends Capability>(
  engine: Engine,
  id: string,
  viewer: Caller,
  capability: Name,
): Promise<Subject<Name>> {
  const instance = await engine.read(id, viewer);
  if (!instance.isReadable)
    throw new Refusal('conflict', 'This case cannot be read. An administrator can end it.', { reason: 'unreadable' });
  const { machine } = instance.process;
  if (!machine[capability]) {
    const kind = capability === 'outline' ? 'not-found' : 'invalid';
    throw new Refusal(kind, `An instance of the language ${machine.language} has no "${capability}".`);
  }
  const [definition, reading] = [instance.definitionFor(viewer), readingOf(engine, instance, viewer)];
  return { instance, machine: machine as Subject<Name>['machine'], definition, state: instance.state, reading };
}

function readingOf(engine: Engine, instance: Instance, viewer: Caller): Reading {
  return {
    viewer: instance.withStanding(viewer),
    directory: engine.directory,
    now: engine.database.now(),
    isActive: instance.isActive,
    abandonedJobs: abandonedJobs(instance),
    holderOf: (key) => instance.openTasks.get(key)?.owner ?? null,
  };
}

/** Adds to a machine's explanation what only the engine knows. */
export function explainInstance(engine: Engine, instance: Instance, viewer: Caller): Explanation {
  const { status, outcome } = instance.row;
  if (instance.hasEnded) {
    const how = outcome === null ? `: it is ${status}` : ` as "${outcome}"`;
    return { summary: `This case has ended${how}.`, waiting: [] };
  }
  if (!instance.isReadable) return { summary: 'It cannot be read. An administrator can end it.', waiting: [] };
  const reading = readingOf(engine, instance, viewer);
  const { summary = 'It is running.', waiting = [] } =
    instance.process.machine.explain?.(instance.definitionFor(viewer), instance.state, reading) ?? {};
  if (instance.isActive) return { summary, waiting };
  const pause =
    status === 'suspended'
      ? 'suspended until an administrator resumes it'
      : 'paused by an incident until an administrator retries it';
  return { summary: `This case is ${pause}. ${summary}`, waiting };
}
