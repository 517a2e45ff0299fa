// What a change of effort does to the cost of a whole task, by public benchmark runs. Thinking is only a part of that:
// at a higher effort a model also makes more calls. No replay can show it, so every figure from here is an estimate.
import { type Family, familyOf } from './models.ts';
import { mean } from './statistics.ts';

/** Lowest first. */
export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export function asEffort(name: unknown): Effort | undefined {
  return EFFORTS.find((effort) => effort === name);
}

export function isAbove(effort: Effort, other: Effort): boolean {
  return EFFORTS.indexOf(effort) > EFFORTS.indexOf(other);
}

/** One cost as a multiple of another: the least, the geometric mean and the greatest that the runs show. */
export interface CostRatio {
  low: number;
  middle: number;
  high: number;
}

export const SAME_COST: CostRatio = { low: 1, middle: 1, high: 1 };

interface PublishedRun {
  benchmark: string;
  model: string;
  /** Dollars for a task. */
  usd: Partial<Record<Effort, number>>;
}

/** As others reported them up to December 2026. All are long coding tasks, and none has been repeated here. */
// biome-ignore format: a table
const RUNS: readonly PublishedRun[] = [
  { benchmark: 'FrontierCode', model: 'opus-5-6', usd: { medium: 1.35, xhigh: 3.12, max: 13 } },
  { benchmark: 'DeepSWE', model: 'opus-5', usd: { low: 1.66, medium: 3.29, high: 6.08, xhigh: 9.07, max: 11.84 } },
  { benchmark: 'DeepSWE', model: 'sonnet-5', usd: { low: 2.19, medium: 4.08, high: 7.43, xhigh: 11.89, max: 26.4 } },
  { benchmark: 'VulcanBench', model: 'fable-5-2', usd: { low: 1.72, medium: 1.72, high: 2.86, xhigh: 4.99, max: 10.88 } },
  { benchmark: 'VulcanBench', model: 'opus-5-5', usd: { low: 1.7, medium: 2.84, high: 3.27, xhigh: 4.11, max: 8.75 } },
  { benchmark: 'VulcanBench', model: 'sonnet-5-5', usd: { low: 2.88, medium: 3, high: 2.39, xhigh: 3.38, max: 5.52 } },
  { benchmark: 'VulcanBench', model: 'haiku-5-5', usd: { low: 1.04, medium: 1.41, high: 1.25, xhigh: 0.87, max: 1.55 } },
];

/** The families whose runs speak for each. Fable and Haiku have one run each, which alone would give no range. */
const RELATIVES: Record<Family, readonly Family[]> = {
  fable: ['fable', 'opus'],
  opus: ['fable', 'opus'],
  sonnet: ['sonnet'],
  haiku: ['haiku', 'sonnet'],
};

/**
 * A task's cost at the effort `to`, over its cost at `from`. On Sonnet and Haiku a lower effort has sometimes cost
 * more, so `high` can be above 1. For a model of no known family, every run counts.
 */
export function effortCostRatio(model: string, from: Effort, to: Effort): CostRatio {
  if (from === to) return SAME_COST;
  const family = familyOf(model);
  const runs = RUNS.filter((run) => !family || RELATIVES[family].some((relative) => relative === familyOf(run.model)));
  return spreadOf(runs.map(({ usd }) => [usd[to], usd[from]]));
}

/** A long task's cost on this family, over its cost on Opus in the same benchmark, both at one effort. */
export function longTaskCostRatio(family: Family, effort: Effort): CostRatio {
  const runsOf = (wanted: Family): PublishedRun[] => RUNS.filter(({ model }) => familyOf(model) === wanted);
  return spreadOf(
    runsOf(family).map(({ benchmark, usd }) => [
      usd[effort],
      runsOf('opus').find((opus) => opus.benchmark === benchmark)?.usd[effort],
    ]),
  );
}

function spreadOf(pairs: readonly (readonly [cost?: number, base?: number])[]): CostRatio {
  const ratios = pairs.flatMap(([cost, base]) => (cost && base ? [cost / base] : []));
  if (ratios.length === 0) return SAME_COST;
  return { low: Math.min(...ratios), middle: Math.exp(mean(ratios.map(Math.log))), high: Math.max(...ratios) };
}
