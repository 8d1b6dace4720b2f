import { setImmediate as nextTurn } from 'node:timers/promises';
import { pino } from 'pino';
import type { z } from 'zod';
import { commandInstance, startByName } from '../../engine/commands.ts';
import { sendMessage, sendSignal } from '../../engine/events.ts';
import { waitsOfKind } from '../../engine/instance.ts';
import { deliverInput } from '../../engine/mailbox.ts';
import { normalisePackage, type PackageFiles } from '../../engine/packages/files.ts';
import { readPackage } from '../../engine/packages/read.ts';
import { listInstances, readHistory } from '../../engine/queries.ts';
import type { Attributes } from '../../kernel/directory.ts';
import type { StoredEvent } from '../../kernel/history.ts';
import type { Json, JsonObject } from '../../kernel/json.ts';
import type { JobAnswer } from '../../kernel/machine.ts';
import { messageOf } from '../../kernel/refusal.ts';
import { ADMINISTRATORS } from '../../kernel/task.ts';
import { HTTP_TRANSPORT, type HttpRequest } from '../../languages/shared/http.ts';
import { type Decided, decide } from '../../services/decisions/deployed.ts';
import { machines } from '../../services/languages.ts';
import { DirectoryEdit, type PersonFields } from '../../services/people/edit.ts';
import { calendarSchema } from '../../services/people/schemas.ts';
import { TOKEN_ADMINISTRATOR } from '../../services/people/tokens.ts';
import { type Balance, balanceOf, readBalance, setBalance } from '../../services/policy/balances.ts';
import { tableOf } from '../../services/policy/tables.ts';
import { createServices, type Services } from '../../services/services.ts';
import { parseSettings } from '../../services/settings.ts';
import { readEnvelope } from '../../services/soap/envelope.ts';
import { candidatesOf } from '../../services/tasks/assignment.ts';
import { listTasks } from '../../services/tasks/lists.ts';
import { submitTaskOperation, type TaskRequest } from '../../services/tasks/operate.ts';
import { readTask } from '../../services/tasks/read.ts';
import { instanceJson, type instanceSchema } from '../../services/views.ts';
import { SqliteDatabase } from '../../storage/sqlite.ts';
import { type Partner, standInForPartners } from './partners.ts';

export type { Decided, Partner };
export type Instance = z.output<typeof instanceSchema>;
export type Staff = {
  /** Members who are not in `people` are added too. */
  roles?: Record<string, string[]>;
  people?: Record<string, Partial<PersonFields>>;
  calendars?: Record<string, z.input<typeof calendarSchema>>;
  tables?: Record<string, { key: string; rows: Attributes[] }>;
  /** Their amounts. */
  balances?: Record<string, number>;
};
/** Answers an HTTP step with the body of its response. What it throws fails the call. */
export type Connection = (request: Pick<HttpRequest, 'method' | 'path' | 'body'>) => Json | Promise<Json>;
export type KitOptions = Staff & {
  /** A folder, a zip, one flow file, or the files' texts. */
  package: string | PackageFiles;
  partners?: Record<string, Partner>;
  connections?: Record<string, Connection>;
  now?: Date;
};

const DEPLOYMENT = 'test';
const STAND_IN = 'stand-in';
const EVERYTHING = { limit: 100_000 };
const change = { actor: TOKEN_ADMINISTRATOR, action: 'test.set-up', target: DEPLOYMENT };

/** The real engine, in memory and on a clock that moves only when told. Each call ends when the engine is at rest. */
export class TestKit {
  readonly #services: Services;
  readonly #clock: { now: number };

  static async create({
    package: source,
    partners = {},
    connections = {},
    now = new Date(),
    ...staff
  }: KitOptions): Promise<TestKit> {
    const clock = { now: now.getTime() };
    const database = new SqliteDatabase(undefined, () => clock.now);
    const services = await createServices({
      settings: parseSettings({}),
      log: pino({ level: 'error' }),
      database,
      machines,
    });
    standInForPartners(services, partners);
    const { engine } = services;
    engine.outbox.transports.set(HTTP_TRANSPORT, async ({ request }) => {
      const { connection: name, method, path, body } = request as HttpRequest;
      try {
        const connection = connections[name];
        if (!connection) throw new Error(`The kit was given no connection "${name}".`);
        return { answer: { status: 200, body: await connection({ method, path, body }) } };
      } catch (error) {
        return { failure: messageOf(error) };
      }
    });
    const files = typeof source === 'string' ? readPackage(source) : normalisePackage(source);
    const compiled = engine.deployments.compile(files);
    await engine.configure(change, (work) => engine.deployments.add(work, change.actor, DEPLOYMENT, compiled));
    const kit = new TestKit(services, clock);
    await kit.changeStaff(staff);
    return kit;
  }

