// What has been learnt of each account's plan.
import type { ClientId } from '../../shared/clients.ts';
import type { Currency, KnownPlan, PlanEstimate } from '../../shared/plan.ts';
import { limitSizes } from '../core/cost/limit-sizes.ts';
import { type KeptMeter, learningMeter, SAME_WINDOW_MS } from '../core/cost/meters.ts';
import type { Unweighted } from '../core/cost/plan.ts';
import { type LearntWeights, learnWeights } from '../core/cost/plan-learner.ts';
import { type MeteredWindow, meteredWindowOf, type Readings, readingsAfter } from '../core/cost/plan-window.ts';
import { readAccount, type StoredAccount } from './accounts.ts';
import { readKeptMeters } from './meters.ts';
import { readSettings } from './settings.ts';
import type { Db } from './store.ts';

/** A provider may change the weights, so old windows give way. */
const REMEMBERED_WINDOWS = 120;

interface Learnt extends LearntWeights {
  /** By meter id. */
  sizes: Record<string, number | null>;
}

/** Oldest first. */
function windowsOf(db: Db, accountId: string, meterId: string): MeteredWindow[] {
  const sql = 'SELECT readings FROM plan_windows WHERE account = ? AND meter = ? ORDER BY resets_at';
  const rows = db.prepare<{ readings: string }>(sql).all(accountId, meterId);
  return rows.map(({ readings }) => meteredWindowOf(JSON.parse(readings) as Readings, meterId));
}

function learntOf(db: Db, accountId: string): Learnt | undefined {
  const text = db.prepare<{ learnt: string | null }>('SELECT learnt FROM accounts WHERE id = ?').get(accountId)?.learnt;
  return text ? (JSON.parse(text) as Learnt) : undefined;
}

/** With the user's own weights, where those are set. The account need not be stored yet. */
export function readPlanOf(db: Db, { id, startingWeights }: Omit<StoredAccount, 'client'>): KnownPlan {
  const own = readSettings(db).planWeights;
  const learnt = learntOf(db, id);
  const meters = readKeptMeters(db, id);
  const meter = learningMeter(meters);
  const sizes = own && meter ? limitSizes(windowsOf(db, id, meter.id), meter.id, own) : learnt?.sizes;
  const limits = meters.flatMap(({ id: meterId, name }) => {
    const size = sizes?.[meterId];
    return size ? [{ id: meterId, name, size }] : [];
  });
  return { weights: { ...startingWeights, ...(own ?? learnt?.weights) }, limits };
}

export function readEstimateOf(db: Db, account: Omit<StoredAccount, 'client'>): PlanEstimate {
  const { startingWeights } = account;
  const { ranges, windows } = learntOf(db, account.id) ?? learnWeights([], startingWeights);
  return { ...readPlanOf(db, account), startingWeights, ranges, windows };
}

/** Gives a stored account's plan by its id. */
export type PlanFinder = (accountId: string) => KnownPlan;

/** For one report, which reads each account's plan once. */
export function planFinder(db: Db): PlanFinder {
  const plans = new Map<string, KnownPlan>();
  return (accountId) => {
    const known = plans.get(accountId);
    if (known) return known;
    const account = readAccount(db, accountId);
    if (!account) throw new Error(`The ledger names an account, ${accountId}, that is not stored.`);
    const plan = readPlanOf(db, account);
    plans.set(accountId, plan);
    return plan;
  };
}

/** The user's choice, or else what paid for the last call. Undefined before the first. */
export function readKnownCurrency(db: Db, client?: ClientId): Currency | undefined {
  const { currency } = readSettings(db);
  if (currency !== 'auto') return currency;
  const sql = 'SELECT currency FROM calls WHERE client = coalesce(?, client) ORDER BY id DESC LIMIT 1';
  return db.prepare<{ currency: Currency }>(sql).get(client ?? null)?.currency;
}

/** Adds a call on the plan to the open window. Of the account's `meters`, its reply carried those in `read`. */
export function learnFromCall(
  db: Db,
  account: StoredAccount,
  { meters, read }: { meters: readonly KeptMeter[]; read: readonly KeptMeter[] },
  use: Unweighted,
): void {
  const meter = learningMeter(meters);
  if (!meter?.resetsAt) return;
  const key = { account: account.id, meter: meter.id };
  const open = db
    .prepare<{ resets_at: number; readings: string }>(
      `SELECT resets_at, readings FROM plan_windows
       WHERE account = :account AND meter = :meter AND abs(resets_at - :resetsAt) <= ${SAME_WINDOW_MS}`,
    )
    .get({ ...key, resetsAt: meter.resetsAt });
  const before = open && (JSON.parse(open.readings) as Readings);
  const countingAll = read.filter(({ family }) => family === null);
  const readings = readingsAfter(before, meter.id, countingAll, use);
  if (!readings) return;
  db.prepare('INSERT OR REPLACE INTO plan_windows VALUES (:account, :meter, :resetsAt, :readings)').run({
    ...key,
    resetsAt: open?.resets_at ?? Math.round(meter.resetsAt),
    readings: JSON.stringify(readings),
  });
  if (!open) {
    db.prepare(
      `DELETE FROM plan_windows WHERE account = :account AND resets_at NOT IN
         (SELECT resets_at FROM plan_windows WHERE account = :account ORDER BY resets_at DESC LIMIT ${REMEMBERED_WINDOWS})`,
    ).run({ account: account.id });
  }
  // Learning takes milliseconds, so it waits for a new window or another tenth of this one.
  const tenths = (each: Readings): number => Math.floor(10 * (each.last[meter.id]?.utilization ?? 0));
  if (!before || tenths(before) !== tenths(readings)) learn(db, account, meter.id);
}

function learn(db: Db, { id, startingWeights }: StoredAccount, meterId: string): void {
  const windows = windowsOf(db, id, meterId);
  const learntWeights = learnWeights(windows, startingWeights);
  const learnt: Learnt = { ...learntWeights, sizes: limitSizes(windows, meterId, learntWeights.weights) };
  db.prepare('UPDATE accounts SET learnt = ? WHERE id = ?').run(JSON.stringify(learnt), id);
}

/** The accounts stay, since stored calls name them. */
export function forgetLearning(db: Db): void {
  db.prepare('DELETE FROM plan_windows').run();
  db.prepare('UPDATE accounts SET learnt = NULL').run();
}

export function erasePlans(db: Db): void {
  for (const table of ['plan_windows', 'accounts', 'plan_salt']) db.prepare(`DELETE FROM ${table}`).run();
}
