// How transcripts are to be replayed and priced. Plain data, as is all that crosses between threads.
import type { AnalyzedStrategy } from '../../shared/api/analysis.ts';
import type { Currency, PlanEstimate } from '../../shared/plan.ts';
import { type CostModel, listPrices } from '../core/cost/cost-model.ts';
import { planCosts } from '../core/cost/plan.ts';
import type { Policy } from '../core/strategy/policy.ts';
import { readPolicy } from '../store/choices.ts';
import { readCurrency, readPlan } from '../store/plans.ts';
import type { Db } from '../store/store.ts';

export interface Method {
  strategies: readonly AnalyzedStrategy[];
  /** The user's defaults. Its own strategy is not used. */
  policy: Policy & { currency: Currency };
  plan: Pick<PlanEstimate, 'weights' | 'fiveHourLimit' | 'weeklyLimit'>;
}

/** A transcript does not say what paid for it, so by default it is what pays now. */
export function readMethod(db: Db, strategies: Method['strategies'], currency = readCurrency(db)): Method {
  // Today's disk says nothing of the files as they were then.
  const policy = { ...readPolicy(db, '', null, null), strategy: 'auto', checkDisk: false, currency } as const;
  const { weights, fiveHourLimit, weeklyLimit } = readPlan(db);
  return { strategies, policy, plan: { weights, fiveHourLimit, weeklyLimit } };
}

export function costModelOf({ policy, plan }: Method): CostModel {
  return policy.currency === 'plan' ? planCosts(plan.weights, policy.prices) : listPrices(policy.prices);
}
