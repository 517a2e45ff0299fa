// Whether to make a checkpoint now. This gathers the facts, and `strategy/` holds the rule.
import { isThinking } from '../history/wire.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { projects } from '../../../shared/strategies.ts';
import { wasHit } from '../cost/cache.ts';
import { fullAt } from '../cost/compaction.ts';
import { tokensOf } from '../history/history.ts';
import { usesIn } from '../projection/uses.ts';
import { compare, type Prospect, stakeOf } from '../strategy/compare.ts';
import { decide as decideOn } from '../strategy/decide.ts';
import { PROJECT_CEILING } from '../strategy/tuning.ts';
import type { Work } from '../work.ts';
import type { Conversation } from './conversation.ts';
import { type Draft, expectedUsageOf, type Sketch, usageOf } from './draft.ts';
import { guardsOf } from './guards.ts';
import { followsConversation } from './request.ts';
import { footprintOf, realTokens } from './sizes.ts';
import { rulesFor, sketchOf } from './sketch.ts';
import { underTrial } from './trial.ts';

const ROUNDS_A_STEP = 8;
/** Stands in for the predictor's forecast, for a subagent and where forecasts are switched off. */
const TYPICAL_CALLS_IN_PROMPT = 18;

export function* decide(draft: Draft, conversation: Conversation): Work<Draft> {
  const { history } = draft.request;
  if (followsConversation(draft.request)) return draft;
  // A history that is seen for the first time takes a while to sort, and the streams must not wait for that.
  const rules = rulesFor(draft.request);
  for (const round of rules && !draft.sizes.extends ? history.rounds : []) {
    if (rules) usesIn(round, history, rules);
    if (round.index % ROUNDS_A_STEP === ROUNDS_A_STEP - 1) yield;
  }
  return underTrial(weigh(draft, conversation, rules && sketchOf(draft, rules)));
}

/** The draft with its decision, and with the prices behind that. With no sketch, no checkpoint is possible. */
export function weigh(draft: Draft, conversation: Conversation, sketch: Sketch | undefined): Draft {
  const { request, layout, footprint, state } = draft;
  const { policy, windows } = request;
  const prospect = prospectOf(draft, sketch);
  const comparison = compare(prospect);
  const ceiling = policy.ceiling ?? (policy.strategy === 'project' ? PROJECT_CEILING : undefined);
  const uncompressed = layout.tail.some((turn) => turn.changed) ? 'thinking' : 'nothing';
  const compressed = layout.tail.some((turn) => turn.rewritten) ? 'compressed' : uncompressed;
  const spent = state.spent + request.rates.costOf(prospect.asItIs.usage);
  const decision = decideOn({
    ...guardsOf(draft, conversation),
    strategy: policy.strategy,
    changed: layout.checkpoint?.head ? 'projected' : compressed,
    projectedUnder: layout.checkpoint?.strategy,
    contextTokens: footprint.tokens,
    removedTokens: footprint.tokens - prospect.ifCut.footprint.tokens - newestThinkingOf(draft),
    ceiling: ceiling === undefined ? Infinity : Math.min(ceiling, fullAt(windows.compactsAt)),
    cacheIsCold: !wasHit(prospect.asItIs.usage, state.last?.footprint),
    comparison,
    stake: stakeOf({ ...state, spent }, policy.level, request.rates, request.cache),
    describe: request.rates.describe,
  });
  return { ...draft, decision, weighed: sketch && { sketch, prospect, comparison } };
}

/** Any checkpoint drops the thinking behind the step in hand. That is a loss to the agent, and never a reason to make one. */
function newestThinkingOf({ request: { history }, sizes }: Draft): number {
  const thinking = history.rounds.at(-1)?.reply.filter(({ block }) => isThinking(block)) ?? [];
  return sizes.scale * thinking.reduce((sum, { tokens }) => sum + tokens, 0);
}

function prospectOf(draft: Draft, sketch: Sketch | undefined): Prospect {
  const { request, footprint, state, sizes } = draft;
  const { history, policy } = request;
  const asItIs = { footprint, usage: expectedUsageOf(draft, 0) };
  const cut = sketch && footprintOf(request, sizes, { ...sketch, form: '', stableKey: '' }, footprint.extension);
  const forecast = projects(policy.strategy) && request.forecast(realTokens(sizes, tokensOf(history)));
  return {
    rates: request.rates,
    asItIs,
    ifCut: cut ? { footprint: cut, usage: usageOf(draft, { ...sketch, footprint: cut, isCut: true }) } : asItIs,
    recentTokensLost: sizes.scale * (sketch?.choice.leftOut.reduce((sum, { tokens }) => sum + tokens, 0) ?? 0),
    past: { ...state, calls: Math.max(state.calls, history.rounds.length) },
    growthPerCall: Math.max(1, (sizes.scale * tokensOf(history)) / (history.rounds.length + 1)),
    compactsAt: request.windows.compactsAt,
    callsInPrompt: forecast || TYPICAL_CALLS_IN_PROMPT,
    isSubagent: request.conversationId !== MAIN_CONVERSATION,
  };
}
