// Anthropic's models, in dollars per million tokens.
import type { Price } from '../../shared/usage.ts';
import type { ListedModel } from '../core/cost/prices.ts';

function priced(input: number, cacheRead: number): Price {
  return { input, cacheRead, cacheWrite5m: input * 1.25, cacheWrite1h: input * 2, output: input * 5 };
}

export const SMALL_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;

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

export const ANTHROPIC_MODELS: Readonly<Record<string, ListedModel>> = Object.fromEntries(
  FAMILIES.flatMap(([ids, model]) => ids.map((id) => [`claude-${id}`, model])),
);

/** Sizes are estimated for the tokenizer of Claude 4.7 and later. Earlier models make fewer tokens of the same text. */
export function anthropicScale(model: string): number {
  return /claude-3|-4(-[0-6])?(-\d{8})?(\[1m\])?$/.test(model) ? 0.77 : 1;
}
