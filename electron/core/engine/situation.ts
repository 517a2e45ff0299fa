// Gathers what the decisions to cut and to lengthen the cache are made from.
import type { Decision } from '../../../shared/calls.ts';
import { compresses, projects } from '../../../shared/strategies.ts';
import { type Call, tokensOf } from '../history/history.ts';
import { type Footprint, isWarm } from '../cost/cache-model.ts';
import { callsToCome, hold, NOTHING_TO_FOLD, type Prospect, type Situation, stakeOf } from '../strategy/decide.ts';
import { chooseReach, isPause, type Reach } from '../strategy/lifetime.ts';
import { PROJECT_CEILING, tuningFor } from '../strategy/tuning.ts';
import { isMidLoop } from './cutter.ts';
import type { Layout } from './layout.ts';
import type { Plan, Request } from './plan.ts';
import type { Scales, Shape } from './scales.ts';
import type { Tally } from './tally.ts';

/** The API's limit is 32 MB. */
const LARGEST_REQUEST_BYTES = 30_000_000;
/** Of the window, and of the size at which the client compacts: estimates need some room. */
const SAFE_SHARE = 0.88;
/**
 * However much is left out, an agent works on only so many things before the next checkpoint. A warm cut can wait for
 * a quieter moment, so it is held to the higher figure.
 */
const MOST_REFETCHES = { warm: 8, cold: 3 };

export function situationOf(
  held: Plan,
  rounds: number,
  scales: Scales,
  tally: Tally,
  { isSubagent, orphaned }: { isSubagent: boolean; orphaned: boolean },
): Situation {
  const { request, layout, footprint } = held;
  const { policy, windows, history } = request;
  const tuning = tuningFor(policy.level, request.lifetime);
  const fullTokens = scales.tokens(tokensOf(history));
  const ceiling = policy.ceiling ?? (policy.strategy === 'project' ? PROJECT_CEILING : tuning.ceiling);
  const compressed = layout.tail.some((turn) => turn.rewritten) ? 'compressed' : 'nothing';
  return {
    strategy: policy.strategy,
    tuning,
    changed: layout.checkpoint?.head ? 'projected' : compressed,
    projectedUnder: layout.checkpoint?.strategy,
    orphaned,
    fullHistoryFits:
      !(tally.restoreRefused && scales.extends) &&
      fullTokens < windows.api * SAFE_SHARE &&
      request.bytes < LARGEST_REQUEST_BYTES,
    obstacle: obstacleTo(request, layout, rounds, footprint),
    midLoop: isMidLoop(history),
    readingRounds:
      history.rounds.length -
      1 -
      history.rounds.findLastIndex(({ calls }) => calls.length === 0 || !calls.every(onlyReads)),
    contextTokens: footprint.tokens,
    ceiling: Math.min(ceiling, windows.compactsAt * SAFE_SHARE),
    rent: tally.rent,
    spent: tally.spent,
    saved: tally.saved,
    callsToCome: () => callsToCome(history.rounds.length, isSubagent, request.forecast(fullTokens)),
  };
}

function onlyReads({ action }: Call): boolean {
  return action.kind === 'command' ? action.effect === 'look' : ['read', 'search', 'fetch'].includes(action.kind);
}

function obstacleTo(
  request: Request,
  { checkpoint }: Layout,
  rounds: number,
  footprint: Footprint,
): Decision | undefined {
  const { envelope, history, policy } = request;
  const midLoop = isMidLoop(history);
  if (!envelope.reader)
    return hold('no-reader', 'This agent cannot read files, so it could not get back what is folded.');
  if (checkpoint?.head && checkpoint.anchor === footprint.anchor)
    return hold('retry', 'The client repeated its request, so it went as before.');
  if (rounds <= (checkpoint?.head?.rounds ?? 0)) return NOTHING_TO_FOLD;
  if (history.rounds.at(-1)?.answers.length === 0)
    return hold('reply-in-progress', 'The model is continuing its reply.');
  if (request.isRefused(midLoop ? 'cut-mid-loop' : 'cut-at-prompt')) {
    return hold('refused-before', 'The API refused such a checkpoint for this model, so none is tried for a week.');
  }
  if (
    midLoop &&
    envelope.manualThinking &&
    policy.strategy === 'auto' &&
    footprint.tokens < request.windows.compactsAt * SAFE_SHARE
  ) {
    return hold(
      'waiting-for-prompt',
      'This model stops thinking when a turn is cut, so Plateau waits for your next prompt.',
    );
  }
  return undefined;
}

/** `startsWith` is the stable part that the cut would keep. */
export function prospectOf(
  held: Plan,
  cut: Shape,
  startsWith: string,
  refetches: number,
  scales: Scales,
  tally: Tally,
): Prospect {
  const footprint = scales.footprint(cut, held.footprint.reach);
  const cacheIsCold = !held.request.lifetime || !isWarm(tally.last?.footprint, held.footprint);
  const expected = Math.min(refetches, MOST_REFETCHES[cacheIsCold ? 'cold' : 'warm']);
  const asItIs = scales.dollars(scales.usage(held.footprint, held.startsWith.key, true));
  const ifCut =
    scales.dollars(scales.usage(footprint, startsWith, false)) +
    scales.dollars(scales.refetchUsage(footprint, expected));
  const removedTokens = held.footprint.tokens - footprint.tokens;
  return {
    removedTokens,
    upfront: ifCut - asItIs,
    savingPerCall: scales.carrying(removedTokens),
    cacheIsCold,
  };
}

export function mayExtendCache({ policy, lifetime, isRefused }: Request): boolean {
  return lifetime === '5m' && policy.extendCache && compresses(policy.strategy) && !isRefused('lifetime');
}

export function reachFor(request: Request, { price }: Scales, tally: Tally): Reach {
  const last = tally.last?.footprint;
  if (!last || !mayExtendCache(request)) return 'none';
  const gapMs = request.at - last.at;
  const premium = (tokens: number): number => (tokens * (price.cacheWrite1h - price.cacheWrite5m)) / 1e6;
  // The cache has expired whenever this is asked, so this call's rewrite is as good as spent.
  const spent = tally.spent + (last.tokens * price.cacheWrite5m) / 1e6;
  const stake = stakeOf({ saved: tally.saved, spent }, tuningFor(request.policy.level, request.lifetime));
  return chooseReach(last.reach, {
    calls: tally.calls,
    pauses: tally.pauses + Number(isPause(gapMs)),
    gapMs,
    projecting: projects(request.policy.strategy),
    affords: (reach) => premium(reach === 'all' ? last.tokens : last.stableTokens) <= stake,
  });
}
