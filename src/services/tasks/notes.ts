import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, MAX_COMMENT_LENGTH, MAX_COMMENTS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { checkFileName } from '../../languages/shared/case-data/files.ts';
import type { Table } from '../../storage/changes.ts';
import { type Reader, storableText } from '../../storage/database.ts';
import { isAdministrator } from './people.ts';
import type { Act } from './request.ts';
import { extrasOf, firstIdOf, type Task } from './task.ts';

type Kind = 'comment' | 'attachment';

/** A comment, or an attachment, whose `text` is its name. */
export type Note = {
  task: string;
  id: string;
  kind: Kind;
  author: string;
  added_at: number;
  changed_at: number;
  text: string;
  content_type: string | null;
};
type NoteRow = Note & { content: Uint8Array | null };

const taskNotes: Table<NoteRow, 'task' | 'id'> = { name: 'task_notes', key: ['task', 'id'] };
const COLUMNS = 'task, id, kind, author, added_at, changed_at, text, content_type';
const MAX_NOTES = { comment: MAX_COMMENTS, attachment: MAX_ATTACHMENTS };

/** Oldest first. */
export function listNotes(reader: Reader, { instance, spec }: Task, kind: Kind): Promise<Note[]> {
  const sql = `SELECT ${COLUMNS} FROM task_notes WHERE task = ? AND kind = ? ORDER BY id`;
  return reader.all(sql, firstIdOf(instance, spec), kind);
}

export async function readAttachment(reader: Reader, task: Task, id: string): Promise<Note & { content: Uint8Array }> {
  const { content, ...note } = await readNote(reader, firstIdOf(task.instance, task.spec), id, 'attachment', '*');
  return { ...note, content: content ?? new Uint8Array() };
}

export function addComment(act: Act): void {
  add(act, { kind: 'comment', text: commentText(act), content_type: null, content: null });
}

export async function updateComment(act: Act): Promise<void> {
  const { task, id, author } = await noteOf(act, 'comment');
  if (author !== act.request.actor.id) throw new Refusal('forbidden', 'Only its author may change a comment.');
  act.run.work.changes.patch(taskNotes, { task, id, text: commentText(act), changed_at: act.run.work.now });
}

export function addAttachment(act: Act): void {
  const { name = '', contentType = '', content = new Uint8Array() } = act.request.file ?? {};
  checkFileName(name);
  if (!/^[ -~]{1,255}$/.test(contentType)) throw new Refusal('invalid', 'Give a content type, such as text/plain.');
  if (content.length > MAX_ATTACHMENT_BYTES) {
    throw new Refusal('too-large', `An attachment may have ${MAX_ATTACHMENT_BYTES / 2 ** 20} MB.`, {
      reason: 'file-too-large',
      limit: MAX_ATTACHMENT_BYTES,
    });
  }
  add(act, { kind: 'attachment', text: name, content_type: contentType, content });
}

export async function deleteNote(act: Act, kind: Kind): Promise<void> {
  const { run, spec, request } = act;
  const { task, id, author } = await noteOf(act, kind);
  const { actor } = request;
  if (author !== actor.id && !isAdministrator(spec, actor, run.engine.directory)) {
    throw new Refusal('forbidden', `Only its author or an administrator may delete this ${kind}.`);
  }
  count(act, kind, -1);
  run.work.changes.remove(taskNotes, { task, id });
}

function add(act: Act, note: Pick<NoteRow, 'kind' | 'text' | 'content_type' | 'content'>): void {
  const { run, spec, request } = act;
  const { now, changes } = run.work;
  count(act, note.kind, 1);
  request.note = run.engine.newId(now);
  const about = { id: request.note, author: request.actor.id, added_at: now, changed_at: now };
  changes.put(taskNotes, { task: firstIdOf(run.id, spec), ...about, ...note });
}

function count({ task }: Act, kind: Kind, change: number): void {
  const total = (task.extras?.[`${kind}s`] ?? 0) + change;
  if (total > MAX_NOTES[kind])
    throw new Refusal('too-large', `A task may have ${MAX_NOTES[kind]} ${kind}s.`, {
      reason: 'too-many-notes',
      limit: MAX_NOTES[kind],
    });
  extrasOf(task)[`${kind}s`] = total;
}

function commentText({ request: { text = '' } }: Act): string {
  if (text.trim() && text.length <= MAX_COMMENT_LENGTH) return storableText(text);
  throw new Refusal('invalid', `A comment has 1 to ${MAX_COMMENT_LENGTH} characters.`, {
    reason: 'comment-length',
    limit: MAX_COMMENT_LENGTH,
  });
}

function noteOf({ run, spec, request }: Act, kind: Kind): Promise<Note> {
  return readNote(run.work, firstIdOf(run.id, spec), request.note ?? '', kind, COLUMNS);
}

async function readNote(reader: Reader, task: string, id: string, kind: Kind, columns: string): Promise<NoteRow> {
  const sql = `SELECT ${columns} FROM task_notes WHERE task = ? AND id = ? AND kind = ?`;
  const [note] = await reader.all<NoteRow>(sql, task, storableText(id), kind);
  if (!note) throw new Refusal('not-found', `This task has no ${kind} "${id}".`, { code: 'illegalArgument' });
  return note;
}
