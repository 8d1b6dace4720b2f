import type { OutgoingCall } from '../../engine/transport.ts';
import type { Work } from '../../engine/work.ts';
import type { Person } from '../../kernel/directory.ts';
import { KEEP_UNDELIVERED_MS } from '../../kernel/limits.ts';
import type { Table } from '../../storage/changes.ts';
import type { Core } from '../core.ts';
import type { SignIn } from '../identity/sign-in.ts';
import type { AccessKind } from '../people/access-notices.ts';
import type { Attempt, Deliveries } from './deliveries.ts';
import { accessLetter, type Letter, linkLetter, noticeLetter, stoppedTokensLetter } from './letters.ts';
import { type Notice, noticesOf, openTasksFor } from './notices.ts';
import { type SendLetter, smtpSender } from './smtp.ts';

export const MAIL_CHOICES = ['at-once', 'digest', 'none'] as const;
type MailChoice = (typeof MAIL_CHOICES)[number];

export type MailRequest = { person: string } & (
  | { kind: 'notice'; notice: Notice }
  | { kind: 'digest' }
  | { kind: 'reset' | 'invitation' }
  /** It goes to the address that they had at the time, so changing that cannot keep it from them. */
  | { kind: 'access'; access: AccessKind; issuedBy: string; email: string }
  | { kind: 'tokens-stopped'; keeper: string; users: string[] }
);
/** Not in the catalog, where each change would hold up every node. */
const choices: Table<{ person: string; choice: MailChoice }, 'person'> = { name: 'mail_choices', key: ['person'] };
type DigestRow = { person: string; id: string; notice: string; at: number | null };
const digestItems: Table<DigestRow, 'person' | 'id'> = { name: 'digest_items', key: ['person', 'id'] };

const TRANSPORT = 'mail';
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Tells people by mail. It goes through the outbox, so a mail server that is down delays no decision. */
export class Mail {
  readonly isSetUp: boolean = false;
  readonly #core: Core;
  readonly #signIn: SignIn;

  constructor(core: Core, signIn: SignIn, deliveries: Deliveries) {
    const { settings, engine } = core;
    this.#core = core;
    this.#signIn = signIn;
    if (!settings.smtpUrl || !settings.mailFrom) return;
    this.isSetUp = true;
    const send = smtpSender(settings.smtpUrl, settings.mailFrom);
    deliveries.addChannel(TRANSPORT, (call) => this.#deliver(call, send));
    engine.addLoop('digests', async () => {
      // The items of a digest that was given up wait for as long as it can be sent again.
      await engine.submit({}, ({ changes, now }) =>
        changes.run('DELETE FROM digest_items WHERE at < ?', now - KEEP_UNDELIVERED_MS),
      );
      return DAY_MS;
    });
    engine.observers.push((run, events) => {
      for (const { person, notice } of noticesOf(run, events))
        if (person.email) this.#post(run.work, { kind: 'notice', person: person.id, notice });
    });
    core.accessNotices.listeners.push((work, { id, email }, { kind, issued_by }) => {
      if (email) this.#post(work, { kind: 'access', person: id, access: kind, issuedBy: issued_by, email });
    });
    // An import or a provider can deactivate someone with no administrator looking, and programs then stop.
    core.tokens.onStop.push((work, keeper, stopped) => {
      const users = [...new Set(stopped.map(({ user }) => user))];
      for (const person of core.directory.administrators())
        if (person !== keeper.id) this.#post(work, { kind: 'tokens-stopped', person, keeper: keeper.name, users });
    });
  }

  async choiceOf(person: string): Promise<MailChoice> {
    const sql = 'SELECT choice FROM mail_choices WHERE person = ?';
    return (await this.#core.engine.database.all<{ choice: MailChoice }>(sql, person))[0]?.choice ?? 'at-once';
  }

  choose(work: Work, person: string, choice: MailChoice): void {
    work.changes.put(choices, { person, choice });
  }

  /** The link is made when the mail is sent, so that the outbox holds no secret. */
  sendLink(work: Work, { id }: Person, kind: 'invitation' | 'reset'): void {
    this.#post(work, { kind, person: id });
  }

  #keepForDigest(work: Work, id: string, person: string, notice: Notice): void {
    const offset = this.#core.settings.digestHour * HOUR_MS;
    const dueAt = (Math.floor((work.now - offset) / DAY_MS) + 1) * DAY_MS + offset;
    work.changes.put(digestItems, { person, id, notice: JSON.stringify(notice), at: work.now });
    this.#post(work, { kind: 'digest', person }, { id: `digest ${person} ${dueAt}`, dueAt });
  }

  #post(work: Work, request: MailRequest, when?: { id: string; dueAt: number }): void {
    const { outbox, newId } = this.#core.engine;
    outbox.add(work, { id: newId(work.now), transport: TRANSPORT, request, ...when });
  }

  async #deliver(call: OutgoingCall, send: SendLetter): Promise<Attempt> {
    const { engine, directory } = this.#core;
    const request = call.request as MailRequest;
    if (request.kind === 'notice') {
      const choice = await this.choiceOf(request.person);
      if (choice === 'digest')
        await engine.submit({}, (work) => this.#keepForDigest(work, call.id, request.person, request.notice));
      if (choice !== 'at-once') return 'done';
    }
    const sql = 'SELECT * FROM digest_items WHERE person = ? ORDER BY id';
    const gathered = request.kind === 'digest' ? await engine.database.all<DigestRow>(sql, request.person) : [];
    const stored = directory.person(request.person);
    const person = stored && request.kind === 'access' ? { ...stored, email: request.email } : stored;
    const letter = person?.active && person.email ? await this.#write(request, person, gathered) : undefined;
    // Each attempt at such a mail has a new link, so a mailbox must not take it for a repeat.
    const id = request.kind === 'reset' || request.kind === 'invitation' ? `${call.id} ${call.attempt}` : call.id;
    const outcome = person && letter ? await send(id, person, letter, call.signal) : 'done';
    if (gathered.length > 0 && outcome === 'done') {
      await engine.submit({}, ({ changes }) => {
        for (const row of gathered) changes.remove(digestItems, { person: row.person, id: row.id });
      });
    }
    return outcome;
  }

  async #write(request: MailRequest, person: Person, gathered: DigestRow[]): Promise<Letter | undefined> {
    const { engine, directory } = this.#core;
    if (request.kind === 'access')
      return accessLetter(request.access, directory.person(request.issuedBy)?.name, engine.baseUrl, person.language);
    if (request.kind === 'tokens-stopped')
      return stoppedTokensLetter(request.keeper, request.users, engine.baseUrl, person.language);
    if (request.kind === 'reset' || request.kind === 'invitation') {
      const link = await this.#signIn.makeMailedLink(person, request.kind);
      return link === undefined ? undefined : linkLetter(request.kind, link, person.language);
    }
    const all: Notice[] =
      request.kind === 'notice' ? [request.notice] : gathered.map(({ notice }) => JSON.parse(notice));
    const latestOfEachPage = [...new Map(all.map((notice) => [notice.path, notice])).values()];
    const open = await openTasksFor(engine, latestOfEachPage, person);
    const notices = latestOfEachPage.filter(({ task }) => task === undefined || open.has(task));
    if (notices.length === 0) return undefined;
    return noticeLetter(notices, request.kind === 'digest', engine.baseUrl, person.language);
  }
}
