// Each account's meters.
import type { ClientId } from '../../shared/clients.ts';
import type { Account, Meter } from '../../shared/meters.ts';
import { endOf, type KeptMeter } from '../core/cost/meters.ts';
import type { Db } from './store.ts';

/** With those whose window has reset since they were read. */
export function readKeptMeters(db: Db, accountId: string): KeptMeter[] {
  const row = db.prepare<{ meters: string }>('SELECT meters FROM plan_meters WHERE account = ?').get(accountId);
  return row ? (JSON.parse(row.meters) as KeptMeter[]) : [];
}

export function keepMeters(db: Db, accountId: string, meters: readonly KeptMeter[]): void {
  db.prepare('INSERT OR REPLACE INTO plan_meters VALUES (?, ?)').run(accountId, JSON.stringify(meters));
}

function currentOf(kept: readonly KeptMeter[], now: number): Meter[] {
  return kept
    .filter((meter) => endOf(meter) > now)
    .map(({ readAt: _readAt, lowerSince: _lowerSince, ...meter }) => meter);
}

/** An account's meters as they stand now, shortest first. */
export function readMeters(db: Db, accountId: string, now: number): Meter[] {
  return currentOf(readKeptMeters(db, accountId), now);
}

const METERED_ACCOUNTS = `
  SELECT id, client, meters,
    (SELECT project FROM sessions WHERE account = accounts.id ORDER BY last_at DESC LIMIT 1) AS project
  FROM accounts JOIN plan_meters ON account = id ORDER BY accounts.rowid`;

/** Those that have a meter to show, in the order of their first use. `until` is when the next of those meters resets. */
export function listAccounts(db: Db, now: number): { accounts: Account[]; until: number } {
  const rows = db
    .prepare<{ id: string; client: ClientId; meters: string; project: string | null }>(METERED_ACCOUNTS)
    .all();
  let until = Infinity;
  const accounts = rows.map(({ meters, ...row }, place): Account => {
    const kept = JSON.parse(meters) as KeptMeter[];
    until = Math.min(until, ...kept.map(endOf).filter((end) => end > now));
    const readAt = Math.max(0, ...kept.map((meter) => meter.readAt));
    return { ...row, name: `Account ${place + 1}`, readAt, meters: currentOf(kept, now) };
  });
  return { accounts: accounts.filter(({ meters }) => meters.length > 0), until };
}
