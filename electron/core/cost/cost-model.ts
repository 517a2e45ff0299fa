// All that is particular to a way of paying. Whatever decides or reports asks this what tokens cost.
import type { Currency } from '../../../shared/plan.ts';
import { type Price, promptTokens, type Usage } from '../../../shared/usage.ts';
import { dollarsAt, priceOf } from './prices.ts';

export interface CostModel {
  currency: Currency;
  /** The rates for a prompt of this size. Undefined for a model with no price. */
  priceOf(model: string, prompt: number): Price | undefined;
  /** An amount in the user's terms, for a sentence. */
  describe(amount: number): string;
}

export function listPrices(ownPrices: Readonly<Record<string, Price>> = {}): CostModel {
  return {
    currency: 'list',
    priceOf: (model, prompt) => priceOf(model, ownPrices, prompt),
    describe: (dollars) => `$${dollars.toFixed(2)}`,
  };
}

/** For decisions about a model with no price. Only the proportions matter, and it never reaches the ledger. */
const USUAL_MODEL = 'claude-sonnet-4-6';

/** One model's costs, for decisions: they need an answer also where the ledger would show none. */
export interface Rates {
  currency: Currency;
  at(prompt: number): Price;
  /** `prompt` picks the price tier where the usage is a sum of calls. */
  costOf(usage: Usage, prompt?: number): number;
  describe(this: void, amount: number): string;
}

export function ratesFor(costs: CostModel, model: string): Rates {
  const at = (prompt: number): Price => {
    const price = costs.priceOf(model, prompt) ?? costs.priceOf(USUAL_MODEL, prompt);
    if (!price) throw new Error('the price list lacks its usual model');
    return price;
  };
  return {
    currency: costs.currency,
    at,
    costOf: (usage, prompt = promptTokens(usage)) => dollarsAt(usage, at(prompt)),
    describe: (sum) => costs.describe(sum),
  };
}
