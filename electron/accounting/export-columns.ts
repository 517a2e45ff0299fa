// The figures in a row of an export. A released column keeps its name and place, so new ones go at the end.
import type { Totals } from '../../shared/api/totals.ts';
import type { CallCosts } from '../../shared/calls.ts';
import { isUnpriced, savedShare } from '../../shared/format.ts';
import type { Cell } from './csv.ts';

export type Cells = Record<string, Cell>;

/** Sums of prices carry rounding noise in their last digits. */
function rounded(amount: number): number {
  return Math.round(amount * 1e9) / 1e9;
}

/** With no price the amounts are empty: a 0 would say that the calls were free. */
function amounts(calls: Parameters<typeof isUnpriced>[0], named: Record<string, number | undefined>): Cells {
  const cellOf = (amount: number | undefined): Cell =>
    amount === undefined || isUnpriced(calls) ? null : rounded(amount);
  return Object.fromEntries(Object.entries(named).map(([name, amount]) => [name, cellOf(amount)]));
}

function partsOf(
  { split, savedByLayer }: Pick<CallCosts, 'split' | 'savedByLayer'>,
  prefix: string,
  unit: string,
): Record<string, number> {
  return {
    [`${prefix}SavedByProjection${unit}`]: savedByLayer.projection,
    [`${prefix}SavedByCompression${unit}`]: savedByLayer.compression,
    [`${prefix}SavedByLifetime${unit}`]: savedByLayer.lifetime,
    [`${prefix}Reads${unit}`]: split.reads,
    [`${prefix}Writes${unit}`]: split.writes,
    [`${prefix}Output${unit}`]: split.output,
  };
}

export function countCells(totals: Totals): Cells {
  const { calls, unpricedCalls, subscriptionCalls, checkpoints, refetches, cacheMisses, savedTokens } = totals;
  return { calls, unpricedCalls, subscriptionCalls, checkpoints, refetches, cacheMisses, savedTokens };
}

/** Every call's tokens, and its dollars at list prices, whatever paid. */
export function wholeCells(totals: Totals): Cells {
  const { usage, split, savedByLayer, plan } = totals;
  return {
    inputTokens: usage.input,
    cacheReadTokens: usage.cacheRead,
    cacheWrite5mTokens: usage.cacheWrite5m,
    cacheWrite1hTokens: usage.cacheWrite1h,
    outputTokens: usage.output,
    ...amounts(totals, {
      costUsd: totals.costUsd,
      baselineUsd: totals.baselineUsd,
      savedUsd: totals.savedUsd,
      savedByProjectionUsd: savedByLayer.projection,
      savedByCompressionUsd: savedByLayer.compression,
      savedByLifetimeUsd: savedByLayer.lifetime,
      wouldSaveUsd: totals.wouldSaveUsd,
      readsUsd: split.reads,
      writesUsd: split.writes,
      outputUsd: split.output,
    }),
    currency: totals.currency,
    planUse: rounded(plan.use),
    planBaselineUse: rounded(plan.baselineUse),
  };
}

export function shareCell(totals: Totals): Cells {
  return { savedShare: rounded(totals.savedShare) };
}

/** What the pages show: the billed calls and the plan's, each in its own terms. Points are empty until a limit is learnt. */
export function currencyCells({ list, plan }: Totals): Cells {
  const [shortest, ...longer] = plan.limits;
  const longest = longer.at(-1);
  return {
    billedCalls: list.calls,
    billedUnpricedCalls: list.unpricedCalls,
    ...amounts(list, {
      billedUsd: list.costUsd,
      billedBaselineUsd: list.baselineUsd,
      billedSavedUsd: list.baselineUsd - list.costUsd,
      billedSavedShare: savedShare(list),
      billedWouldSaveUsd: list.wouldSaveUsd,
      ...partsOf(list, 'billed', 'Usd'),
    }),
    planCalls: plan.calls,
    planUnpricedCalls: plan.unpricedCalls,
    ...amounts(plan, {
      planListUsd: plan.costUsd,
      planBaselineListUsd: plan.baselineUsd,
      planSavedShare: plan.savedShare,
      planWouldSaveShare: plan.wouldSaveShare,
      ...partsOf({ split: plan.splitShares, savedByLayer: plan.layerShares }, 'plan', 'Share'),
    }),
    limit: shortest?.name ?? null,
    ...amounts(plan, { points: shortest?.usedPoints, savedPoints: shortest?.savedPoints }),
    longLimit: longest?.name ?? null,
    ...amounts(plan, { longPoints: longest?.usedPoints, longSavedPoints: longest?.savedPoints }),
  };
}
