import { expect, test } from 'vitest';
import { runsOutAt, tightest, timeGone, warnOfPace } from './pace.ts';

const HOUR = 3_600_000;
const NOW = 1.8e12;
const meter = (hours, gone, utilization) => ({
  lengthMs: hours * HOUR,
  resetsAt: NOW + (hours - gone) * HOUR,
  utilization,
});

test.each([
  ['40% of a week in six hours', meter(168, 6, 0.4), 9],
  ['30% of five hours in six minutes', meter(5, 0.1, 0.3), 0.7 / 3],
  ['three quarters of a month in half of it', meter(720, 360, 0.75), 120],
  ['a full limit, whose reset is not known', { ...meter(5, 1, 1), resetsAt: null }, 0],
])('%s is on course to run out', (_, reading, hours) => {
  expect((runsOutAt(reading, NOW) - NOW) / HOUR).toBeCloseTo(hours);
});

test.each([
  ['an ordinary first day of a week', meter(168, 8, 0.14)],
  ['the first call of a window', meter(5, 0.01, 0.02)],
  ['a limit that is nearly used and about to reset', meter(5, 4.9, 0.95)],
  ['a window that has ended', meter(5, 6, 1)],
  ['a limit whose reset is not known', { ...meter(5, 1, 0.9), resetsAt: null }],
])('%s is not', (_, reading) => {
  expect(runsOutAt(reading, NOW)).toBeUndefined();
});

test('a limit that is said to run out does so before its reset', () => {
  for (let gone = 0; gone < 168; gone += 7) {
    for (let used = 0; used < 1; used += 0.05) {
      const reading = meter(168, gone, used);
      expect(runsOutAt(reading, NOW) ?? 0).toBeLessThan(reading.resetsAt);
    }
  }
});

test('only a limit that is running out gets words', () => {
  expect([meter(168, 6, 0.4), meter(5, 2, 1), meter(5, 2, 0.2)].map((each) => warnOfPace(each, NOW))).toEqual([
    'Runs out in 9 h at this pace',
    'Used up',
    undefined,
  ]);
});

test('the time gone is a share of the window', () => {
  expect(timeGone(meter(5, 2, 0.9), NOW)).toBeCloseTo(0.4);
  expect(timeGone({ ...meter(5, 2, 0.9), resetsAt: null }, NOW)).toBeUndefined();
});

test('the tightest limit is the first to run out, and where all will last the fullest', () => {
  const [nearReset, fastStart, calm] = [meter(5, 4.9, 0.95), meter(168, 6, 0.4), meter(168, 100, 0.5)];
  expect(tightest([nearReset, fastStart, calm], NOW)).toBe(fastStart);
  expect(tightest([calm, nearReset], NOW)).toBe(nearReset);
});
