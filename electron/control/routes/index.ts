import { capQuestionRoute } from './cap-questions.ts';
import { capCarrierRoutes, capsRoutes } from './caps.ts';
import type { LearningForecaster } from '../../accounting/forecasts/forecaster.ts';
import type { ControlContext, SteeringContext } from '../support/context.ts';
import type { Eraser } from '../../accounting/eraser.ts';
import type { Handler } from '../support/handler.ts';
import { adviceRoutes } from './advice.ts';
import { analysisRoutes } from './analysis.ts';
import { connectionRoutes } from './connection.ts';
import { dataRoutes } from './data.ts';
import { experimentRoutes } from './experiment.ts';
import { overviewRoutes } from './overview.ts';
import { pinRoutes } from './pins.ts';
import { planRoutes } from './plan.ts';
import { predictionRoutes } from './prediction.ts';
import { inspectorRoutes, sessionRoutes } from './sessions.ts';
import { settingsRoutes } from './settings.ts';

export function allRoutes(
  context: ControlContext & SteeringContext,
  eraser: Eraser,
  forecaster: LearningForecaster,
): Handler[] {
  return [
    ...overviewRoutes(context),
    ...sessionRoutes(context),
    ...inspectorRoutes(context),
    ...pinRoutes(context),
    ...settingsRoutes(context),
    ...planRoutes(context),
    ...capsRoutes(context),
    ...capCarrierRoutes(context),
    capQuestionRoute(context),
    ...dataRoutes(context, eraser),
    ...connectionRoutes(context),
    ...experimentRoutes(context),
    ...predictionRoutes(context, forecaster),
    ...analysisRoutes(context),
    ...adviceRoutes(context),
  ];
}
