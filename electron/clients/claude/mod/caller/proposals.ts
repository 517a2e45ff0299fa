// Whether the mod is to make a checkpoint now, and which.
import { expectedUsageOf } from '../../../../core/engine/draft.ts';
import { NOTHING_TO_FOLD } from '../../../../core/strategy/decide.ts';
import type { Work } from '../../../../core/work.ts';
import { markNeeded } from '../../../../store/saved-files.ts';
import { readSettings } from '../../../../store/settings.ts';
import { CLAUDE_CACHE } from '../../wire/cache.ts';
import type { CheckedEvent } from '../events.ts';
import type { Answer } from '../plugin/hooks/protocol.ts';
import { stubsOf } from '../stubs.ts';
import { type CallerContext, callOf } from './context.ts';
import type { HeldHistory } from './conversations.ts';
import { noteOffer } from './offers.ts';
import { noteFailure, obstacleTo } from './troubles.ts';

const EXPIRY_MARGIN_MS = 2000;
/** In place of the client's summary, a checkpoint has to leave room to work. */
const LARGEST_SHARE_OF_FULL = 0.6;

export function* propose(event: CheckedEvent<'prepare'>, held: HeldHistory, context: CallerContext): Work<Answer> {
  const { who, model, occasion } = event;
  if (held.messages.length === 0) return { reason: 'There is no history yet.' };
  if (occasion === 'full' && !mayStandInForSummary(event, context)) return {};
  const warmForMs = expiryOf(event, context) - context.now();
  if (occasion === 'cold' && warmForMs >= 0) return { waitMs: warmForMs + EXPIRY_MARGIN_MS };

  context.conversations.factsOf(who).isBreakSeenTo = true;
  const call = callOf(event, held, { model, at: context.now() }, context);
  const draft = yield* context.engine.propose(call, { isAsked: occasion === 'asked' || occasion === 'full' });
  if (!draft) return noteFailure(who, 'fault', context);
  if (!draft.isCut) return { reason: draft.decision.detail };
  const before = draft.state.last?.footprint.tokens ?? 0;
  if (occasion === 'full' && draft.footprint.tokens > before * LARGEST_SHARE_OF_FULL) return {};
  const stubs = stubsOf(draft);
  const [callId] = Object.keys(stubs);
  if (!callId) return { reason: NOTHING_TO_FOLD.detail };
  // The client's own compaction has reached the mod already, so nothing stands in its way.
  const obstacle = occasion === 'full' ? undefined : obstacleTo(event, context);
  const isRetry = occasion === 'asked' && obstacle?.cause === 'summarised';
  if (obstacle && !isRetry) return noteFailure(who, obstacle.cause, context, obstacle.folder);

  markNeeded(context.store.dataDir, who.sessionId, draft.request.savedFolder, who.transcriptPath);
  noteOffer(who, { callId, decision: draft.decision }, context.memory);
  context.conversations.factsOf(who).offered = { ...call.caller, usage: expectedUsageOf(draft, 0) };
  return { stubs };
}

function mayStandInForSummary({ who }: CheckedEvent<'prepare'>, context: CallerContext): boolean {
  return (
    context.store.read(readSettings).modAnswersCompaction &&
    context.policyFor(who.sessionId, who.cwd).strategy === 'auto'
  );
}

/** The client's side calls keep the cache warm too, and only the client sees those. */
function expiryOf({ who, usage }: CheckedEvent<'prepare'>, { conversations }: CallerContext): number {
  const { lastCallAt = 0, lifetime = '5m' } = conversations.factsOf(who);
  return Math.max(usage.promptCache?.expiresAt ?? 0, lastCallAt + CLAUDE_CACHE[lifetime].lifetime.ms);
}
