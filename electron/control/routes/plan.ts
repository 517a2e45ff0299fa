import { planApi } from '../../../shared/api/plan.ts';
import { METERS } from '../../../shared/report/pace.ts';
import { currentMeters } from '../../accounting/meters.ts';
import { readStoredMeters } from '../../store/meters.ts';
import { listPlanUsers } from '../../store/plan-users.ts';
import { erasePlans, readPlan } from '../../store/plans.ts';
import { updateSettings } from '../../store/settings.ts';
import type { SteeringContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function planRoutes({ store, events, now }: SteeringContext): Handler[] {
  return [
    handle(planApi.estimate, () => store.read(readPlan)),
    handle(planApi.users, ({ meter }) =>
      store.read((db) => {
        const resetsAt = currentMeters(readStoredMeters(db), now()).meters?.[meter]?.resetsAt ?? now();
        return listPlanUsers(db, resetsAt - METERS[meter].lengthMs);
      }),
    ),
    handle(planApi.reset, () => {
      store.write((db) => {
        erasePlans(db);
        updateSettings(db, { planWeights: null });
      });
      events.publishAll();
      return store.read(readPlan);
    }),
  ];
}
