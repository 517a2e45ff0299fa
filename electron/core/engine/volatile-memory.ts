import type { ConversationMemory, ConversationRef, JournalEntry } from './memory.ts';

export interface VolatileMemory extends ConversationMemory {
  /** The text of each saved file, by path. */
  readonly files: ReadonlyMap<string, string>;
}

/** A memory that touches no disk, for replays and tests. */
export function createVolatileMemory(folder = '/home/user/.plateau/saved'): VolatileMemory {
  const journals = new Map<string, JournalEntry[]>();
  const owners = new Map<string, ConversationRef>();
  const notes = new Map<string, string>();
  const files = new Map<string, string>();
  const keyOf = (ref: ConversationRef | null, name = ''): string =>
    JSON.stringify([ref?.sessionId, ref?.conversationId, name]);
  const savedPath = (sessionId: string, name: string): string => `${folder}/${sessionId.slice(0, 8)}/${name}`;

  return {
    files,
    journal: (ref) => [...(journals.get(keyOf(ref)) ?? [])],
    append(ref, entries) {
      const journal = journals.get(keyOf(ref)) ?? [];
      journals.set(keyOf(ref), journal);
      for (const entry of entries) {
        journal.push(entry);
        owners.set(entry.anchor, ref);
      }
    },
    ownerOf: (anchors) => anchors.map((anchor) => owners.get(anchor)).find((owner) => owner !== undefined),
    readNote: (ref, name) => notes.get(keyOf(ref, name)),
    writeNote: (ref, name, data) => void notes.set(keyOf(ref, name), data),
    savedPath,
    save: (sessionId, name, text) => void files.set(savedPath(sessionId, name), text),
  };
}
