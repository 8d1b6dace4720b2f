import type { Caller } from '../kernel/directory.ts';
import type { JsonObject } from '../kernel/json.ts';
import type { Table } from '../storage/changes.ts';
import { storableText } from '../storage/database.ts';
import { newId } from './new-id.ts';
import type { Work } from './work.ts';

export type AuditRow = {
  id: string;
  at: number;
  actor: string;
  issued_by: string | null;
  action: string;
  target: string;
  detail: string;
};
export const auditLog: Table<AuditRow, 'id'> = { name: 'audit_log', key: ['id'] };

/** Who changed what. `detail` is shown to administrators, so it holds no secret. */
export type AuditEntry = { actor: Caller; action: string; target: string; detail?: JsonObject };

export function audit(work: Work, { actor, action, target, detail = {} }: AuditEntry): void {
  work.changes.put(auditLog, {
    id: newId(work.now),
    at: work.now,
    actor: actor.id,
    issued_by: actor.issuedBy ?? null,
    action,
    target: storableText(target),
    detail: JSON.stringify(detail),
  });
}
