// All that is particular to a way of paying. Whatever decides or reports asks this what tokens cost.
import { formatTokens } from '../../../shared/format.ts';
import type { Currency } from '../../../shared/plan.ts';
import { type Price, promptTokens, type Usage } from '../../../shared/usage.ts';
import { type Catalog, dollarsAt, priceOf } from './prices.ts';

export interface CostModel {
  currency: Currency;
  /** The rates for a prompt of this size. For a model with no price, undefined or else those of `standIn`. */
  priceOf(model: string, prompt: number, standIn?: Price): Price | undefined;
  /** An amount in the user's terms, for a sentence. */
  describe(amount: number): string;
}

export function listPrices(catalog: Catalog): CostModel {
  return {
    currency: 'list',
    priceOf: (model, prompt, standIn) => priceOf(model, catalog, prompt) ?? standIn,
    describe: (dollars) => `$${dollars.toFixed(2)}`,
  };
}

/** Typical prices, for decisions about a model with no price. Only the proportions matter, and no dollars are shown. */
const STAND_IN: Price = { input: 3, cacheRead: 0.3, cacheWrite5m: 3.75, cacheWrite1h: 6, output: 15 };

function inInputTokens(amount: number): string {
  return `${formatTokens(Math.round((Math.abs(amount) / STAND_IN.input) * 1e6))} input tokens' worth`;
}

/** One model's costs, for decisions: they need an answer also where the ledger would show none. */
export interface Rates {
  currency: Currency;
  at(prompt: number): Price;
  /** `prompt` picks the price tier where the usage is a sum of calls. */
  costOf(usage: Usage, prompt?: number): number;
  describe(this: void, amount: number): string;
}

export function ratesFor(costs: CostModel, model: string): Rates {
  const at = (prompt: number): Price => costs.priceOf(model, prompt, STAND_IN) ?? STAND_IN;
  return {
    currency: costs.currency,
    at,
    costOf: (usage, prompt = promptTokens(usage)) => dollarsAt(usage, at(prompt)),
    describe: costs.priceOf(model, 0) ? (sum) => costs.describe(sum) : inInputTokens,
  };
}
