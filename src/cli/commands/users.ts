import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { Refusal } from '../../kernel/refusal.ts';
import type { Leaver } from '../../services/cases/leavers.ts';
import type { SyncReport } from '../../services/identity/ldap/index.ts';
import type { ImportPlan } from '../../services/people/people-import.ts';
import { printable } from '../output.ts';
import { call, printAnswer, printList, type RemoteOptions, remoteCommand, route, withAnother } from '../remote.ts';

type Details = {
  name?: string;
  email?: string;
  manager?: string;
  department?: string;
  admin?: boolean;
  active?: boolean;
};
type TokenOptions = { scope: string; jobType?: string[]; label?: string; expiresAt?: string };

export function register(program: Command): void {
  const users = program.command('users').description('manage people and their tokens');

  remoteCommand(users, 'list', 'list people', true).action((options: RemoteOptions) => {
    const table = { columns: ['id', 'name', 'department', 'manager', 'active', 'roles'], whenEmpty: 'No people yet.' };
    return printList(options, '/users', {}, table);
  });

  remoteCommand(users, 'set <id>', 'add a person, or change some of their details')
    .option('--name <name>', 'their full name')
    .option('--email <address>', 'their mail address; "" empties this, as it does the next two')
    .option('--manager <id>', 'their manager')
    .option('--department <name>', 'their department')
    .option('--admin', 'make them an administrator')
    .option('--no-admin', 'make them an ordinary user')
    .option('--active', 'let them in again')
    .option('--no-active', 'lock them out, and move their work on')
    .action(async (id: string, options: RemoteOptions & Details) => {
      const { url, token, json, ...changes } = options;
      const before = await call<Details & { etag: string }>(options, 'GET', route`/users/${id}`).catch(
        (error: unknown) => {
          if (!(error instanceof Refusal) || error.kind !== 'not-found') throw error;
          // A mistyped id must not pass for a change, least of all for a leaver's deactivation.
          if (changes.name === undefined) throw new Error(`${error.message} To add them, give --name.`);
          return undefined;
        },
      );
      const details = { ...before, roles: undefined, ...changes };
      for (const field of ['email', 'manager', 'department'] as const) details[field] ||= undefined;
      const unchanged: Record<string, string> = before ? { 'if-match': before.etag } : { 'if-none-match': '*' };
      const saved = await call<{ id: string }>(options, 'PUT', route`/users/${id}`, details, unchanged);
      printAnswer(options, saved, () => `Saved ${saved.id}.`);
    });

  remoteCommand(users, 'invite <id>', 'print a one-time link at which a person sets their password')
    .option('--mail', 'mail it to them instead, so that nobody else sees it')
    .action(async (id: string, options: RemoteOptions & { mail?: boolean }) => {
      if (options.mail) {
        await call(options, 'POST', route`/users/${id}/mailed-invitation`, {});
        return printAnswer(options, { invited: id }, () => `A link is on its way to ${id}.`);
      }
      const made = await call<{ url: string }>(options, 'POST', route`/users/${id}/invitation`, {});
      printAnswer(options, made, ({ url }) => url);
    });

  remoteCommand(users, 'conflicts', 'list stored twins, shared mail addresses and loops of managers').action(
    (options: RemoteOptions) =>
      printList(options, '/people-conflicts', {}, { columns: ['kind', 'people'], whenEmpty: 'No conflicts.' }),
  );

  remoteCommand(users, 'sync', 'sync people, managers and roles from LDAP now')
    .option('--leavers <count>', 'confirm that this many missing people have left')
    .action(async (options: RemoteOptions & { leavers?: string }) => {
      const report = await call<SyncReport>(options, 'POST', '/ldap/sync', { leavers: Number(options.leavers ?? 0) });
      printAnswer(options, report, ({ people, changed, problems }) =>
        [...problems, `Read ${people} people, and made ${changed} changes.`].map(printable).join('\n'),
      );
    });

  remoteCommand(users, 'import <file>', 'show what a CSV file of people would change')
    .option('--apply', 'make the changes')
    .action(async (file: string, options: RemoteOptions & { apply?: boolean }) => {
      const bytes = readFileSync(file);
      if (!isUtf8(bytes)) throw new Error(`${file} is not UTF-8 text. In Excel, save it as "CSV UTF-8".`);
      const csv = bytes.toString();
      const plan = await call<ImportPlan>(options, 'POST', '/people-import', { csv, apply: options.apply });
      if (plan.problems.length > 0) process.exitCode = 1;
      printAnswer(options, plan, () => describeImport(plan, options.apply));
    });

  remoteCommand(users, 'token <id>', 'make an API token for a person, and print it')
    .option('--scope <scope>', 'all, read, worker, agent, placement, metrics or scim', 'all')
    .option(
      '--job-type <type>',
      'a type of job that a worker token may take, or "*" for all; repeat it for more',
      withAnother,
    )
    .option('--label <text>', 'what it is for')
    .option('--expires-at <time>', 'an ISO 8601 time, such as 2030-01-01T00:00:00Z')
    .action(async (id: string, options: RemoteOptions & TokenOptions) => {
      const { scope, jobType: jobTypes, label, expiresAt } = options;
      const made = await call<{ token: string }>(options, 'POST', route`/users/${id}/tokens`, {
        scope,
        jobTypes,
        label,
        expiresAt,
      });
      printAnswer(options, made, ({ token }) => token);
    });

  remoteCommand(users, 'tokens <id>', "list a person's tokens").action((id: string, options: RemoteOptions) =>
    printList(
      options,
      route`/users/${id}/tokens`,
      {},
      { columns: ['id', 'scope', 'jobTypes', 'label', 'issuedBy', 'expiresAt', 'stopped'], whenEmpty: 'No tokens.' },
    ),
  );

  remoteCommand(users, 'revoke <id> <token-id>', 'revoke a token').action(
    async (id: string, token: string, options: RemoteOptions) => {
      await call(options, 'DELETE', route`/users/${id}/tokens/${token}`);
      printAnswer(options, { revoked: token }, () => `Revoked ${token}.`);
    },
  );
}

function describeImport(plan: ImportPlan & { leavers?: Leaver[] }, isApplied = false): string {
  const { people, roles, problems, notes, ignoredColumns, leavers = [] } = plan;
  if (problems.length > 0) return problems.map(({ line, message }) => printable(`Line ${line}: ${message}`)).join('\n');
  return [
    ...notes.map(({ line, message }) => printable(`Line ${line}: ${message}`)),
    ...ignoredColumns.map((column) => `Ignoring the column "${column}".`),
    ...people.map(({ id, isNew, changes }) => {
      const fields = changes.map(({ field, to }) => `${field} = ${to ?? 'none'}`).join(', ');
      return `${isNew ? 'Add' : 'Change'} ${id}: ${fields}`;
    }),
    ...roles.map(({ name, members }) => `Set the role ${name}: ${members.join(', ')}`),
    ...leavers.map(({ id, tasks, reports, covered, roles }) => {
      const duties = { 'open tasks': tasks, 'manager of': reports, 'substitute for': covered, roles };
      const left = Object.entries(duties).filter(([, value]) => !['', '0'].includes(String(value)));
      return `Warning: work still depends on ${id} (${left.map((duty) => duty.join(' ')).join('; ')}). Hand it over first.`;
    }),
    isApplied ? 'Done.' : 'Nothing was changed. Add --apply to do it.',
  ]
    .map(printable)
    .join('\n');
}
