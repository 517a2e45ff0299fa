// The conversations held in memory. Any of them can be dropped: its next request is then read whole, and the rest
// comes back from storage.
import type { History } from '../history/history.ts';
import type { ParsedRequest } from '../../clients/claude/wire/request.ts';
import type { Conversation } from './conversation.ts';
import type { Shadow } from './shadow.ts';

export interface Lane {
  /** Its last request, which spares the next one most of its reading. */
  last: { parsed: ParsedRequest; history: History; release(): void } | undefined;
  conversation: Conversation;
  shadow: Shadow | undefined;
  project: string | null;
  firstPrompt: string | null;
}

/** A conversation takes about three times its body, and its world three times more. Both limits count bodies. */
const MOST_BODY_BYTES = 16 * 1024 * 1024;
const MOST_BODY_BYTES_WITH_WORLDS = 4 * 1024 * 1024;
const MOST_LANES = 200;
/** A conversation is idle once the others have made this many calls since its last. */
const IDLE_AFTER_CALLS = 150;

export function laneKey(sessionId: string, conversationId: string): string {
  return `${sessionId}\n${conversationId}`;
}

const bytesOf = ({ last }: Lane): number => last?.parsed.body.length ?? 0;

export class Lanes {
  /** In order of use, each with the number of its last call. */
  readonly #lanes = new Map<string, Lane & { call: number }>();
  #bytes = 0;
  #calls = 0;

  get(key: string): Lane | undefined {
    return this.#lanes.get(key);
  }

  /** The others make room. The newest stays whatever its size. */
  keep(key: string, lane: Lane): void {
    this.#drop(key);
    for (const [oldest, { call }] of this.#lanes) {
      const isIdle = this.#calls - call >= IDLE_AFTER_CALLS;
      if (this.#lanes.size < MOST_LANES && !(isIdle && this.#lacksRoomFor(lane))) break;
      this.#drop(oldest);
    }
    // Busy conversations call in turn, so the one used longest ago is the next to be needed. The largest give way.
    const busy = this.#lacksRoomFor(lane) ? [...this.#lanes.values()].sort((a, b) => bytesOf(b) - bytesOf(a)) : [];
    for (const largest of busy) {
      if (!this.#lacksRoomFor(lane)) break;
      this.#dropRequest(largest);
      largest.conversation.releaseWorld();
    }

    let fromHereOn = this.#bytes + bytesOf(lane);
    for (const older of this.#lanes.values()) {
      if (fromHereOn <= MOST_BODY_BYTES_WITH_WORLDS) break;
      older.conversation.releaseWorld();
      fromHereOn -= bytesOf(older);
    }
    this.#lanes.set(key, { ...lane, call: ++this.#calls });
    this.#bytes += bytesOf(lane);
  }

  forget(sessionIds?: readonly string[]): void {
    for (const [key, { conversation }] of this.#lanes) {
      if (!sessionIds || sessionIds.includes(conversation.ref.sessionId)) this.#drop(key);
    }
  }

  #lacksRoomFor(lane: Lane): boolean {
    return this.#bytes + bytesOf(lane) > MOST_BODY_BYTES;
  }

  #drop(key: string): void {
    const lane = this.#lanes.get(key);
    if (lane) this.#dropRequest(lane);
    this.#lanes.delete(key);
  }

  #dropRequest(lane: Lane): void {
    this.#bytes -= bytesOf(lane);
    lane.last?.release();
    lane.last = undefined;
  }
}
