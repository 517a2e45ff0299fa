// The conversations held in memory. Any of them can be dropped: its next request is then read whole, and the rest
// comes back from storage.
import type { History } from '../conversation/history.ts';
import type { ParsedRequest } from '../conversation/request.ts';
import type { Conversation } from './conversation.ts';
import type { Shadow } from './shadow.ts';

export interface Lane {
  parsed: ParsedRequest;
  history: History;
  conversation: Conversation;
  shadow: Shadow | undefined;
  project: string | null;
  firstPrompt: string | null;
}

/** A conversation takes about twice its body, and its world three times more. Both limits count bodies. */
const MOST_BODY_BYTES = 28 * 1024 * 1024;
const MOST_BODY_BYTES_WITH_WORLDS = 6 * 1024 * 1024;
const MOST_LANES = 200;

export function laneKey(sessionId: string, conversationId: string): string {
  return `${sessionId}\n${conversationId}`;
}

export class Lanes {
  readonly #lanes = new Map<string, Lane>();
  #bytes = 0;

  get(key: string): Lane | undefined {
    return this.#lanes.get(key);
  }

  /** The lanes used longest ago make room. The newest stays whatever its size. */
  keep(key: string, lane: Lane): void {
    this.#drop(key);
    this.#lanes.set(key, lane);
    this.#bytes += lane.parsed.body.length;
    for (const oldest of this.#lanes.keys()) {
      if (oldest === key || (this.#bytes <= MOST_BODY_BYTES && this.#lanes.size <= MOST_LANES)) break;
      this.#drop(oldest);
    }
    let fromHereOn = this.#bytes;
    for (const older of this.#lanes.values()) {
      if (older === lane || fromHereOn <= MOST_BODY_BYTES_WITH_WORLDS) break;
      older.conversation.releaseWorld();
      fromHereOn -= older.parsed.body.length;
    }
  }

  forget(sessionIds?: readonly string[]): void {
    for (const [key, { conversation }] of this.#lanes) {
      if (!sessionIds || sessionIds.includes(conversation.ref.sessionId)) this.#drop(key);
    }
  }

  #drop(key: string): void {
    this.#bytes -= this.#lanes.get(key)?.parsed.body.length ?? 0;
    this.#lanes.delete(key);
  }
}
