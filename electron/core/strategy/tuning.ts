// Every number behind the choice of when to cut and what to keep. docs/benchmarks.md says how they were chosen.
import type { Level } from '../../../shared/strategies.ts';
import type { Budget } from '../projection/keep.ts';
import type { Policy } from './policy.ts';

interface LevelTuning {
  /** A cut may put at risk what the conversation has saved so far, and this share of what it has cost. */
  stake: number;
  /** Tokens of recent results that stay in view. */
  recentTokens: number;
  /** Whether a warm cache may be cut inside a tool loop, and not only at a prompt. */
  cutsMidLoop: boolean;
}

export const LEVEL_TUNING: Record<Level, LevelTuning> = {
  careful: { stake: 0.01, recentTokens: 12_000, cutsMidLoop: false },
  balanced: { stake: 0.02, recentTokens: 2000, cutsMidLoop: true },
  aggressive: { stake: 0.05, recentTokens: 1000, cutsMidLoop: true },
};

export const TUNING = {
  /** A conversation is expected to go on for this many calls after its current prompt. */
  laterCalls: 25,
  /** And for this many more for each call so far, since one that has run long tends to run longer. */
  laterCallsPerCall: 0.25,
  /** A conversation starts out as if its cache had expired once in this many calls. Its own record soon outweighs that. */
  callsPerExpiry: 200,
  /** After a cut, the agent is expected to spend this many calls on fetching things again. */
  refetchCalls: 1,
  /** And to bring back this share of what it had used recently. */
  refetchShare: 0.2,
  /** "Recently" means within this many rounds. What the agent has fetched again stays in view for as long. */
  recentRounds: 20,
  /** The longer cache lifetime covers the whole request once the user pauses as often as once in this many calls. */
  callsPerPause: 15,
  /** List prices are known, where a plan's weights are only estimated. So the stake is this many times larger. */
  stakeAtListPrices: 1.5,
  /** Where a cache has no markers, a cut can count on nothing staying cached. No cut is cheap, so the stake is this many times larger. */
  stakeWithoutMarkers: 10,
};

/** `project` and `constant` cut whether or not it pays, so they keep more in view than `auto` does. */
const FORCED_RECENT_TOKENS = 12_000;
/** Several subagents often report at once, and the agent needs all their reports together. */
const IN_HAND_TOKENS = 16_000;
export const PROJECT_CEILING = 100_000;

export function budgetFor({ strategy, level, ceiling, worldBudget }: Policy, compactsAt: number): Budget {
  const usual = strategy === 'auto' ? LEVEL_TUNING[level].recentTokens : FORCED_RECENT_TOKENS;
  // What stays has to leave room to work, under a low ceiling and beside many pins.
  const recent = worldBudget?.tokens ?? Math.min(usual, (ceiling ?? Infinity) / 4);
  const pinned = worldBudget?.adaptive === false ? 0 : compactsAt * 0.4;
  const inHand = worldBudget || ceiling ? 4 * recent : Math.max(IN_HAND_TOKENS, 4 * recent);
  return { pinned, inHand, recent, rounds: TUNING.recentRounds };
}
