// OpenAI's models, in dollars per million tokens.
import type { Price } from '../../shared/usage.ts';
import type { ListedModel } from '../core/cost/prices.ts';

/** Past this many tokens, the whole request pays double for input and half as much again for output. */
const LONG_PROMPT = 272_000;
/** The most that Codex's own list of models allows. */
const WINDOW = 872_000;

/** Codex asks for only one cache lifetime, so both kinds of write have its price. */
function listed(input: number, cacheRead: number, cacheWrite: number, output: number, window = WINDOW): ListedModel {
  const price = (inputs: number, outputs: number): Price => ({
    input: input * inputs,
    cacheRead: cacheRead * inputs,
    cacheWrite5m: cacheWrite * inputs,
    cacheWrite1h: cacheWrite * inputs,
    output: output * outputs,
  });
  return { price: price(1, 1), window, longPrompt: { above: LONG_PROMPT, price: price(2, 1.5) } };
}

export const OPENAI_MODELS: Readonly<Record<string, ListedModel>> = {
  'gpt-6.3-astra': listed(8, 0.4, 10, 40),
  'gpt-6.2-sol': listed(2, 0.1, 2.5, 10),
  'gpt-6.1-terra': listed(1, 0.05, 1.25, 5),
  'gpt-6-astra': listed(10, 1, 12.5, 50),
  'gpt-6-sol': listed(2, 0.2, 2.5, 10),
  'gpt-6-luna': listed(0.1, 0.01, 0.125, 0.5),
  'gpt-5.6-sol': listed(4, 0.4, 5, 20),
  'gpt-5.6-terra': listed(2, 0.2, 2.5, 12),
  'gpt-5.6-luna': listed(0.2, 0.02, 0.25, 1.2),
  'gpt-5.5': listed(5, 0.5, 5, 30, 272_000),
  'gpt-5.4': listed(2.5, 0.25, 2.5, 15),
};

/** Real tokens for each estimated one. Fitted to public rollouts. */
export const OPENAI_SCALE = 0.65;
