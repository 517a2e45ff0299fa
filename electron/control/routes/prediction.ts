import { predictionApi } from '../../../shared/api/prediction.ts';
import type { LearningForecaster } from '../../accounting/forecasts/forecaster.ts';
import { REMEMBERED_PROMPTS } from '../../accounting/forecasts/learning.ts';
import { predict } from '../../core/predictor/predict.ts';
import { calibrationOf, describePrompts } from '../../accounting/forecasts/reports.ts';
import { readCheckpointTimes, readFinishedForecasts, readSessionForecasts } from '../../store/forecasts.ts';
import { readPayingPlan } from '../../accounting/payment.ts';
import { readCatalog } from '../../store/prices.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function predictionRoutes({ store, env }: ControlContext, forecaster: LearningForecaster): Handler[] {
  return [
    handle(predictionApi.predict, (task) =>
      predict(task, {
        adaptation: forecaster.adaptation(),
        prices: store.read(readCatalog),
        plan: store.read((db) => readPayingPlan(db, env)),
      }),
    ),
    handle(predictionApi.session, ({ sessionId }) =>
      store.read((db) => describePrompts(readSessionForecasts(db, sessionId), readCheckpointTimes(db, sessionId))),
    ),
    handle(predictionApi.calibration, () =>
      calibrationOf(store.read((db) => readFinishedForecasts(db, REMEMBERED_PROMPTS))),
    ),
  ];
}
