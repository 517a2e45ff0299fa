// What pays for a call.
import type { Currency } from '../../../shared/plan.ts';
import { type CostModel, listPrices } from '../cost/cost-model.ts';
import { planCosts } from '../cost/plan.ts';
import type { Policy } from '../strategy/policy.ts';
import type { EngineOptions, ReplySummary } from './ports.ts';
import type { Caller } from './request.ts';

/** `shown` is what a reply has shown: meters mean a plan behind any gateway, and extra usage means list prices. */
export function currencyOf({ login }: Caller, policy: Pick<Policy, 'currency'>, shown: Currency | undefined): Currency {
  if (policy.currency !== 'auto') return policy.currency;
  return shown ?? (login === 'subscription' ? 'plan' : 'list');
}

export function currencyShownBy({ plan }: ReplySummary): Currency | undefined {
  return plan && (plan.isExtraUsage ? 'list' : 'plan');
}

export function costModelFor(
  currency: Currency,
  { account }: Caller,
  policy: Policy,
  options: EngineOptions,
): CostModel {
  if (currency === 'list') return listPrices(policy.prices);
  const { weights, limits } = options.planOf(account);
  return planCosts(weights, policy.prices, limits);
}
