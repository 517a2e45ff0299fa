import type { StoredIncident } from '../../shared/api/overview.ts';
import type { Incident } from '../../shared/calls.ts';
import { SILENT_UPSTREAM } from '../../shared/failures.ts';
import type { Db } from './store.ts';

/** The values of the column `dismissed`. Only an outage and a trouble of the mod's end by themselves. */
const [OPEN, DISMISSED, OVER, DISMISSED_AND_OVER] = [0, 1, 2, 3];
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

/**
 * One outage, however many sessions meet it and whatever each is told, and also where it lets up for a moment. A
 * dismissed one stays dismissed. Only a failure of another kind, after a quiet spell, is news then.
 */
function continueOutage(db: Db, { at, sessionId, message }: Incident): boolean {
  const sql = `UPDATE incidents SET at = max(at, :at), count = count + 1, message = :message,
      dismissed = iif(dismissed IN (${OPEN}, ${OVER}), ${OPEN}, ${DISMISSED}),
      session_id = iif(session_id IS :sessionId, session_id, NULL)
    WHERE id = (SELECT max(id) FROM incidents WHERE kind = 'upstream')
      AND (dismissed = ${OPEN} OR (dismissed = ${DISMISSED} AND message = :message) OR at > :at - ${SAME_OUTAGE_MS})`;
  return db.prepare(sql).run({ at, sessionId, message }).changes > 0;
}

/**
 * For a call that began at this time and was answered. It says nothing of failures since then, unless that was a
 * silence, which may have been its own. False where no outage was on.
 */
export function clearOutage(db: Db, at: number): boolean {
  const sql = `UPDATE incidents SET dismissed = iif(dismissed = ${OPEN}, ${OVER}, ${DISMISSED_AND_OVER})
    WHERE kind = 'upstream' AND dismissed IN (${OPEN}, ${DISMISSED}) AND (at <= ? OR message = ?)`;
  return db.prepare(sql).run(Math.ceil(at), SILENT_UPSTREAM).changes > 0;
}

export function endIncidents(db: Db, kind: Incident['kind']): void {
  db.prepare(`UPDATE incidents SET dismissed = ${OVER} WHERE kind = ? AND dismissed = ${OPEN}`).run(kind);
}

/** Latest first. */
export function listIncidents(db: Db): StoredIncident[] {
  return db
    .prepare<Omit<StoredIncident, 'dismissed' | 'cleared'> & { dismissed: number }>(
      'SELECT id, at, kind, session_id AS sessionId, message, count, dismissed FROM incidents ORDER BY at DESC, id DESC',
    )
    .all()
    .map((row) => ({ ...row, dismissed: row.dismissed !== OPEN, cleared: row.dismissed >= OVER }));
}

export function dismissIncidents(db: Db, id?: number): void {
  db.prepare('UPDATE incidents SET dismissed = 1 WHERE NOT dismissed AND id = coalesce(?, id)').run(id ?? null);
}
