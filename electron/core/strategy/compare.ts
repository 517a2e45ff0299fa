// The one rule for when to cut. It compares what the rest of the conversation is expected to cost:
//
//   without the cut = this call as it is                 + ahead(its size)
//   with the cut    = this call once cut + the refetches + ahead(its size once cut, plus what is fetched again)
//
// Both ways cost the same from the moment they meet again, so `ahead` counts only the calls until then. They meet when
// the conversation ends, when the cache expires and makes a cut free, or when a later checkpoint catches up with this one.
import type { Level } from '../../../shared/strategies.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import { billedUsage, cachedPreamble, type CacheTerms, type Footprint } from '../cost/cache.ts';
import { sizeAfterCompaction, summaryUsage } from '../cost/compaction.ts';
import type { Rates } from '../cost/cost-model.ts';
import { LEVEL_TUNING, TUNING } from './tuning.ts';

/** One form of the request, and what the cache would bill for it. */
export interface Option {
  footprint: Footprint;
  usage: Usage;
}

/** Sizes are in real tokens, and amounts in the currency of `rates`. */
export interface Prospect {
  rates: Rates;
  asItIs: Option;
  ifCut: Option;
  /** What the agent has used recently and the cut would take out of view. */
  recentTokensLost: number;
  /** The conversation so far: its calls, those that found the cache expired, its cost, and its net saving. */
  past: { calls: number; expiries: number; spent: number; saved: number };
  growthPerCall: number;
  /** The size at which the client compacts by itself. */
  compactsAt: number;
  /** The calls that the current prompt still needs. A subagent has no later prompts. */
  callsInPrompt: number;
  isSubagent: boolean;
}

export interface Comparison {
  withCut: number;
  withoutCut: number;
  /** The calls that both cover. */
  calls: number;
  /** What the cut loses if the agent fetches again all that it used recently, and the conversation then ends. */
  atRisk: number;
  /** What the cut takes off each later call. */
  savedPerCall: number;
}

/** What a call that asks for something again writes: a tool call, and little else. */
const REFETCH_OUTPUT_TOKENS = 100;

/** The extra calls after a cut: each reads the whole context, and what they bring back is written once. */
export function refetchUsage(footprint: Footprint, recentTokensLost: number, share = TUNING.refetchShare): Usage {
  const read = TUNING.refetchCalls * footprint.tokens;
  const tokens = read + share * recentTokensLost;
  return billedUsage({ ...footprint, tokens, stableTokens: 0 }, read, TUNING.refetchCalls * REFETCH_OUTPUT_TOKENS);
}

/** Each way of meeting again has a chance on every call. The chances add up, and the mean wait is one over their sum. */
function callsUntilTheyMeet({ asItIs, ifCut, past, growthPerCall, callsInPrompt, isSubagent }: Prospect): number {
  const callsLeft = callsInPrompt + (isSubagent ? 0 : TUNING.laterCalls) + TUNING.laterCallsPerCall * past.calls;
  const expires = (past.expiries + 1) / (past.calls + TUNING.callsPerExpiry);
  // The next checkpoint is taken to come when as many tokens have piled up again.
  const isCaughtUp = growthPerCall / Math.max(1, asItIs.footprint.tokens - ifCut.footprint.tokens);
  return 1 / (1 / callsLeft + expires + isCaughtUp);
}

/** A longer lifetime is a bet of its own, which `lifetime.ts` weighs. So what it adds to a write is left out here. */
function costOfCall({ rates }: Prospect, { footprint, usage }: Option): number {
  return rates.costOf(billedUsage({ ...footprint, extension: 'none' }, usage.cacheRead, 0));
}

function costOfCarrying({ rates, asItIs }: Prospect, tokens: number): number {
  return rates.costOf(billedUsage({ ...asItIs.footprint, tokens }, tokens, 0));
}

/**
 * The expected cost of carrying a context that starts at `tokens` and grows, over a wait that averages `calls`.
 * If the context fills up before the wait ends, the client compacts, and it goes on from that smaller size.
 */
function ahead(prospect: Prospect, tokens: number, calls: number): number {
  const { rates, asItIs, growthPerCall, compactsAt } = prospect;
  const perToken = costOfCarrying(prospect, tokens) / Math.max(1, tokens);
  const ifNeverFull = (size: number): number => perToken * calls * (size + growthPerCall * calls);
  const chanceOfFilling = (size: number): number => Math.exp(-Math.max(0, compactsAt - size) / (growthPerCall * calls));

  const compacted = sizeAfterCompaction(asItIs.footprint);
  const rewrite = billedUsage({ ...asItIs.footprint, tokens: compacted }, cachedPreamble(asItIs.footprint), 0);
  const compaction = rates.costOf(summaryUsage(compactsAt)) + rates.costOf(rewrite);
  const ifFilled = compaction + ifNeverFull(compacted) - ifNeverFull(Math.max(tokens, compactsAt));
  return ifNeverFull(tokens) + chanceOfFilling(tokens) * ifFilled;
}

export function compare(prospect: Prospect): Comparison {
  const { rates, asItIs, ifCut, recentTokensLost } = prospect;
  const calls = callsUntilTheyMeet(prospect);
  const [before, after] = [promptTokens(asItIs.usage), promptTokens(ifCut.usage)];
  const now = costOfCall(prospect, asItIs);
  const nowIfCut = (share: number): number =>
    costOfCall(prospect, ifCut) + rates.costOf(refetchUsage(ifCut.footprint, recentTokensLost, share), after);
  return {
    withoutCut: now + ahead(prospect, before, calls),
    withCut: nowIfCut(TUNING.refetchShare) + ahead(prospect, after + TUNING.refetchShare * recentTokensLost, calls),
    calls,
    atRisk: nowIfCut(1) - now,
    savedPerCall: costOfCarrying(prospect, before) - costOfCarrying(prospect, after),
  };
}

/** The most that a bet on the calls to come may lose. A loss so far is no reason to go on losing by never cutting. */
export function stakeOf(
  past: { saved: number; spent: number },
  level: Level,
  rates: Rates,
  cache?: CacheTerms,
): number {
  const forPrices = rates.currency === 'list' ? TUNING.stakeAtListPrices : 1;
  const times = cache && !cache.markers ? TUNING.stakeWithoutMarkers : forPrices;
  return Math.max(0, past.saved) + times * LEVEL_TUNING[level].stake * past.spent;
}
