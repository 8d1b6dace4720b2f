import type { DirectoryView } from '../../../kernel/directory.ts';
import type { JsonObject } from '../../../kernel/json.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { isEmpty, ownValue } from '../../shared/case-data/content.ts';
import { type Members, membersIn } from '../../shared/people/members.ts';
import { toJson } from '../cel/to-json.ts';
import { show } from '../cel/values.ts';
import type { Expression, PeopleStep, Who } from '../flow.ts';
import { type CaseState, rowOf } from '../state.ts';
import { answerAs, NoAnswer, satisfies } from './expressions.ts';
import { textOf } from './policy.ts';
import type { Scene } from './run.ts';

/** `holder` is who acts for them, which only a roster makes someone else. */
export type Participant = { id: string; extra: boolean; holder: string };

/** `why` follows the person's name in a sentence. `reason` says the same as a code, for other languages. */
export type Obstacle<Reason = string> = { reason: Reason; why: string };

export function isActive(directory: DirectoryView, id: string): boolean {
  return directory.person(id)?.active === true;
}

export function requireActive(directory: DirectoryView, person: string): void {
  if (!isActive(directory, person))
    throw new Refusal('invalid', `"${person}" is not an active user.`, { reason: 'inactive', person });
}

export function activeMembers(directory: DirectoryView, role: string): readonly string[] {
  return membersIn(directory, role).active;
}

export function namesIn(data: JsonObject, field: string): string[] {
  return [ownValue(data, field)]
    .flat()
    .filter((name) => typeof name === 'string')
    .filter((name) => name !== '');
}

/** Whoever has taken over this person's work in the case, or else the person. */
export function successorOf({ successors }: CaseState, id: string): string {
  return successors?.find(({ from }) => from === id)?.to ?? id;
}

export function isInitiator(state: CaseState, id: string): boolean {
  return id === state.initiator || id === successorOf(state, state.initiator);
}

/** A person's managers, nearest first. It stops where the chain ends or comes round again. */
export function managersOf(directory: DirectoryView, id: string): string[] {
  const chain = new Set([id]);
  for (const member of chain) chain.add(directory.person(member)?.manager ?? member);
  return [...chain].slice(1);
}

export function isInInitiatorsDepartment({ directory, state }: Scene, id: string): boolean {
  const department = directory.person(state.initiator)?.department;
  return Boolean(department) && directory.person(id)?.department === department;
}

/** Those whom the flow names, in order, whether or not they can act. */
export function named(scene: Scene, who: Who, step?: PeopleStep): readonly string[] {
  const { state, directory } = scene;
  if ('expression' in who) {
    if (who.kind === 'managersUntil') return chainUntil(scene, who.expression, step);
    try {
      return chosenBy(scene, who).people;
    } catch (error) {
      if (error instanceof NoAnswer) return [];
      throw error;
    }
  }
  if (who.kind === 'initiator') return [state.initiator];
  if (who.kind === 'manager') return managersOf(directory, state.initiator).slice(who.levels - 1, who.levels);
  const members = who.role === undefined ? undefined : (directory.members(who.role) ?? []);
  const listed = who.kind === 'field' ? namesIn(state.data, who.field).map((id) => successorOf(state, id)) : undefined;
  const people = listed?.filter((id) => !members || members.includes(id)) ?? members ?? [];
  return who.sameDepartment ? people.filter((id) => isInInitiatorsDepartment(scene, id)) : people;
}

/** Throws `NoAnswer`, also for someone who is no user at all, so that a slip in a table takes no approver away. */
export function chosenBy(
  scene: Scene,
  { kind, expression }: Extract<Who, { expression: Expression }>,
): { people: readonly string[]; role?: string } {
  const { directory } = scene;
  if (kind === 'roleFrom') {
    const role = answerAs(scene, expression, textOf);
    return { role, people: directory.members(role) ?? [] };
  }
  return answerAs(scene, expression, (value) => {
    const ids = [toJson(value)].flat().map((id) => {
      if (typeof id === 'string' && directory.person(id)) return id;
      throw new Error(`It gave ${typeof id === 'string' ? show(id) : show(value)}, who is no user.`);
    });
    return { people: [...new Set(ids)] };
  });
}

