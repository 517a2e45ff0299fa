import type { Ratio } from '../../../shared/experiment.ts';
import { mean, quantile, sum } from '../../core/predictor/statistics.ts';

export interface Pair {
  baseline: number;
  arm: number;
}

const RESAMPLES = 2000;
const LEAST_TASKS = 3;
const TIE = Math.log(1.02);

function ratioOfSums(pairs: readonly Pair[]): number {
  return sum(pairs.map(({ arm }) => arm)) / sum(pairs.map(({ baseline }) => baseline));
}

/**
 * The ratio of the sums, with a percentile bootstrap's 95% interval. Give it one pair for each task: a task's repeats are
 * alike, so drawing them apart would claim more certainty than there is. It is seeded, so a report never changes.
 */
export function bootstrapRatio(pairs: readonly Pair[]): Ratio {
  const value = ratioOfSums(pairs);
  if (pairs.length < LEAST_TASKS) return { value, interval: null };
  let seed = 1;
  const draw = (): Pair[] => {
    seed = (seed * 48_271) % 2_147_483_647;
    const index = seed % pairs.length;
    return pairs.slice(index, index + 1);
  };
  const ratios = Array.from({ length: RESAMPLES }, () => ratioOfSums(pairs.flatMap(draw))).sort((a, b) => a - b);
  return { value, interval: [quantile(ratios, 0.025), quantile(ratios, 0.975)] };
}

/** Where a least-squares line through the logarithms falls through a ratio of 1, if it does so among the points. */
export function breakEven(points: readonly { calls: number; ratio: number }[]): number | null {
  const logs = points
    .filter(({ calls, ratio }) => calls > 0 && ratio > 0)
    .map(({ calls, ratio }) => ({ x: Math.log(calls), y: Math.log(ratio) }));
  if (logs.length < LEAST_TASKS) return null;
  const [meanX, meanY] = [mean(logs.map(({ x }) => x)), mean(logs.map(({ y }) => y))];
  const slope = sum(logs.map(({ x, y }) => (x - meanX) * (y - meanY))) / sum(logs.map(({ x }) => (x - meanX) ** 2));
  const crossing = meanX - meanY / slope;
  const isAmongPoints = logs.some(({ x }) => x <= crossing) && logs.some(({ x }) => x >= crossing);
  // An arm that only ever ties or wins has no point of breaking even, wherever a line through it may cross.
  const winsAndLoses = logs.some(({ y }) => y > TIE) && logs.some(({ y }) => y < -TIE);
  return slope < 0 && isAmongPoints && winsAndLoses ? Math.exp(crossing) : null;
}
