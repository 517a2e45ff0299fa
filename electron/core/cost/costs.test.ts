import { listPrices, ratesFor } from './cost-model.ts';
import { planCosts } from './plan.ts';
import { LISTED } from '../../models/catalog.ts';
import { expect, test } from 'vitest';
import { NO_USAGE } from '../../../shared/usage.ts';
import { priceCall } from './costs.ts';
import { dollarsFor, priceOf } from './prices.ts';

const MILLION_OF_EACH = { input: 1e6, cacheRead: 1e6, cacheWrite5m: 1e6, cacheWrite1h: 1e6, output: 1e6 };
const reading = (cacheRead: number) => ({ ...NO_USAGE, cacheRead });
const call = (usage, estimates = {}) => ({
  model: 'claude-opus-5-6',
  usage,
  extraUsage: [],
  priceFactor: 1,
  estimates: { direct: usage, compressed: usage, cached: usage, ...estimates },
});

test('each kind of token has its own price', () => {
  expect(dollarsFor('claude-opus-5-6', MILLION_OF_EACH, LISTED)).toBeCloseTo(4 + 0.2 + 5 + 8 + 20);
});

test('a dated id is the same model, and a longer name is not', () => {
  expect(priceOf('claude-haiku-4-5-20251001', LISTED)?.input).toBe(1);
  expect(['claude-opus-5-7', 'claude-opus-5-6-turbo', 'constructor'].map((model) => priceOf(model, LISTED))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('a long prompt on Haiku 5.5 is dearer throughout', () => {
  expect([100_000, 100_001].map((prompt) => priceOf('claude-haiku-5-5', LISTED, prompt)?.output)).toEqual([0.5, 2.5]);
});

test("the layers' savings sum to the whole, and a loss is negative", () => {
  const { costUsd, baselineUsd, savedByLayer } = priceCall(
    call(reading(5e6), { direct: reading(4e6), compressed: reading(3e6), cached: reading(3e6) }),
    LISTED,
  );
  expect(baselineUsd - costUsd).toBeCloseTo(-0.2);
  expect(savedByLayer).toEqual({ compression: expect.closeTo(0.2), lifetime: 0, projection: expect.closeTo(-0.4) });
});

test('a call is unpriced if any model that it used is', () => {
  expect(
    priceCall({ ...call(reading(1)), extraUsage: [{ model: 'new-advisor', usage: reading(1) }] }, LISTED),
  ).toBeNull();
});

test('past 272K tokens, an OpenAI model pays double for input and half as much again for output', () => {
  const costOf = (input) => dollarsFor('gpt-6.3-astra', { ...reading(0), input, output: 1000 }, LISTED);
  expect([costOf(272_000), costOf(272_001)]).toEqual([expect.closeTo(2.176 + 0.04), expect.closeTo(4.352 + 0.06)]);
});

test('decisions about a model with no price are worded in tokens, on a key and on a plan', () => {
  for (const costs of [listPrices(LISTED), planCosts({ read: 0.1, write: 1, output: 5 }, LISTED)]) {
    const rates = ratesFor(costs, 'a-local-model');
    expect(rates.describe(rates.costOf(reading(200_000)))).toBe("20K input tokens' worth");
  }
});
