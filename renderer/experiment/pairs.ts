import { BASELINE, type Run } from '../../shared/experiment.ts';

/** A projecting arm's run, and the baseline's of the same task and repeat. */
export interface Pair {
  key: string;
  label: string;
  baseline: Run;
  projected: Run;
}

export function pairsIn(runs: readonly Run[]): Pair[] {
  const isRepeated = runs.some(({ repeat }) => repeat > 1);
  return runs.flatMap((projected) => {
    const { task, arm, repeat } = projected;
    const baseline = runs.find((run) => run.arm === BASELINE && run.task === task && run.repeat === repeat);
    if (!baseline || arm === BASELINE) return [];
    return {
      key: `${task} ${arm} ${repeat}`,
      label: `${task}, ${arm}${isRepeated ? `, run ${repeat}` : ''}`,
      baseline,
      projected,
    };
  });
}
