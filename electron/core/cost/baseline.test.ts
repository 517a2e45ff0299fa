import { expect, test } from 'vitest';
import { NO_USAGE, promptTokens } from '../../../shared/usage.ts';
import { estimate } from './baseline.ts';
import { CLAUDE_CACHE } from '../../clients/claude/wire/cache.ts';

const MINUTE = 60_000;
const NO_LAYERS = { compression: false, lifetime: false, projection: false };
const PROJECTED = { ...NO_LAYERS, projection: true };
const usage = (fields) => ({ ...NO_USAGE, output: 100, ...fields });

function footprint(tokens, more = {}): any {
  const sizes = { preambleTokens: 10_000, stableTokens: 12_000, tokens };
  return {
    at: 0,
    scope: 's',
    cache: CLAUDE_CACHE['5m'],
    extension: 'none',
    form: 'cut',
    anchor: '',
    stableKey: '',
    ...sizes,
    ...more,
  };
}

/** A minute after a call of 30K that stood for 100K, the client has added 2K. */
function seen({ sent = usage({ cacheRead: 30_000, cacheWrite5m: 2000 }), now = {}, before = {}, ...more }: any = {}) {
  return estimate({
    footprint: footprint(promptTokens(sent), { at: MINUTE, ...now }),
    usage: sent,
    last: { footprint: footprint(30_000, before), imagined: { direct: 100_000, compressed: 100_000 }, output: 60 },
    extends: true,
    layers: PROJECTED,
    hidden: 70_000,
    added: 2000,
    compressedAway: 0,
    refetched: 0,
    detour: false,
    compactsAt: 367_000,
    ...more,
  });
}

test('a request that Plateau left alone is its own baseline', () => {
  const sent = usage({ input: 7, cacheWrite5m: 32_000 });
  expect(seen({ sent, layers: NO_LAYERS }).estimates).toEqual({ direct: sent, compressed: sent, cached: sent });
});

test('on a warm cache, a direct client reads its whole history and writes what is new', () => {
  expect(seen().estimates.direct).toEqual(usage({ cacheRead: 100_000, cacheWrite5m: 2000 }));
});

test('after the cache has expired, it writes all of it', () => {
  const { estimates } = seen({ sent: usage({ cacheWrite5m: 32_000 }), now: { at: 6 * MINUTE } });
  expect(estimates.direct).toEqual(usage({ cacheWrite5m: 102_000 }));
});

test('the rewrite that a checkpoint causes is not charged to the direct client', () => {
  const sent = usage({ cacheRead: 10_000, cacheWrite5m: 15_000 });
  const { estimates, cacheMiss } = seen({ sent, now: { form: 'next' } });
  expect([estimates.direct, cacheMiss]).toEqual([usage({ cacheRead: 100_000, cacheWrite5m: 2000 }), false]);
});

test('a miss under a checkpoint counts against Plateau, and one without it against both', () => {
  const sent = usage({ cacheWrite5m: 32_000 });
  expect(seen({ sent })).toMatchObject({ cacheMiss: true, estimates: { direct: { cacheRead: 100_000 } } });
  expect(seen({ sent, layers: { ...NO_LAYERS, compression: true } }).estimates.direct.cacheRead).toBe(0);
});

test('what compression took out is in the direct which alone', () => {
  const { imagined } = seen({ layers: { ...PROJECTED, compression: true }, added: 2500, compressedAway: 500 });
  expect(imagined).toEqual({ direct: 102_500, compressed: 102_000 });
});

test('a call that only fetched again would not have been made, and its text would not have been added', () => {
  const { estimates, imagined } = seen({ detour: true, refetched: 2000 });
  expect([estimates.direct, imagined.direct]).toEqual([{ ...NO_USAGE, output: 40 }, 100_000]);
});

test('a pause that only the longer lifetime bridged is a saving of that layer', () => {
  const hour = { extension: 'all' };
  const sent = usage({ cacheRead: 30_000, cacheWrite1h: 2000 });
  const { estimates } = seen({
    sent,
    now: { ...hour, at: 20 * MINUTE },
    before: hour,
    layers: { ...PROJECTED, lifetime: true },
  });
  expect(estimates.cached).toEqual(usage({ cacheRead: 100_000, cacheWrite1h: 2000 }));
  expect(estimates.direct).toEqual(usage({ cacheWrite5m: 102_000 }));
});

test('a direct client compacts at its limit, and pays for the summary', () => {
  const { imagined, estimates } = seen({ compactsAt: 101_000 });
  expect(imagined.direct).toBe(25_000);
  expect(estimates.direct).toEqual(usage({ cacheRead: 110_000, cacheWrite5m: 15_000, output: 4100 }));
});

test('it then neither pays for the later, real summary nor starts anew after it', () => {
  expect(seen({ lateSummary: 'writes' })).toMatchObject({
    estimates: { direct: NO_USAGE },
    imagined: { direct: 100_000 },
  });
  const after = seen({ lateSummary: 'follows', extends: false, hidden: 0, sent: usage({ cacheWrite5m: 20_000 }) });
  expect(after.estimates.direct).toEqual(usage({ cacheRead: 100_000, cacheWrite5m: 2000 }));
});

test('a client with no cache pays plain input however it is sent', () => {
  expect(seen({ sent: usage({ input: 32_000 }) }).estimates.direct).toEqual(usage({ input: 102_000 }));
});
