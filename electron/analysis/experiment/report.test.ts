import { expect, test } from 'vitest';
import { PUBLISHED } from '../../../shared/experiment-published.ts';
import type { Design, Run } from '../../../shared/experiment.ts';
import { aDesign, aRun } from '../../../test/experiment/sample.ts';
import { armsOf } from './plan.ts';
import { buildReport } from './report.ts';
import { bootstrapRatio, breakEven } from './statistics.ts';

function reportOf(runs: Run[], changes: Partial<Design> = {}) {
  const tasks = [...new Set(runs.map(({ task }) => task))];
  const design = aDesign(tasks, { arms: armsOf(['full', 'constant'], [null]), ...changes });
  return buildReport({ version: 1, id: 'test', startedAt: 0, repeats: 2, design }, runs, 0);
}

test('totals are ratios of sums, with failed runs in them', () => {
  const { totals } = reportOf([
    aRun('t2_a', 'full', { costUsd: 1 }),
    aRun('t2_a', 'constant', { costUsd: 2 }),
    aRun('t4_b', 'full', { costUsd: 9 }),
    aRun('t4_b', 'constant', { costUsd: 3, passed: false }),
  ]);
  const constant = totals.filter(({ arm }) => arm === 'constant');
  expect(constant.map(({ tier, passed, runs, ratios }) => [tier, passed, runs, ratios?.costUsd.value])).toEqual([
    ['T2', 1, 1, 2],
    ['T4', 0, 1, 1 / 3],
    ['All', 1, 2, 0.5],
  ]);
});

test('a run whose other arm is unfinished is shown, but is in no ratio or total', () => {
  const { tasks, totals } = reportOf([
    aRun('t2_a', 'full', { costUsd: 2 }),
    aRun('t2_a', 'constant'),
    aRun('t2_a', 'full', { repeat: 2, costUsd: 10 }),
  ]);
  expect(tasks).toMatchObject([
    { runs: 2, measures: { costUsd: 6 } },
    { runs: 1, ratios: { costUsd: { value: 0.5 } } },
  ]);
  expect(totals.at(-2)).toMatchObject({ arm: 'full', runs: 1, measures: { costUsd: 2 } });
});

test("the post's own figures give the post's total and break-even", () => {
  const runs = [...PUBLISHED].flatMap(([task, { baseline, projected }]) => [
    aRun(task, 'full', baseline),
    aRun(task, 'constant', projected),
  ]);
  const report = reportOf(runs);
  const all = report.totals.at(-1);
  expect(all?.published).toEqual({
    baseline: { inputTokens: 564_857, toolCalls: 234 },
    projected: { inputTokens: 504_324, toolCalls: 187 },
  });
  expect(all?.ratios?.inputTokens).toEqual({
    value: expect.closeTo(0.89, 2),
    interval: [expect.closeTo(0.7, 1), expect.closeTo(1.3, 0.8)],
  });
  expect(report.breakEven[0].inputTokens).toSatisfy((calls: number) => calls > 9 && calls < 13);
});

test("only a run against Anthropic's API goes without a warning", () => {
  const warnings = (['anthropic', 'mock', 'other'] as const).map(
    (source) => reportOf([], { source, upstream: 'http://127.0.0.1:1' }).warning,
  );
  expect(warnings).toEqual([null, expect.stringContaining('Mock run'), expect.stringContaining('127.0.0.1:1')]);
});

test('an interval needs three tasks, and narrows with more', () => {
  const pairs = (count: number) =>
    Array.from({ length: count }, (_, index) => ({ baseline: 1, arm: index % 2 ? 0.5 : 1.5 }));
  expect(bootstrapRatio(pairs(2))).toEqual({ value: 1, interval: null });
  // The normal approximation gives 1 ± 1.96 × 0.5 / √100.
  expect(bootstrapRatio(pairs(100)).interval).toEqual([expect.closeTo(0.9, 1.5), expect.closeTo(1.1, 1.5)]);
});

test('a break-even is named only where the line falls through 1 among the points', () => {
  const line = (ratioAt: (calls: number) => number) =>
    breakEven([5, 10, 40].map((calls) => ({ calls, ratio: ratioAt(calls) })));
  expect(line((calls) => 20 / calls)).toBeCloseTo(20);
  expect([line((calls) => 100 / calls), line((calls) => calls / 20), line(() => 1)]).toEqual([null, null, null]);
  expect(line((calls) => (calls < 40 ? 1 : 0.5))).toBeNull();
});
