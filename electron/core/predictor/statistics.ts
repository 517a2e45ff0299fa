import type { Accuracy, Range } from '../../../shared/api/prediction.ts';

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function quantile(sorted: readonly number[], level: number): number {
  return sorted[Math.min(sorted.length - 1, Math.floor(level * sorted.length))] ?? Number.NaN;
}

export function rangeOf(values: readonly number[]): Range {
  const sorted = values.toSorted((a, b) => a - b);
  return { p10: quantile(sorted, 0.1), p50: quantile(sorted, 0.5), p90: quantile(sorted, 0.9) };
}

export function mapRange({ p10, p50, p90 }: Range, change: (value: number, level: keyof Range) => number): Range {
  return { p10: change(p10, 'p10'), p50: change(p50, 'p50'), p90: change(p90, 'p90') };
}

export interface Trial {
  expected: Range;
  actual: number;
}

/** Scores the figures that a user is shown. There must be at least one trial. */
export function accuracyOf(trials: readonly Trial[]): Accuracy {
  const share = (holds: (trial: Trial) => boolean): number => trials.filter(holds).length / trials.length;
  const centre = mean(trials.map(({ actual }) => Math.log(actual)));
  const spread = sum(trials.map(({ actual }) => (Math.log(actual) - centre) ** 2));
  const error = sum(trials.map(({ actual, expected }) => Math.log(actual / expected.p50) ** 2));
  return {
    prompts: trials.length,
    withinTwofold: share(({ actual, expected }) => actual <= 2 * expected.p50 && expected.p50 <= 2 * actual),
    inRange: share(({ actual, expected }) => expected.p10 <= actual && actual <= expected.p90),
    r2: spread > 1e-9 ? 1 - error / spread : null,
  };
}
