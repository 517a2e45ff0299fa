import type { ConversationMemory, ConversationRef, JournalEntry } from './memory.ts';

/**
 * A memory that touches no disk and keeps only the names of its files, for replays and tests.
 * A stub is billed for its path, so the folder's is as long as a real one.
 */
export function createVolatileMemory(
  folder = '/Users/someone/.config/projects/-Users-someone-code-project',
): ConversationMemory {
  const journals = new Map<string, JournalEntry[]>();
  const owners = new Map<string, ConversationRef>();
  const notes = new Map<string, string>();
  const files = new Set<string>();
  const keyOf = (ref: ConversationRef | null, name = ''): string =>
    JSON.stringify([ref?.sessionId, ref?.conversationId, name]);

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
    savedFolder: (sessionId) => `${folder}/${sessionId}/plateau/`,
    save: (_sessionId, place, saved) => saved.forEach(({ name }) => files.add(place + name)),
    isSaved: (path) => files.has(path),
  };
}
