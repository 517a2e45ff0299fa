import { expect, test } from 'vitest';
import { billedUsage } from '../cost/cache.ts';
import { ratesFor } from '../cost/cost-model.ts';
import { compare, stakeOf } from './compare.ts';
import { decide } from './decide.ts';

const LIST = { input: 4, cacheRead: 0.2, cacheWrite5m: 5, cacheWrite1h: 8, output: 20 };
const MARKERS = { lifetime: { ms: 300_000, billedAs: 'cacheWrite5m' }, markers: { lookback: 20 } };

/** A context of `from` tokens, of which the cache holds `read`, and which a cut would bring down to `to`. */
function prospect({
  from = 200_000,
  to = 50_000,
  read = from,
  kept = 20_000,
  price = LIST,
  cache = MARKERS,
  ...more
}: any = {}) {
  const option = (tokens, cached) => {
    const footprint: any = { cache, extension: 'none', tokens, preambleTokens: 20_000, stableTokens: 20_000 };
    return { footprint, usage: billedUsage(footprint, cached, 0) };
  };
  return {
    rates: ratesFor({ currency: 'list', priceOf: () => price, describe: (usd) => `$${usd.toFixed(2)}` }, 'model'),
    asItIs: option(from, read),
    ifCut: option(to, Math.min(read, kept)),
    recentTokensLost: 10_000,
    past: { calls: 100, expiries: 0, spent: 20, saved: 0 },
    growthPerCall: 1500,
    compactsAt: 967_000,
    callsInPrompt: 10,
    isSubagent: false,
    ...more,
  };
}

function decisionOn(options = {}, guards = {}) {
  const facts = prospect(options);
  const [contextTokens, after] = [facts.asItIs.footprint.tokens, facts.ifCut.footprint.tokens];
  return decide({
    ...({ strategy: 'auto', changed: 'nothing', ceiling: Infinity, ...guards } as any),
    contextTokens,
    removedTokens: contextTokens - after,
    cacheIsCold: facts.asItIs.usage.cacheRead === 0,
    comparison: compare(facts),
    stake: stakeOf(facts.past, 'balanced', facts.rates),
    describe: facts.rates.describe,
  });
}
const reasonFor = (options?, guards?) => decisionOn(options, guards).reason;

test('both sides are this call, the refetches and the carrying, worked out by hand', () => {
  const calls = 1 / (1 / (10 + 25 + 25) + 1 / 300 + 1500 / 150_000);
  const carrying = (tokens) => (0.2 * calls * (tokens + 1500 * calls)) / 1e6;
  const refetch = (back) => (0.2 * 50_000 + 20 * 100 + 5 * back) / 1e6;
  const [now, nowIfCut] = [0.04, (0.2 * 20_000 + 5 * 30_000) / 1e6];
  expect(compare(prospect())).toEqual({
    calls: expect.closeTo(calls),
    withoutCut: expect.closeTo(now + carrying(200_000), 4),
    withCut: expect.closeTo(nowIfCut + refetch(2000) + carrying(52_000), 4),
    atRisk: expect.closeTo(nowIfCut + refetch(10_000) - now, 4),
    savedPerCall: expect.closeTo(0.03, 4),
  });
});

test('a decision gives both sides', () => {
  expect(decisionOn()).toEqual({
    action: 'cut',
    reason: 'pays',
    detail: 'Over the next 35 calls: about $0.86 with a cut of 150K tokens, and $1.71 without.',
  });
});

test('a cut that does not pay on a warm cache does on a cold one', () => {
  const small = { from: 70_000 };
  expect([reasonFor(small), reasonFor({ ...small, read: 0 })]).toEqual(['not-yet', 'cold-cache']);
});

test('where reads are nearly free, or the cache often expires, a warm cut waits', () => {
  expect(reasonFor({ from: 150_000 })).toBe('pays');
  expect(reasonFor({ from: 150_000, price: { ...LIST, cacheRead: 0.04 } })).toBe('not-yet');
  expect(reasonFor({ from: 150_000, past: { calls: 100, expiries: 60, spent: 20, saved: 0 } })).toBe('not-yet');
});

test('with no markers, a cut pays for the preamble again', () => {
  const cache = { lifetime: { ms: 1_800_000, billedAs: 'input' } };
  expect(compare(prospect({ cache, kept: 0 })).atRisk).toBeCloseTo((4 * 60_000 + 0.2 * 50_000 + 2000) / 1e6 - 0.04, 4);
});

test("a cut that leaves much loses to the client's own compaction, if that is near", () => {
  const large = { from: 360_000, to: 200_000, kept: 180_000 };
  expect([reasonFor(large), reasonFor({ ...large, compactsAt: 367_000 })]).toEqual(['pays', 'not-yet']);
});

test('a young conversation stakes little, and one that has saved stakes that too', () => {
  const past = { calls: 100, expiries: 0, spent: 2, saved: 0 };
  expect([reasonFor({ past }), reasonFor({ past: { ...past, saved: 1 } })]).toEqual(['too-risky', 'pays']);
});

test('a price of zero gives no cut, and no figure that is not a number', () => {
  const free = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 };
  expect(decisionOn({ price: free })).toMatchObject({
    action: 'hold',
    detail: expect.stringMatching(/\$0\.00.*\$0\.00/),
  });
});

test('the guards come before the cost', () => {
  const wait = { action: 'hold', reason: 'guard', detail: '' };
  expect([reasonFor({}, { obstacle: wait }), reasonFor({}, { badMoment: wait })]).toEqual(['guard', 'guard']);
  expect(reasonFor({ from: 60_000 }, { defect: 'files-deleted' })).toBe('files-deleted');
  expect(decisionOn({}, { defect: 'auto-mode', obstacle: wait }).action).toBe('restore');
});
