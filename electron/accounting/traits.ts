// Keeps each conversation's traits as its requests pass.
import { LRUCache } from 'lru-cache';
import type { ConversationRef } from '../core/engine/memory.ts';
import { NO_TRAITS, type Sighting, type Traits, traitsSchema, withSighting } from '../core/use/traits.ts';
import { readTraits, saveTraits } from '../store/recent-use.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';

const MOST_CONVERSATIONS_HELD = 200;

export type TraitsKeeper = (ref: ConversationRef, read: () => Sighting) => void;

export function createTraitsKeeper({ store, onErase }: Pick<AccountingContext, 'store' | 'onErase'>): TraitsKeeper {
  const held = new LRUCache<string, Traits>({ max: MOST_CONVERSATIONS_HELD });
  onErase(() => held.clear());

  return (ref, read) => {
    const key = `${ref.sessionId} ${ref.conversationId}`;
    try {
      const before = held.get(key) ?? store.read((db) => storedTraits(db, ref));
      const after = withSighting(before, read());
      held.set(key, after);
      if (after !== before) store.writeOrDefer((db) => saveTraits(db, ref, JSON.stringify(after)));
    } catch {
      // The store reports its own trouble, and advice can do without one conversation.
    }
  };
}

export function storedTraits(db: Db, ref: ConversationRef): Traits {
  try {
    return traitsSchema.parse(JSON.parse(readTraits(db, ref) ?? ''));
  } catch {
    return NO_TRAITS;
  }
}
