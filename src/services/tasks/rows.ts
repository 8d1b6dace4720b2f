import type { InstanceRun } from '../../engine/run.ts';
import { searchTextOf } from '../../engine/search.ts';
import { taskIdOf } from '../../kernel/ids.ts';
import type { TaskSpec } from '../../kernel/task.ts';
import { phraseIn } from '../../kernel/translate.ts';
import { storableText } from '../../storage/database.ts';
import { type Progress, shownState, type TaskRow, worklist } from './task.ts';

/** An index entry in PostgreSQL has room for 2,700 bytes. */
const LISTED_CHARACTERS = 500;

/** `text` is the spec as JSON. */
export function openRowOf(run: InstanceRun, spec: TaskSpec, text: string, task: Progress): TaskRow {
  const { title, machine } = run.process;
  return {
    id: taskIdOf(run.id, spec.key),
    process: run.row.process,
    process_title: title === undefined ? null : storableText(title),
    language: machine.language,
    initiator: run.row.initiator,
    step: storableText(spec.step),
    state: shownState(run, task),
    owner: task.owner,
    action: null,
    output: null,
    extras: jsonOrNull(task.extras),
    created_at: task.createdAt,
    changed_at: run.work.now,
    closed_at: null,
    reissued_as: null,
    due_at: spec.dueAt === undefined ? null : Math.round(spec.dueAt),
    search: searchTextOfTask(spec),
    offer: text,
  };
}

export function jsonOrNull(value: unknown): string | null {
  return value === undefined ? null : JSON.stringify(value);
}

export function searchTextOfTask({
  title,
  profile,
  subject = '',
  number = '',
  translations = {},
  data,
}: TaskSpec): string {
  const titles = Object.values(translations).map((phrases) => phraseIn(phrases, title) ?? '');
  return storableText(
    searchTextOf([title, number, ...titles, profile?.texts.subject.map(({ text }) => text) ?? subject, data]),
  );
}

export function listedWords(searchText: string): string | null {
  return searchText.length <= LISTED_CHARACTERS ? searchText : null;
}

/** The lists of those who answer for a task without working on it. */
export function overseersLists({ profile }: TaskSpec): string[] {
  if (!profile) return [];
  const { initiator, stakeholders, administrators } = profile;
  return [
    ...[...(initiator ? [initiator] : []), ...stakeholders.users, ...administrators.users].map(worklist.overseen),
    ...[...stakeholders.roles, ...administrators.roles].map(worklist.overseenByRole),
  ];
}
