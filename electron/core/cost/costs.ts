import type { CallCosts, CallRecord } from '../../../shared/calls.ts';
import type { Price, Usage } from '../../../shared/usage.ts';
import { promptTokens } from '../../../shared/usage.ts';
import { addUse, NO_USE, type Unweighted, unweighted } from './plan.ts';
import { dollarsFor, priceOf, splitCost, WEB_SEARCH_USD } from './prices.ts';

type Priceable = Pick<CallRecord, 'model' | 'usage' | 'extraUsage' | 'priceFactor' | 'estimates' | 'webSearches'>;

/** What a call used of a plan, what it saved, and under `observe` what `auto` would have. */
export function useOfCall(
  call: Priceable,
  ownPrices: Readonly<Record<string, Price>>,
): Record<'used' | 'saved' | 'would_save', Unweighted> {
  const of = (usage: Usage, model = call.model): Unweighted =>
    addUse(NO_USE, unweighted(model, usage, ownPrices), call.priceFactor);
  const { direct, auto = direct } = call.estimates;
  return {
    used: call.extraUsage.reduce((sum, { model, usage }) => addUse(sum, of(usage, model)), of(call.usage)),
    saved: addUse(of(direct), of(call.usage), -1),
    would_save: addUse(of(direct), of(auto), -1),
  };
}

/** Null where any model that the call used has no price: a partial sum would pass for the whole. */
export function priceCall(call: Priceable, ownPrices: Readonly<Record<string, Price>> = {}): CallCosts | null {
  const split = { reads: 0, writes: 0, output: (call.webSearches ?? 0) * WEB_SEARCH_USD };
  for (const { model, usage } of [call, ...call.extraUsage]) {
    const price = priceOf(model, ownPrices, promptTokens(usage));
    if (!price) return null;
    const part = splitCost(usage, price);
    split.reads += part.reads * call.priceFactor;
    split.writes += part.writes * call.priceFactor;
    split.output += part.output * call.priceFactor;
  }
  const dollars = (usage: Usage): number => (dollarsFor(call.model, usage, ownPrices) ?? 0) * call.priceFactor;
  const { direct, compressed, cached, auto, restore } = call.estimates;
  const costUsd = split.reads + split.writes + split.output;
  return {
    costUsd,
    baselineUsd: costUsd + (dollars(direct) - dollars(call.usage)),
    split,
    savedByLayer: {
      compression: dollars(direct) - dollars(compressed),
      lifetime: dollars(compressed) - dollars(cached),
      projection: dollars(cached) - dollars(call.usage),
    },
    wouldSaveUsd: auto ? dollars(direct) - dollars(auto) : 0,
    restoreUsd: restore ? dollars(restore) : 0,
  };
}
