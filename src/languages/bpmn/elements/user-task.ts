import type { Json, JsonObject } from '../../../kernel/json.ts';
import { Refusal } from '../../../kernel/refusal.ts';
import { ADMINISTRATORS, type TaskInput } from '../../../kernel/task.ts';
import { isSame, ownValue } from '../../shared/case-data/content.ts';
import { listMembers } from '../../shared/people/votes.ts';
import { textOf } from '../el/values.ts';
import type { Assignment, Expression, Form } from '../model.ts';
import { acceptAnswer, hiddenFields, labelOf, refuse, shownOf, valuesOf } from '../run/forms.ts';
import type { Behaviour, Run, Tree } from '../run/run.ts';
import { environmentOf, evaluate, guardedIn, offeredFrom, receive, variableOf } from '../run/variables.ts';
import type { Token } from '../state.ts';
import { dueTimeOf } from '../timers.ts';

export const userTask: Behaviour = {
  execute(run, token, { id, name, assignment, form }) {
    const { title, assignee, users, groups, due } = assignment as Assignment;
    const text = (expression?: Expression): string =>
      expression ? textOf(evaluate(run, token, expression)).trim() : '';
    const names = (expressions: Expression[]): string[] => {
      const values = expressions.map((expression) => evaluate(run, token, expression));
      const all = values.flatMap((value) => (Array.isArray(value) ? value.map(textOf) : textOf(value).split(',')));
      return [...new Set(all.flatMap((one) => one.trim() || []))];
    };
    const [holder, dueText] = [text(assignee), text(due)];
    const people = holder ? { users: [holder], roles: [] } : { users: names(users), roles: names(groups) };
    if (people.users.length + people.roles.length === 0) people.roles = [ADMINISTRATORS];
    const dueAt = dueText ? dueTimeOf(dueText, run.context.now) : undefined;
    const initial = form?.fields.some((field) => field.initial) ? valuesOf(form, environmentOf(run, token)) : undefined;
    const heading = text(title) || (name ?? id);
    const hidden = form && hiddenFields(form, environmentOf(run, token));
    token.task = { key: run.nextKey(), title: heading, ...people, dueAt, initial, hidden };
  },
};

/** Its form, without the fields that were hidden when it was created. */
export function formOf(tree: Tree, token: Token): Form | undefined {
  const { form } = tree.elementOf(token);
  const hidden = token.task?.hidden;
  return form && hidden ? { fields: form.fields.filter((field) => !hidden.includes(labelOf(field))) } : form;
}

function valuesIn(tree: Tree, token: Token, { fields }: Form): JsonObject {
  const { initial = {}, pinned = {} } = token.task ?? {};
  const current = (name: string): Json | undefined =>
    Object.hasOwn(pinned, name) ? pinned[name] : variableOf(tree, token, name);
  return Object.fromEntries(fields.map(({ name }) => [name, current(name) ?? ownValue(initial, name)]));
}

function listsAbove(tree: Tree, token: Token): string[] {
  const lists: string[] = [];
  for (const scope of tree.lineOf(token)) {
    const list = tree.elementOf(scope).loop?.collection?.variable;
    if (list !== undefined) lists.push(list);
  }
  return lists;
}

/** What its people see: its form's fields, or with no form all variables but the lists that loops go through. */
export function taskDataOf(tree: Tree, token: Token): JsonObject {
  const form = formOf(tree, token);
  return form ? shownOf(form, valuesIn(tree, token, form)) : offeredFrom(tree, token, listsAbove(tree, token));
}

export function takeTaskInput(run: Run, { key, operation, actor, data = {} }: TaskInput): void {
  const token = run.tokens.find(({ task }) => task?.key === key);
  if (!token) throw new Refusal('conflict', 'This task is no longer open.');
  run.taskDetail = { stepTitle: run.elementOf(token).name };
  if (operation !== 'complete') return;
  const form = formOf(run, token);
  if (!form && !actor.admin) requireUnguarded(run, token, data);
  const answer = form ? acceptAnswer(form, valuesIn(run, token, form), data, actor, environmentOf(run, token)) : data;
  pinOthers(run, token, answer);
  receive(run, token, answer);
  Object.assign(run.taskDetail, membership(run, token));
  token.task = undefined;
  run.cause = 'answer';
  run.finish(token);
}

/** A field that its person leaves alone counts as their answer, so someone else's answer must not slip into it. */
function pinOthers(run: Run, token: Token, answer: JsonObject): void {
  const changed = Object.keys(answer).filter((name) => !isSame(answer[name], variableOf(run, token, name)));
  if (changed.length === 0) return;
  for (const other of run.tokens) {
    const { task } = other;
    if (!task || other === token) continue;
    for (const { name, isEditable } of formOf(run, other)?.fields ?? [])
      if (isEditable && changed.includes(name))
        task.pinned = { [name]: variableOf(run, other, name) ?? null, ...task.pinned };
  }
}

/** Having no form is no way to change what another task has approved, who asked for it, or who is asked next. */
function requireUnguarded(run: Run, token: Token, data: JsonObject): void {
  const [lists, guarded] = [listsAbove(run, token), guardedIn(run)];
  for (const [name, value] of Object.entries(data)) {
    if (lists.includes(name) || (guarded.has(name) && !isSame(value, variableOf(run, token, name))))
      refuse(name, 'cannot be changed in this task');
  }
}

/** Who is in its candidate groups now. A long list is given only when it is new, since each instance would repeat it. */
function membership(run: Run, token: Token): JsonObject | undefined {
  const { state, context } = run;
  const roles = token.task?.roles.filter((role) => role !== ADMINISTRATORS) ?? [];
  if (roles.length === 0) return undefined;
  const everyone = new Set(roles.flatMap((role) => context.directory.members(role) ?? []));
  const [role, members] = [roles.join(', '), [...everyone].filter((id) => context.directory.person(id)?.active)];
  const { id } = run.elementOf(token);
  const before = state.listed?.[id];
  const { event, digest } = listMembers(role, members, before);
  if (digest !== before) state.listed = { ...state.listed, [id]: digest };
  return event;
}
