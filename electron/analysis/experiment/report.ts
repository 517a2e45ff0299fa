// From stored runs to the one report that the terminal, the JSON, the HTML file and the app all show.
import { PUBLISHED, PUBLISHED_CREDIT } from '../../../shared/experiment-published.ts';
import { warningFor } from '../../../shared/experiment-wording.ts';
import type {
  Compared,
  Manifest,
  Measure,
  Measures,
  Published,
  Ratio,
  Report,
  Run,
  Tally,
  TaskRow,
  TotalRow,
} from '../../../shared/experiment.ts';
import { ALL_TIERS, BASELINE, MEASURES } from '../../../shared/experiment.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { type Experiment, storedRuns, storedSpending } from '../../store/experiments.ts';
import { fills, slotsOf } from './plan.ts';
import { bootstrapRatio, breakEven } from './statistics.ts';

export function reportOn(experiment: Experiment): Report {
  return buildReport(experiment.manifest, storedRuns(experiment), storedSpending(experiment));
}

function total(runs: readonly Run[], measure: Measure): number {
  return sum(runs.map((run) => run[measure]));
}

function partnerOf(run: Run, arm: string, runs: readonly Run[]): Run | undefined {
  return runs.find((other) => other.arm === arm && other.task === run.task && other.repeat === run.repeat);
}

/** Only runs that have a baseline beside them are compared. Whether either passed makes no difference. */
function ratiosOf(own: readonly Run[], all: readonly Run[]): Tally['ratios'] {
  const paired = own.filter((run) => run.arm !== BASELINE && (partnerOf(run, BASELINE, all)?.costUsd ?? 0) > 0);
  if (paired.length === 0) return null;
  const byTask = [...Map.groupBy(paired, ({ task }) => task).values()].map((runs) => ({
    runs,
    baselines: runs.flatMap((run) => partnerOf(run, BASELINE, all) ?? []),
  }));
  const ratio = (measure: Compared): Ratio =>
    bootstrapRatio(
      byTask.map(({ runs, baselines }) => ({ arm: total(runs, measure), baseline: total(baselines, measure) })),
    );
  return { calls: ratio('calls'), inputTokens: ratio('inputTokens'), costUsd: ratio('costUsd') };
}

/** A tally for each arm that has run. */
function talliesOf(tier: string, runs: readonly Run[], as: 'mean' | 'sum'): Tally[] {
  return Array.from(
    Map.groupBy(runs, ({ arm }) => arm),
    ([arm, own]) => {
      const figures = MEASURES.map((measure) => [measure, total(own, measure) / (as === 'mean' ? own.length : 1)]);
      const passed = own.filter((run) => run.passed).length;
      return {
        tier,
        arm,
        runs: own.length,
        passed,
        measures: Object.fromEntries(figures) as Measures,
        ratios: ratiosOf(own, runs),
      };
    },
  );
}

/** The post's figures over the same runs as one arm's tally. Null unless it ran every one of those tasks. */
function publishedFor(runs: readonly Run[], arm: string, as: 'mean' | 'sum'): Published | null {
  const own = runs.filter((run) => run.arm === arm).slice(0, as === 'mean' ? 1 : undefined);
  const rows = own.flatMap(({ task }) => PUBLISHED.get(task) ?? []);
  const side = (name: keyof Published): Published['baseline'] => ({
    inputTokens: sum(rows.map((row) => row[name].inputTokens)),
    toolCalls: sum(rows.map((row) => row[name].toolCalls)),
  });
  return rows.length < own.length ? null : { baseline: side('baseline'), projected: side('projected') };
}

function totalsOf({ design }: Manifest, runs: readonly Run[]): TotalRow[] {
  const whole = runs.filter((run) => design.arms.every(({ id }) => partnerOf(run, id, runs)));
  const tiers = Map.groupBy(whole, (run) => design.tasks.find(({ id }) => id === run.task)?.tier ?? '');
  if (tiers.size > 0) tiers.set(ALL_TIERS, whole);
  return [...tiers].flatMap(([tier, own]) =>
    talliesOf(tier, own, 'sum').map((tally) => ({ ...tally, published: publishedFor(own, tally.arm, 'sum') })),
  );
}

function breakEvensOf(rows: readonly TaskRow[]): Report['breakEven'] {
  const baselineCalls = new Map(
    rows.filter(({ arm }) => arm === BASELINE).map(({ task, measures }) => [task, measures.toolCalls]),
  );
  const byArm = Map.groupBy(
    rows.filter(({ ratios }) => ratios),
    ({ arm }) => arm,
  );
  return Array.from(byArm, ([arm, own]) => {
    const on = (measure: Compared): number | null =>
      breakEven(
        own.map(({ task, ratios }) => ({ calls: baselineCalls.get(task) ?? 0, ratio: ratios?.[measure].value ?? 0 })),
      );
    return { arm, inputTokens: on('inputTokens'), costUsd: on('costUsd') };
  });
}

export function buildReport(manifest: Manifest, stored: readonly Run[], spentUsd: number): Report {
  const { design } = manifest;
  const slots = slotsOf(manifest);
  const runs = slots.flatMap((slot) => stored.find((run) => fills(run, slot)) ?? []);
  const tasks = design.tasks.flatMap(({ id, tier }) => {
    const own = runs.filter(({ task }) => task === id);
    return talliesOf(tier, own, 'mean').map((tally) => ({
      task: id,
      ...tally,
      published: publishedFor(own, tally.arm, 'mean'),
    }));
  });
  return {
    warning: warningFor(design),
    ...manifest,
    plannedRuns: slots.length,
    spentUsd,
    tasks,
    totals: totalsOf(manifest, runs),
    breakEven: breakEvensOf(tasks),
    publishedCredit: PUBLISHED_CREDIT,
    runs,
  };
}
