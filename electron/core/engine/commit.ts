// Stores what a draft rests on, before its request leaves: what was sent must still be known after a restart.
import { anchorAt } from '../history/history.ts';
import type { Work } from '../work.ts';
import type { Conversation } from './conversation.ts';
import type { Draft } from './draft.ts';
import { followsConversation } from './request.ts';

const FILES_A_STEP = 16;

/** A checkpoint with nothing to save still makes its folder, so that one which cannot be written is found at once. */
export function* saveFiles({ request, files, isCut }: Draft, { memory, ref }: Conversation): Work<void> {
  for (let from = 0; from < Math.max(files.length, Number(isCut)); from += FILES_A_STEP) {
    memory.save(ref.sessionId, request.savedFolder, files.slice(from, from + FILES_A_STEP));
    yield;
  }
}

/** Throws where something cannot be stored, and the conversation's form is then as it was. */
export function* commit(draft: Draft, conversation: Conversation): Work<void> {
  if (followsConversation(draft.request)) return;
  // Files first: a stored form must never name one that is not there.
  yield* saveFiles(draft, conversation);
  conversation.journal.commit(draft.facts);
  conversation.journal.markForwarded(anchorAt(draft.request.history));
}
