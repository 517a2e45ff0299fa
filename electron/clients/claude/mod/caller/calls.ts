// Puts a call that the client has made into the ledger.
import { promptTokens } from '../../../../../shared/usage.ts';
import { CLAUDE_CACHE } from '../../wire/cache.ts';
import { blocksOf } from '../../../../core/history/wire.ts';
import type { Changes } from '../../../../core/engine/inside-client.ts';
import type { Work } from '../../../../core/work.ts';
import { addRules, usageOfStep } from '../client.ts';
import type { CheckedEvent } from '../events.ts';
import { planIn } from '../meters.ts';
import { type CallerContext, callOf } from './context.ts';
import type { HeldHistory } from './conversations.ts';
import { takenOffer } from './offers.ts';
import { canCut, noteFailure } from './troubles.ts';

/** A mod is told only of calls that were answered. */
const ANSWERED = { status: 200, extraUsage: [], priceFactor: 1, signatures: [], errorMessage: null };
/** A prompt that comes sooner than this after the cache has expired may simply have been quicker than the mod. */
const TIME_TO_CUT_MS = 60_000;

export function* countCall(
  event: CheckedEvent<'call' | 'summary'>,
  held: HeldHistory,
  context: CallerContext,
): Work<void> {
  const facts = context.conversations.factsOf(event.who);
  const [usage, at] = [usageOfStep(event.step), context.now() - event.ageMs];
  const { lastCallAt = at, lifetime = '5m', isBreakSeenTo } = facts;
  const coldForMs = at - lastCallAt - CLAUDE_CACHE[lifetime].lifetime.ms;
  const isOverdue =
    !event.who.agentId && !isBreakSeenTo && coldForMs > TIME_TO_CUT_MS && usage.cacheRead < promptTokens(usage) / 2;
  facts.isBreakSeenTo = event.type === 'summary';
  if (event.type === 'call') {
    [facts.model, facts.lastCallAt] = [event.step.model, at];
    if (usage.cacheWrite1h + usage.cacheWrite5m > 0) facts.lifetime = usage.cacheWrite1h > 0 ? '1h' : '5m';
  }
  // For a summary the mod can only name the main thread's model.
  const model = (event.who.agentId && facts.model) || event.step.model;
  const summary = event.type === 'summary' ? { isUnasked: event.trigger === 'auto' } : undefined;
  const changes = event.type === 'call' ? changesBefore(event, held, context) : { compressedByRule: {} };
  const exchange = yield* context.engine.account({ ...callOf(event, held, { model, at }, context), summary }, changes);
  held.history = exchange.body?.request.history;
  const stopReason = event.type === 'call' ? event.stopReason : null;
  exchange.finish({ ...ANSWERED, usage, stopReason, plan: planIn(event.usage) });
  if (isOverdue && exchange.body?.decision.reason === 'missed') noteFailure(event.who, 'missed', context);
  yield* exchange.sent();
}

function changesBefore(event: CheckedEvent<'call'>, { messages }: HeldHistory, context: CallerContext): Changes {
  const { compressed } = context.conversations.factsOf(event.who);
  const carried = messages
    .slice(-2)
    .flatMap(({ content }) => blocksOf(content).flatMap((block) => block.tool_use_id ?? []));
  const compressedByRule = addRules(carried.map((id) => compressed.get(id) ?? {}));
  for (const id of carried) compressed.delete(id);
  return {
    compressedByRule,
    decision: takenOffer(event.who, messages, context.memory),
    canCut: canCut(event, context),
  };
}
