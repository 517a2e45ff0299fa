// The one definition of how calls add up, for the `sums` table and for reports on the calls themselves.
import type { Totals } from '../../shared/api/totals.ts';
import { savedShare } from '../../shared/format.ts';
import type { PlanEstimate } from '../../shared/plan.ts';
import { weighted } from '../core/cost/plan.ts';
import {
  DOLLAR_COLUMNS,
  type DollarColumns,
  toDollars,
  toUsage,
  USE_COLUMNS,
  type UsageColumns,
  type UseColumns,
  useIn,
} from './call-rows.ts';
import { readPlan } from './plans.ts';
import type { Db } from './store.ts';

const COUNTS = {
  calls: '1',
  unpriced_calls: 'cost_usd IS NULL',
  subscription_calls: "login = 'subscription'",
  checkpoints: "action = 'cut'",
  refetches: 'refetch',
  cache_misses: 'cache_miss',
  saved_tokens: 'saved_tokens',
  plan_calls: "currency = 'plan'",
  plan_cost_usd: "cost_usd * (currency = 'plan')",
  plan_baseline_usd: "baseline_usd * (currency = 'plan')",
};
const TOKEN_COLUMNS = ['input', 'cache_read', 'cache_write_5m', 'cache_write_1h', 'output'];

/** Each column of `sums`, with what one row of `calls` adds to it. */
const MEASURES: [column: string, ofCall: string][] = [
  ...Object.entries(COUNTS),
  ...[...TOKEN_COLUMNS, ...DOLLAR_COLUMNS, ...USE_COLUMNS].map((column): [string, string] => [column, column]),
];

export type SumsRow = Record<keyof typeof COUNTS, number> & UsageColumns & DollarColumns & UseColumns;

/** Select lists that give a `SumsRow`. `total` is `sum` with 0 for no rows. */
export const TOTAL_OF_SUMS = MEASURES.map(([column]) => `total(sums.${column}) AS ${column}`).join(', ');
export const TOTAL_OF_CALLS = MEASURES.map(([column, ofCall]) => `total(${ofCall}) AS ${column}`).join(', ');

const addCallsWhere = (condition: string): string => `
  INSERT INTO sums (session_id, day, model, ${MEASURES.map(([column]) => column).join(', ')})
  SELECT session_id, day, model, ${MEASURES.map(([, ofCall]) => `coalesce(${ofCall}, 0)`).join(', ')}
  FROM calls WHERE ${condition}
  ON CONFLICT DO UPDATE SET ${MEASURES.map(([column]) => `${column} = ${column} + excluded.${column}`).join(', ')}`;
const ADD_CALL = addCallsWhere('id = ?');
const ADD_SESSION = addCallsWhere('session_id = ?');

export function addToSums(db: Db, callId: number | bigint): void {
  db.prepare(ADD_CALL).run(callId);
}

export function rebuildSums(db: Db, sessionId: string): void {
  db.prepare('DELETE FROM sums WHERE session_id = ?').run(sessionId);
  db.prepare(ADD_SESSION).run(sessionId);
}

/** For a query that adds up with no `GROUP BY`, and so always gives one row. */
export function readTotals(db: Db, sql: string, parameter: unknown, plan = readPlan(db)): Totals {
  return toTotals(db.prepare<SumsRow>(sql).get(parameter) as SumsRow, plan);
}

export function addUp(rows: readonly SumsRow[], plan: PlanEstimate): Totals {
  const sums = MEASURES.map(([column]) => [column, rows.reduce((sum, row) => sum + row[column as keyof SumsRow], 0)]);
  return toTotals(Object.fromEntries(sums) as SumsRow, plan);
}

export function toTotals(row: SumsRow, { weights, fiveHourLimit, weeklyLimit }: PlanEstimate): Totals {
  const use = weighted(useIn(row, 'used'), weights);
  const plan = {
    calls: row.plan_calls,
    use,
    baselineUse: use + weighted(useIn(row, 'saved'), weights),
    wouldSaveUse: weighted(useIn(row, 'would_save'), weights),
    fiveHourLimit,
    weeklyLimit,
  };
  const list = {
    calls: row.calls - row.plan_calls,
    costUsd: row.cost_usd - row.plan_cost_usd,
    baselineUsd: row.baseline_usd - row.plan_baseline_usd,
  };
  const isPlan = row.cost_usd > 0 ? row.plan_cost_usd > list.costUsd : plan.calls > list.calls;
  return {
    currency: isPlan ? 'plan' : 'list',
    savedShare: savedShare(isPlan ? { costUsd: plan.use, baselineUsd: plan.baselineUse } : list),
    plan,
    list,
    calls: row.calls,
    unpricedCalls: row.unpriced_calls,
    subscriptionCalls: row.subscription_calls,
    ...toDollars(row),
    savedUsd: row.baseline_usd - row.cost_usd,
    usage: toUsage(row),
    savedTokens: row.saved_tokens,
    checkpoints: row.checkpoints,
    refetches: row.refetches,
    cacheMisses: row.cache_misses,
  };
}