/** It climbs past a manager who has the authority but cannot act in the step. With no authority above, it is the whole chain. */
function chainUntil(scene: Scene, authority: Expression, step?: PeopleStep): string[] {
  const { state, directory } = scene;
  const chain = managersOf(directory, state.initiator);
  const last = chain.findIndex((manager) => {
    const id = successorOf(state, manager);
    const isOut = step && (hasLeft(state, step.group, id) || excludedFrom(state, step).includes(id));
    return isActive(directory, id) && !isOut && satisfies(scene, authority, id);
  });
  return last === -1 ? chain : chain.slice(0, last + 1);
}

/** The fields that a step requires and that are still empty. */
export function missingFor({ data }: CaseState, step: PeopleStep): string[] {
  return step.require.filter((field) => {
    const value = ownValue(data, field);
    return isEmpty(typeof value === 'string' ? value.trim() : value);
  });
}

export function excludedFrom(state: CaseState, step: PeopleStep): string[] {
  const excluded = new Set<string>();
  for (const other of step.notBy) for (const id of rowOf(state.trail, other) ?? []) excluded.add(id);
  if (!step.initiatorMayAct) excluded.add(state.initiator).add(successorOf(state, state.initiator));
  return [...excluded];
}

/** Says why a person is barred from a step, if they are. */
export function exclusionOf(
  state: CaseState,
  step: PeopleStep,
  id: string,
): Obstacle<'own-request' | 'acted-before'> | undefined {
  if (!step.initiatorMayAct && isInitiator(state, id)) return { reason: 'own-request', why: 'made the request' };
  const earlier = step.notBy.find((other) => rowOf(state.trail, other)?.includes(id));
  return earlier === undefined ? undefined : { reason: 'acted-before', why: `already acted in "${earlier}"` };
}

export function hasLeft({ leavers }: CaseState, group: string, id: string): boolean {
  return leavers?.some((leaver) => leaver.group === group && leaver.user === id) ?? false;
}

/** A step's people in this case, with its joiners and without its leavers, before anyone is excluded. */
export function membersOf(scene: Scene, step: PeopleStep): Participant[] {
  const { state } = scene;
  const members = new Map<string, Participant>();
  for (const original of named(scene, step.by, step)) {
    const id = successorOf(state, original);
    if (!hasLeft(state, step.group, id)) members.set(id, { id, extra: false, holder: id });
  }
  for (const { group, user, extra } of state.joiners ?? []) {
    if (group === step.group && members.get(user)?.extra !== false)
      members.set(user, { id: user, extra, holder: user });
  }
  return [...members.values()];
}

/** The role's members, if they and no others are the step's people in this case. */
export function wholeRoleOf({ state, directory }: Scene, { by }: PeopleStep): Members | undefined {
  const isWhole = by.kind === 'role' && !by.sameDepartment && !state.joiners && !state.leavers && !state.successors;
  return isWhole ? membersIn(directory, by.role) : undefined;
}

/** A role can be large, so all cases share these. */
const participantsIn = new WeakMap<Members, readonly Readonly<Participant>[]>();

export function participantsOf(scene: Scene, step: PeopleStep): readonly Readonly<Participant>[] {
  const excluded = new Set(excludedFrom(scene.state, step));
  const role = wholeRoleOf(scene, step);
  if (!role) return membersOf(scene, step).filter(({ id }) => isActive(scene.directory, id) && !excluded.has(id));
  let all = participantsIn.get(role);
  if (!all) {
    all = role.active.map((id) => ({ id, extra: false, holder: id }));
    participantsIn.set(role, all);
  }
  for (const id of excluded) if (role.isActive.has(id)) return all.filter((one) => !excluded.has(one.id));
  return all;
}

/** A step is skipped only where there is nobody to ask in the first place, as opposed to nobody left. */
export function isSkipped(scene: Scene, step: PeopleStep): boolean {
  const { state, directory } = scene;
  const { by, group, skipIfNobody } = step;
  if (!skipIfNobody || missingFor(state, step).length > 0) return false;
  if (state.joiners?.some((joiner) => joiner.group === group && isActive(directory, joiner.user))) return false;
  if (by.kind === 'field') return namesIn(state.data, by.field).length === 0;
  // A manager whom nobody has entered is like a role that does not exist: a gap in the directory, not a choice.
  const isEmptyRole = (role: string): boolean =>
    directory.members(role)?.every((id) => !isActive(directory, id) && successorOf(state, id) === id) ?? false;
  if (!('expression' in by)) return by.kind === 'role' && isEmptyRole(by.role);
  try {
    const { role, people } = chosenBy(scene, by);
    return role === undefined ? people.length === 0 : isEmptyRole(role);
  } catch (error) {
    if (error instanceof NoAnswer) return false;
    throw error;
  }
}
