import type { SavedFile } from '../projection/saved.ts';

export interface ConversationRef {
  sessionId: string;
  conversationId: string;
}

/** One fact about how a conversation was sent: a checkpoint, a compressed block, a reply's signatures. */
export interface JournalEntry {
  /** The running hash of the client's history at the place that the fact is about. */
  anchor: string;
  kind: string;
  /** JSON. */
  data: string;
}

/** What the engine keeps across restarts. Every method throws when the storage fails, and the engine carries on. */
export interface ConversationMemory {
  /** Oldest first. */
  journal(conversation: ConversationRef): JournalEntry[];
  /**
   * All or none, and safe from a killed process once it returns. It runs before a request leaves. With `mayWait`, for
   * what holds whether or not it is stored, a failed write is made again later.
   */
  append(conversation: ConversationRef, entries: readonly JournalEntry[], options?: { mayWait: boolean }): void;
  /** Drops the entries of this kind at these anchors. */
  remove(conversation: ConversationRef, kind: string, anchors: readonly string[]): void;
  /** The conversation that most recently wrote the first of these anchors that any journal holds. */
  ownerOf(anchors: readonly string[]): ConversationRef | undefined;
  /** Whether this session was sent in a changed form of which the record has been deleted. */
  hasLostJournal?(sessionId: string): boolean;
  /** Notes are replaced whole. Those of `null` belong to no conversation and hold no content. */
  readNote(conversation: ConversationRef | null, name: string): string | undefined;
  writeNote(conversation: ConversationRef | null, name: string, data: string): void;
  /** The absolute path, with its closing slash, of the folder for this session's files. It is asked on every call. */
  savedFolder(sessionId: string): string;
  /** Writes files that the agent can read, in order. A name stands for its content, so an existing file is left alone. */
  save(sessionId: string, folder: string, files: readonly SavedFile[]): void;
  /** Whether a file that `save` wrote, for any session, is still at this path. */
  isSaved(path: string): boolean;
}
