// Whether to make a checkpoint now. This gathers the facts, and `strategy/decide.ts` holds the rule.
import { type Decision, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Usage } from '../../../shared/usage.ts';
import { billedUsage, type Footprint, isWarm } from '../cost/cache.ts';
import { type Call, tokensOf } from '../history/history.ts';
import * as rule from '../strategy/decide.ts';
import { PROJECT_CEILING, tuningFor } from '../strategy/tuning.ts';
import { type Conversation, isOrphaned } from './conversation.ts';
import { foldableRounds, isMidLoop } from './head-builder.ts';
import { type Plan, usageOf } from './plan.ts';
import { followsConversation } from './request.ts';
import { footprintOf, realTokens } from './sizes.ts';
import type { State } from './state.ts';

/** The API's limit is 32 MB. */
const LARGEST_REQUEST_BYTES = 30_000_000;
/** Of the window, and of the size at which the client compacts: estimates need some room. */
const SAFE_SHARE = 0.88;
/**
 * However much is left out, an agent works on only so many things before the next checkpoint. A warm cut can wait for
 * a quieter moment, so it is held to the higher figure.
 */
const MOST_REFETCHES = { warm: 8, cold: 3 };
/** What one refetch typically brings back, with what carrying that costs, in tokens written; and the call that asks. */
const REFETCH = { written: 3000, output: 100 };

/** On a guess at the checkpoint's size, which is cheap enough for every call. */
export function decide(plan: Plan, conversation: Conversation): Plan {
  return followsConversation(plan.request) ? plan : weighCut(plan, conversation);
}

/** `built` has the estimated sizes of a checkpoint that has been made. */
export function weighCut(
  plan: Plan,
  conversation: Conversation,
  built?: { headTokens: number; world: State['world'] },
): Plan {
  const { request, layout, state } = plan;
  const rounds = foldableRounds(request);
  const guess = conversation.heads.measure(request, layout, rounds);
  const openingTokens = layout.stableTokens - (layout.checkpoint?.head?.stableTokens ?? 0);
  const stableTokens = built ? openingTokens + built.headTokens : guess.stable;
  const world = built?.world ?? state.world;
  const shape = { form: '', stableKey: '', stableTokens, tokens: stableTokens + world.tokens + guess.lastAction };
  const footprint = footprintOf(request, plan.sizes, shape, plan.footprint.reach);
  const prospect = prospectOf(plan, { footprint, startsWith: keptByCut(plan, conversation) }, world.refetches);
  const decision = rule.decide(situationOf(plan, conversation, rounds), prospect);
  return { ...plan, decision, rent: Math.max(0, prospect.savingPerCall) };
}

/** The start of the request that a checkpoint would leave as it is. */
export function keptByCut({ request, layout, startsWith, sizes }: Plan, { heads }: Conversation): Plan['startsWith'] {
  if (!layout.checkpoint?.head || heads.baseFor(request, layout)) return startsWith;
  const { rounds, turns } = request.history;
  return { key: sizes.openingKey, messages: rounds[0]?.from ?? turns.length };
}

export function refetchUsage(footprint: Footprint, count: number): Usage {
  const next = { ...footprint, tokens: (footprint.tokens + REFETCH.written) * count, stableTokens: 0 };
  return billedUsage(next, footprint.tokens * count, REFETCH.output * count);
}

