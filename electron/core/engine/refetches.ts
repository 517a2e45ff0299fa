// Finds what the agent fetched again because Plateau had left it out.
import { projects } from '../../../shared/strategies.ts';
import type { Head } from '../projection/head.ts';
import { namesLeftOutFile, type Refetch, refetchesIn } from '../projection/refetch.ts';
import type { Work } from '../work.ts';
import { type Conversation, lastCheckpoint } from './conversation.ts';
import { ownRefetches } from './own-history.ts';
import type { Draft } from './draft.ts';

function mayRefetch({ request, layout }: Draft, { state }: Conversation): boolean {
  const hidesText = layout.checkpoint?.head !== undefined || Boolean(state.last?.layers.compression);
  return request.kind === 'turn' && (projects(request.policy.strategy) || hidesText);
}

/** On the call that makes a checkpoint, the agent was still acting on the one before. */
function headActedOn({ cut, layout }: Draft, conversation: Conversation): Head | undefined {
  return (cut ? lastCheckpoint(conversation) : layout.checkpoint)?.head;
}

export function refetchesOf(draft: Draft, conversation: Conversation): Refetch[] {
  const { request } = draft;
  const { heads, state } = conversation;
  const savedFolder = heads.savedFolder;
  if (request.envelope.own) return ownRefetches(request, state, savedFolder);
  if (!mayRefetch(draft, conversation)) return [];
  return refetchesIn(request.history, headActedOn(draft, conversation), () => heads.settledWorld(request), savedFolder);
}

/** Brings the world up to date while the reply is awaited, so that neither this nor the next checkpoint waits for it. */
export function* catchUp(draft: Draft, conversation: Conversation): Work<void> {
  if (!mayRefetch(draft, conversation)) return;
  const head = headActedOn(draft, conversation);
  const needsWorld = draft.request.history.rounds.at(-1)?.calls.some((call) => namesLeftOutFile(call, head)) ?? false;
  yield* conversation.heads.catchUp(draft.request, needsWorld);
}
