import { expect, test } from 'vitest';
import { isUnneeded, OUTSIDER_SILENCE_MS } from './idle.ts';

const nobody = { inFlight: 0, isHeld: false, isRouted: false, outsiderSilenceMs: undefined };

test('a background service ends only when no call, run, setting or recent client needs it', () => {
  expect(isUnneeded(nobody, false)).toBe(true);
  expect(isUnneeded({ ...nobody, outsiderSilenceMs: OUTSIDER_SILENCE_MS + 1 }, false)).toBe(true);
  for (const need of [{ inFlight: 1 }, { isHeld: true }, { isRouted: true }, { outsiderSilenceMs: 3_600_000 }]) {
    expect(isUnneeded({ ...nobody, ...need }, false)).toBe(false);
  }
});

test('a pass-through service does not stay for sessions still to start', () => {
  expect(isUnneeded({ ...nobody, isRouted: true }, true)).toBe(true);
});
