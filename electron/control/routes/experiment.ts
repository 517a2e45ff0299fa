import { experimentApi } from '../../../shared/api/experiment.ts';
import { ApiError } from '../../../shared/api/route.ts';
import { findExperiment, listExperiments, removeExperiment, removeExperiments } from '../../store/experiments.ts';
import { reportAsHtml } from '../../analysis/experiment/html-report.ts';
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
    handle(experimentApi.html, ({ id }) => {
      const html = reportAsHtml(reportOn(findExperiment(dataDir, id)));
      if (!html) throw new ApiError(409, 'The report’s page is not built. Run `npm run build`.');
      return html;
    }),
    handle(experimentApi.remove, ({ id }) => {
      removeExperiment(findExperiment(dataDir, id));
      events.publish('experiment');
    }),
    handle(experimentApi.announce, () => events.publish('experiment')),
  ];
}
