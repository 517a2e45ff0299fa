import { experimentApi } from '../../../shared/api/experiment.ts';
import { findExperiment, listExperiments, removeExperiment, removeExperiments } from '../../store/experiments.ts';
import { reportOn } from '../../analysis/experiment/report.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function experimentRoutes({ store: { dataDir }, events, onErase }: ControlContext): Handler[] {
  onErase((sessionIds) => {
    if (!sessionIds) removeExperiments(dataDir);
  });
  return [
    handle(experimentApi.list, () => listExperiments(dataDir)),
    handle(experimentApi.report, ({ id }) => reportOn(findExperiment(dataDir, id))),
    handle(experimentApi.remove, ({ id }) => {
      removeExperiment(findExperiment(dataDir, id));
      events.publish('experiment');
    }),
    handle(experimentApi.announce, () => events.publish('experiment')),
  ];
}
