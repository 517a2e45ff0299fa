import { namedLimits } from '../../../shared/api/named-limits.ts';
import { planApi } from '../../../shared/api/plan.ts';
import { ApiError, type OutputOf } from '../../../shared/api/route.ts';
import { readLatestAccount } from '../../accounting/payment.ts';
import { readAccount, type StoredAccount } from '../../store/accounts.ts';
import { readMeters } from '../../store/meters.ts';
import { listPlanUsers } from '../../store/plan-users.ts';
import { forgetLearning, readEstimateOf } from '../../store/plans.ts';
import { updateSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import type { SteeringContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function planRoutes({ store, events, now }: SteeringContext): Handler[] {
  return [
    handle(planApi.estimate, (input) => store.read((db) => estimateOf(db, input?.account))),
    handle(planApi.users, ({ account, meter: meterId }) =>
      store.read((db) => {
        const { id } = accountOf(db, account);
        const meter = readMeters(db, id, now()).find((each) => each.id === meterId);
        return meter ? listPlanUsers(db, id, meter, now()) : [];
      }),
    ),
    handle(planApi.reset, () => {
      store.write((db) => {
        forgetLearning(db);
        updateSettings(db, { planWeights: null });
      });
      events.publishAll();
      return store.read((db) => estimateOf(db, undefined));
    }),
  ];
}

function accountOf(db: Db, id: string | undefined): StoredAccount {
  const account = id === undefined ? readLatestAccount(db) : readAccount(db, id);
  if (!account) throw new ApiError(404, 'No account has that id. `overview.get` lists them.');
  return account;
}

function estimateOf(db: Db, accountId: string | undefined): OutputOf<typeof planApi.estimate> {
  const account = accountOf(db, accountId);
  const estimate = readEstimateOf(db, account);
  return { account: account.id, ...estimate, ...namedLimits(estimate.limits) };
}
