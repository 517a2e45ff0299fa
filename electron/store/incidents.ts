import type { StoredIncident } from '../../shared/api/overview.ts';
import type { Incident } from '../../shared/calls.ts';
import type { Db } from './store.ts';

const MOST_KEPT = 200;
const MESSAGE_LENGTH = 1000;

/** A fault that repeats is one incident with a count, so that an outage cannot bury the others. */
export function recordIncident(db: Db, incident: Incident): void {
  const values = { ...incident, at: Math.round(incident.at), message: incident.message.slice(0, MESSAGE_LENGTH) };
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

/** Latest first. */
export function listIncidents(db: Db): StoredIncident[] {
  return db
    .prepare<Omit<StoredIncident, 'dismissed'> & { dismissed: number }>(
      'SELECT id, at, kind, session_id AS sessionId, message, count, dismissed FROM incidents ORDER BY at DESC, id DESC',
    )
    .all()
    .map((row) => ({ ...row, dismissed: row.dismissed === 1 }));
}

export function dismissIncidents(db: Db, id?: number): void {
  db.prepare('UPDATE incidents SET dismissed = 1 WHERE id = coalesce(?, id)').run(id ?? null);
}
