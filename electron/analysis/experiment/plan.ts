// Which runs an experiment consists of, and how each arm is served.
import type { Arm, ArmName, Manifest, Run } from '../../../shared/experiment.ts';
import { ARM_NAMES, BASELINE } from '../../../shared/experiment.ts';

export type WorldBudget = Arm['worldBudget'];

export interface Slot {
  task: string;
  arm: Arm;
  repeat: number;
}

/** Each arm that projects is run once for each budget. */
export function armsOf(names: readonly ArmName[], budgets: readonly WorldBudget[]): Arm[] {
  const arms = ARM_NAMES.filter((name) => names.includes(name)).flatMap((name) =>
    (name === BASELINE ? [null] : budgets).map((worldBudget) => {
      const id = worldBudget ? `${name}@${worldBudget.tokens}${worldBudget.adaptive ? '+' : ''}` : name;
      return { id, name, worldBudget };
    }),
  );
  return [...new Map(arms.map((arm) => [arm.id, arm])).values()];
}

/** A task's arms follow one another, so that an experiment which stops early still has whole comparisons. */
export function slotsOf({ design, repeats }: Manifest): Slot[] {
  return Array.from({ length: repeats }, (_, index) => index + 1).flatMap((repeat) =>
    design.tasks.flatMap(({ id }) => design.arms.map((arm) => ({ task: id, arm, repeat }))),
  );
}

export function fills(run: Run, slot: Slot): boolean {
  return run.task === slot.task && run.arm === slot.arm.id && run.repeat === slot.repeat;
}

export function pendingSlots(manifest: Manifest, runs: readonly Run[]): Slot[] {
  return slotsOf(manifest).filter((slot) => !runs.some((run) => fills(run, slot)));
}