  private constructor(services: Services, clock: { now: number }) {
    this.#services = services;
    this.#clock = clock;
  }

  async changeStaff({ roles = {}, people = {}, calendars = {}, tables = {}, balances = {} }: Staff): Promise<void> {
    await this.#services.engine.configure(change, async (work) => {
      const edit = new DirectoryEdit(this.#services, work);
      for (const id of [...Object.keys(people), ...Object.values(roles).flat()])
        edit.putPerson(id, { name: id, ...edit.person(id), ...people[id] });
      for (const [name, members] of Object.entries(roles)) edit.putRole(name, members);
      for (const [name, calendar] of Object.entries(calendars)) edit.putCalendar(name, calendarSchema.parse(calendar));
      for (const [name, { key, rows }] of Object.entries(tables)) edit.putTable(name, tableOf(key, rows));
      for (const [name, amount] of Object.entries(balances)) await setBalance(work, name, amount);
    });
    await this.#services.engine.settle();
  }

  async start(flow: string, by: string, data: JsonObject = {}, key?: string): Promise<Instance> {
    const { engine, directory } = this.#services;
    const { id } = await engine.submit({}, (work) =>
      startByName(engine, work, flow, { ...directory.requirePerson(by), isPlayed: true }, structuredClone(data), key),
    );
    return this.instance(id);
  }

  /** Completes the task that this person holds or is offered in the instance. */
  async decide(
    instance: string,
    by: string,
    action: string,
    more: { data?: JsonObject; comment?: string; next?: string } = {},
  ): Promise<Instance> {
    const { engine, directory } = this.#services;
    const lists = await Promise.all(
      (['todo', 'claimable'] as const).map((list) => listTasks(engine, by, { list, instance, limit: 1 })),
    );
    const [task] = lists.flatMap(({ items }) => items);
    if (!task)
      throw new Error(
        `${by} has no task in this instance. It is at: ${(await this.instance(instance)).steps.join(', ') || 'its end'}.`,
      );
    await submitTaskOperation(
      engine,
      { id: task.id, operation: 'complete', actor: directory.requirePerson(by), action, ...more },
      () => null,
    );
    return this.instance(instance);
  }

  /** Every open task, oldest instance first. */
  async tasks(): Promise<(Instance['tasks'][number] & { instance: string })[]> {
    await this.#services.engine.settle();
    return (await this.instances())
      .reverse()
      .flatMap(({ id, tasks }) => tasks.map((task) => ({ ...task, instance: id })));
  }

  /**
   * Completes a task as `by`. Without, someone who may does it with an administrator's rights, so `data` may hold more
   * than the task's form, and a task that nobody may take is first handed to someone.
   */
  async complete(id: string, data: JsonObject = {}, by?: string): Promise<Instance> {
    const { engine, directory } = this.#services;
    const operate = (request: Omit<TaskRequest, 'id'>): Promise<null> =>
      submitTaskOperation(engine, { id, ...request }, () => null);
    const { spec, owner, instance } = await readTask(engine, id, TOKEN_ADMINISTRATOR);
    const [candidate] = spec.candidates.roles.includes(ADMINISTRATORS)
      ? [TOKEN_ADMINISTRATOR.id]
      : candidatesOf(spec, directory);
    let person = by ?? owner ?? candidate;
    if (person === undefined) {
      person = STAND_IN;
      await this.changeStaff({ people: { [person]: {} } });
      await operate({ operation: 'delegate', actor: TOKEN_ADMINISTRATOR, to: person });
    }
    const actor = by === undefined ? { id: person, admin: true, isPlayed: true as const } : directory.requirePerson(by);
    await operate({ operation: 'complete', actor, data: structuredClone(data) });
    return this.instance(instance);
  }

  /** Sets variables, as an administrator. */
  async setData(instance: string, data: JsonObject): Promise<Instance> {
    const { engine } = this.#services;
    const command = { name: 'setData', actor: TOKEN_ADMINISTRATOR };
    await engine.submit({}, async (work) => {
      await commandInstance(engine, work, instance, { ...command, args: { data: structuredClone(data) } });
    });
    return this.instance(instance);
  }

  async close(): Promise<void> {
    await this.#services.engine.settle();
    await this.#services.engine.database.close();
  }

  /** Asks one of the package's decisions, by id or name, at the kit's time. It throws if the decision fails. */
  evaluate(decision: string, inputs: JsonObject = {}): Promise<Decided> {
    return decide(this.#services, { decision, inputs });
  }

  /** Answers the instance's first open service step, as a worker would. */
  async finishJob(instance: string, result: JobAnswer = {}): Promise<Instance> {
    const { engine } = this.#services;
    const [job] = waitsOfKind((await engine.read(instance)).waits, 'job');
    if (!job) throw new Error('This instance waits for no job.');
    await engine.submit({}, (work) =>
      deliverInput(engine, work, instance, { type: 'job', key: job.key, worker: 'test', ...result }),
    );
    return this.instance(instance);
  }

  /** Gives it to the one instance that waits for it, or else starts one. `key` is an id, a number or a business key. */
  async message(name: string, data: JsonObject = {}, key?: string): Promise<Instance> {
    const { engine } = this.#services;
    const message = { name, key, actor: TOKEN_ADMINISTRATOR };
    const { id } = await engine.submit({}, (work) =>
      sendMessage(engine, work, { ...message, data: structuredClone(data) }),
    );
    return this.instance(id);
  }

  async signal(name: string, data: JsonObject = {}): Promise<void> {
    const { engine } = this.#services;
    await engine.submit({}, (work) => sendSignal(engine, work, { name, data, actor: TOKEN_ADMINISTRATOR }));
    await engine.settle();
  }

  async balance(name: string): Promise<Balance> {
    return balanceOf(await readBalance(this.#services.engine.database, name));
  }

  /** Sends a SOAP envelope. While its reply is awaited the clock runs on, as far as a real caller would wait. */
  async send(envelope: string, service?: string): Promise<{ status: number; text?: string }> {
    const { engine, soap, settings } = this.#services;
    const endpoint = (await soap.endpointsOf(DEPLOYMENT, 1)).find(
      (other) => other.service === (service ?? other.service),
    );
    if (!endpoint) throw new Error(`The package has no endpoint${service ? ` of ${service}` : ''}.`);
    const waiting = new AbortController();
    const to = { deployment: DEPLOYMENT, port: `${endpoint.service}/${endpoint.port}` };
    const answer = soap.gateway.receive(to, { envelope: readEnvelope(envelope) }, waiting.signal);
    const stopWaiting = (): void => waiting.abort();
    answer.then(stopWaiting, stopWaiting);
    await nextTurn();
    await engine.committer.drain();
    await this.#runUntil(this.#clock.now + settings.replyTimeout * 1000, waiting.signal);
    stopWaiting();
    return answer;
  }

  /** Moves the clock, and fires each timer on the way at its own time. */
  async advance(ms: number): Promise<void> {
    const until = this.#clock.now + ms;
    await this.#runUntil(until);
    this.#clock.now = until;
  }

  async instance(id: string): Promise<Instance> {
    await this.#services.engine.settle();
    return instanceJson(await this.#services.engine.read(id), TOKEN_ADMINISTRATOR);
  }

  /** Newest first. */
  async instances(): Promise<Instance[]> {
    const { items } = await listInstances(this.#services.engine, TOKEN_ADMINISTRATOR, EVERYTHING);
    return items.map((instance) => instanceJson(instance, TOKEN_ADMINISTRATOR));
  }

  async history(id: string): Promise<StoredEvent[]> {
    return (await readHistory(this.#services.engine.database, id, EVERYTHING)).items;
  }

  async #runUntil(until: number, stop?: AbortSignal): Promise<void> {
    const { engine } = this.#services;
    for (;;) {
      await engine.settle();
      await nextTurn();
      const [next] = await engine.database.all<{ at: number | null }>('SELECT min(wake_at) AS at FROM instances');
      const at = Math.min(next?.at ?? Number.POSITIVE_INFINITY, engine.schedules.nextTick);
      if (stop?.aborted || at > until) return;
      this.#clock.now = Math.max(this.#clock.now, at);
    }
  }
}
