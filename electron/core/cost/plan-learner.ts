// Learns a plan's weights from how far its five-hour meter moved in each window. The right weights are those under
// which every window gives the same size of limit. Use elsewhere shows as scatter, which widens the range, and the
// weights in force leave the public estimate only as far as that range forces them to.
import { type PlanEstimate, type PlanWeights, PUBLIC_WEIGHTS } from '../../../shared/plan.ts';
import { type Unweighted, weighted } from './plan.ts';

export interface MeteredWindow {
  use: Unweighted;
  /** How far each meter moved meanwhile, where 1 is the whole limit. Null for a weekly meter that reset. */
  fiveHour: number;
  weekly: number | null;
  /** The five-hour meter stood at nothing at first. */
  isFromEmpty: boolean;
}

/** The error of a difference between two readings that step by 0.01. */
const STEP_ERROR = 0.004;
/** From empty, a meter that rounds down has moved half a step more than it shows. Whether it does is not published. */
const UNSHOWN = [0, 0.005];
const LEAST_MOVE = 0.05;
const LEAST_WINDOWS_FOR_LIMIT = 2;
/** How much windows may differ for other reasons, as a logarithm. The evidence chooses among these too. */
const SCATTERS = [0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2];
/** Candidates lie this factor apart, so many steps either way. `doubt` is the spread of the starting belief, as a logarithm. */
const FACTOR = 1.12;
const GRID = { read: { steps: 26, doubt: 1 }, output: { steps: 7, doubt: 0.3 } };
const TAIL = 0.1;

function candidatesFor(name: keyof PlanWeights): { value: number; belief: number }[] {
  const { steps, doubt } = GRID[name];
  return Array.from({ length: 2 * steps + 1 }, (_, index) => {
    const distance = (index - steps) * Math.log(FACTOR);
    return { value: PUBLIC_WEIGHTS[name] * Math.exp(distance), belief: -0.5 * (distance / doubt) ** 2 };
  });
}

/** The logarithm of the evidence for these weights, whatever the limit's size and the scatter. */
function evidenceFor(weights: PlanWeights, windows: readonly MeteredWindow[], precisions: readonly number[][]): number {
  if (windows.length < 2) return 0;
  const limits = windows.map(({ use, fiveHour }) => Math.log(weighted(use, weights) / fiveHour));
  const evidence = precisions.map((row) => {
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

export function learnPlan(all: readonly MeteredWindow[]): PlanEstimate {
  const windows = all.filter(({ use, fiveHour }) => fiveHour >= LEAST_MOVE && use.written + use.output > 0);
  const precisions = SCATTERS.map((scatter) =>
    windows.map(({ fiveHour }) => 1 / (scatter ** 2 + (STEP_ERROR / fiveHour) ** 2)),
  );
  const readings = UNSHOWN.map((unshown) =>
    windows.map((window) => ({ ...window, fiveHour: window.fiveHour + (window.isFromEmpty ? unshown : 0) })),
  );
  const evidence = (weights: PlanWeights): number =>
    Math.max(...readings.map((each) => evidenceFor(weights, each, precisions)));
  const [reads, outputs] = [candidatesFor('read'), candidatesFor('output')];
  const scores = reads.map((read) =>
    outputs.map((output) => read.belief + output.belief + evidence({ read: read.value, output: output.value })),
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
    Math.min(Math.max(PUBLIC_WEIGHTS[name], ranges[name].low), ranges[name].high);
  const weights = { read: nearest('read'), output: nearest('output') };
  return { weights, ranges, windows: windows.length, ...limitsOf(windows, weights) };
}

export function limitsOf(
  all: readonly MeteredWindow[],
  weights: PlanWeights,
): Pick<PlanEstimate, 'fiveHourLimit' | 'weeklyLimit'> {
  const windows = all.filter(({ fiveHour }) => fiveHour >= LEAST_MOVE);
  // Use elsewhere only ever makes the limit seem smaller, so the larger readings are the truer ones.
  const sizes = windows.map(({ use, fiveHour }) => weighted(use, weights) / fiveHour).sort((a, b) => a - b);
  const fiveHourLimit = sizes.length >= LEAST_WINDOWS_FOR_LIMIT ? sizes[Math.floor(0.75 * sizes.length)] : undefined;
  if (!fiveHourLimit) return { fiveHourLimit: null, weeklyLimit: null };
  // Both meters count the same use, wherever it happened, so their ratio is free of that.
  const paired = windows.filter(({ weekly }) => weekly !== null);
  const moved = (meter: 'fiveHour' | 'weekly'): number => paired.reduce((sum, window) => sum + (window[meter] ?? 0), 0);
  const weeklyLimit = moved('weekly') >= LEAST_MOVE ? (fiveHourLimit * moved('fiveHour')) / moved('weekly') : null;
  return { fiveHourLimit, weeklyLimit };
}
