// What the user pays in, for a figure that is about no call in the ledger: a forecast, or a transcript, which does not say.
// With a `client`, only that client's calls and accounts count.
import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import type { Currency, KnownPlan } from '../../shared/plan.ts';
import type { Environment } from '../clients/interfaces/connector.ts';
import { CLIENTS } from '../clients/registry.ts';
import { type CostModel, listPrices } from '../core/cost/cost-model.ts';
import { planCosts } from '../core/cost/plan.ts';
import { latestAccountId, readAccount, type StoredAccount } from '../store/accounts.ts';
import { readKnownCurrency, readPlanOf } from '../store/plans.ts';
import { readCatalog } from '../store/prices.ts';
import type { Db } from '../store/store.ts';

/** The user's choice, or else what paid for the last call, or before the first what the client is logged in with. */
export function readCurrency(db: Db, env: Environment, client?: ClientId): Currency {
  const login = (): unknown => CLIENTS[client ?? DEFAULT_CLIENT].connector.presence({ env, cwd: process.cwd() }).login;
  return readKnownCurrency(db, client) ?? (login() === 'plan' ? 'plan' : 'list');
}

/** The account whose plan was used last, or before any was, one of which nothing has been learnt. */
export function readLatestAccount(db: Db, of?: ClientId): StoredAccount {
  const client = of ?? DEFAULT_CLIENT;
  const id = latestAccountId(db, of) ?? client;
  return readAccount(db, id) ?? { id, client, startingWeights: CLIENTS[client].startingWeights };
}

export function readLatestPlan(db: Db, client?: ClientId): KnownPlan {
  return readPlanOf(db, readLatestAccount(db, client));
}

/** Undefined unless a plan is what the user pays in. */
export function readPayingPlan(db: Db, env: Environment): KnownPlan | undefined {
  return readCurrency(db, env) === 'plan' ? readLatestPlan(db) : undefined;
}

export function readCostModel(db: Db, currency: Currency, client?: ClientId): CostModel {
  if (currency === 'list') return listPrices(readCatalog(db));
  const { weights, limits } = readLatestPlan(db, client);
  return planCosts(weights, readCatalog(db), limits);
}
