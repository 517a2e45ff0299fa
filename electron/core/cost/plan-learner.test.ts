import { expect, test } from 'vitest';
import { seededDraws } from '../../../test/support/fuzz.ts';
import { PUBLIC_WEIGHTS } from '../../../shared/plan.ts';
import { weighted } from './plan.ts';
import { learnPlan } from './plan-learner.ts';
import { meteredWindowOf, readingsAfter } from './plan-window.ts';

const LIMIT = 60;

/** Windows of varied work under true weights. `elsewhere` is the mean use that Plateau does not see, for each unit that it does. */
function windows(count, truth, { seed = 1, elsewhere = 0 } = {}) {
  const draw = seededDraws(seed);
  return Array.from({ length: count }, () => {
    const use = { written: 2 + 6 * draw(), read: 20 + 200 * draw(), output: 0.3 + draw() };
    const moved = (weighted(use, truth) * (1 + 2 * elsewhere * draw())) / LIMIT;
    return { use, fiveHour: Math.floor(100 * moved) / 100, weekly: Math.round(10 * moved) / 100 };
  });
}

test('with no evidence, or one window, the public estimate stands and no limit is claimed', () => {
  for (const count of [0, 1]) {
    const estimate = learnPlan(windows(count, { read: 0.1, output: 5 }));
    expect(estimate).toMatchObject({ weights: PUBLIC_WEIGHTS, windows: count, fiveHourLimit: null });
  }
});

test.each([0.003, 0.1])('a read weight of %d is learnt, with the limits’ sizes', (read) => {
  const { weights, ranges, fiveHourLimit, weeklyLimit } = learnPlan(windows(30, { read, output: 5 }));
  expect(Math.abs(Math.log(weights.read / read))).toBeLessThan(0.6);
  expect(ranges.read.high / ranges.read.low).toBeLessThan(2.5);
  expect(Math.abs(fiveHourLimit / LIMIT - 1)).toBeLessThan(0.15);
  expect(Math.abs(weeklyLimit / (10 * LIMIT) - 1)).toBeLessThan(0.25);
});

test.each([3, 10, 60])(
  'half of the use happening elsewhere does not make reads seem dear, over %d windows',
  (count) => {
    for (let seed = 0; seed < 20; seed++) {
      const { weights } = learnPlan(windows(count, PUBLIC_WEIGHTS, { seed, elsewhere: 1 }));
      expect(weights.read, `seed ${seed}`).toBeLessThan(0.025);
    }
  },
);

test.each(['floor', 'round'])('small windows on a meter that uses %s leave the true weights in force', (rounding) => {
  const draw = seededDraws(3);
  const metered = Array.from({ length: 120 }, () => {
    // A longer window has more output for each write, so an error that hits the short ones looks like a weight.
    const length = 1 + 4 * draw();
    const use = { written: 2 + draw(), read: 20 + 100 * draw(), output: 0.15 * length };
    const fiveHour = Math[rounding]((100 * weighted(use, PUBLIC_WEIGHTS)) / LIMIT) / 100;
    return { use, fiveHour, weekly: null, isFromEmpty: true };
  });
  expect(learnPlan(metered).weights).toEqual(PUBLIC_WEIGHTS);
});

test('a reading lags its own call, and one that arrives out of order does not turn the meter back', () => {
  const use = { written: 1, read: 0, output: 0 };
  const at = (utilization) => ({ fiveHour: { utilization, resetsAt: 1 }, weekly: null });
  const readings = [0.1, 0.3, 0.2].reduce((before, share) => readingsAfter(before, at(share), use), undefined);
  expect(meteredWindowOf(readings)).toEqual({
    use: { ...use, written: 2 },
    fiveHour: expect.closeTo(0.2),
    weekly: null,
    isFromEmpty: false,
  });
});
