// A checkpoint that the mod has been given counts only once a request shows it.
import type { Decision } from '../../../../../shared/calls.ts';
import type { ConversationMemory } from '../../../../core/engine/memory.ts';
import type { Message } from '../../../../core/history/wire.ts';
import type { Who } from '../plugin/hooks/protocol.ts';
import { holdsStubFor } from '../stubs.ts';
import { refOf } from './context.ts';

const NOTE = 'mod-offer';

interface Offer {
  /** A call whose result the checkpoint replaces. */
  callId: string;
  decision: Decision;
}

export function noteOffer(who: Who, offer: Offer, memory: ConversationMemory): void {
  memory.writeNote(refOf(who), NOTE, JSON.stringify(offer));
}

/** The decision behind a checkpoint, on the first request that shows it. */
export function takenOffer(who: Who, messages: readonly Message[], memory: ConversationMemory): Decision | undefined {
  const offer = JSON.parse(memory.readNote(refOf(who), NOTE) ?? 'null') as Offer | null;
  if (!offer || !holdsStubFor(messages, offer.callId)) return undefined;
  memory.writeNote(refOf(who), NOTE, 'null');
  return offer.decision;
}
