import assert from 'node:assert/strict';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { startByName } from '../../../src/engine/commands.ts';
import { onceFor } from '../../../src/engine/idempotency.ts';
import { chainHash } from '../../../src/kernel/history.ts';
import { DirectoryEdit } from '../../../src/services/people/edit.ts';
import { submitTaskOperation } from '../../../src/services/tasks/operate.ts';
import type { Database } from '../../../src/storage/database.ts';
import { SqliteDatabase } from '../../../src/storage/sqlite.ts';
import { ORDER } from '../../languages/bpmn/models.ts';
import { type FaultPoint, SimulatedNode, type World } from './node.ts';

const ORDERS = ['a', 'b'];
const CLERKS = ['ann', 'bob'];
const STORMY_TICKS = 60;
const CALM_TICKS = 3000;
const to = { deployment: 'shop', process: 'order' };

/** A caller who repeats one request, under one key, until some node answers it. */
type Client = { id: string; send(node: SimulatedNode): Promise<unknown>; answer?: unknown };

/**
 * Runs two nodes through crashes, stalls, and repeated and reordered requests. Gives a trace.
 * With the database in memory the seed decides it. On a real one, which it closes, the timing of that has a part too.
 */
export async function simulate(seed: number, real?: Database): Promise<string[]> {
  const realNow = performance.now;
  // Batch sizes follow the real clock, which would make a seed run differently each time.
  if (!real) performance.now = () => 0;
  const simulation = new Simulation(seed, real);
  try {
    await simulation.run();
    return simulation.trace;
  } catch (error) {
    throw new Error(`seed ${seed}: ${error.message}`, { cause: error });
  } finally {
    performance.now = realNow;
    await simulation.database.close();
  }
}

function completeAs({ core: { engine } }: SimulatedNode, clerk: string, id: string, action?: string) {
  const request = { id, operation: 'complete', action, actor: { id: clerk, admin: false } };
  return submitTaskOperation(engine, request, () => 'won', onceFor(clerk, id, '')).catch((error) => {
    if (error.kind === 'conflict') return 'lost';
    throw error;
  });
}

class Simulation implements World {
  readonly trace: string[] = [];
  readonly database: Database;
  readonly #isReal: boolean;
  /** The state from which each heavy step was last computed. */
  readonly #computed = new Map<string, string>();
  readonly #partnerKeys = new Map<string, Set<string>>();
  readonly #instances = new Map<string, string>();
  readonly #clients: Client[] = [];
  #stalls: { until: number; end(): void }[] = [];
  #nodes: SimulatedNode[] = [];
  #now = 1_800_000_000_000;
  #isStormy = false;
  #randomState: number;

  constructor(seed: number, real?: Database) {
    this.#randomState = seed;
    this.#isReal = real !== undefined;
    this.database = real ?? new SqliteDatabase();
  }

  now() {
    return this.#now;
  }

