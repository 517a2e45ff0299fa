import type { Price, Usage } from '../../../shared/usage.ts';
import { promptTokens } from '../../../shared/usage.ts';

export interface ListedModel {
  price: Price;
  /** The most tokens that the API takes. */
  window: number;
  /** A dearer price for the whole request once its prompt passes `above` tokens. */
  longPrompt?: { above: number; price: Price };
}

/** What is known of models, by their ids. It is plain data, since it crosses between processes. */
export interface Catalog {
  listed: Readonly<Record<string, ListedModel>>;
  /** The user's own prices, which come first. */
  own: Readonly<Record<string, Price>>;
}

export const WEB_SEARCH_USD = 0.01;

/** A snapshot date or the client's `[1m]` names the same model. Nothing else does: a prefix match would misprice new ones. */
export function baseModelId(model: string): string {
  return model.replace(/\[1m\]$/, '').replace(/-\d{8}$/, '');
}

export function listingOf(model: string, { listed }: Catalog): ListedModel | undefined {
  const id = baseModelId(model);
  return Object.hasOwn(listed, id) ? listed[id] : undefined;
}

/** Undefined for a model that neither the user nor the list prices. */
export function priceOf(model: string, catalog: Catalog, prompt = 0): Price | undefined {
  const listed = listingOf(model, catalog);
  const own = [model, baseModelId(model)].find((name) => Object.hasOwn(catalog.own, name));
  const price = own === undefined ? listed?.price : catalog.own[own];
  const tier = price && secondTierOf(listed, price);
  return tier && prompt > tier.above ? tier.price : price;
}

/** The dearer price for long prompts. With the user's own price it stays, in the same proportion. */
export function secondTierOf(listed: ListedModel | undefined, price: Price): ListedModel['longPrompt'] {
  const tier = listed?.longPrompt;
  if (!tier || price === listed.price) return tier;
  const rates = (Object.keys(price) as (keyof Price)[]).map((rate) => [
    rate,
    (price[rate] / listed.price[rate]) * tier.price[rate],
  ]);
  return { above: tier.above, price: Object.fromEntries(rates) as Price };
}

export interface CostSplit {
  reads: number;
  writes: number;
  output: number;
}

export function splitCost(usage: Usage, price: Price): CostSplit {
  const writes =
    usage.input * price.input + usage.cacheWrite5m * price.cacheWrite5m + usage.cacheWrite1h * price.cacheWrite1h;
  return {
    reads: (usage.cacheRead * price.cacheRead) / 1e6,
    writes: writes / 1e6,
    output: (usage.output * price.output) / 1e6,
  };
}

export function dollarsAt(usage: Usage, price: Price): number {
  const { reads, writes, output } = splitCost(usage, price);
  return reads + writes + output;
}

export function dollarsFor(model: string, usage: Usage, catalog: Catalog): number | undefined {
  const price = priceOf(model, catalog, promptTokens(usage));
  return price && dollarsAt(usage, price);
}
