// Deletes the ledger's rows and the forecasts. The engine's memory has an eraser of its own.
import { rememberDeleted } from './deleted-sessions.ts';
import { eraseForecasts, eraseForecastWords, expireSeededForecasts } from './forecasts.ts';
import { erasePlans } from './plans.ts';
import { eraseDeletedPrompts, eraseReport } from './reports.ts';
import { oweRewrite } from './rewrite.ts';
import type { Db } from './store.ts';

/** Each table that holds rows of a session, with the column that names it. */
const SESSION_TABLES = {
  calls: 'session_id',
  sums: 'session_id',
  conversation_sums: 'session_id',
  billed_models: 'session_id',
  conversations: 'session_id',
  pins: 'session_id',
  trial_prompts: 'session_id',
  turns: 'session_id',
  cap_lifts: 'session_id',
  incidents: 'session_id',
  sessions: 'id',
};

/** For one of many. The report on past work is then left to `expireSeeded` or `eraseLedger`, which go over it once. */
export function eraseSession(db: Db, sessionId: string): void {
  rememberDeleted(db, sessionId);
  for (const [table, column] of Object.entries(SESSION_TABLES)) {
    db.prepare(`DELETE FROM ${table} WHERE ${column} = ?`).run(sessionId);
  }
  eraseForecasts(db, sessionId);
}

export function deleteSession(db: Db, sessionId: string): void {
  eraseSession(db, sessionId);
  eraseDeletedPrompts(db);
}

/** Leaves the figures. */
export function eraseSessionContent(db: Db, sessionId: string): void {
  db.prepare('UPDATE conversations SET first_prompt = NULL WHERE session_id = ?').run(sessionId);
  db.prepare('DELETE FROM pins WHERE session_id = ?').run(sessionId);
  eraseForecastWords(db, sessionId);
  db.prepare('UPDATE sessions SET has_content = 0 WHERE id = ?').run(sessionId);
}

export function eraseLedger(db: Db): void {
  for (const table of [...Object.keys(SESSION_TABLES), 'plan_meters', 'cap_pressure']) {
    db.prepare(`DELETE FROM ${table}`).run();
  }
  erasePlans(db);
  eraseReport(db);
  eraseForecasts(db);
}

/** For what was taken from transcripts, and so belongs to no session. False where none was old enough. */
export function expireSeeded(db: Db, figuresCutoff: number, contentCutoff: number): boolean {
  const changed =
    expireSeededForecasts(db, figuresCutoff, 'all') +
    expireSeededForecasts(db, contentCutoff, 'with-content') +
    Number(eraseReport(db, contentCutoff)) +
    Number(eraseDeletedPrompts(db));
  if (changed > 0) oweRewrite(db);
  return changed > 0;
}

export function sessionsIdleSince(db: Db, cutoff: number, only?: 'with-content'): string[] {
  return db
    .prepare<{ id: string }>('SELECT id FROM sessions WHERE touched_at < ? AND (has_content OR ?)')
    .all(cutoff, Number(!only))
    .map(({ id }) => id);
}

/**
 * Content is stored before a request leaves and its call is recorded after the reply, so a kill in between leaves
 * content that no session owns. A row with no calls starts its retention period, and shows in no report.
 */
export function adoptUnrecorded(db: Db, now: number): void {
  db.prepare(
    `INSERT INTO sessions (id, started_at, last_at, touched_at)
     SELECT session_id, :now, :now, :now
     FROM (SELECT DISTINCT session_id FROM journal UNION SELECT session_id FROM notes) WHERE session_id != ''
     ON CONFLICT DO UPDATE SET has_content = 1 WHERE NOT has_content`,
  ).run({ now: Math.round(now) });
}
