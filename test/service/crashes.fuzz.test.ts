import { afterEach, expect, test } from 'vitest';
import { fuzzRuns } from '../support/fuzz.ts';
import { cleanUp } from '../support/service.ts';
import { killRepeatedly } from './crashes.ts';

afterEach(cleanUp);

const kills = fuzzRuns(6);

test('killed at random moments, the service loses no finished call and no checkpoint', {
  timeout: kills * 30_000,
}, async () => {
  const { faults, checkpoints } = await killRepeatedly({ kills, seed: 1 });
  expect(faults).toEqual([]);
  expect(checkpoints).toBeGreaterThan(0);
});
