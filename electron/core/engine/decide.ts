// Whether to make a checkpoint now. This gathers the facts, and `strategy/decide.ts` holds the rule.
import { type Decision, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Usage } from '../../../shared/usage.ts';
import { projects } from '../../../shared/strategies.ts';
import { billedUsage, type Footprint, isWarm, survives } from '../cost/cache.ts';
import { type ToolCall, tokensOf } from '../history/history.ts';
import * as rule from '../strategy/decide.ts';
import { PROJECT_CEILING, tuningFor } from '../strategy/tuning.ts';
import { type Conversation, hasLostFiles, hidesCalls } from './conversation.ts';
import { isMidLoop, rulesFor, type Sketch, sketchOf } from './sketch.ts';
import { underTrial } from './trial.ts';
import { usesIn } from '../projection/uses.ts';
import type { Work } from '../work.ts';
import { type Draft, usageOf } from './draft.ts';
import { followsConversation } from './request.ts';
import { footprintOf, realTokens } from './sizes.ts';
import { keepsLosingCheckpoints, type State } from './state.ts';

/** The API's limit is 32 MB. */
const LARGEST_REQUEST_BYTES = 30_000_000;
/** The API takes 32 MB in a request, and on some models 100 images. */
const MOST_MEDIA = { bytes: 20_000_000, count: 80 };
/** Of the window, and of the size at which the client compacts: estimates need some room. */
const SAFE_SHARE = 0.88;
/**
 * However much is left out, an agent works on only so many things before the next checkpoint. A warm cut can wait for
 * a quieter moment, so it is held to the higher figure.
 */
const MOST_REFETCHES = { warm: 8, cold: 3 };
/** What one refetch typically brings back, with what carrying that costs, in tokens written; and the call that asks. */
const REFETCH = { written: 3000, output: 100 };

const ROUNDS_A_STEP = 8;

export function* decide(draft: Draft, conversation: Conversation): Work<Draft> {
  const { request } = draft;
  if (followsConversation(request)) return draft;
  const { history, envelope } = request;
  const rules = envelope.reader && rulesFor(request, envelope.reader);
  // A history that is seen for the first time takes a while to sort, and the streams must not wait for that.
  for (const round of rules ? history.rounds.slice(conversation.sortedRounds) : []) {
    if (rules) usesIn(round, history, rules);
    if (round.index % ROUNDS_A_STEP === 0) yield;
  }
  conversation.sortedRounds = history.rounds.length;
  const sketch = sketchOf(draft, envelope.reader ?? { tool: '', numbered: false, input: () => ({}) });
  const footprint = footprintOf(
    request,
    draft.sizes,
    { ...sketch, form: '', stableKey: '' },
    draft.footprint.extension,
  );
  const prospect = prospectOf(draft, { footprint, startsWith: sketch.startsWith }, refetchesAfter(sketch));
  const decision = rule.decide(situationOf(draft, conversation, sketch.stretch.rounds), prospect);
  const coldTokens = Math.min(draft.footprint.tokens, request.policy.strategy === 'auto' ? footprint.tokens : Infinity);
  return underTrial({
    ...draft,
    decision,
    coldTokens,
    upfront: prospect.upfront,
    rent: Math.max(0, prospect.savingPerCall),
  });
}

export function refetchesAfter({ choice }: Sketch): number {
  return 0.3 + 0.1 * choice.leftOut.length;
}

export function refetchUsage(footprint: Footprint, count: number): Usage {
  const next = { ...footprint, tokens: (footprint.tokens + REFETCH.written) * count, stableTokens: 0 };
  return billedUsage(next, footprint.tokens * count, REFETCH.output * count);
}

function prospectOf(draft: Draft, cut: Pick<Draft, 'footprint' | 'startsWith'>, refetches: number): rule.Prospect {
  const { rates, cache } = draft.request;
  const cacheIsCold = !cache || !isWarm(draft.state.last?.footprint, draft.footprint);
  const expected = Math.min(refetches, MOST_REFETCHES[cacheIsCold ? 'cold' : 'warm']);
  const asItIs = rates.costOf(usageOf(draft, { ...draft, isCut: false }));
  const ifCut =
    rates.costOf(usageOf(draft, { ...cut, isCut: true })) +
    rates.costOf(refetchUsage(cut.footprint, expected), cut.footprint.tokens);
  const removedTokens = draft.footprint.tokens - cut.footprint.tokens;
  // The two sizes can fall in different price tiers.
  const carrying = ({ tokens }: Footprint): number => (tokens * rates.at(tokens)[cache ? 'cacheRead' : 'input']) / 1e6;
  const savingPerCall = carrying(draft.footprint) - carrying(cut.footprint);
  return { removedTokens, upfront: ifCut - asItIs, savingPerCall, cacheIsCold };
}

function situationOf(draft: Draft, conversation: Conversation, rounds: number): rule.Situation {
  const { request, layout, footprint, state, sizes } = draft;
  const { policy, windows, history } = request;
  const tuning = tuningFor(policy.level, request.cache, request.rates.at(0));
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
    keepsCalls: request.envelope.deepestFold !== undefined,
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
  if (hidesCalls(request, layout.checkpoint)) return 'auto-mode';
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
