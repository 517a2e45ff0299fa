// What work would have cost with another model or effort. No replay can show that, so it is a range from public runs.
import type { Demand } from '../../../shared/caps.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from '../cost/cost-model.ts';
import { dollarsAt } from '../cost/prices.ts';
import { asEffort, effortCostRatio, longTaskCostRatio, SAME_COST } from '../predictor/effort-steps.ts';
import { familyOf } from '../predictor/models.ts';

export const ASSUMPTION =
  'An estimate. It assumes that a step of effort changes a whole task’s cost as it did in public benchmark runs, and that a smaller model needs between the same tokens and as many as it did on long tasks there.';

export interface Range {
  low: number;
  high: number;
}

/** Some calls of one conversation, added up. */
export interface Work extends Demand {
  usage: Usage;
  calls: number;
}

/** Undefined for a model with no price. */
export function costOfWork({ usage, calls, model }: Work, costs: CostModel): number | undefined {
  const price = costs.priceOf(model, promptTokens(usage) / Math.max(1, calls));
  return price && dollarsAt(usage, price);
}

/** What the same task would have cost as `other`. Undefined where either model has no price. */
export function costAs(work: Work, other: Demand, costs: CostModel): Range | undefined {
  const [cost, sameTokens] = [costOfWork(work, costs), costOfWork({ ...work, model: other.model }, costs)];
  if (cost === undefined || sameTokens === undefined) return undefined;
  const [from, to] = [asEffort(work.effort), asEffort(other.effort)];
  const [ownFamily, otherFamily] = [familyOf(work.model), familyOf(other.model)];
  const onOtherModel = [sameTokens];
  if (ownFamily && otherFamily && ownFamily !== otherFamily) {
    const [own, others] = [ownFamily, otherFamily].map((family) => longTaskCostRatio(family, from ?? 'medium').middle);
    onOtherModel.push((cost * (others ?? 1)) / (own ?? 1));
  }
  const { low, high } = from && to ? effortCostRatio(other.model, from, to) : SAME_COST;
  return { low: Math.min(...onOtherModel) * low, high: Math.max(...onOtherModel) * high };
}

/** Over pieces of work that each ran one way and might have run another. Those with no price are left out of both. */
export function compareCosts(
  pieces: readonly { work: Work; other: Demand }[],
  costs: CostModel,
): { cost: number; otherwise: Range } {
  const total = { cost: 0, otherwise: { low: 0, high: 0 } };
  for (const { work, other } of pieces) {
    const otherwise = costAs(work, other, costs);
    if (!otherwise) continue;
    total.cost += costOfWork(work, costs) ?? 0;
    total.otherwise.low += otherwise.low;
    total.otherwise.high += otherwise.high;
  }
  return total;
}
