import { z } from 'zod';
import { clientIdSchema } from '../clients.ts';
import { route } from './route.ts';
import { pathSchema, sessionIdSchema } from './sessions.ts';
import { totalsSchema } from './totals.ts';

export const GROUPINGS = ['day', 'project', 'model'] as const;
export type Grouping = (typeof GROUPINGS)[number];

const day = z.iso.date({ error: 'Give a date as YYYY-MM-DD' });

/** Days are local days, and both ends are included. */
export const historyFilterSchema = z.strictObject({
  from: day.optional(),
  to: day.optional(),
  project: pathSchema.optional(),
  model: z.string().min(1).max(1000).optional(),
  sessionId: sessionIdSchema.optional(),
});
export type HistoryFilter = z.infer<typeof historyFilterSchema>;

/** `key` is the day, the project's folder (empty where there was none) or the model. */
const historyRowSchema = totalsSchema.extend({ key: z.string(), clients: z.array(clientIdSchema) });
export type HistoryRow = z.infer<typeof historyRowSchema>;

export const historyApi = {
  /**
   * Days come oldest first, with none for a day without calls. Projects and models come dearest first. With
   * `joinSnapshots`, the ids that name one model are one row.
   */
  get: route(
    'history.get',
    historyFilterSchema.extend({ by: z.enum(GROUPINGS), joinSnapshots: z.boolean().optional() }),
    z.object({ rows: z.array(historyRowSchema), totals: totalsSchema }),
  ),
};

export const EXPORT_ROWS = [...GROUPINGS, 'session', 'call'] as const;
export const EXPORT_FORMATS = ['csv', 'json'] as const;

export const exportRequestSchema = historyFilterSchema.extend({
  by: z.enum(EXPORT_ROWS),
  format: z.enum(EXPORT_FORMATS),
});
export type ExportRequest = z.infer<typeof exportRequestSchema>;

/** It answers with a file and not with JSON, so it has the client's `download` to itself. */
export const EXPORT_ROUTE = 'history.export';
