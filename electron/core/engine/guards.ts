// The checks that come before any question of cost: that a checkpoint would be valid, and that the agent can spare it.
import type { Decision } from '../../../shared/calls.ts';
import { projects } from '../../../shared/strategies.ts';
import { fullAt } from '../cost/compaction.ts';
import { tokensOf } from '../history/history.ts';
import { type Defect, type Guards, hold, NOTHING_TO_FOLD } from '../strategy/decide.ts';
import { LEVEL_TUNING } from '../strategy/tuning.ts';
import { type Conversation, hasLostFiles, hidesCalls } from './conversation.ts';
import type { Draft } from './draft.ts';
import { realTokens } from './sizes.ts';
import { foldableRounds, isMidLoop, roundsOfReading } from './sketch.ts';
import { keepsLosingCheckpoints } from './state.ts';
import { isWarm } from '../cost/cache.ts';

/** An API takes about 32 MB in a request, and for some models 100 images. */
const LARGEST_REQUEST_BYTES = 30_000_000;
const MOST_MEDIA = { bytes: 20_000_000, count: 80 };

export function guardsOf(draft: Draft, conversation: Conversation): Guards {
  const defect = defectOf(draft, conversation);
  const tooLarge = `The full history is more than the API will take, so it stays projected. Use ${draft.request.compactCommand} to start from a summary.`;
  return {
    defect,
    obstacle: obstacleTo(draft, defect),
    badMoment: badMomentOf(draft),
    cannotRestore: fullHistoryFits(draft) ? undefined : hold('too-large-to-restore', tooLarge),
  };
}

export function fullHistoryFits({ request, state, sizes }: Draft): boolean {
  return (
    !(state.restoreRefused && sizes.extends) &&
    realTokens(sizes, tokensOf(request.history)) < fullAt(request.windows.api) &&
    request.bytes < LARGEST_REQUEST_BYTES
  );
}

function defectOf({ request, layout }: Draft, conversation: Conversation): Defect | undefined {
  if (hidesCalls(request, layout.checkpoint)) return 'auto-mode';
  if (hasLostFiles(conversation, layout.checkpoint)) return 'files-deleted';
  // Only what tools returned can go, and of that not the newest.
  const media = layout.tail
    .slice(0, -4)
    .flatMap((sent) => (sent.blocks[0]?.entry.block.type === 'tool_result' ? sent.media : []));
  const isLarge = media.length > MOST_MEDIA.count || media.reduce((sum, bytes) => sum + bytes, 0) > MOST_MEDIA.bytes;
  return isLarge && (projects(request.policy.strategy) || layout.checkpoint?.head) ? 'request-size' : undefined;
}

function obstacleTo(
  { request, layout: { checkpoint }, footprint, state }: Draft,
  defect: Defect | undefined,
): Decision | undefined {
  const { envelope, history, policy, windows } = request;
  const midLoop = isMidLoop(history);
  if (!envelope.reader)
    return hold('no-reader', 'This agent cannot read files, so it could not get back what is folded.');
  if (keepsLosingCheckpoints(state))
    return hold('checkpoints-lost', "This conversation's history keeps changing, so no checkpoint would last.");
  if (!defect && checkpoint?.head && checkpoint.anchor === footprint.anchor)
    return hold('retry', 'The client repeated its request, so it went as before.');
  if (!defect && foldableRounds(request) <= (checkpoint?.head?.rounds ?? 0)) return NOTHING_TO_FOLD;
  if (history.rounds.at(-1)?.answers.length === 0)
    return hold('reply-in-progress', 'The model is continuing its reply.');
  if (request.isRefused(midLoop ? 'cut-mid-loop' : 'cut-at-prompt'))
    return hold('refused-before', 'The API refused such a checkpoint for this model, so none is tried for a week.');
  const hasRoom = footprint.tokens < fullAt(windows.compactsAt);
  if (midLoop && envelope.manualThinking && policy.strategy === 'auto' && hasRoom && !defect) {
    const detail = 'This model stops thinking when a turn is cut, so Plateau waits for your next prompt.';
    return hold('waiting-for-prompt', detail);
  }
  return undefined;
}

/** On a cold cache there is no bad moment: waiting would pay for the whole history, and what is being read stays. */
function badMomentOf({ request: { history, policy }, state, footprint }: Draft): Decision | undefined {
  if (!isWarm(state.last?.footprint, footprint)) return undefined;
  if (isMidLoop(history) && !LEVEL_TUNING[policy.level].cutsMidLoop)
    return hold('waiting-for-prompt', 'This level waits for your next prompt.');
  return roundsOfReading(history) ? hold('still-reading', 'The agent has not yet used what it is reading.') : undefined;
}
