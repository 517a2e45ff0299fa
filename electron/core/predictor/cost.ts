// From a number of calls to dollars.
import { NO_USAGE, type Usage } from '../../../shared/usage.ts';
import { type CostModel, ratesFor } from '../cost/cost-model.ts';

/** Medians over real prompts. */
export interface TypicalTokens {
  /** The context of a session's first call. */
  opening: number;
  addedPerCall: number;
  outputPerCall: number;
}

/** Dollars through the engine over dollars direct, as replayed, by the prompt's starting context and then its calls. */
export type CostRatios = number[][];

/** The least value of each row and column of the ratios. */
export const CONTEXT_BANDS = [0, 60_000, 150_000];
export const CALL_BANDS = [1, 5, 20, 50];

export function bandOf(bands: readonly number[], value: number): number {
  return Math.max(
    0,
    bands.findLastIndex((least) => value >= least),
  );
}

export interface Work {
  model: string;
  calls: number;
  /** Undefined for a new session, whose first call has to fill the cache. */
  cachedContext: number | undefined;
}

/** With the five-minute cache of an API key, kept warm from call to call. */
export function directCost(work: Work, tokens: TypicalTokens, costs: CostModel): number {
  const rates = ratesFor(costs, work.model);
  let context = work.cachedContext ?? 0;
  let dollars = 0;
  for (let call = 0; call < work.calls; call++) {
    const added = context === 0 ? tokens.opening : tokens.addedPerCall;
    const usage: Usage = { ...NO_USAGE, cacheRead: context, cacheWrite5m: added, output: tokens.outputPerCall };
    dollars += rates.costOf(usage);
    context += added;
  }
  return dollars;
}

export function costRatio({ calls, cachedContext = 0 }: Work, ratios: CostRatios): number {
  return ratios[bandOf(CONTEXT_BANDS, cachedContext)]?.[bandOf(CALL_BANDS, calls)] ?? 1;
}
