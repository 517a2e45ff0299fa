import type { ControlContext, SteeringContext } from '../context.ts';
import type { Eraser } from '../eraser.ts';
import type { Handler } from '../handler.ts';
import { connectionRoutes } from './connection.ts';
import { dataRoutes } from './data.ts';
import { overviewRoutes } from './overview.ts';
import { inspectorRoutes, sessionRoutes } from './sessions.ts';
import { settingsRoutes } from './settings.ts';

export function allRoutes(context: ControlContext & SteeringContext, eraser: Eraser): Handler[] {
  return [
    ...overviewRoutes(context),
    ...sessionRoutes(context),
    ...inspectorRoutes(context),
    ...settingsRoutes(context),
    ...dataRoutes(context, eraser),
    ...connectionRoutes(context),
  ];
}
