// Turns tallies into the totals that every page, command and export shows.
import { namedLimits } from '../../../shared/api/named-limits.ts';
import type { Dollars, LimitUse, Totals } from '../../../shared/api/totals.ts';
import { savedShare } from '../../../shared/format.ts';
import { type KnownPlan, type Limit, pointsOf } from '../../../shared/plan.ts';
import type { CallUse } from '../cost/costs.ts';
import { weighted } from '../cost/plan.ts';
import { addTallies, type Tally, useIn } from './tally.ts';

/** Calls that were all paid for in one way: by this account's plan, or with none by a bill. */
export interface Paid {
  tally: Tally;
  plan: KnownPlan | undefined;
}

interface OnPlan extends Paid {
  plan: KnownPlan;
}

/** `nextLimits` are those of the account that the next call will count against, for an amount that is yet to be spent. */
export function totalsOf(parts: readonly Paid[], nextLimits: readonly Limit[] = []): Totals {
  const all = addTallies(parts.map(({ tally }) => tally));
  const list = dollarsIn(addTallies(parts.flatMap(({ tally, plan }) => (plan ? [] : [tally]))));
  const plan = planUseIn(
    parts.filter((part): part is OnPlan => part.plan !== undefined),
    nextLimits,
  );
  const isPlan = all.costUsd > 0 ? plan.costUsd > list.costUsd : plan.calls > list.calls;
  const { input, cacheRead, cacheWrite5m, cacheWrite1h, output } = all;
  return {
    currency: isPlan ? 'plan' : 'list',
    savedShare: isPlan ? plan.savedShare : savedShare(list),
    plan,
    list,
    ...dollarsIn(all),
    subscriptionCalls: all.subscriptionCalls,
    savedUsd: all.baselineUsd - all.costUsd,
    usage: { input, cacheRead, cacheWrite5m, cacheWrite1h, output },
    savedTokens: all.savedTokens,
    checkpoints: all.checkpoints,
    refetches: all.refetches,
    cacheMisses: all.cacheMisses,
  };
}

function dollarsIn(tally: Tally): Dollars {
  const { calls, unpricedCalls, costUsd, baselineUsd, wouldSaveUsd } = tally;
  return {
    calls,
    unpricedCalls,
    costUsd,
    baselineUsd,
    split: { reads: tally.readsUsd, writes: tally.writesUsd, output: tally.outputUsd },
    savedByLayer: { compression: tally.compressionUsd, lifetime: tally.lifetimeUsd, projection: tally.projectionUsd },
    wouldSaveUsd,
  };
}

const weigh = ({ tally, plan }: OnPlan, name: keyof CallUse): number => weighted(useIn(tally, name), plan.weights);
const usedBy = (part: OnPlan): number => weigh(part, 'used');
const savedBy = (part: OnPlan): number =>
  weigh(part, 'compression') + weigh(part, 'lifetime') + weigh(part, 'projection');

function sumOver(parts: readonly OnPlan[], amount: (part: OnPlan) => number): number {
  return parts.reduce((sum, part) => sum + amount(part), 0);
}

/** 0 where it is not known. */
function sizeOf(id: string | undefined, limits: readonly Limit[]): number {
  return limits.find((limit) => limit.id === id)?.size ?? 0;
}

function planUseIn(parts: readonly OnPlan[], nextLimits: readonly Limit[]): Totals['plan'] {
  const { calls, unpricedCalls, costUsd, baselineUsd } = addTallies(parts.map(({ tally }) => tally));
  const limits = limitsUsedBy(parts, nextLimits);
  const ofLimit = (amount: typeof usedBy): number =>
    sumOver(parts, (part) => amount(part) / (sizeOf(limits[0]?.id, part.plan.limits) || 1));
  const [used, saved] = [ofLimit(usedBy), ofLimit(savedBy)];
  const shareOfUse = (amount: typeof usedBy): number => (used > 0 ? ofLimit(amount) / used : 0);
  const shareOfBaseline = (amount: typeof usedBy): number => (used + saved > 0 ? ofLimit(amount) / (used + saved) : 0);
  const saving = (name: keyof CallUse): number => shareOfBaseline((part) => weigh(part, name));
  return {
    calls,
    unpricedCalls,
    costUsd,
    baselineUsd,
    use: sumOver(parts, usedBy),
    baselineUse: sumOver(parts, usedBy) + sumOver(parts, savedBy),
    wouldSaveUse: sumOver(parts, (part) => weigh(part, 'wouldSave')),
    savedShare: shareOfBaseline(savedBy),
    wouldSaveShare: saving('wouldSave'),
    layerShares: { compression: saving('compression'), lifetime: saving('lifetime'), projection: saving('projection') },
    splitShares: {
      reads: shareOfUse(({ tally, plan }) => tally.usedRead * plan.weights.read),
      writes: shareOfUse(({ tally }) => tally.usedWritten),
      output: shareOfUse(({ tally, plan }) => tally.usedOutput * plan.weights.output),
    },
    limits,
    ...namedLimits(limits),
  };
}

/** A limit is left out unless its size is known on every account that was used: a partial sum would pass for the whole. */
function limitsUsedBy(parts: readonly OnPlan[], nextLimits: readonly Limit[]): LimitUse[] {
  const using = parts.filter((part) => usedBy(part) > 0);
  if (!using[0]) return nextLimits.map((limit) => ({ ...limit, usedPoints: 0, savedPoints: 0 }));
  return using[0].plan.limits.flatMap(({ id, name }) => {
    if (using.some(({ plan }) => !sizeOf(id, plan.limits))) return [];
    const points = (amount: typeof usedBy): number =>
      sumOver(using, (part) => pointsOf(amount(part), { size: sizeOf(id, part.plan.limits) }));
    const size = sizeOf(id, nextLimits) || (100 * sumOver(using, usedBy)) / points(usedBy);
    return { id, name, size, usedPoints: points(usedBy), savedPoints: points(savedBy) };
  });
}
