import type { StoredIncident } from '../../shared/api/overview.ts';
import type { Incident } from '../../shared/calls.ts';
import type { Db } from './store.ts';

/** In the column `dismissed`, beside 0 and 1: it ended by itself. */
const CLEARED = 2;
const SAME_OUTAGE_MS = 10 * 60_000;
const MOST_KEPT = 200;
const MESSAGE_LENGTH = 1000;

/** A fault that repeats is one incident with a count, so that an outage cannot bury the others. */
export function recordIncident(db: Db, incident: Incident): void {
  const values = { ...incident, at: Math.round(incident.at), message: incident.message.slice(0, MESSAGE_LENGTH) };
  if (incident.kind === 'upstream' && continueOutage(db, values)) return;
  const repeated = db
    .prepare(
      `UPDATE incidents SET at = :at, count = count + 1
       WHERE NOT dismissed AND kind = :kind AND session_id IS :sessionId AND message = :message`,
    )
    .run(values);
  if (repeated.changes > 0) return;
  db.prepare('INSERT INTO incidents (at, kind, session_id, message) VALUES (:at, :kind, :sessionId, :message)').run(
    values,
  );
  db.prepare('DELETE FROM incidents WHERE id NOT IN (SELECT id FROM incidents ORDER BY id DESC LIMIT ?)').run(
    MOST_KEPT,
  );
}

/** However many sessions meet it and whatever each is told, and also where it lets up for a moment. */
function continueOutage(db: Db, { at, sessionId, message }: Incident): boolean {
  const sql = `UPDATE incidents SET at = :at, count = count + 1, message = :message, dismissed = 0,
      session_id = iif(session_id IS :sessionId, session_id, NULL)
    WHERE id = (SELECT max(id) FROM incidents WHERE kind = 'upstream')
      AND (dismissed = 0 OR (dismissed = ${CLEARED} AND at > :at - ${SAME_OUTAGE_MS}))`;
  return db.prepare(sql).run({ at, sessionId, message }).changes > 0;
}

/** For a call that began at this time and was answered. False where no outage was on. */
export function clearOutage(db: Db, at: number): boolean {
  const sql = `UPDATE incidents SET dismissed = ${CLEARED} WHERE kind = 'upstream' AND dismissed = 0 AND at <= ?`;
  return db.prepare(sql).run(Math.ceil(at)).changes > 0;
}

/** Latest first. */
export function listIncidents(db: Db): StoredIncident[] {
  return db
    .prepare<Omit<StoredIncident, 'dismissed' | 'cleared'> & { dismissed: number }>(
      'SELECT id, at, kind, session_id AS sessionId, message, count, dismissed FROM incidents ORDER BY at DESC, id DESC',
    )
    .all()
    .map((row) => ({ ...row, dismissed: row.dismissed !== 0, cleared: row.dismissed === CLEARED }));
}

export function dismissIncidents(db: Db, id?: number): void {
  db.prepare('UPDATE incidents SET dismissed = 1 WHERE NOT dismissed AND id = coalesce(?, id)').run(id ?? null);
}
