// Stores what a draft rests on, before its request leaves: what was sent must still be known after a restart.
import { anchorAt } from '../history/history.ts';
import type { Work } from '../work.ts';
import type { Conversation } from './conversation.ts';
import { ownCutOf } from './own-history.ts';
import type { Draft } from './draft.ts';
import { STATE_NOTE } from './state.ts';
import { followsConversation } from './request.ts';

/** Throws where something cannot be stored, and the conversation's form is then as it was. */
export function* commit(draft: Draft, conversation: Conversation): Work<void> {
  const { request, files, facts, world } = draft;
  if (followsConversation(request)) return;
  const { memory, ref, journal } = conversation;
  // Files first: a stored form must never name one that is not there.
  for (const file of files) {
    yield;
    memory.save(ref.sessionId, file);
  }
  if (!request.envelope.own) journal.commit(facts);
  else if (draft.cut) {
    conversation.state = { ...conversation.state, ownCut: ownCutOf(draft) };
    memory.writeNote(ref, STATE_NOTE, JSON.stringify(conversation.state));
  }
  journal.markForwarded(anchorAt(request.history));
  if (world) conversation.state = { ...conversation.state, world };
}
