// Keeps each conversation's traits as its requests pass: the sizes in its preamble, and the tools that it calls.
import { LRUCache } from 'lru-cache';
import { type Traits, traitsSchema } from '../clients/claude/preamble.ts';
import type { ConversationRef } from '../core/engine/memory.ts';
import { readTraits, saveTraits } from '../store/recent-use.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';

const MOST_CONVERSATIONS_HELD = 200;

export type TraitsKeeper = (ref: ConversationRef, traits: () => Traits) => void;

export function createTraitsKeeper({ store, onErase }: Pick<AccountingContext, 'store' | 'onErase'>): TraitsKeeper {
  const held = new LRUCache<string, Traits>({ max: MOST_CONVERSATIONS_HELD });
  onErase(() => held.clear());

  return (ref, read) => {
    const key = `${ref.sessionId} ${ref.conversationId}`;
    try {
      const seen = read();
      const before = held.get(key) ?? store.read((db) => storedTraits(db, ref));
      // The preamble stays the first one, which `openingTokens` measured.
      const after = {
        ...(before ?? seen),
        effort: seen.effort,
        toolsCalled: [...new Set([...(before?.toolsCalled ?? []), ...seen.toolsCalled])],
      };
      held.set(key, after);
      if (before?.effort === after.effort && before.toolsCalled.length === after.toolsCalled.length) return;
      store.writeOrDefer((db) => saveTraits(db, ref, JSON.stringify(after)));
    } catch {
      // The store reports its own trouble, and advice can do without one conversation.
    }
  };
}

export function storedTraits(db: Db, ref: ConversationRef): Traits | undefined {
  try {
    return traitsSchema.parse(JSON.parse(readTraits(db, ref) ?? ''));
  } catch {
    return undefined;
  }
}
