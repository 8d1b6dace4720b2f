import { readFileSync } from 'node:fs';
import { type Filter, FilterParser, ResultCodeError } from 'ldapts';
import type { Collection } from '../../../engine/collection.ts';
import { withPauses } from '../../../engine/pauses.ts';
import type { Work } from '../../../engine/work.ts';
import { groupBy } from '../../../kernel/group.ts';
import { MAX_PROBLEMS } from '../../../kernel/limits.ts';
import { messageOf, Refusal } from '../../../kernel/refusal.ts';
import { mapInSteps, type Steps } from '../../../kernel/steps.ts';
import type { Table } from '../../../storage/changes.ts';
import type { Core } from '../../core.ts';
import { folded } from '../../people/directory.ts';
import { type DirectoryEdit, editDirectoryInBulk } from '../../people/edit.ts';
import { applyImport } from '../../people/people-import.ts';
import { Connection, type Server } from './connection.ts';
import { type Link, planSync, type Snapshot, type SyncPlan } from './plan.ts';
import { readGroups, readPeople } from './read.ts';

/** A sync stops if more people than this are missing, and they are also more than that share of everyone. */
const MANY_MISSING = { people: 5, share: 0.25 };

/** With `error`, nothing was changed. `missing` is set when that is because so many people were not found. */
export type SyncReport = {
  at: number;
  people: number;
  changed: number;
  problems: string[];
  error?: string;
  missing?: number;
};

type SyncRow = { id: string; started_at: number; report: string | null };
const syncs: Table<SyncRow, 'id'> = { name: 'ldap_syncs', key: ['id'] };
const LATEST = 'latest';
const LDAP = { id: '@ldap', admin: false };

/** An LDAP or Active Directory server, which says who works here and checks their passwords. */
export class Ldap {
  readonly #core: Core;
  readonly #server: Server;
  readonly #filter: Filter;
  readonly #links: Collection<Link>;
  readonly #byLogin: () => ReadonlyMap<string, string>;
  #hasRun = false;

  constructor(core: Core) {
    const {
      ldapUrl: url = '',
      ldapBindDn: bindDn = '',
      ldapBindPassword: bindPassword = '',
      ldapBase: base = '',
      ldapCa,
      ldapUserFilter,
    } = core.settings;
    this.#core = core;
    this.#server = {
      url,
      bindDn,
      bindPassword,
      base,
      ca: ldapCa === undefined ? undefined : fromSetting('--ldap-ca', () => readFileSync(ldapCa)),
    };
    this.#filter = fromSetting('--ldap-user-filter', () => FilterParser.parseString(ldapUserFilter));
    this.#links = core.engine.catalog.collection('ldap-people');
    this.#byLogin = this.#links.derive(
      () =>
        new Map(
          [...this.#links.entries()].filter(([, link]) => link.isEnabled).map(([id, { login }]) => [folded(login), id]),
        ),
    );
    core.engine.addLoop('ldap', () => this.#syncIfDue());
  }

  knows(person: string): boolean {
    return this.#links.get(person) !== undefined;
  }

  /** A person keeps their id when they are renamed there. */
  personNamed(login: string): string | undefined {
    return this.#byLogin().get(folded(login));
  }

  /** It reads their entry afresh, so a leaver is refused before the next sync. */
  async acceptsPassword(person: string, password: string): Promise<boolean> {
    const { engine, log } = this.#core;
    const link = this.#links.get(person);
    if (!link) return false;
    return Connection.use(this.#server, async (connection) => {
      const found = await readPeople(connection, this.#filter, engine.database.now(), link.login);
      const entry = found.find(({ key, isEnabled }) => key === link.key && isEnabled);
      return entry !== undefined && connection.acceptsPassword(entry.dn, password);
    }).catch((error: unknown) => {
      log.error({ reason: reasonOf(error) }, 'a password could not be checked with the LDAP server');
      throw new Refusal('unavailable', "Your organisation's directory cannot be reached. Try again later.");
    });
  }

  async lastReport(): Promise<SyncReport | undefined> {
    const [row] = await this.#core.engine.database.all<SyncRow>('SELECT * FROM ldap_syncs');
    return row?.report ? JSON.parse(row.report) : undefined;
  }

