// What has been learnt of each account's plan. An account is known only by a salted hash.
import { createHmac, randomBytes } from 'node:crypto';
import { type Currency, knownPlan, type PlanEstimate } from '../../shared/plan.ts';
import { type CostModel, listPrices } from '../core/cost/cost-model.ts';
import { planCosts, type Unweighted } from '../core/cost/plan.ts';
import { learnPlan, limitsOf, type MeteredWindow } from '../core/cost/plan-learner.ts';
import { meteredWindowOf, type Readings, readingsAfter } from '../core/cost/plan-window.ts';
import type { Metered } from '../core/engine/ports.ts';
import { readOwnPrices } from './prices.ts';
import { readSettings } from './settings.ts';
import type { Db } from './store.ts';

const DEFAULT_ACCOUNT = 'default';
/** Anthropic may change the weights, so old windows give way. */
const REMEMBERED_WINDOWS = 120;
/** Two replies may name a window's end a little differently. */
const SAME_WINDOW_MS = 30 * 60_000;

let unlearnt: PlanEstimate | undefined;

function keyOf(db: Db, account: string | undefined): string {
  const salt = db.prepare<{ salt: string }>('SELECT salt FROM plan_salt').get()?.salt;
  return account && salt ? createHmac('sha256', salt).update(account).digest('hex').slice(0, 16) : DEFAULT_ACCOUNT;
}

function windowsOf(db: Db, key: string): MeteredWindow[] {
  const rows = db.prepare<{ readings: string }>('SELECT readings FROM plan_windows WHERE account = ?').all(key);
  return rows.map(({ readings }) => meteredWindowOf(JSON.parse(readings) as Readings));
}

function latestKey(db: Db): string {
  const sql = 'SELECT account FROM plan_accounts ORDER BY seen_at DESC LIMIT 1';
  return db.prepare<{ account: string }>(sql).get()?.account ?? DEFAULT_ACCOUNT;
}

function estimateOf(db: Db, key: string): PlanEstimate {
  const row = db.prepare<{ estimate: string }>('SELECT estimate FROM plan_accounts WHERE account = ?').get(key);
  return row ? (JSON.parse(row.estimate) as PlanEstimate) : (unlearnt ??= learnPlan([]));
}

function inForce(db: Db, key: string): PlanEstimate {
  const weights = readSettings(db).planWeights;
  const learnt = estimateOf(db, key);
  return weights ? { ...learnt, weights, ...limitsOf(windowsOf(db, key), weights) } : learnt;
}

/** With the user's own weights, where those are set. */
export function readPlanOf(db: Db, account: string | undefined): PlanEstimate {
  return inForce(db, keyOf(db, account));
}

/** Of the account that was used last. Reports weigh all plan use by it. */
export function readPlan(db: Db): PlanEstimate {
  return inForce(db, latestKey(db));
}

/** What the user pays in: their choice, or else what paid for the last call. */
export function readCurrency(db: Db): Currency {
  const { currency } = readSettings(db);
  if (currency !== 'auto') return currency;
  return (
    db.prepare<{ currency: Currency }>('SELECT currency FROM calls ORDER BY id DESC LIMIT 1').get()?.currency ?? 'list'
  );
}

/** Undefined unless a plan is what the user pays in. */
export function readPayingPlan(db: Db): PlanEstimate | undefined {
  return readCurrency(db) === 'plan' ? readPlan(db) : undefined;
}

export function readCostModel(db: Db, currency = readCurrency(db)): CostModel {
  if (currency === 'list') return listPrices(readOwnPrices(db));
  const { weights, limits } = knownPlan(readPlan(db));
  return planCosts(weights, readOwnPrices(db), limits);
}

export function recordReading(
  db: Db,
  { account, meters }: Metered & Required<Pick<Metered, 'meters'>>,
  use: Unweighted,
  at: number,
): void {
  const resetsAt = meters.fiveHour?.resetsAt;
  if (!resetsAt) return;
  db.prepare('INSERT OR IGNORE INTO plan_salt VALUES (1, ?)').run(randomBytes(16).toString('hex'));
  const key = keyOf(db, account);
  const open = db
    .prepare<{ resets_at: number; readings: string }>(
      'SELECT resets_at, readings FROM plan_windows WHERE account = ? AND resets_at BETWEEN ? AND ?',
    )
    .get(key, resetsAt - SAME_WINDOW_MS, resetsAt + SAME_WINDOW_MS);
  const before = open && (JSON.parse(open.readings) as Readings);
  const readings = readingsAfter(before, meters, use);
  db.prepare('INSERT OR REPLACE INTO plan_windows VALUES (?, ?, ?)').run(
    key,
    open?.resets_at ?? Math.round(resetsAt),
    JSON.stringify(readings),
  );
  if (!open) {
    db.prepare(
      `DELETE FROM plan_windows WHERE account = :key AND resets_at NOT IN
         (SELECT resets_at FROM plan_windows WHERE account = :key ORDER BY resets_at DESC LIMIT ${REMEMBERED_WINDOWS})`,
    ).run({ key });
  }
  // Learning takes milliseconds, so it waits for a new window or another tenth of this one.
  const tenths = (each: Readings): number => Math.floor(10 * (each.last.fiveHour?.utilization ?? 0));
  const estimate = before && tenths(before) === tenths(readings) ? estimateOf(db, key) : learnPlan(windowsOf(db, key));
  db.prepare('INSERT OR REPLACE INTO plan_accounts VALUES (?, ?, ?)').run(
    key,
    JSON.stringify(estimate),
    Math.round(at),
  );
}

export function erasePlans(db: Db): void {
  for (const table of ['plan_windows', 'plan_accounts', 'plan_salt']) db.prepare(`DELETE FROM ${table}`).run();
}
