import { setImmediate as nextTurn } from 'node:timers/promises';
import { waitsOfKind } from '../../engine/instance.ts';
import type { Projection } from '../../engine/projection.ts';
import type { Work } from '../../engine/work.ts';
import { Decimal } from '../../kernel/decimal.ts';
import type { Drawing } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Table } from '../../storage/changes.ts';
import type { Reader } from '../../storage/database.ts';

/** The amounts are exact decimals. `id` is its name. */
export type BalanceRow = { id: string; amount: string; held: string; spent: string };
const balances: Table<BalanceRow, 'id'> = { name: 'balances', key: ['id'] };

type Amounts = Map<string, Decimal>;

const ROWS_PER_READ = 1000;
const ZERO = new Decimal(0);

export type Balance = { name: string; amount: number; held: number; spent: number; available: number };

export function balanceOf(row: BalanceRow): Balance {
  const [amount = 0, held = 0, spent = 0] = [row.amount, row.held, row.spent].map(Number);
  return { name: row.id, amount, held, spent, available: availableOf(row).toNumber() };
}

export async function readBalance(reader: Reader, name: string): Promise<BalanceRow> {
  const [row] = await reader.all<BalanceRow>('SELECT * FROM balances WHERE id = ?', name);
  if (!row) throw noSuchBalance(name);
  return row;
}

/** In the order of their names. Other requests go on meanwhile. */
export async function* everyBalance(reader: Reader): AsyncGenerator<BalanceRow> {
  const sql = 'SELECT * FROM balances WHERE id > ? ORDER BY id LIMIT ?';
  for (let after: string | undefined = ''; after !== undefined; await nextTurn()) {
    const rows: BalanceRow[] = await reader.all(sql, after, ROWS_PER_READ);
    yield* rows;
    after = rows[ROWS_PER_READ - 1]?.id;
  }
}

/** Only in an exclusive command. */
export function readBalancesAhead(work: Work, names: string[]): Promise<void> {
  return work.readAhead(balances, names);
}

function availableOf({ amount, held, spent }: BalanceRow): Decimal {
  return new Decimal(amount).minus(held).minus(spent);
}

/** Keeps what an instance holds of each balance, and what it spends, in step with the balance, under that one's lock. */
export const holdProjection: Projection = {
  async sync({ meta, work }, waits, effects) {
    const holds = waitsOfKind(waits, 'hold');
    const spendings = effects.filter((effect) => effect.type === 'spend');
    if (holds.length + spendings.length === 0 && meta.kept.holds === undefined) return;
    const before = new Map((meta.kept.holds as [string, string][] | undefined) ?? []);
    const [holding, spending] = [totalsOf(holds), totalsOf(spendings)];
    for (const name of [...new Set([...before.keys(), ...holding.keys(), ...spending.keys()])].sort()) {
      const held = (holding.get(name) ?? ZERO).minus(before.get(name) ?? 0);
      const spent = spending.get(name) ?? ZERO;
      const isSecret = [...holds, ...spendings].some((one) => one.balance === name && one.isSecret);
      if (!held.isZero() || !spent.isZero()) await draw(work, name, held, spent, isSecret);
    }
    meta.kept.holds = holding.size > 0 ? Array.from(holding, ([name, amount]) => [name, amount.toFixed()]) : undefined;
  },
};

function totalsOf(entries: { balance: string; amount: string }[]): Amounts {
  const totals: Amounts = new Map();
  for (const { balance, amount } of entries) totals.set(balance, (totals.get(balance) ?? ZERO).plus(amount));
  return totals;
}

async function draw(work: Work, name: string, held: Decimal, spent: Decimal, isSecret: boolean): Promise<void> {
  const row = await work.lockedRow(balances, name);
  const more = held.plus(spent);
  const isShort = row && more.gt(0) && more.gt(availableOf(row));
  if (isSecret && (!row || isShort))
    throw new Refusal('invalid', 'A balance cannot cover this.', { reason: 'hidden-balance-short' });
  if (!row) {
    const message = `There is no balance "${name}". An administrator must set it first.`;
    throw new Refusal('invalid', message, { reason: 'no-such-balance', subject: name });
  }
  if (isShort) {
    const left = Decimal.max(0, availableOf(row)).toFixed();
    const message = `The balance "${name}" cannot cover this: ${left} is left.`;
    throw new Refusal('invalid', message, { reason: 'balance-short', subject: name, limit: left });
  }
  work.putRow(balances, { ...row, held: held.plus(row.held).toFixed(), spent: spent.plus(row.spent).toFixed() });
}

/** A balance may have been removed since, or removed and set afresh. */
export async function refund(work: Work, drawings: Drawing[]): Promise<void> {
  const totals = totalsOf(drawings);
  for (const name of [...totals.keys()].sort()) {
    const row = await work.lockedRow(balances, name);
    if (!row) continue;
    const spent = Decimal.max(0, new Decimal(row.spent).minus(totals.get(name) ?? 0));
    work.putRow(balances, { ...row, spent: spent.toFixed() });
  }
}

/** Sets its amount, and keeps what is held and spent. Gives it as it was and as it is. */
export async function setBalance(
  work: Work,
  name: string,
  amount: number,
): Promise<[BalanceRow | undefined, BalanceRow]> {
  const before = await work.lockedRow(balances, name);
  const after = { held: '0', spent: '0', ...before, id: name, amount: new Decimal(amount).toFixed() };
  work.putRow(balances, after);
  return [before, after];
}

export async function removeBalance(work: Work, name: string): Promise<BalanceRow> {
  const row = await work.lockedRow(balances, name);
  if (!row) throw noSuchBalance(name);
  if (Number(row.held) !== 0)
    throw new Refusal('conflict', `Open cases hold ${row.held} of "${name}".`, {
      reason: 'balance-held',
      subject: name,
    });
  work.removeRow(balances, name);
  return row;
}

function noSuchBalance(name: string): Refusal {
  return new Refusal('not-found', `There is no balance "${name}".`, { reason: 'no-such-balance', subject: name });
}
