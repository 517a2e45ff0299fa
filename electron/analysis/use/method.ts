// How transcripts are to be replayed and priced. Plain data, as is all that crosses between threads.
import { CLIENT_IDS, type ClientId } from '../../../shared/clients.ts';
import type { AnalyzedStrategy } from '../../../shared/api/analysis.ts';
import type { Currency, KnownPlan } from '../../../shared/plan.ts';
import { type CostModel, listPrices } from '../../core/cost/cost-model.ts';
import { planCosts } from '../../core/cost/plan.ts';
import type { Policy } from '../../core/strategy/policy.ts';
import { readPolicy } from '../../store/choices.ts';
import { readLatestPlan } from '../../accounting/payment.ts';
import type { Db } from '../../store/store.ts';

export interface Method {
  strategies: readonly AnalyzedStrategy[];
  /** The user's defaults. Its own strategy is not used. */
  policy: Policy & { currency: Currency };
  plan: KnownPlan;
}

/** Each client has its own plan, and is paid for in its own way. */
export type Methods = Readonly<Record<ClientId, Method>>;

export function readMethods(
  db: Db,
  strategies: Method['strategies'],
  currencyOf: (client: ClientId) => Currency,
): Methods {
  const methods = CLIENT_IDS.map((client) => [client, readMethod(db, client, strategies, currencyOf(client))]);
  return Object.fromEntries(methods) as Methods;
}

function readMethod(db: Db, client: ClientId, strategies: Method['strategies'], currency: Currency): Method {
  // Today's disk says nothing of the files as they were then, and a trial would withhold checkpoints at random.
  const policy = {
    ...readPolicy(db, '', null, null),
    strategy: 'auto',
    checkDisk: false,
    trial: false,
    currency,
  } as const;
  return { strategies, policy, plan: readLatestPlan(db, client) };
}

/** At list prices, and in the method's currency. */
export function costModelsOf({ policy, plan }: Method): { usd: CostModel; amount: CostModel } {
  const usd = listPrices(policy.prices);
  return { usd, amount: policy.currency === 'plan' ? planCosts(plan.weights, policy.prices, plan.limits) : usd };
}