  /** `leavers` is how many missing people an administrator has said may be deactivated. */
  async sync(leavers = 0): Promise<SyncReport> {
    const { engine, log } = this.#core;
    const at = engine.database.now();
    const report = await this.#apply(at, leavers).catch((error: unknown): SyncReport => {
      const missing = error instanceof Refusal ? (error.detail.missing as number | undefined) : undefined;
      return { at, people: 0, changed: 0, problems: [], error: reasonOf(error), missing };
    });
    if (report.error) log.error({ reason: report.error }, 'the LDAP sync failed, and changed nothing');
    await engine.submit({ locks: [syncs.name] }, ({ changes }) =>
      changes.put(syncs, { id: LATEST, started_at: at, report: JSON.stringify(report) }),
    );
    return report;
  }

  /** One node takes each turn. A node that starts syncs at once, since its settings may be new. */
  async #syncIfDue(): Promise<number> {
    const { engine, settings } = this.#core;
    const intervalMs = settings.ldapSyncMinutes * 60_000;
    const waitMs = await engine.submit({ locks: [syncs.name] }, async (work) => {
      const [row] = await work.all<SyncRow>('SELECT * FROM ldap_syncs');
      const leftMs = row && this.#hasRun ? row.started_at + intervalMs - work.now : 0;
      if (leftMs <= 0) work.changes.put(syncs, { id: LATEST, started_at: work.now, report: row?.report ?? null });
      return leftMs;
    });
    this.#hasRun = true;
    if (waitMs > 0) return waitMs;
    await this.sync();
    return intervalMs;
  }

  async #apply(at: number, leavers: number): Promise<SyncReport> {
    const core = this.#core;
    await core.engine.catalog.refresh();
    const snapshot = await Connection.use(this.#server, (connection) => this.#read(connection, at, leavers));
    const reportOf = ({ people, roles, problems }: SyncPlan): SyncReport => ({
      at,
      people: snapshot.people.length,
      changed: people.length + roles.length,
      problems: problems.slice(0, MAX_PROBLEMS),
    });
    // Only a change takes the lock that holds up every node.
    const makePlan = (): Promise<SyncPlan> => withPauses(planSync(snapshot, core.directory, this.#links));
    const { version } = core.engine.catalog;
    const preview = await makePlan();
    if (preview.people.length + preview.links.size + preview.roles.length === 0) return reportOf(preview);
    const entry = { actor: LDAP, action: 'people.synchronised', target: this.#server.url };
    return editDirectoryInBulk(core, entry, async (edit, work) => {
      const plan = version === core.engine.catalog.version ? preview : await makePlan();
      await withPauses(this.#save(plan, edit, work));
      return reportOf(plan);
    });
  }

  *#save({ people, links, roles }: SyncPlan, edit: DirectoryEdit, work: Work): Steps<void> {
    yield* mapInSteps(links, ([id, link]) => this.#links.set(work, id, link));
    yield* applyImport({ people: people.map((person) => ({ id: person.id, fields: person })), roles }, edit);
  }

  async #read(connection: Connection, now: number, leavers: number): Promise<Snapshot> {
    const people = await readPeople(connection, this.#filter, now);
    if (people.length === 0)
      throw new Error("The search found nobody. Check the base, the filter and the account's rights.");
    const keys = new Set(people.map(({ key }) => key));
    const known = [...this.#links.values()].filter(({ isEnabled }) => isEnabled);
    const missing = known.filter(({ key }) => !keys.has(key));
    if (missing.length > Math.max(leavers, MANY_MISSING.people, known.length * MANY_MISSING.share)) {
      const message = `${missing.length} of ${known.length} people were not found. Check the base, the filter and the account's rights, or confirm that they have left.`;
      throw new Refusal('conflict', message, { missing: missing.length });
    }
    // Paging can skip an entry that is moved meanwhile, so each is asked for by name before they count as gone.
    for (const { key, login } of missing)
      people.push(...(await readPeople(connection, this.#filter, now, login)).filter((entry) => entry.key === key));

    const snapshot: Snapshot = { people, roles: new Map(), problems: [] };
    const pairsOfRole = groupBy(this.#core.settings.ldapRoles, ([, role]) => role);
    if (pairsOfRole.size === 0) return snapshot;
    const membersOf = await readGroups(connection, people);
    for (const [role, pairs] of pairsOfRole) {
      const groups = [];
      for (const [group] of pairs) groups.push(await membersOf(group));
      const unclear = pairs[groups.indexOf(undefined)]?.[0];
      if (unclear === undefined) snapshot.roles.set(role, new Set(groups.flatMap((members) => [...(members ?? [])])));
      else
        snapshot.problems.push(
          `The role "${role}" was left as it is, since no group, or more than one, is named "${unclear}".`,
        );
    }
    return snapshot;
  }
}

function fromSetting<Value>(flag: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Refusal('invalid', `${flag}: ${messageOf(error)}`);
  }
}

/** A server's refusal often has no words, and then only the error's name says what it was. */
function reasonOf(error: unknown): string {
  // One for each address of the host.
  if (error instanceof AggregateError) return error.errors.map(reasonOf).join('; ');
  return error instanceof ResultCodeError ? `${error.name}: ${error.message.trim()}` : messageOf(error);
}
