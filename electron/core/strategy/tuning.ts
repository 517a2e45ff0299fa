// The numbers behind each level. docs/benchmarks.md says how they were chosen and what they give.
import type { Level } from '../../../shared/strategies.ts';
import type { CacheLifetime, Price } from '../../../shared/usage.ts';
import type { Budget } from '../projection/keep.ts';
import type { Policy } from './policy.ts';
import type { CacheTerms } from '../cost/cache.ts';

export interface Tuning {
  cutsMidLoop: boolean;
  /** A warm cut waits until carrying the removable tokens has cost this many times what the cut will. */
  patience: number;
  /** And the calls to come have to repay it this many times over. */
  margin: number;
  /** It may stake what has been saved so far, and this share of what the conversation has cost. */
  stake: number;
  /** Needs met for each thousand tokens, below which a passage is not worth its place. */
  worth: number;
  world: { least: number; most: number };
}

export const TUNINGS: Record<Level, Tuning> = {
  careful: {
    cutsMidLoop: false,
    patience: 1,
    margin: 1.5,
    stake: 0.03,
    worth: 0.25,
    world: { least: 8000, most: 32_000 },
  },
  balanced: {
    cutsMidLoop: true,
    patience: 0.55,
    margin: 1.3,
    stake: 0.045,
    worth: 0.8,
    world: { least: 4000, most: 20_000 },
  },
  aggressive: {
    cutsMidLoop: true,
    patience: 0.3,
    margin: 1,
    stake: 0.2,
    worth: 2,
    world: { least: 2000, most: 10_000 },
  },
};

/** The share of a rewrite that each call wins back at list prices. Where it is less, as on a plan, less is staked. */
const USUAL_REPAYMENT = 0.025;

/** A token in the world is written once and read this often. Fetching it again takes a call that writes, reads and says so much. */
const WORLD = { reads: 35, refetch: { written: 3000, read: 60_000, output: 100 } };
/** What carrying a token costs for each refetch's cost, at the list prices on the one-hour cache that `worth` was fitted to. */
const USUAL_CARRYING = 3.75 / 9500;

function carryingAgainstRefetch({ cacheRead, cacheWrite1h, output }: Price): number {
  const { reads, refetch } = WORLD;
  return (
    (cacheWrite1h + reads * cacheRead) /
    (refetch.written * cacheWrite1h + refetch.read * cacheRead + refetch.output * output)
  );
}

/** On the five-minute cache a write is cheaper, so more is worth keeping, and the next pause may bring a cut for free. */
export function tuningFor(level: Level, cache: CacheTerms | undefined, price: Price): Tuning {
  const tuning = TUNINGS[level];
  const lasts = cache && !cache.longer;
  const repayment = price.cacheRead / price[cache?.lifetime.billedAs ?? 'input'];
  const stake = tuning.stake * Math.min(1, repayment / USUAL_REPAYMENT);
  return lasts
    ? { ...tuning, stake, worth: (tuning.worth * carryingAgainstRefetch(price)) / USUAL_CARRYING }
    : { ...tuning, stake, worth: tuning.worth * 0.35, patience: tuning.patience * 1.9 };
}

export function budgetFor({ strategy, level, ceiling, worldBudget }: Policy, compactsAt: number): Budget {
  const usual = strategy === 'auto' ? TUNINGS[level].world.least : 12_000;
  const recent = worldBudget?.tokens ?? Math.min(usual, (ceiling ?? Infinity) / 4);
  return { pinned: worldBudget?.adaptive === false ? 0 : compactsAt * 0.4, inHand: 2 * recent, recent, rounds: 20 };
}

export const PROJECT_CEILING = 100_000;
