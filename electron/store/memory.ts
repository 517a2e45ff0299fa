import { hash } from 'node:crypto';
import type { ConversationMemory, ConversationRef, JournalEntry } from '../core/engine/memory.ts';
import type { Db, Store } from './store.ts';
import { createSavedFiles } from './saved-files.ts';

const NO_CONVERSATION: ConversationRef = { sessionId: '', conversationId: '' };

export function createConversationMemory(
  store: Store,
  transcriptOf: (sessionId: string) => string | undefined = () => undefined,
): ConversationMemory {
  /** The stand-in's empty answer would pass for a conversation that Plateau has never changed. */
  function read<T>(work: (db: Db) => T): T {
    store.assertOpen();
    return store.read(work);
  }

  return {
    journal: ({ sessionId, conversationId }) =>
      read((db) =>
        db
          .prepare<JournalEntry>(
            'SELECT anchor, kind, data FROM journal WHERE session_id = ? AND conversation_id = ? ORDER BY id',
          )
          .all(sessionId, conversationId),
      ),
    append({ sessionId, conversationId }, entries, options) {
      if (entries.length === 0) return;
      store[options?.mayWait ? 'writeOrDefer' : 'write']((db) => {
        const insert = db.prepare(
          'INSERT INTO journal (session_id, conversation_id, anchor, kind, data) VALUES (?, ?, ?, ?, ?)',
        );
        for (const { anchor, kind, data } of entries) insert.run(sessionId, conversationId, anchor, kind, data);
      });
    },
    remove({ sessionId, conversationId }, kind, anchors) {
      const sql = 'DELETE FROM journal WHERE anchor = ? AND session_id = ? AND conversation_id = ? AND kind = ?';
      store.writeOrDefer((db) =>
        anchors.forEach((anchor) => db.prepare(sql).run(anchor, sessionId, conversationId, kind)),
      );
    },
    ownerOf: (anchors) =>
      read((db) => {
        const newest = db.prepare<ConversationRef>(
          `SELECT session_id AS sessionId, conversation_id AS conversationId FROM journal
           WHERE anchor = ? ORDER BY id DESC LIMIT 1`,
        );
        for (const anchor of anchors) {
          const owner = newest.get(anchor);
          if (owner) return owner;
        }
        return undefined;
      }),
    hasLostJournal: (sessionId) =>
      read(
        (db) => db.prepare('SELECT 1 FROM lost_journals WHERE key = ?').get(hash('sha256', sessionId)) !== undefined,
      ),
    readNote(conversation, name) {
      const { sessionId, conversationId } = conversation ?? NO_CONVERSATION;
      const sql = 'SELECT data FROM notes WHERE session_id = ? AND conversation_id = ? AND name = ?';
      return read((db) => db.prepare<{ data: string }>(sql).get(sessionId, conversationId, name)?.data);
    },
    writeNote(conversation, name, data) {
      const { sessionId, conversationId } = conversation ?? NO_CONVERSATION;
      const sql = 'INSERT OR REPLACE INTO notes (session_id, conversation_id, name, data) VALUES (?, ?, ?, ?)';
      store.write((db) => db.prepare(sql).run(sessionId, conversationId, name, data));
    },
    ...createSavedFiles(store, transcriptOf),
  };
}

/** Deletes the journals and notes of these sessions, or of all. */
export function forgetConversations(store: Store, sessionIds?: readonly string[]): void {
  store.write((db) => {
    noteLostJournals(db, sessionIds);
    for (const table of ['journal', 'notes']) {
      if (!sessionIds) db.prepare(`DELETE FROM ${table}`).run();
      for (const id of sessionIds ?? []) db.prepare(`DELETE FROM ${table} WHERE session_id = ?`).run(id);
    }
  });
}

/** Such a session may go on, and the API would refuse the thinking that it did under its checkpoints and rewrites. */
function noteLostJournals(db: Db, sessionIds: readonly string[] | undefined): void {
  const changed = "SELECT DISTINCT session_id AS id FROM journal WHERE kind IN ('checkpoint', 'rewrite')";
  const rows =
    sessionIds?.flatMap((id) => db.prepare<{ id: string }>(`${changed} AND session_id = ?`).all(id)) ??
    db.prepare<{ id: string }>(changed).all();
  for (const { id } of rows) db.prepare('INSERT OR IGNORE INTO lost_journals VALUES (?)').run(hash('sha256', id));
}
