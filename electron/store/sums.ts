// The `sums` table: a tally for each conversation, day, model and payer, kept up as calls are recorded.
import type { Totals } from '../../shared/api/totals.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { Currency, Limit } from '../../shared/plan.ts';
import { TALLY_FIELDS, type Tally } from '../core/report/tally.ts';
import { totalsOf } from '../core/report/totals.ts';
import type { CallRow } from './call-rows.ts';
import type { PlanFinder } from './plans.ts';
import type { Db } from './store.ts';

const KEY = ['session_id', 'conversation_id', 'day', 'model', 'account', 'currency'] as const;
const columnOf = (field: string): string => field.replace(/[A-Z]|\d/g, (start) => `_${start.toLowerCase()}`);
const COLUMNS = TALLY_FIELDS.map(columnOf);

const ADD = `
  INSERT INTO sums (${[...KEY, ...COLUMNS].join(', ')}) VALUES (${[...KEY, ...COLUMNS].map(() => '?').join(', ')})
  ON CONFLICT DO UPDATE SET ${COLUMNS.map((column) => `${column} = ${column} + excluded.${column}`).join(', ')}`;

export function addToSums(db: Db, call: Pick<CallRow, (typeof KEY)[number]>, tally: Tally): void {
  db.prepare(ADD).run([...KEY.map((column) => call[column]), ...TALLY_FIELDS.map((field) => tally[field])]);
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

/** `key` and `where` are SQL over `sums` and `sessions`. */
export function readSums(db: Db, { key = "''", where }: { key?: string; where: string }, parameter: unknown): Sum[] {
  const sql = `
    SELECT ${key} AS key, client, sums.account, currency, min(started_at) AS startedAt, ${TOTALS}
    FROM sums JOIN sessions ON sessions.id = session_id WHERE ${where} GROUP BY key, client, sums.account, currency`;
  return db.prepare<Sum>(sql).all(parameter);
}

export function totalsOfSums(sums: readonly Sum[], planOf: PlanFinder, nextLimits?: readonly Limit[]): Totals {
  const parts = sums.map((tally) => ({ tally, plan: tally.currency === 'plan' ? planOf(tally.account) : undefined }));
  return totalsOf(parts, nextLimits);
}
