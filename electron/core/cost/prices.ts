import type { Price, Usage } from '../../../shared/usage.ts';
import { promptTokens } from '../../../shared/usage.ts';

export const PRICES_AS_OF = '2026-12-25';

interface ListedModel {
  price: Price;
  window: number;
  /** A dearer price for the whole request once its prompt passes `above` tokens. */
  longPrompt?: { above: number; price: Price };
}

function priced(input: number, cacheRead: number): Price {
  return { input, cacheRead, cacheWrite5m: input * 1.25, cacheWrite1h: input * 2, output: input * 5 };
}

export const WEB_SEARCH_USD = 0.01;
export const SMALL_WINDOW = 200_000;
export const LARGE_WINDOW = 1_000_000;

const FAMILIES: [ids: string[], model: ListedModel][] = [
  [['fable-5-2', 'mythos-5-2'], { price: priced(8, 0.2), window: LARGE_WINDOW }],
  [['fable-5-1', 'mythos-5-1'], { price: priced(10, 0.25), window: LARGE_WINDOW }],
  [['fable-5', 'mythos-5'], { price: priced(10, 1), window: LARGE_WINDOW }],
  [['opus-5-6', 'opus-5-5'], { price: priced(4, 0.2), window: LARGE_WINDOW }],
  [['opus-5', 'opus-4-8', 'opus-4-7', 'opus-4-6'], { price: priced(5, 0.5), window: LARGE_WINDOW }],
  [['opus-4-5'], { price: priced(5, 0.5), window: SMALL_WINDOW }],
  [['opus-4-1', 'opus-4'], { price: priced(15, 1.5), window: SMALL_WINDOW }],
  [['sonnet-5-6', 'sonnet-5-5'], { price: priced(2, 0.1), window: LARGE_WINDOW }],
  [['sonnet-5'], { price: priced(2, 0.2), window: LARGE_WINDOW }],
  [['sonnet-4-6'], { price: priced(3, 0.3), window: LARGE_WINDOW }],
  [['sonnet-4-5', 'sonnet-4'], { price: priced(3, 0.3), window: SMALL_WINDOW }],
  [
    ['haiku-5-5'],
    { price: priced(0.1, 0.01), window: LARGE_WINDOW, longPrompt: { above: 100_000, price: priced(0.5, 0.05) } },
  ],
  [['haiku-4-5'], { price: priced(1, 0.1), window: SMALL_WINDOW }],
];

function openai(input: number, cacheRead: number, write: number, output: number, window = 872_000): ListedModel {
  const price = (inputs: number, outputs: number): Price => ({
    input: input * inputs,
    cacheRead: cacheRead * inputs,
    cacheWrite5m: write * inputs,
    cacheWrite1h: write * inputs,
    output: output * outputs,
  });
  return { price: price(1, 1), window, longPrompt: { above: 272_000, price: price(2, 1.5) } };
}

export const LISTED_MODELS: ReadonlyMap<string, ListedModel> = new Map([
  ...FAMILIES.flatMap(([ids, model]) => ids.map((id) => [`claude-${id}`, model] as const)),
  ['gpt-6.3-astra', openai(8, 0.4, 10, 40)],
  ['gpt-6.2-sol', openai(2, 0.1, 2.5, 10)],
  ['gpt-6.1-terra', openai(1, 0.05, 1.25, 5)],
  ['gpt-6-astra', openai(10, 1, 12.5, 50)],
  ['gpt-6-sol', openai(2, 0.2, 2.5, 10)],
  ['gpt-6-luna', openai(0.1, 0.01, 0.125, 0.5)],
  ['gpt-5.6-sol', openai(4, 0.4, 5, 20)],
  ['gpt-5.6-terra', openai(2, 0.2, 2.5, 12)],
  ['gpt-5.6-luna', openai(0.2, 0.02, 0.25, 1.2)],
  ['gpt-5.5', openai(5, 0.5, 5, 30, 272_000)],
  ['gpt-5.4', openai(2.5, 0.25, 2.5, 15)],
]);

/** A snapshot date or the client's `[1m]` names the same model. Nothing else does: a prefix match would misprice new ones. */
export function baseModelId(model: string): string {
  return model.replace(/\[1m\]$/, '').replace(/-\d{8}$/, '');
}

/** Undefined for a model that neither the user nor the list prices. */
export function priceOf(model: string, ownPrices: Readonly<Record<string, Price>> = {}, prompt = 0): Price | undefined {
  const id = baseModelId(model);
  const own = [model, id].find((name) => Object.hasOwn(ownPrices, name));
  const price = own === undefined ? LISTED_MODELS.get(id)?.price : ownPrices[own];
  const tier = price && secondTierOf(id, price);
  return tier && prompt > tier.above ? tier.price : price;
}

/** The dearer price for long prompts. With the user's own price it stays, in the same proportion. */
export function secondTierOf(model: string, price: Price): ListedModel['longPrompt'] {
  const listed = LISTED_MODELS.get(baseModelId(model));
  const tier = listed?.longPrompt;
  if (!tier || price === listed.price) return tier;
  const rates = (Object.keys(price) as (keyof Price)[]).map((rate) => [
    rate,
    (price[rate] / listed.price[rate]) * tier.price[rate],
  ]);
  return { above: tier.above, price: Object.fromEntries(rates) as Price };
}

/** Undefined for a model that is not in the list. */
export function windowOf(model: string): number | undefined {
  return LISTED_MODELS.get(baseModelId(model))?.window;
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

export function dollarsFor(
  model: string,
  usage: Usage,
  ownPrices?: Readonly<Record<string, Price>>,
): number | undefined {
  const price = priceOf(model, ownPrices, promptTokens(usage));
  return price && dollarsAt(usage, price);
}
