import { Changes, type Row, type Table } from '../storage/changes.ts';
import { type Reader, type SqlParameter, type Start, StorageError, type Transaction } from '../storage/database.ts';
import { Computed } from './computed.ts';
import { type InstanceRow, instances } from './tables.ts';

/** A batch reads its instances ahead only up to this size, so that it never holds many large ones. */
const MAX_READ_AHEAD_BYTES = 2 ** 18;

const IS_SMALL = `octet_length(state) + octet_length(ledger) <= ${MAX_READ_AHEAD_BYTES}`;

/**
 * What one command does inside a shared transaction. Its writes are held back in `changes`, so a command that fails
 * leaves nothing behind. Its queries see the commands before it, but not its own writes.
 */
export class Work implements Reader {
  readonly now: number;
  readonly revision: number;
  /** Shared by all attempts at one command. */
  computed: Computed;
  readonly #ownTransaction?: Transaction;
  readonly #parent?: Work;
  readonly #batch: Work;
  readonly #lockedNames: Set<string>;
  readonly #instances = new Map<string, InstanceRow | undefined>();
  /** Rows that were read with `lockedRow`, by table and id. */
  #rows?: Map<string, Row | undefined>;
  readonly #afterCommit: (() => void)[] = [];
  #changes = new Changes();

  /** Opens a batch, and takes in one round trip the locks that its commands have announced. */
  static async begin(transaction: Transaction, names: string[], ids: string[]): Promise<Work> {
    const [start, , rows] = await Promise.all([
      transaction.start,
      names.length > 0 && transaction.lock(names),
      ids.length > 0 ? transaction.lockRows(instances, ids, IS_SMALL) : [],
    ]);
    const batch = new Work(transaction, start);
    for (const name of names) batch.#lockedNames.add(name);
    for (const row of rows) batch.#instances.set(row.id, row);
    return batch;
  }

  /** Gathers writes outside any transaction, for a command to `adopt`. It can neither read nor lock. */
  static draft(start: Start): Work {
    return new Work(undefined, start);
  }

  private constructor(transaction: Transaction | undefined, { now, revision }: Start, parent?: Work) {
    this.now = now;
    this.revision = revision;
    this.#ownTransaction = transaction;
    this.#parent = parent;
    this.computed = parent?.computed ?? new Computed();
    this.#batch = parent ? parent.#batch : this;
    this.#lockedNames = parent ? parent.#lockedNames : new Set();
  }

  get #transaction(): Transaction {
    if (!this.#ownTransaction) throw new Error('A draft has no transaction.');
    return this.#ownTransaction;
  }

  get changes(): Changes {
    return this.#changes;
  }

  async all<Row>(sql: string, ...parameters: SqlParameter[]): Promise<Row[]> {
    this.flush();
    return this.#transaction.all(sql, ...parameters);
  }

  /** Runs `part`, and keeps what it did only if it succeeds. */
  async attempt<Result>(part: (work: Work) => Result | Promise<Result>): Promise<Result> {
    const child = new Work(this.#ownTransaction, this, this);
    const result = await part(child);
    this.adopt(child);
    return result;
  }

  adopt(other: Work): void {
    this.#changes.absorb(other.#changes);
    for (const [id, row] of other.#instances) this.#instances.set(id, row);
    for (const [name, row] of other.#rows ?? []) this.#keepRow(name, row);
    for (const action of other.#afterCommit) this.#afterCommit.push(action);
  }

  /** A lock taken out of order can deadlock. The database then ends one transaction, and its batch runs again. */
  async lock(names: readonly string[]): Promise<void> {
    const missing = names.filter((name) => !this.#lockedNames.has(name));
    if (missing.length === 0) return;
    await this.#transaction.lock(missing);
    for (const name of missing) this.#lockedNames.add(name);
  }

  /** The instance as this command has left it so far, locked. */
  async instanceRow(id: string): Promise<InstanceRow | undefined> {
    if (!this.#holderOf(id)) this.#batch.#instances.set(id, (await this.#transaction.lockRows(instances, [id]))[0]);
    return this.#holderOf(id)?.get(id);
  }

  saveInstance(row: InstanceRow): void {
    const before = this.#holderOf(row.id)?.get(row.id);
    this.#instances.set(row.id, row);
    const { id, status, outcome, search, updated_at, wake_at, ledger, state } = row;
    // Setting an indexed column rewrites its index entry even when the value is the same.
    if (before?.version !== row.version || before.deployment !== row.deployment) this.#changes.put(instances, row);
    else this.#changes.patch(instances, { id, status, outcome, search, updated_at, wake_at, ledger, state });
  }

  #holderOf(id: string): Map<string, InstanceRow | undefined> | undefined {
    if (this.#instances.has(id)) return this.#instances;
    return this.#parent ? this.#parent.#holderOf(id) : undefined;
  }

  /** A row as this command has left it so far. It is locked even if it does not exist yet. */
  async lockedRow<Columns extends Row & { id: string }>(
    table: Table<Columns, 'id'>,
    id: string,
  ): Promise<Columns | undefined> {
    const name = `${table.name} ${id}`;
    for (let work: Work | undefined = this; work; work = work.#parent) {
      if (work.#rows?.has(name)) return work.#rows.get(name) as Columns | undefined;
    }
    const [, [row]] = await Promise.all([this.lock([name]), this.#transaction.lockRows(table, [id])]);
    this.#batch.#keepRow(name, row);
    return row;
  }

  /** Reads at once what `lockedRow` will be asked for. Only at the start of an exclusive command, which needs no locks. */
  async readAhead<Columns extends Row & { id: string }>(table: Table<Columns, 'id'>, ids: string[]): Promise<void> {
    for (const id of ids) this.#batch.#keepRow(`${table.name} ${id}`, undefined);
    for (const row of await this.#transaction.lockRows(table, ids))
      this.#batch.#keepRow(`${table.name} ${row.id}`, row);
  }

  /** Only after `lockedRow`. */
  putRow<Columns extends Row & { id: string }>(table: Table<Columns, 'id'>, row: Columns): void {
    this.#keepRow(`${table.name} ${row.id}`, row);
    this.#changes.put(table, row);
  }

  /** Only after `lockedRow`. */
  removeRow<Columns extends Row & { id: string }>(table: Table<Columns, 'id'>, id: string): void {
    this.#keepRow(`${table.name} ${id}`, undefined);
    this.#changes.remove(table, { id } as Pick<Columns, 'id'>);
  }

  #keepRow(name: string, row: Row | undefined): void {
    this.#rows ??= new Map();
    this.#rows.set(name, row);
  }

  afterCommit(action: () => void): void {
    this.#afterCommit.push(action);
  }

  /** Writes what the finished commands of the batch have changed. */
  flush(): void {
    const changes = this.#batch.#changes;
    if (changes.size === 0) return;
    this.#batch.#changes = new Changes();
    try {
      this.#transaction.write(changes);
    } catch (error) {
      // These are other commands' writes, so whatever stops them must void the batch, not just this command.
      throw new StorageError('statement', error as Error);
    }
  }

  get committedActions(): readonly (() => void)[] {
    return this.#afterCommit;
  }
}
