import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Engine } from '../../engine/engine.ts';
import type { InstanceRun } from '../../engine/run.ts';
import type { Caller } from '../../kernel/directory.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { vacantSteps } from '../../languages/approval/describe/vacancies.ts';
import { handOver as handOverCase } from '../../languages/approval/run/hand-over.ts';
import type { CaseState } from '../../languages/approval/state.ts';
import { titleOf } from '../../languages/approval/view.ts';
import type { Core } from '../core.ts';
import { type DirectoryEdit, editDirectory } from '../people/edit.ts';
import type { Token } from '../people/tokens.ts';
import { listTasks } from '../tasks/lists.ts';
import { operateOnTask } from '../tasks/operate.ts';
import { asCase, isCase } from './case.ts';
import { directoryAfter, type HandOver, planSuccession, type Succession } from './succession.ts';
import { CASES_PER_BATCH, findOpenInstances, openInstances, type SweepResult, sweep } from './sweep.ts';

/** A case that would have nobody to decide one of its steps. */
type Stranded = { id: string; title: string; step: string; stepTitle: string };
type HeldTask = { id: string; instance: string };
type HandOverReport = Pick<Succession, 'reports' | 'covered'> & {
  dryRun: boolean;
  cases: string[];
  tasks: string[];
  roles: string[];
  stranded: Stranded[];
  refused: SweepResult['refused'];
};

/** Undoes a dry run's command. */
const ROLL_BACK = new Refusal('conflict', 'It was a dry run.');

/**
 * Gives all of one person's work to another. The cases go first and the directory last: the other way round, a step
 * could be satisfied in between without either of them, or count them as two. After a crash it can simply be repeated.
 */
export async function handOver(
  core: Core,
  actor: Caller,
  request: HandOver & { dryRun: boolean },
): Promise<HandOverReport> {
  const { engine, directory } = core;
  const { from, to, deactivate, dryRun } = request;
  let plan = planSuccession(directory, request, engine.database.now());
  if (from === to || !directory.person(to)?.active)
    throw new Refusal('invalid', `"${to}" must be another active user.`, { reason: 'bad-successor' });
  if (deactivate && from === actor.id)
    throw new Refusal('conflict', 'You would lock yourself out. Ask another administrator to do this.', {
      reason: 'lock-out',
    });

  const stranded = await findStranded(engine, request, plan);
  const change = (run: InstanceRun): boolean => {
    if (!run.savedState().includes(JSON.stringify(from))) return false;
    run.feed({ type: 'command', name: 'hand-over', actor, args: { from, to } });
    return true;
  };
  const held = await tasksHeldBy(engine, from);
  const cases = await sweep(engine, await findOpenInstances(engine, { mentioning: from }), change, dryRun);
  const tasks = await delegateOtherTasks(engine, actor, held, request);
  const changedCases = new Set(cases.changed);
  if (!dryRun) {
    const entry = { actor, action: 'user.handed-over', target: from, detail: { to, deactivate } };
    await editDirectory(core, entry, (edit, work) => {
      plan = planSuccession(directory, request, work.now);
      apply(edit, plan);
    });
  }
  const { roles, reports, covered } = plan;
  const refused = [...cases.refused, ...tasks.refused];
  return {
    dryRun,
    cases: cases.changed,
    tasks: [...held.flatMap(({ id, instance }) => (changedCases.has(instance) ? id : [])), ...tasks.changed],
    roles: [...roles.keys()],
    reports,
    covered,
    stranded,
    refused,
  };
}

/** Every open case is looked at: one that has not come to the leaver yet can lose its way too. */
async function findStranded(engine: Engine, { from, to }: HandOver, plan: Succession): Promise<Stranded[]> {
  const admin = { id: '', admin: true };
  const directory = directoryAfter(engine.directory, plan);
  const stranded: Stranded[] = [];
  for await (const instance of openInstances(engine)) {
    if (!isCase(instance) || !instance.isReadable) continue;
    const before = asCase(engine, instance);
    const text = instance.savedState();
    const state: CaseState = JSON.parse(text);
    if (text.includes(JSON.stringify(from)))
      handOverCase({ ...before, state, instance: instance.id, events: [], effects: [], moves: 0 }, admin, from, to);
    const step = vacantSteps({ ...before, state, directory }).find((one) => !vacantSteps(before).includes(one));
    if (step)
      stranded.push({ id: instance.id, title: titleOf(before.flow, state), step: step.name, stepTitle: step.title });
  }
  return stranded;
}

/** What a hand-over would pass on, and the tokens that nobody can take over. */
export async function dutiesOf(
  { engine, directory, tokens }: Core,
  id: string,
): Promise<Pick<HandOverReport, 'roles' | 'reports' | 'covered'> & { tasks: HeldTask[]; tokens: Token[] }> {
  const { roles, reports, covered } = planSuccession(
    directory,
    { from: id, to: id, deactivate: false },
    engine.database.now(),
  );
  const kept = tokens.keptBy(id, engine.database.now());
  return { tasks: await tasksHeldBy(engine, id), roles: [...roles.keys()], reports, covered, tokens: kept };
}

export async function tasksHeldBy(engine: Engine, person: string): Promise<HeldTask[]> {
  const held: HeldTask[] = [];
  let cursor: string | undefined;
  do {
    const page = await listTasks(engine, person, { list: 'todo', limit: CASES_PER_BATCH, cursor });
    held.push(...page.items.map(({ id, instance }) => ({ id, instance })));
    cursor = page.next ?? undefined;
    await nextTurn();
  } while (cursor);
  return held;
}

/** Tasks of processes that are not approvals have no seats, so they are simply delegated. */
async function delegateOtherTasks(
  engine: Engine,
  actor: Caller,
  held: HeldTask[],
  { to, dryRun }: { to: string; dryRun: boolean },
): Promise<SweepResult> {
  const result: SweepResult = { changed: [], refused: [] };
  for (const { id, instance } of held) {
    if (isCase(await engine.read(instance))) continue;
    const error = await engine
      .submit({ instances: [instance] }, async (work) => {
        await operateOnTask(engine, work, { id, operation: 'delegate', actor, to });
        if (dryRun) throw ROLL_BACK;
      })
      .catch((thrown: unknown) => thrown);
    if (error === undefined || error === ROLL_BACK) result.changed.push(id);
    else if (error instanceof Refusal) result.refused.push({ id, reason: error.message, cause: error.detail });
    else throw error;
  }
  return result;
}

function apply(edit: DirectoryEdit, { roles, people, covered }: Succession): void {
  for (const [role, members] of roles) edit.putRole(role, members);
  for (const [id, person] of people) {
    edit.putPerson(id, person);
    if (covered.includes(id)) edit.setAbsences(id, person.absences);
  }
}
