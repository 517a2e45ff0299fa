// What a call cost and saved. Every report prices its calls here, whether they come from the ledger or from transcripts.
import type { CallCosts, CallRecord } from '../../../shared/calls.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import { type CostModel, listPrices } from './cost-model.ts';
import { addUse, NO_USE, planCosts, type Unweighted } from './plan.ts';
import { type Catalog, type CostSplit, dollarsFor, splitCost, WEB_SEARCH_USD } from './prices.ts';

type Billed = Pick<CallRecord, 'model' | 'usage' | 'extraUsage' | 'priceFactor' | 'webSearches'>;
/** With no estimates, a call is its own baseline. */
export type Priceable = Billed & Partial<Pick<CallRecord, 'estimates'>>;

/** False for a call that was refused or never answered, which cost nothing and so saved nothing. */
export function wasBilled({ usage, extraUsage }: Pick<CallRecord, 'usage' | 'extraUsage'>): boolean {
  return promptTokens(usage) + usage.output > 0 || extraUsage.length > 0;
}

/** Undefined where any model that the call used has no price: a partial sum would pass for the whole. */
export function splitOfCall(call: Billed, costs: CostModel): CostSplit | undefined {
  const split = { reads: 0, writes: 0, output: 0 };
  if (!wasBilled(call)) return split;
  if (costs.currency === 'list') split.output = (call.webSearches ?? 0) * WEB_SEARCH_USD;
  for (const { model, usage } of [call, ...call.extraUsage]) {
    const price = costs.priceOf(model, promptTokens(usage));
    if (!price) return undefined;
    const part = splitCost(usage, price);
    split.reads += part.reads * call.priceFactor;
    split.writes += part.writes * call.priceFactor;
    split.output += part.output * call.priceFactor;
  }
  return split;
}

/** What each layer adds to the one before, and under `observe` what `auto` would have saved: a usage less another. */
function differencesOf(call: Priceable): Record<Saving, [Usage, Usage]> {
  const { usage } = call;
  const estimates = wasBilled(call) ? call.estimates : undefined;
  const { direct = usage, compressed = usage, cached = usage, auto = direct } = estimates ?? {};
  return {
    compression: [direct, compressed],
    lifetime: [compressed, cached],
    projection: [cached, usage],
    wouldSave: [direct, auto],
  };
}

type Saving = keyof CallCosts['savedByLayer'] | 'wouldSave';

/** At list prices. Null for an unpriced call. */
export function priceCall(call: Priceable, catalog: Catalog): CallCosts | null {
  const split = splitOfCall(call, listPrices(catalog));
  if (!split) return null;
  const dollars = (usage: Usage): number => (dollarsFor(call.model, usage, catalog) ?? 0) * call.priceFactor;
  const saved = ([before, after]: [Usage, Usage]): number => dollars(before) - dollars(after);
  const { compression, lifetime, projection, wouldSave } = differencesOf(call);
  const costUsd = split.reads + split.writes + split.output;
  const restore = wasBilled(call) && call.estimates?.restore;
  return {
    costUsd,
    baselineUsd: costUsd + saved([compression[0], call.usage]),
    split,
    savedByLayer: { compression: saved(compression), lifetime: saved(lifetime), projection: saved(projection) },
    wouldSaveUsd: saved(wouldSave),
    restoreUsd: restore ? dollars(restore) : 0,
  };
}

export type CallUse = Record<'used' | Saving, Unweighted>;

/** What a call used and saved of a plan whose cache writes have this weight. Undefined for an unpriced call. */
export function useOfCall(call: Priceable, catalog: Catalog, writeWeight: number): CallUse | undefined {
  const costs = planCosts({ write: writeWeight, read: 1, output: 1 }, catalog);
  const useOf = (billed: Billed): Unweighted | undefined => {
    const split = splitOfCall(billed, costs);
    return split && { written: split.writes, read: split.reads, output: split.output };
  };
  const used = useOf(call);
  if (!used) return undefined;
  const { model, priceFactor } = call;
  const alone = (usage: Usage): Unweighted => useOf({ model, priceFactor, usage, extraUsage: [] }) ?? NO_USE;
  const saved = ([before, after]: [Usage, Usage]): Unweighted =>
    before === after ? NO_USE : addUse(alone(before), alone(after), -1);
  const { compression, lifetime, projection, wouldSave } = differencesOf(call);
  return {
    used,
    compression: saved(compression),
    lifetime: saved(lifetime),
    projection: saved(projection),
    wouldSave: saved(wouldSave),
  };
}
