// What the latest calls show of the upstream's health. Side calls are left out: the client does without them.
import type { CallRecord } from '../../shared/calls.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { Db } from './store.ts';

export type PastCall = Pick<CallRecord, 'at' | 'status' | 'ending' | 'login'>;

/** Latest first, of one session, of one client or of all. One that the user interrupted shows nothing, and is left out too. */
export function latestOutcomes(db: Db, count: number, sessionId?: string, client?: ClientId): PastCall[] {
  const scope = `${sessionId === undefined ? '' : 'session_id = ? AND'} ${client ? 'client = ? AND' : ''}`;
  return db
    .prepare<Omit<PastCall, 'ending'> & { ending: PastCall['ending'] | null }>(
      `SELECT at, status, ending, login FROM calls
       WHERE ${scope} kind != 'side' AND ending IS NOT 'interrupted' ORDER BY id DESC LIMIT ?`,
    )
    .all(...[sessionId, client].filter((each) => each !== undefined), count)
    .map((row) => ({ ...row, ending: row.ending ?? undefined }));
}

export function lastAnsweredAt(db: Db): number | null {
  const sql = `SELECT at FROM calls
    WHERE kind != 'side' AND status BETWEEN 200 AND 299 AND ending IS NULL ORDER BY id DESC LIMIT 1`;
  return db.prepare<{ at: number }>(sql).get()?.at ?? null;
}
