// An amount as the report gives it.
import type { CostModel } from '../../core/cost/cost-model.ts';

export type PortionOf = (cost: number) => { share: number; cost: number; amount: string };

export function portionsOf(whole: number, costs: CostModel): PortionOf {
  return (cost) => ({ share: whole > 0 ? cost / whole : 0, cost, amount: costs.describe(cost) });
}

/** Without those that cost nothing, such as on a model with no price. */
export function largestFirst<Row extends { share: number }>(rows: readonly Row[]): Row[] {
  return rows.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
}
