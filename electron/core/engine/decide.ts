// Whether to make a checkpoint now. This gathers the facts, and `strategy/decide.ts` holds the rule.
import { type Decision, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Usage } from '../../../shared/usage.ts';
import { projects } from '../../../shared/strategies.ts';
import { billedUsage, type Footprint, isWarm, survives } from '../cost/cache.ts';
import { type ToolCall, tokensOf } from '../history/history.ts';
import * as rule from '../strategy/decide.ts';
import { PROJECT_CEILING, tuningFor } from '../strategy/tuning.ts';
import { type Conversation, hasLostFiles } from './conversation.ts';
import { type Sketch, isMidLoop } from './head-builder.ts';
import { decisionOnSent } from './own-history.ts';
import { keptWithheld } from './trial.ts';
import { type Draft, usageOf } from './draft.ts';
import { followsConversation } from './request.ts';
import { footprintOf, realTokens } from './sizes.ts';
import { keepsLosingCheckpoints, type State } from './state.ts';

/** The API's limit is 32 MB. */
const LARGEST_REQUEST_BYTES = 30_000_000;
/** The API takes 32 MB in a request, and on some models 100 images. */
const MOST_MEDIA = { bytes: 20_000_000, count: 80 };
/** Writing a cached stable part anew has to repay itself within so many calls. */
const REWRITE_REPAID_CALLS = 100;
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
export function decide(draft: Draft, conversation: Conversation): Draft {
  if (followsConversation(draft.request)) return draft;
  const weighed = weighCut(draft, conversation, sketchFor(draft, conversation));
  return draft.request.envelope.own?.moment === 'sent'
    ? { ...weighed, decision: decisionOnSent(weighed) }
    : keptWithheld(weighed);
}

/** Going on from the last head keeps it cached. Starting anew lets finished tasks collapse and the horizon move. */
export function sketchFor({ request, layout, sizes, state, footprint }: Draft, conversation: Conversation): Sketch {
  const { anew, continued } = conversation.heads.sketches(request, layout, sizes.scale);
  if (!continued || hasLostFiles(conversation, layout.checkpoint)) return anew;
  const gain = continued.stableTokens - anew.stableTokens;
  if (!state.last || !survives(state.last.footprint, footprint, 'head')) return anew;
  const price = request.rates.at(footprint.tokens);
  const rewrite =
    anew.stableTokens * (price[request.lifetime === '1h' ? 'cacheWrite1h' : 'cacheWrite5m'] - price.cacheRead);
  return gain >= anew.stableTokens || gain * price.cacheRead * REWRITE_REPAID_CALLS >= rewrite ? anew : continued;
}

/** `built` has the estimated sizes of a checkpoint that has been made. */
export function weighCut(
  draft: Draft,
  conversation: Conversation,
  sketch: Sketch,
  built?: { headTokens: number; world: State['world'] },
): Draft {
  const { request, layout, state } = draft;
  const openingTokens = layout.stableTokens - (layout.checkpoint?.head?.stableTokens ?? 0);
  const stableTokens = built ? openingTokens + built.headTokens : sketch.stableTokens;
  const world = built?.world ?? state.world;
  const shape = {
    form: '',
    stableKey: '',
    stableTokens,
    tokens: stableTokens + world.tokens + sketch.lastActionTokens,
  };
  const footprint = footprintOf(request, draft.sizes, shape, draft.footprint.reach);
  const prospect = prospectOf(draft, { footprint, startsWith: keptByCut(draft, sketch) }, world.refetches);
  const decision = rule.decide(situationOf(draft, conversation, sketch.rounds), prospect);
  const coldTokens = Math.min(draft.footprint.tokens, request.policy.strategy === 'auto' ? footprint.tokens : Infinity);
  return { ...draft, decision, coldTokens, upfront: prospect.upfront, rent: Math.max(0, prospect.savingPerCall) };
}

/** The start of the request that a checkpoint would leave as it is. */
export function keptByCut({ request, layout, startsWith, sizes }: Draft, { base }: Sketch): Draft['startsWith'] {
  if (!layout.checkpoint?.head || base) return startsWith;
  const { rounds, turns } = request.history;
  return { key: sizes.openingKey, messages: rounds[0]?.from ?? turns.length };
}

export function refetchUsage(footprint: Footprint, count: number): Usage {
  const next = { ...footprint, tokens: (footprint.tokens + REFETCH.written) * count, stableTokens: 0 };
  return billedUsage(next, footprint.tokens * count, REFETCH.output * count);
}

function prospectOf(draft: Draft, cut: Pick<Draft, 'footprint' | 'startsWith'>, refetches: number): rule.Prospect {
  const { rates, lifetime } = draft.request;
  const cacheIsCold = !lifetime || !isWarm(draft.state.last?.footprint, draft.footprint);
  const expected = Math.min(refetches, MOST_REFETCHES[cacheIsCold ? 'cold' : 'warm']);
  const asItIs = rates.costOf(usageOf(draft, { ...draft, isCut: false }));
  const ifCut =
    rates.costOf(usageOf(draft, { ...cut, isCut: true })) +
    rates.costOf(refetchUsage(cut.footprint, expected), cut.footprint.tokens);
  const removedTokens = draft.footprint.tokens - cut.footprint.tokens;
  // The two sizes can fall in different price tiers.
  const carrying = ({ tokens }: Footprint): number =>
    (tokens * rates.at(tokens)[lifetime ? 'cacheRead' : 'input']) / 1e6;
  const savingPerCall = carrying(draft.footprint) - carrying(cut.footprint);
  return { removedTokens, upfront: ifCut - asItIs, savingPerCall, cacheIsCold };
}

