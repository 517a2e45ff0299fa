// Made-up runs, for tests of the report and pictures of its page. They are labelled as a mock's.
import { claimExperiment, newExperiment, storeRun, storeSpending } from '../../electron/store/experiments.ts';
import { armsOf } from '../../electron/analysis/experiment/plan.ts';
import { tierOf } from '../../electron/lab/experiment/task.ts';
import { ARM_NAMES, type Design, type Run } from '../../shared/experiment.ts';

export function aDesign(taskIds: string[], changes: Partial<Design> = {}): Design {
  return {
    plateauVersion: '0.0.0',
    source: 'mock',
    upstream: null,
    agent: 'loop',
    model: 'claude-haiku-5-5',
    hypothesis: false,
    maxCalls: 250,
    commandSeconds: 120,
    arms: armsOf(ARM_NAMES, [null]),
    tasks: taskIds.map((id) => ({ id, tier: tierOf(id), digest: id })),
    ...changes,
  };
}

export function aRun(task: string, arm: string, changes: Partial<Run> = {}): Run {
  return {
    version: 1,
    task,
    arm,
    repeat: 1,
    passed: true,
    checks: { passed: 8, total: 8, failed: [] },
    ending: 'finished',
    notes: [],
    durationMs: 1000,
    calls: 10,
    toolCalls: 9,
    inputTokens: 10_000,
    outputTokens: 1000,
    costUsd: 1,
    refetches: 0,
    steps: [],
    ...changes,
  };
}

const CALLS = { t2_lru_cache: 5, t3_god_class: 8, t3_diff_engine: 14, t4_btree: 24, t5_tariff_audit: 70 };

function playedRun(task: string, arm: string, calls: number, said: string): Run {
  const steps = Array.from({ length: calls }, (_, call) => {
    const grown = { full: call * 900, constant: Math.min(call * 1300, 9000), auto: (call % 40) * 900 }[arm] ?? 0;
    const contextTokens = 1500 + grown;
    const actions = call === calls - 1 ? [] : [`${call % 2 ? 'write_file' : 'read_file'} src/part-${call >> 1}.js`];
    const costUsd = 0.0003 + contextTokens * (arm === 'constant' ? 5e-8 : 2e-8);
    return {
      contextTokens,
      costUsd,
      said,
      actions,
      checkpoint: arm !== 'full' && call === 40,
      refetch: arm === 'constant' && call % 30 === 20,
    };
  });
  const total = (of: (step: (typeof steps)[number]) => number) => steps.reduce((sum, step) => sum + of(step), 0);
  return aRun(task, arm, {
    steps,
    calls,
    toolCalls: calls - 1,
    inputTokens: total((step) => step.contextTokens),
    costUsd: total((step) => step.costUsd),
    refetches: total((step) => Number(step.refetch)),
    ...(task === 't4_btree' &&
      arm === 'constant' && { passed: false, checks: { passed: 7, total: 8, failed: ['splits on the way down'] } }),
  });
}

export function storeSampleExperiment(dataDir: string, said = 'Hypothesis: the next part depends on this one.') {
  const design = aDesign(Object.keys(CALLS));
  const experiment = newExperiment(dataDir, design, 1);
  claimExperiment(experiment).release();
  for (const [task, calls] of Object.entries(CALLS)) {
    for (const { id } of design.arms) {
      const run = playedRun(task, id, calls, said);
      storeRun(experiment, run);
      storeSpending(experiment, run.costUsd);
    }
  }
  return experiment;
}
