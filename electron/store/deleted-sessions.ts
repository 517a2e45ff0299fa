// A deleted session that is still open goes on calling. It keeps its choice, and its first prompt stays forgotten.
import { hash } from 'node:crypto';
import type { Choice } from '../../shared/settings.ts';
import type { Db } from './store.ts';

const REMEMBERED_MS = 30 * 24 * 3_600_000;

export function rememberDeleted(db: Db, sessionId: string): void {
  db.prepare(
    'INSERT OR REPLACE INTO deleted_sessions SELECT ?, touched_at, strategy, level FROM sessions WHERE id = ?',
  ).run(hash('sha256', sessionId), sessionId);
}

export function choiceOfDeleted(db: Db, sessionId: string): Choice | undefined {
  return db
    .prepare<Choice>('SELECT strategy, level FROM deleted_sessions WHERE key = ?')
    .get(hash('sha256', sessionId));
}

export function expireDeleted(db: Db, now: number): void {
  db.prepare('DELETE FROM deleted_sessions WHERE at < ?').run(now - REMEMBERED_MS);
}
