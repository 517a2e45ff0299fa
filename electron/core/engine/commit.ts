// Stores what a plan rests on, before its request leaves: what was sent must still be known after a restart.
import { anchorAt } from '../history/history.ts';
import type { Work } from '../work.ts';
import type { Conversation } from './conversation.ts';
import type { Plan } from './plan.ts';
import { followsConversation } from './request.ts';

/** Throws where something cannot be stored, and the conversation's form is then as it was. */
export function* commit({ request, files, facts, world }: Plan, conversation: Conversation): Work<void> {
  if (followsConversation(request)) return;
  const { memory, ref, journal } = conversation;
  // Files first: a stored form must never name one that is not there.
  for (const file of files) {
    yield;
    memory.save(ref.sessionId, file);
  }
  journal.commit(facts);
  journal.markForwarded(anchorAt(request.history));
  if (world) conversation.state = { ...conversation.state, world };
}