function situationOf(draft: Draft, conversation: Conversation, rounds: number): rule.Situation {
  const { request, layout, footprint, state, sizes } = draft;
  const { policy, windows, history } = request;
  const tuning = tuningFor(policy.level, request.lifetime, request.rates.at(0));
  const fullTokens = realTokens(sizes, tokensOf(history));
  const ceiling = policy.ceiling ?? (policy.strategy === 'project' ? PROJECT_CEILING : undefined);
  const defect = defectOf(draft, conversation);
  const compressed = layout.tail.some((turn) => turn.rewritten) ? 'compressed' : 'nothing';
  const lastActive = history.rounds.findLastIndex(({ calls }) => calls.length === 0 || !calls.every(onlyReads));
  const isSubagent = request.conversationId !== MAIN_CONVERSATION;
  return {
    strategy: policy.strategy,
    tuning,
    changed: layout.checkpoint?.head ? 'projected' : compressed,
    projectedUnder: layout.checkpoint?.strategy,
    defect,
    fullHistoryFits: fullHistoryFits(draft),
    obstacle: obstacleTo(draft, rounds, defect),
    midLoop: isMidLoop(history),
    readingRounds: history.rounds.length - 1 - lastActive,
    contextTokens: footprint.tokens,
    ceiling: ceiling === undefined ? Infinity : Math.min(ceiling, windows.compactsAt * SAFE_SHARE),
    compactsAt: windows.compactsAt,
    growthPerCall: (sizes.scale * tokensOf(history)) / (history.rounds.length + 1),
    hasFilledContext: state.peakTokens >= windows.compactsAt * SAFE_SHARE,
    keepsCalls: request.envelope.safeguarded,
    hasCut: layout.checkpoint?.head !== undefined,
    rent: state.rent,
    spent: state.spent,
    saved: state.saved,
    callsToCome: () => rule.callsToCome(history.rounds.length, isSubagent, request.forecast(fullTokens)),
    describe: request.rates.describe,
    compactCommand: request.compactCommand,
  };
}

export function fullHistoryFits({ request, state, sizes }: Draft): boolean {
  return (
    !(state.restoreRefused && sizes.extends) &&
    realTokens(sizes, tokensOf(request.history)) < request.windows.api * SAFE_SHARE &&
    request.bytes < LARGEST_REQUEST_BYTES
  );
}

function defectOf({ request, layout }: Draft, conversation: Conversation): rule.Defect | undefined {
  if (conversation.heads.hidesCalls(request, layout.checkpoint?.head)) return 'auto-mode';
  if (hasLostFiles(conversation, layout.checkpoint)) return 'files-deleted';
  // Only what tools returned can go, and of that not the newest.
  const media = layout.tail
    .slice(0, -4)
    .flatMap((sent) => (sent.blocks[0]?.entry.block.type === 'tool_result' ? sent.media : []));
  const isLarge = media.length > MOST_MEDIA.count || media.reduce((sum, bytes) => sum + bytes, 0) > MOST_MEDIA.bytes;
  return isLarge && (projects(request.policy.strategy) || layout.checkpoint?.head) ? 'request-size' : undefined;
}

function onlyReads({ action }: ToolCall): boolean {
  return action.kind === 'command' ? action.effect === 'look' : ['read', 'search', 'fetch'].includes(action.kind);
}

function obstacleTo(
  { request, layout: { checkpoint }, footprint, state }: Draft,
  rounds: number,
  defect: rule.Defect | undefined,
): Decision | undefined {
  const { envelope, history, policy, windows } = request;
  const { hold } = rule;
  const midLoop = isMidLoop(history);
  if (!envelope.reader)
    return hold('no-reader', 'This agent cannot read files, so it could not get back what is folded.');
  if (keepsLosingCheckpoints(state))
    return hold('checkpoints-lost', "This conversation's history keeps changing, so no checkpoint would last.");
  if (!defect && checkpoint?.head && checkpoint.anchor === footprint.anchor)
    return hold('retry', 'The client repeated its request, so it went as before.');
  if (!defect && rounds <= (checkpoint?.head?.rounds ?? 0)) return rule.NOTHING_TO_FOLD;
  if (history.rounds.at(-1)?.answers.length === 0)
    return hold('reply-in-progress', 'The model is continuing its reply.');
  if (request.isRefused(midLoop ? 'cut-mid-loop' : 'cut-at-prompt'))
    return hold('refused-before', 'The API refused such a checkpoint for this model, so none is tried for a week.');
  const hasRoom = footprint.tokens < windows.compactsAt * SAFE_SHARE;
  if (midLoop && envelope.manualThinking && policy.strategy === 'auto' && hasRoom && !defect) {
    const detail = 'This model stops thinking when a turn is cut, so Plateau waits for your next prompt.';
    return hold('waiting-for-prompt', detail);
  }
  return undefined;
}
