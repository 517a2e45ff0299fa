// Claude Code's transcript of a deleted session lives on, and the session may still be open. So a hash of its id stays,
// which keeps its first prompt from coming back by either way. An open one also keeps its choice of strategy.
import { hash } from 'node:crypto';
import type { Choice } from '../../shared/settings.ts';
import type { Db } from './store.ts';

const CHOICE_KEPT_MS = 30 * 24 * 3_600_000;

/** `switchedFrom` is what the session's projection switch goes back to. */
type KeptChoice = Choice & { switchedFrom: string | null };

export function rememberDeleted(db: Db, sessionId: string): void {
  const key = hash('sha256', sessionId);
  db.prepare(
    `INSERT OR REPLACE INTO deleted_sessions (key, at, strategy, level, switched_from)
     SELECT ?, touched_at, strategy, level, switched_from FROM sessions WHERE id = ?`,
  ).run(key, sessionId);
  // One that the ledger never had may still be in a report on past work.
  db.prepare('INSERT OR IGNORE INTO deleted_sessions (key, at) VALUES (?, 0)').run(key);
}

export function choiceOfDeleted(db: Db, sessionId: string): KeptChoice | undefined {
  return db
    .prepare<KeptChoice>('SELECT strategy, level, switched_from AS switchedFrom FROM deleted_sessions WHERE key = ?')
    .get(hash('sha256', sessionId));
}

/** The user or retention has deleted its content, so none may be taken from its transcript and stored again. */
export function isContentDeleted(db: Db, sessionId: string): boolean {
  const hasExpired = db.prepare('SELECT 1 FROM sessions WHERE id = ? AND NOT has_content').get(sessionId) !== undefined;
  return hasExpired || choiceOfDeleted(db, sessionId) !== undefined;
}

export function expireDeleted(db: Db, now: number): void {
  db.prepare(
    `UPDATE deleted_sessions SET strategy = NULL, level = NULL, switched_from = NULL
     WHERE at < ? AND coalesce(strategy, level, switched_from) IS NOT NULL`,
  ).run(now - CHOICE_KEPT_MS);
}
