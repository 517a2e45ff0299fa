// Finds what the agent fetched again because Plateau had left it out.
import { type Refetch, refetchesIn } from '../projection/refetch.ts';
import { type Conversation, lastCheckpoint } from './conversation.ts';
import type { Draft } from './draft.ts';

export function refetchesOf({ request, layout, isCut }: Draft, conversation: Conversation): Refetch[] {
  // On the call that makes a checkpoint, the agent was still acting on the one before.
  const head = (isCut ? lastCheckpoint(conversation) : layout.checkpoint)?.head;
  if (request.kind !== 'turn' || !(head || conversation.state.last?.layers.projection)) return [];
  return refetchesIn(request.history, head, { folder: request.savedFolder, project: request.project });
}