  computes({ context, calls, state }) {
    const step = `${context.instance} ${calls.at(-1)}`;
    if ((this.#computed.get(step) ?? state) !== state) this.trace.push('computed again');
    this.#computed.set(step, state);
  }

  fate(point: FaultPoint) {
    const luck = this.#isStormy ? this.#random() : 1;
    if (luck > (point === 'computing' ? 0.7 : 0.12)) return undefined;
    // On SQLite, a stall inside a transaction would stop every node.
    const isCrash = luck < 0.05 || point === 'before-commit';
    this.trace.push(`${isCrash ? 'crash' : 'stall'} ${point}`);
    return isCrash
      ? 'crash'
      : new Promise<void>((end) => this.#stalls.push({ until: this.#now + this.#random() * 20_000, end }));
  }

  partnerHears(key: string, order: string) {
    this.#partnerKeys.set(order, (this.#partnerKeys.get(order) ?? new Set()).add(key));
    return this.#isStormy && this.#random() < 0.2 ? 'fail' : 'answer';
  }

  async run() {
    await this.#setUp();
    for (let tick = 0; tick < STORMY_TICKS + CALM_TICKS; tick++) {
      this.#isStormy = tick < STORMY_TICKS;
      await this.#tick();
      const isOver = this.#stalls.length === 0 && this.#clients.every(({ answer }) => answer !== undefined);
      if (
        !this.#isStormy &&
        isOver &&
        (await this.database.all("SELECT 1 FROM instances WHERE status = 'running'")).length === 0
      )
        break;
    }
    for (const { core } of this.#nodes) await core.engine.committer.drain();
    await this.#check();
  }

  async #setUp() {
    this.#nodes = [await new SimulatedNode(this).boot(), await new SimulatedNode(this).boot()];
    const { core } = this.#nodes[0];
    const { deployments } = core.engine;
    const actor = { id: '@admin', admin: true };
    await core.engine.configure({ actor, action: 'set up', target: 'shop' }, (work) => {
      const edit = new DirectoryEdit(core, work);
      for (const id of CLERKS) edit.putPerson(id, { name: id });
      edit.putRole('clerks', CLERKS);
      const files = { order: '', ...ORDER };
      deployments.add(work, actor, 'shop', deployments.compile(files));
    });
    await this.#nodes[1].core.engine.catalog.refresh();
    for (const order of ORDERS) {
      for (const id of ['open 1', 'open 2', 'part 1', 'part 2']) this.#addSender(order, id);
      for (const clerk of CLERKS) this.#addClerk(order, clerk);
    }
    this.#addParcel();
  }

  /** A BPMN instance with a timer and a child, whose task both clerks go for. */
  #addParcel() {
    const start = ({ core: { engine } }: SimulatedNode) =>
      engine.submit(
        { once: onceFor('ann', 'parcel', '') },
        async (work) => (await startByName(engine, work, 'parcel', { id: 'ann', admin: false }, { n: 0 })).id,
      );
    this.#clients.push({ id: 'parcel', send: start });
    for (const clerk of CLERKS) {
      const send = async (node: SimulatedNode) => {
        const [task] = await node.core.engine.database.all("SELECT id FROM tasks WHERE process = 'part'");
        return completeAs(node, clerk, task?.id ?? '');
      };
      this.#clients.push({ id: `parcel task ${clerk}`, send });
    }
  }

  #addSender(order: string, id: string) {
    const request = { to, channel: id.split(' ')[0], payload: { order, id }, once: onceFor(order, id, '') };
    const send = async ({ core: { engine } }: SimulatedNode) => {
      if (request.channel === 'part') return engine.exchanges.tell(request);
      const instance = await engine.exchanges.ask(request, new AbortController().signal);
      assert.equal(this.#instances.get(order) ?? instance, instance, `order ${order} has two instances`);
      this.#instances.set(order, instance);
      return instance;
    };
    this.#clients.push({ id: `${order} ${id}`, send });
  }

  #addClerk(order: string, clerk: string) {
    const send = (node: SimulatedNode) => completeAs(node, clerk, `${this.#instances.get(order)}-t`, 'ok');
    this.#clients.push({ id: `${order} task ${clerk}`, send });
  }

  async #tick() {
    this.#now += Math.floor(this.#random() * 1500);
    for (const stall of this.#stalls) if (stall.until <= this.#now) stall.end();
    this.#stalls = this.#stalls.filter(({ until }) => until > this.#now);
    for (const [index, { isDead }] of this.#nodes.entries()) {
      if (isDead) this.#nodes[index] = await new SimulatedNode(this).boot();
    }

    // Now and then a request is sent again although it was answered.
    const waiting = this.#clients.filter(({ answer }) => answer === undefined);
    const client = this.#pick(this.#isStormy && this.#random() < 0.3 ? this.#clients : waiting);
    const node = this.#pick(this.#nodes);
    client?.send(node).then(
      (answer) => {
        if (node.isDead) return;
        this.trace.push(`answered ${client.id}`);
        client.answer ??= answer;
      },
      (error) => {
        if (!['StorageError', 'Refusal'].includes(error.name)) this.trace.push(`BROKEN ${error.message}`);
      },
    );
    for (const loop of this.#pick(this.#nodes).core.engine.loops)
      if (this.#random() < 0.5) loop.round().catch(() => {});
    for (let turn = 0; turn < 3; turn++) await (this.#isReal ? sleep(1) : nextTurn());
  }

  async #check() {
    assert.deepEqual(
      this.trace.filter((line) => line.startsWith('BROKEN')),
      [],
    );
    assert.deepEqual(
      this.#clients.filter(({ answer }) => answer === undefined).map(({ id }) => id),
      [],
      'never answered',
    );
    const rows = await this.database.all('SELECT * FROM instances');
    const parcels = rows
      .filter(({ process }) => process !== 'order')
      .sort((a, b) => a.process.localeCompare(b.process));
    assert.deepEqual(
      parcels.map(({ process, status, state }) => [process, status, JSON.parse(state).tokens[1].variables.n]),
      [
        ['parcel', 'completed', 3],
        ['part', 'completed', undefined],
      ],
    );
    assert.equal(this.#clients.filter(({ id, answer }) => id.startsWith('parcel') && answer === 'won').length, 1);
    assert.equal(rows.length - parcels.length, ORDERS.length, 'each order has one instance');
    for (const { id, status, state } of rows.filter((row) => !parcels.includes(row))) {
      const { order, seen } = JSON.parse(state);
      const winners = this.#clients.filter((client) => client.id.startsWith(order) && client.answer === 'won');
      const expected = [
        'answer',
        'open 1',
        'open 2',
        'part 1',
        'part 2',
        ...winners.map((client) => client.id.slice(2)),
        'timer',
      ];
      assert.deepEqual({ status, seen: seen.sort() }, { status: 'completed', seen: expected });
      assert.equal(this.#partnerKeys.get(order)?.size, 1, 'every attempt at a call has one key');

      let hash = id;
      for (const row of await this.database.all(
        'SELECT events FROM history WHERE instance = ? ORDER BY last_seq',
        id,
      )) {
        for (const event of JSON.parse(row.events)) {
          hash = chainHash(hash, event);
          assert.equal(event.hash, hash, 'the history is one chain');
        }
      }
    }
    for (const table of ['outbox', 'subscriptions', 'messages', 'incidents', 'children']) {
      assert.deepEqual(await this.database.all(`SELECT * FROM ${table}`), [], `rows are left in ${table}`);
    }
  }

  #pick<Item>(items: Item[]): Item {
    return items[Math.floor(this.#random() * items.length)];
  }

  /** A Weyl sequence through an integer hash. */
  #random() {
    this.#randomState = (this.#randomState + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#randomState ^ (this.#randomState >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
}
