// What the service holds of the mod's conversations between events. Any of it can be dropped: the mod then sends it again.
import type { Usage } from '../../../../../shared/usage.ts';
import { LRUCache } from 'lru-cache';
import type { Rewrite } from '../../../../core/compression/compress.ts';
import type { History } from '../../../../core/history/history.ts';
import type { Message } from '../../../../core/history/wire.ts';
import type { CacheLifetime } from '../../wire/cache.ts';
import type { CheckedEvent } from '../events.ts';
import type { Who } from '../plugin/hooks/protocol.ts';

export interface HeldHistory {
  sender: string;
  messages: Message[];
  /** As JSON: each message's size, and their sum. */
  sizes: number[];
  bytes: number;
  /** As the pipeline last read it. */
  history?: History;
}

/** These are small, so they are kept for many more conversations than histories are. */
interface Facts {
  model?: string;
  lifetime?: CacheLifetime;
  lastCallAt?: number;
  /** Since that call the mod has asked about a checkpoint that was due, or the history has been summarised. */
  isBreakSeenTo?: boolean;
  /** The next call as it would be with the checkpoint that the mod was last given. */
  offered?: { at: number; model: string; usage: Usage };
  /** What compression took out of each result that no call has carried yet. */
  compressed: Map<string, Rewrite['rules']>;
}

const MOST_HISTORY_BYTES = 24 * 1024 * 1024;
const MOST_CONVERSATIONS = 500;

const keyOf = ({ sessionId, agentId }: Who): string => `${sessionId}\n${agentId ?? ''}`;

export class Conversations {
  readonly #histories = new LRUCache<string, HeldHistory>({
    max: MOST_CONVERSATIONS,
    maxSize: MOST_HISTORY_BYTES,
    // The newest stays whatever its size.
    sizeCalculation: ({ bytes }) => Math.min(bytes + 1, MOST_HISTORY_BYTES),
  });
  readonly #facts = new LRUCache<string, Facts>({
    max: MOST_CONVERSATIONS,
    memoMethod: () => ({ compressed: new Map() }),
  });
  readonly #transcripts = new LRUCache<string, string>({ max: MOST_CONVERSATIONS });

  /** Undefined where the messages before these are not held. */
  extend(who: Who, { from, messages, sender }: CheckedEvent<'call'>['history']): HeldHistory | undefined {
    this.#transcripts.set(who.sessionId, who.transcriptPath);
    const before = this.historyOf(who);
    if (from > (before?.sender === sender ? before.messages.length : 0)) return undefined;
    const sizes = [
      ...(before?.sizes.slice(0, from) ?? []),
      ...messages.map((message) => JSON.stringify(message).length),
    ];
    const held = {
      sender,
      messages: [...(before?.messages.slice(0, from) ?? []), ...messages],
      sizes,
      bytes: sizes.reduce((sum, size) => sum + size, 0),
      history: from > 0 ? before?.history : undefined,
    };
    this.#histories.set(keyOf(who), held);
    return held;
  }

  historyOf(who: Who): HeldHistory | undefined {
    return this.#histories.get(keyOf(who));
  }

  factsOf(who: Who): Facts {
    return this.#facts.memo(keyOf(who));
  }

  transcriptOf(sessionId: string): string | undefined {
    return this.#transcripts.get(sessionId);
  }

  forget(sessionIds?: readonly string[]): void {
    for (const cache of [this.#histories, this.#facts]) {
      for (const key of Array.from(cache.keys()))
        if (sessionIds?.some((id) => key.startsWith(`${id}\n`)) ?? true) cache.delete(key);
    }
  }
}
