// The conversations held in memory. Any of them can be dropped: its next request is then read whole, and the rest
// comes back from storage. An LRU cache would not do: busy conversations call in turn, which is its worst case.
import type { Conversation } from './conversation.ts';
import type { ConversationRef } from './memory.ts';
import type { Draft } from './draft.ts';

export interface Held<Source> {
  conversation: Conversation;
  /** Its last request, which spares the next one most of its reading. */
  last: { source: Source; bytes: number; release(): void; draft?: Draft } | undefined;
}

/** It counts bodies. A conversation takes about three times its body. */
const MOST_BODY_BYTES = 16 * 1024 * 1024;
const MOST_CONVERSATIONS = 200;
/** A conversation is idle once the others have made this many calls since its last. */
const IDLE_AFTER_CALLS = 150;

function keyOf({ sessionId, conversationId }: ConversationRef): string {
  return `${sessionId}\n${conversationId}`;
}

const bytesOf = ({ last }: Held<unknown>): number => last?.bytes ?? 0;

export class ConversationCache<Source> {
  /** In order of use, each with the number of its last call. */
  readonly #held = new Map<string, Held<Source> & { call: number }>();
  #bytes = 0;
  #calls = 0;

  get(ref: ConversationRef): Held<Source> | undefined {
    return this.#held.get(keyOf(ref));
  }

  /** The others make room. The newest stays whatever its size. */
  keep(held: Held<Source>): void {
    const key = keyOf(held.conversation.ref);
    this.#drop(key);
    for (const [oldest, { call }] of this.#held) {
      const isIdle = this.#calls - call >= IDLE_AFTER_CALLS;
      if (this.#held.size < MOST_CONVERSATIONS && !(isIdle && this.#lacksRoomFor(held))) break;
      this.#drop(oldest);
    }
    // Busy conversations call in turn, so the one used longest ago is the next to be needed. The largest give way.
    const busy = this.#lacksRoomFor(held) ? [...this.#held.values()].sort((a, b) => bytesOf(b) - bytesOf(a)) : [];
    for (const largest of busy) {
      if (!this.#lacksRoomFor(held)) break;
      this.#dropRequest(largest);
    }
    this.#held.set(key, { ...held, call: ++this.#calls });
    this.#bytes += bytesOf(held);
  }

  forget(sessionIds?: readonly string[]): void {
    for (const [key, { conversation }] of this.#held) {
      if (!sessionIds || sessionIds.includes(conversation.ref.sessionId)) this.#drop(key);
    }
  }

  #lacksRoomFor(held: Held<Source>): boolean {
    return this.#bytes + bytesOf(held) > MOST_BODY_BYTES;
  }

  #drop(key: string): void {
    const held = this.#held.get(key);
    if (held) this.#dropRequest(held);
    this.#held.delete(key);
  }

  #dropRequest(held: Held<Source>): void {
    this.#bytes -= bytesOf(held);
    held.last?.release();
    held.last = undefined;
  }
}
