import type { ConversationMemory, ConversationRef, JournalEntry } from './memory.ts';

/** A memory that touches no disk and keeps only the names of its files, for replays and tests. */
export function createVolatileMemory(folder = '/home/user/.plateau/saved'): ConversationMemory {
  const journals = new Map<string, JournalEntry[]>();
  const owners = new Map<string, ConversationRef>();
  const notes = new Map<string, string>();
  const files = new Set<string>();
  const keyOf = (ref: ConversationRef | null, name = ''): string =>
    JSON.stringify([ref?.sessionId, ref?.conversationId, name]);
  const savedPath = (sessionId: string, name: string): string => `${folder}/${sessionId.slice(0, 8)}/${name}`;

  return {
    journal: (ref) => [...(journals.get(keyOf(ref)) ?? [])],
    append(ref, entries) {
      const journal = journals.get(keyOf(ref)) ?? [];
      journals.set(keyOf(ref), journal);
      for (const entry of entries) {
        journal.push(entry);
        owners.set(entry.anchor, ref);
      }
    },
    remove(ref, kind, anchors) {
      const kept = journals.get(keyOf(ref))?.filter((entry) => entry.kind !== kind || !anchors.includes(entry.anchor));
      journals.set(keyOf(ref), kept ?? []);
    },
    ownerOf: (anchors) => anchors.map((anchor) => owners.get(anchor)).find((owner) => owner !== undefined),
    readNote: (ref, name) => notes.get(keyOf(ref, name)),
    writeNote: (ref, name, data) => void notes.set(keyOf(ref, name), data),
    savedPath,
    save: (sessionId, { name }) => void files.add(savedPath(sessionId, name)),
    isSaved: (path) => files.has(path),
  };
}
