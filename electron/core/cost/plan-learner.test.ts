import { expect, test } from 'vitest';
import { seededDraws } from '../../../test/support/fuzz.ts';
import { limitSizes } from './limit-sizes.ts';
import { weighted } from './plan.ts';
import { learnWeights } from './plan-learner.ts';
import { meteredWindowOf, readingsAfter } from './plan-window.ts';

const LIMIT = 60;
const START = { read: 0.011, output: 5 };

function learn(metered, start = START) {
  const learnt = learnWeights(metered, start);
  return { ...learnt, sizes: limitSizes(metered, 'short', learnt.weights) };
}

/** Windows of varied work under true weights. `elsewhere` is the mean use that Plateau does not see, for each unit that it does. */
function windows(count, truth, { seed = 1, elsewhere = 0, limit = LIMIT } = {}) {
  const draw = seededDraws(seed);
  return Array.from({ length: count }, () => {
    const use = { written: 2 + 6 * draw(), read: 20 + 200 * draw(), output: 0.3 + draw() };
    const moved = (weighted(use, truth) * (1 + 2 * elsewhere * draw())) / limit;
    return { use, moved: Math.floor(100 * moved) / 100, othersMoved: { long: Math.round(10 * moved) / 100 } };
  });
}

test('with no evidence, or one window, the public estimate stands and no limit is claimed', () => {
  for (const count of [0, 1]) {
    const estimate = learn(windows(count, { read: 0.1, output: 5 }));
    expect([estimate.weights, estimate.windows, estimate.sizes]).toEqual([START, count, {}]);
  }
});

test.each([0.003, 0.1])('a read weight of %d is learnt, with the limits’ sizes', (read) => {
  const { weights, ranges, sizes } = learn(windows(30, { read, output: 5 }));
  expect(Math.abs(Math.log(weights.read / read))).toBeLessThan(0.6);
  expect(ranges.read.high / ranges.read.low).toBeLessThan(2.5);
  expect(Math.abs(sizes.short / LIMIT - 1)).toBeLessThan(0.15);
  expect(Math.abs(sizes.long / (10 * LIMIT) - 1)).toBeLessThan(0.25);
});

test.each([3, 10, 60])(
  'half of the use happening elsewhere does not make reads seem dear, over %d windows',
  (count) => {
    for (let seed = 0; seed < 20; seed++) {
      const { weights } = learn(windows(count, START, { seed, elsewhere: 1 }));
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
    const moved = Math[rounding]((100 * weighted(use, START)) / LIMIT) / 100;
    return { use, moved, othersMoved: {}, isFromEmpty: true };
  });
  expect(learn(metered).weights).toEqual(START);
});

test("another provider's starting weights stand until its meters say otherwise", () => {
  const start = { read: 0.05, output: 5 };
  expect(learn(windows(30, start), start).weights).toEqual(start);
});

test.each([
  ['four times its size', 4, 4, 0.25],
  ['twenty times its size, which a window hardly moves', 20, 6, 0.4],
  ['half its size', 0.5, 6, 0.2],
  ['a fifth smaller', 0.8, 20, 0.2],
])('a limit that becomes %s is followed, and the weights stay learnt', (_, factor, after, error) => {
  const truth = { read: 0.1, output: 5 };
  for (let seed = 0; seed < 5; seed++) {
    const before = windows(60, truth, { seed });
    const { weights, sizes } = learn([...before, ...windows(after, truth, { seed: seed + 9, limit: factor * LIMIT })]);
    expect(Math.abs(sizes.short / (factor * LIMIT) - 1), `seed ${seed}`).toBeLessThan(error);
    expect(Math.abs(Math.log(weights.read / truth.read)), `seed ${seed}`).toBeLessThan(0.6);
  }
});

test('two windows in which most use was elsewhere do not shrink the limit', () => {
  const shared = windows(2, START, { limit: LIMIT / 3 });
  expect(learn([...windows(20, START), ...shared]).sizes.short / LIMIT).toBeGreaterThan(0.95);
});

const USE = { written: 1, read: 0, output: 0 };
const windowAfter = (shares) => {
  const shown = (utilization) => (utilization === null ? [] : [{ id: 'short', utilization, resetsAt: 1 }]);
  const readings = shares.reduce((before, share) => readingsAfter(before, 'short', shown(share), USE), undefined);
  return meteredWindowOf(readings, 'short');
};

test('a reading lags its own call, and a call whose reply had no meter counts in the next', () => {
  expect(windowAfter([null, 0.1, null, 0.3, null])).toMatchObject({ use: { written: 2 }, moved: expect.closeTo(0.2) });
});

test('a meter that the provider has set back starts its window anew', () => {
  expect(windowAfter([0.1, 0.8, 0.2, 0.25])).toMatchObject({ use: { written: 1 }, moved: expect.closeTo(0.05) });
});
