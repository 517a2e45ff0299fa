// The one definition of how calls add up, for the `sums` table and for reports on the calls themselves.
import type { Totals } from '../../shared/api/totals.ts';
import { DOLLAR_COLUMNS, type DollarColumns, toDollars, toUsage, type UsageColumns } from './call-rows.ts';
import type { Db } from './store.ts';

const COUNTS = {
  calls: '1',
  unpriced_calls: 'cost_usd IS NULL',
  subscription_calls: "login = 'subscription'",
  checkpoints: "action = 'cut'",
  refetches: 'refetch',
  cache_misses: 'cache_miss',
  saved_tokens: 'saved_tokens',
};
const TOKEN_COLUMNS = ['input', 'cache_read', 'cache_write_5m', 'cache_write_1h', 'output'];

/** Each column of `sums`, with what one row of `calls` adds to it. */
const MEASURES: [column: string, ofCall: string][] = [
  ...Object.entries(COUNTS),
  ...[...TOKEN_COLUMNS, ...DOLLAR_COLUMNS].map((column): [string, string] => [column, column]),
];

export type SumsRow = Record<keyof typeof COUNTS, number> & UsageColumns & DollarColumns;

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
export function readTotals(db: Db, sql: string, ...parameters: unknown[]): Totals {
  return toTotals(db.prepare<SumsRow>(sql).get(...parameters) as SumsRow);
}

export function addUp(rows: readonly SumsRow[]): Totals {
  const sums = MEASURES.map(([column]) => [column, rows.reduce((sum, row) => sum + row[column as keyof SumsRow], 0)]);
  return toTotals(Object.fromEntries(sums) as SumsRow);
}

export function toTotals(row: SumsRow): Totals {
  return {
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
