// The calls' tallies, added up as they are recorded, so that no report has to read them all.
import type { Totals } from '../../shared/api/totals.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { Currency, Limit } from '../../shared/plan.ts';
import { TALLY_FIELDS, type Tally } from '../core/report/tally.ts';
import { totalsOf } from '../core/report/totals.ts';
import type { CallRow } from './call-rows.ts';
import type { PlanFinder } from './plans.ts';
import type { Db } from './store.ts';

/** Each table with its key. Conversations are many, so a report across sessions has a table without them. */
const KEYS = {
  sums: ['session_id', 'day', 'model', 'account', 'currency'],
  conversation_sums: ['session_id', 'conversation_id', 'account', 'currency'],
} as const;
type Table = keyof typeof KEYS;

const columnOf = (field: string): string => field.replace(/[A-Z]|\d/g, (start) => `_${start.toLowerCase()}`);
const COLUMNS = TALLY_FIELDS.map(columnOf);

const ADDITIONS = Object.entries(KEYS).map(([table, key]) => ({
  key,
  sql: `
    INSERT INTO ${table} (${[...key, ...COLUMNS].join(', ')}) VALUES (${[...key, ...COLUMNS].map(() => '?').join(', ')})
    ON CONFLICT DO UPDATE SET ${COLUMNS.map((column) => `${column} = ${column} + excluded.${column}`).join(', ')}`,
}));

export function addToSums(db: Db, call: Pick<CallRow, (typeof KEYS)[Table][number]>, tally: Tally): void {
  const figures = TALLY_FIELDS.map((field) => tally[field]);
  for (const { key, sql } of ADDITIONS)
    db.prepare(sql).run(
      key.map((column) => call[column]),
      figures,
    );
}

export function clearSums(db: Db, sessionId: string): void {
  for (const table of Object.keys(KEYS)) db.prepare(`DELETE FROM ${table} WHERE session_id = ?`).run(sessionId);
}

/** The calls of one group that one account paid for in one currency. */
export interface Sum extends Tally {
  key: string;
  client: ClientId;
  account: string;
  currency: Currency;
  /** When the earliest of their sessions began. */
  startedAt: number;
}

const TOTALS = TALLY_FIELDS.map((field) => `total(${columnOf(field)}) AS ${field}`).join(', ');

/** `key` and `where` are SQL over the table and `sessions`. */
export function readSums(
  db: Db,
  { table = 'sums', key = "''", where }: { table?: Table; key?: string; where: string },
  parameter: unknown,
): Sum[] {
  const sql = `
    SELECT ${key} AS key, client, sums.account, currency, min(started_at) AS startedAt, ${TOTALS}
    FROM ${table} AS sums JOIN sessions ON sessions.id = session_id WHERE ${where} GROUP BY key, client, sums.account, currency`;
  return db.prepare<Sum>(sql).all(parameter);
}

export function totalsOfSums(sums: readonly Sum[], planOf: PlanFinder, nextLimits?: readonly Limit[]): Totals {
  const parts = sums.map((tally) => ({ tally, plan: tally.currency === 'plan' ? planOf(tally.account) : undefined }));
  return totalsOf(parts, nextLimits);
}
