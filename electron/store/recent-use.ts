// What advice reads from the ledger. A conversation's traits are one of its notes, and so go with its content.
import type { ConversationRef } from '../core/engine/memory.ts';
import type { CallRow } from './call-rows.ts';
import type { Db } from './store.ts';

const TRAITS = 'traits';

export function readTraits(db: Db, { sessionId, conversationId }: ConversationRef): string | undefined {
  return db
    .prepare<{ data: string }>('SELECT data FROM notes WHERE session_id = ? AND conversation_id = ? AND name = ?')
    .get(sessionId, conversationId, TRAITS)?.data;
}

export function saveTraits(db: Db, { sessionId, conversationId }: ConversationRef, data: string): void {
  const sql = 'INSERT OR REPLACE INTO notes (session_id, conversation_id, name, data) VALUES (?, ?, ?, ?)';
  db.prepare(sql).run(sessionId, conversationId, TRAITS, data);
}

export interface SessionStamp {
  id: string;
  project: string | null;
  lastAt: number;
}

/** Newest first. */
export function readSessionStamps(db: Db): SessionStamp[] {
  const sql = 'SELECT id, project, last_at AS lastAt FROM sessions WHERE shown_call IS NOT NULL ORDER BY last_at DESC';
  return db.prepare<SessionStamp>(sql).all();
}

export function readCallRows(db: Db, sessionId: string): CallRow[] {
  return db.prepare<CallRow>('SELECT * FROM calls WHERE session_id = ? ORDER BY at, id').all(sessionId);
}
