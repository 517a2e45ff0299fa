import { expect, test } from 'vitest';
import { decide, hold } from './decide.ts';
import { chooseExtension } from './lifetime.ts';
import { TUNINGS } from './tuning.ts';

const RIPE = {
  strategy: 'auto',
  tuning: TUNINGS.balanced,
  changed: 'nothing',
  fullHistoryFits: true,
  midLoop: true,
  readingRounds: 0,
  contextTokens: 90_000,
  ceiling: 200_000,
  compactsAt: 367_000,
  growthPerCall: 5000,
  rent: 1,
  spent: 5,
  saved: 0,
  callsToCome: () => 60,
  describe: String,
  compactCommand: '/compact',
};
const PROSPECT = { removedTokens: 60_000, upfront: 0.15, savingPerCall: 0.012, cacheIsCold: false };
const LONG = { keepsCalls: true, growthPerCall: 500 };
const SLOW = { savingPerCall: 0.0035 };
const COLD = { upfront: -0.3, cacheIsCold: true };

test.each([
  ['cut pays', {}, {}],
  ['hold not-yet', { rent: 0.01 }, {}],
  ['cut pays', { rent: 0.01, growthPerCall: 500 }, {}],
  ['hold losing', { hasCut: true, saved: -3, rent: 0.2 }, {}],
  ['cut pays', { hasCut: true, saved: -3 }, {}],
  ['hold client-compacts', { contextTokens: 330_000, ceiling: Infinity }, {}],
  ['cut pays', LONG, SLOW],
  ['hold client-compacts', { ...LONG, hasFilledContext: true }, SLOW],
  ['cut pays', { ...LONG, hasFilledContext: true }, {}],
  ['cut cold-cache', { ...LONG, hasFilledContext: true }, COLD],
  ['hold ends-too-soon', { callsToCome: () => 5 }, {}],
  ['hold still-reading', { readingRounds: 10 }, {}],
  ['cut pays', { readingRounds: 30 }, {}],
  ['hold too-risky', { spent: 0.5 }, {}],
  ['hold little-to-fold', {}, { ...COLD, removedTokens: 2000 }],
  ['cut cold-cache', { rent: 0, spent: 0 }, COLD],
  ['cut ceiling', { rent: 0, contextTokens: 210_000 }, {}],
  ['hold refused-before', { obstacle: hold('refused-before', ''), contextTokens: 210_000 }, COLD],
  ['hold waiting-for-prompt', { tuning: TUNINGS.careful }, {}],
  ['cut pays', { tuning: TUNINGS.careful, midLoop: false }, {}],
  ['cut cold-cache', { tuning: TUNINGS.careful }, COLD],
  ['cut asked', { strategy: 'project', rent: 0 }, { removedTokens: 10 }],
  ['hold under-ceiling', { strategy: 'project', projectedUnder: 'project' }, COLD],
  ['cut constant', { strategy: 'constant', rent: 0 }, {}],
  ['pass compress-only', { strategy: 'compress', changed: 'compressed' }, COLD],
  ['pass untouched', { strategy: 'observe' }, COLD],
  ['restore switched-off', { strategy: 'off', changed: 'compressed' }, {}],
  ['restore switched-off', { strategy: 'compress', changed: 'projected' }, {}],
  ['hold too-large-to-restore', { strategy: 'off', changed: 'projected', fullHistoryFits: false }, {}],
])('decides "%s" (case %#)', (expected, situation, prospect) => {
  const { action, reason } = decide({ ...RIPE, ...situation }, { ...PROSPECT, ...prospect });
  expect(`${action} ${reason}`).toBe(expected);
});

test('the cache reaches further only for someone who pauses, and only once it has expired anyway', () => {
  const paused = { calls: 40, pauses: 1, gapMs: 600_000, projecting: true, affords: () => true };
  expect(chooseExtension('none', { ...paused, pauses: 0, gapMs: 9_000_000 })).toBe('none');
  expect(chooseExtension('none', paused)).toBe('head');
  expect(chooseExtension('none', { ...paused, affords: () => false })).toBe('none');
  expect(chooseExtension('head', { ...paused, pauses: 20 })).toBe('all');
  expect(chooseExtension('head', { ...paused, pauses: 20, gapMs: 5000 })).toBe('head');
});
