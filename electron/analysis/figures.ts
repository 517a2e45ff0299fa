// The figures of an analysis: the totals of its calls, with what the cache misses cost and what each way would have saved.
import type { Amounts, Figures, Spending } from '../../shared/api/analysis.ts';
import type { Totals } from '../../shared/api/totals.ts';
import { sum } from '../core/predictor/statistics.ts';
import { addTallies, type Tally, tallyOf } from '../core/report/tally.ts';
import { totalsOf } from '../core/report/totals.ts';
import { costModelsOf, type Method } from './use/method.ts';
import { costOfCalls, costOfPart, unpricedModelsOf } from '../core/use/pricing.ts';
import type { Cost, Way } from './use/replayed.ts';
import { missedBy } from '../core/use/rewrites.ts';
import type { RecordedUse } from './use/transcript-use.ts';
import { isMain } from '../core/use/use.ts';

/** All that is kept of a conversation once it has been read. */
export interface Spent {
  isMain: boolean;
  tally: Tally;
  missed: Cost;
  unpricedModels: string[];
  saved: Partial<Record<Way, Cost>>;
}

export function spentIn(conversation: RecordedUse, method: Method): Spent {
  const { calls } = conversation;
  const costs = costModelsOf(method);
  const inBothUnits = (amount: (unit: keyof Cost) => number): Cost => ({
    usd: amount('usd'),
    amount: amount('amount'),
  });
  const replayCost = (way: Way, unit: keyof Cost): number =>
    sum(calls.map(({ replayed }) => replayed?.costs[way]?.[unit] ?? 0));
  const paid = inBothUnits((unit) => costOfCalls(calls, costs[unit]));
  // A replay's costs are estimates, and the recorded ones are not. So a way is credited with a share of what was really
  // paid: the share by which its replay is cheaper than a direct one.
  const savedBy = (way: Way): Cost =>
    inBothUnits((unit) => {
      const [direct, cost] = [replayCost('off', unit), replayCost(way, unit)];
      return direct > 0 && cost > 0 ? (1 - cost / direct) * paid[unit] : 0;
    });
  return {
    isMain: isMain(conversation),
    tally: addTallies(calls.map((call) => tallyOf(call, method.policy.prices, method.plan.weights.write))),
    missed: inBothUnits((unit) => sum(calls.map((call) => costOfPart(call, missedBy(call), costs[unit])))),
    unpricedModels: [...new Set(calls.flatMap((call) => unpricedModelsOf(call, costs.usd)))],
    saved: Object.fromEntries([...method.strategies, 'mod' as const].map((way) => [way, savedBy(way)])),
  };
}

/** `currency` is the one that `spent` was worked out in, or else list prices. */
export function figuresOf(
  spent: readonly Spent[],
  { policy, plan, strategies }: Method,
  currency = policy.currency,
): Figures {
  const isPlan = currency === 'plan';
  const totalsIn = (some: readonly Spent[]): Totals =>
    totalsOf([{ tally: addTallies(some.map(({ tally }) => tally)), plan: isPlan ? plan : undefined }]);
  const [all, subagents] = [totalsIn(spent), totalsIn(spent.filter((each) => !each.isMain))];

  const amountsIn = (unit: keyof Cost): Amounts => {
    const asUse = isPlan && unit === 'amount';
    const savedBy = (way: Way): number => sum(spent.map(({ saved }) => saved[way]?.[unit] ?? 0));
    const part = (name: keyof Totals['split']): number =>
      asUse ? all.plan.use * all.plan.splitShares[name] : all.split[name];
    const rewrites = sum(spent.map(({ missed }) => missed[unit]));
    const spending: Spending = {
      reads: part('reads'),
      rewrites,
      writes: part('writes') - rewrites,
      output: part('output'),
    };
    return {
      cost: asUse ? all.plan.use : all.costUsd,
      subagents: asUse ? subagents.plan.use : subagents.costUsd,
      spending,
      saved: Object.fromEntries(strategies.map((strategy) => [strategy, savedBy(strategy)])),
      savedViaMod: savedBy('mod'),
    };
  };

  const dollars = amountsIn('usd');
  return {
    calls: all.calls,
    unpricedCalls: all.unpricedCalls,
    tokens: all.usage,
    costUsd: dollars.cost,
    subagentUsd: dollars.subagents,
    spending: dollars.spending,
    savedUsd: dollars.saved,
    amounts: isPlan ? amountsIn('amount') : dollars,
  };
}