function prospectOf(plan: Plan, cut: Pick<Plan, 'footprint' | 'startsWith'>, refetches: number): rule.Prospect {
  const { rates, lifetime } = plan.request;
  const cacheIsCold = !lifetime || !isWarm(plan.state.last?.footprint, plan.footprint);
  const expected = Math.min(refetches, MOST_REFETCHES[cacheIsCold ? 'cold' : 'warm']);
  const asItIs = rates.costOf(usageOf(plan, { ...plan, isCut: false }));
  const ifCut =
    rates.costOf(usageOf(plan, { ...cut, isCut: true })) +
    rates.costOf(refetchUsage(cut.footprint, expected), cut.footprint.tokens);
  const removedTokens = plan.footprint.tokens - cut.footprint.tokens;
  // The two sizes can fall in different price tiers.
  const carrying = ({ tokens }: Footprint): number =>
    (tokens * rates.at(tokens)[lifetime ? 'cacheRead' : 'input']) / 1e6;
  const savingPerCall = carrying(plan.footprint) - carrying(cut.footprint);
  return { removedTokens, upfront: ifCut - asItIs, savingPerCall, cacheIsCold };
}

function situationOf(plan: Plan, conversation: Conversation, rounds: number): rule.Situation {
  const { request, layout, footprint, state, sizes } = plan;
  const { policy, windows, history } = request;
  const tuning = tuningFor(policy.level, request.lifetime);
  const fullTokens = realTokens(sizes, tokensOf(history));
  const ceiling = policy.ceiling ?? (policy.strategy === 'project' ? PROJECT_CEILING : tuning.ceiling);
  const compressed = layout.tail.some((turn) => turn.rewritten) ? 'compressed' : 'nothing';
  const lastActive = history.rounds.findLastIndex(({ calls }) => calls.length === 0 || !calls.every(onlyReads));
  const isSubagent = request.conversationId !== MAIN_CONVERSATION;
  return {
    strategy: policy.strategy,
    tuning,
    changed: layout.checkpoint?.head ? 'projected' : compressed,
    projectedUnder: layout.checkpoint?.strategy,
    orphaned: isOrphaned(conversation, layout.checkpoint),
    fullHistoryFits:
      !(state.restoreRefused && sizes.extends) &&
      fullTokens < windows.api * SAFE_SHARE &&
      request.bytes < LARGEST_REQUEST_BYTES,
    obstacle: obstacleTo(plan, rounds),
    midLoop: isMidLoop(history),
    readingRounds: history.rounds.length - 1 - lastActive,
    contextTokens: footprint.tokens,
    ceiling: Math.min(ceiling, windows.compactsAt * SAFE_SHARE),
    rent: state.rent,
    spent: state.spent,
    saved: state.saved,
    callsToCome: () => rule.callsToCome(history.rounds.length, isSubagent, request.forecast(fullTokens)),
    describe: request.rates.describe,
    compactCommand: request.compactCommand,
  };
}

function onlyReads({ action }: Call): boolean {
  return action.kind === 'command' ? action.effect === 'look' : ['read', 'search', 'fetch'].includes(action.kind);
}

function obstacleTo({ request, layout: { checkpoint }, footprint }: Plan, rounds: number): Decision | undefined {
  const { envelope, history, policy, windows } = request;
  const { hold } = rule;
  const midLoop = isMidLoop(history);
  if (!envelope.reader)
    return hold('no-reader', 'This agent cannot read files, so it could not get back what is folded.');
  if (checkpoint?.head && checkpoint.anchor === footprint.anchor)
    return hold('retry', 'The client repeated its request, so it went as before.');
  if (rounds <= (checkpoint?.head?.rounds ?? 0)) return rule.NOTHING_TO_FOLD;
  if (history.rounds.at(-1)?.answers.length === 0)
    return hold('reply-in-progress', 'The model is continuing its reply.');
  if (request.isRefused(midLoop ? 'cut-mid-loop' : 'cut-at-prompt'))
    return hold('refused-before', 'The API refused such a checkpoint for this model, so none is tried for a week.');
  const hasRoom = footprint.tokens < windows.compactsAt * SAFE_SHARE;
  if (midLoop && envelope.manualThinking && policy.strategy === 'auto' && hasRoom) {
    const detail = 'This model stops thinking when a turn is cut, so Plateau waits for your next prompt.';
    return hold('waiting-for-prompt', detail);
  }
  return undefined;
}
