// Learns a plan's weights from how far its shortest meter moved in each window. The right weights are those under
// which every window of a period gives the same size of limit. Use elsewhere shows as scatter, which widens the range,
// and the weights in force leave the starting ones only as far as that range forces them to.
import type { PlanEstimate, PlanWeights } from '../../../shared/plan.ts';
import { LEAST_MOVE, periodsOf } from './limit-sizes.ts';
import { weighted } from './plan.ts';
import type { MeteredWindow } from './plan-window.ts';

export interface LearntWeights extends Pick<PlanEstimate, 'ranges' | 'windows'> {
  weights: PlanWeights;
}

/** The error of a difference between two readings that step by 0.01. */
const STEP_ERROR = 0.004;
/** From empty, a meter that rounds down has moved half a step more than it shows. Whether it does is not published. */
const UNSHOWN = [0, 0.005];
/** How much windows may differ for other reasons, as a logarithm. The evidence chooses among these too. */
const SCATTERS = [0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2];
/** Candidates lie this factor apart, so many steps either way. `doubt` is the spread of the starting belief, as a logarithm. */
const FACTOR = 1.12;
const GRID = { read: { steps: 26, doubt: 1 }, output: { steps: 7, doubt: 0.3 } };
const TAIL = 0.1;

function candidatesFor(name: keyof PlanWeights, start: PlanWeights): { value: number; belief: number }[] {
  const { steps, doubt } = GRID[name];
  return Array.from({ length: 2 * steps + 1 }, (_, index) => {
    const distance = (index - steps) * Math.log(FACTOR);
    return { value: start[name] * Math.exp(distance), belief: -0.5 * (distance / doubt) ** 2 };
  });
}

/** The windows in which the limit had one size. `precisions` has a row for each scatter, with a figure for each window. */
interface Period {
  windows: MeteredWindow[];
  precisions: number[][];
}

/** For each scatter, the logarithm of the evidence for these weights, whatever the limit's size. */
function evidenceIn({ windows, precisions }: Period, weights: PlanWeights, unshown: number): number[] {
  const limits = windows.map(({ use, moved, isFromEmpty }) =>
    Math.log(weighted(use, weights) / (moved + (isFromEmpty ? unshown : 0))),
  );
  return precisions.map((row) => {
    let [total, sum, squares, product] = [0, 0, 0, 0];
    limits.forEach((limit, index) => {
      const precision = row[index] ?? 0;
      total += precision;
      sum += precision * limit;
      squares += precision * limit * limit;
      product += Math.log(precision);
    });
    return (product - Math.log(total) - (squares - (sum * sum) / total)) / 2;
  });
}

/** Under the scatter and the rounding that suit these weights best. */
function evidenceFor(weights: PlanWeights, periods: readonly Period[]): number {
  const evidence = UNSHOWN.flatMap((unshown) => {
    const byPeriod = periods.map((period) => evidenceIn(period, weights, unshown));
    return SCATTERS.map((_, scatter) => byPeriod.reduce((sum, each) => sum + (each[scatter] ?? 0), 0));
  });
  return Math.max(...evidence);
}

function rangeOf(values: readonly number[], masses: readonly number[]): { low: number; high: number } {
  const total = masses.reduce((sum, mass) => sum + mass, 0);
  const at = (share: number): number => {
    let below = 0;
    const value = values.find((_, index) => (below += masses[index] ?? 0) >= share * total) ?? 0;
    return Number(value.toPrecision(2));
  };
  return { low: at(TAIL), high: at(1 - TAIL) };
}

/** The windows are oldest first. */
export function learnWeights(all: readonly MeteredWindow[], start: PlanWeights): LearntWeights {
  const periods = periodsOf(all, start)
    .map((period) => period.filter(({ moved }) => moved >= LEAST_MOVE))
    .filter((windows) => windows.length > 0)
    .map((windows) => ({
      windows,
      precisions: SCATTERS.map((scatter) => windows.map(({ moved }) => 1 / (scatter ** 2 + (STEP_ERROR / moved) ** 2))),
    }));
  const [reads, outputs] = [candidatesFor('read', start), candidatesFor('output', start)];
  const scores = reads.map((read) =>
    outputs.map(
      (output) => read.belief + output.belief + evidenceFor({ read: read.value, output: output.value }, periods),
    ),
  );
  const best = Math.max(...scores.flat());
  const massOf = (row: readonly number[]): number => row.reduce((sum, score) => sum + Math.exp(score - best), 0);
  const ranges = {
    read: rangeOf(
      reads.map(({ value }) => value),
      scores.map(massOf),
    ),
    output: rangeOf(
      outputs.map(({ value }) => value),
      outputs.map((_, column) => massOf(scores.map((row) => row[column] ?? 0))),
    ),
  };
  const nearest = (name: keyof PlanWeights): number =>
    Math.min(Math.max(start[name], ranges[name].low), ranges[name].high);
  const weights = { read: nearest('read'), output: nearest('output') };
  return { weights, ranges, windows: periods.flatMap(({ windows }) => windows).length };
}
