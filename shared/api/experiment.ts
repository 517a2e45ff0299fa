import { z } from 'zod';
import { manifestSchema, reportSchema } from '../experiment.ts';
import { route } from './route.ts';

const byId = z.object({ id: z.string() });

export const experimentApi = {
  /** Newest first. */
  list: route('experiment.list', z.void(), z.array(manifestSchema)),
  report: route('experiment.report', byId, reportSchema),
  /** The report as one page that needs nothing else. */
  html: route('experiment.html', byId, z.string()),
  remove: route('experiment.remove', byId, z.void()),
  /** The command runs in a process of its own, and says so when it has stored a run. */
  announce: route('experiment.announce', z.void(), z.void()),
};
