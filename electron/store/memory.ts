import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ConversationMemory, ConversationRef, JournalEntry } from '../core/engine/memory.ts';
import { dataPaths } from '../install/data-folder.ts';
import { namesIn, replaceFile } from '../base/files.ts';
import type { Db, Store } from './store.ts';

const NO_CONVERSATION: ConversationRef = { sessionId: '', conversationId: '' };

export function createConversationMemory(store: Store): ConversationMemory {
  const savedPath = (sessionId: string, name: string): string =>
    join(savedFolder(store.dataDir, sessionId), basename(name));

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
    savedPath,
    isSaved: existsSync,
    save(sessionId, { name, text, encoding }) {
      const path = savedPath(sessionId, name);
      // Inside a write, so that a full disk is told of once and in the store's words, whichever file meets it.
      // Not flushed, because a request waits for it.
      if (!existsSync(path)) store.write(() => replaceFile(path, Buffer.from(text, encoding), { flush: false }));
    },
  };
}

/** Short, as the path is billed on every call, and hashed, as the client chooses the id. */
export function savedFolder(dataDir: string, sessionId: string): string {
  return join(dataPaths(dataDir).saved, createHash('sha256').update(sessionId).digest('hex').slice(0, 8));
}

/** Deletes the journals, notes and saved files of these sessions, or of all. */
export function forgetConversations(store: Store, sessionIds?: readonly string[]): void {
  store.write((db) => {
    for (const table of ['journal', 'notes']) {
      if (!sessionIds) db.prepare(`DELETE FROM ${table}`).run();
      for (const id of sessionIds ?? []) db.prepare(`DELETE FROM ${table} WHERE session_id = ?`).run(id);
    }
  });
  const folders = sessionIds?.map((id) => savedFolder(store.dataDir, id)) ?? allSavedFolders(store.dataDir);
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
}

/** `--data-dir` may name a folder of the user's own, so only what `savedFolder` could have named counts. */
export function allSavedFolders(dataDir: string): string[] {
  const { saved } = dataPaths(dataDir);
  return namesIn(saved)
    .filter((name) => /^[0-9a-f]{8}$/.test(name))
    .map((name) => join(saved, name));
}
