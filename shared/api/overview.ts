import { z } from 'zod';
import { incidentSchema } from '../calls.ts';
import { accountSchema } from '../meters.ts';
import { currencySchema } from '../plan.ts';
import { STRATEGIES } from '../strategies.ts';
import { namedMetersSchema } from './named-limits.ts';
import { route } from './route.ts';
import { sessionSchema } from './sessions.ts';
import { totalsSchema } from './totals.ts';

const serviceStatusSchema = z.object({
  version: z.string(),
  proxyUrl: z.string(),
  upstream: z.string(),
  /** It was given by `--upstream`, so the setting has no effect. */
  isUpstreamFixed: z.boolean().optional(),
  /** The words that start this copy of Plateau in a terminal, and the options that name its data folder. */
  command: z.object({ program: z.array(z.string()), options: z.array(z.string()) }),
  dataDir: z.string(),
  /** The figures come from the sample session, and must be labelled so. */
  demo: z.boolean(),
  /** Requests that are in flight now. */
  activeCalls: z.number(),
  /** The default given by `serve --strategy`, until the user chooses another. */
  serveStrategy: z.enum(STRATEGIES).nullable(),
  /** A fault that lasts, such as a full disk, with its fix. */
  trouble: z.string().nullable(),
});
export type ServiceStatus = z.infer<typeof serviceStatusSchema>;

const storedIncidentSchema = incidentSchema.extend({
  id: z.number(),
  /** How often it has happened since the user last dismissed it. `at` is the latest time. */
  count: z.number(),
  dismissed: z.boolean(),
  /** It ended by itself, and so counts as dismissed. */
  cleared: z.boolean(),
});
export type StoredIncident = z.infer<typeof storedIncidentSchema>;

/** All that the tray and the popover show. */
const overviewSchema = z.object({
  status: serviceStatusSchema,
  paused: z.boolean(),
  /** The local day, as YYYY-MM-DD. */
  day: z.string(),
  today: totalsSchema,
  /** Those that have a meter to show, in the order of their first use. */
  accounts: z.array(accountSchema),
  /** Of the account whose meters were read last. */
  meters: namedMetersSchema,
  /** Newest start first, so that rows keep their places while calls arrive. The 50 most recently active at most. */
  live: z.array(sessionSchema),
  /** Large sessions of the last three days that are no longer live, and may be returned to. Most recent first. */
  resting: z.array(sessionSchema),
  /** The user's choice, or else what paid for the latest call, or before the first what the client is logged in with. */
  currency: currencySchema,
  /** Null until the first call arrives. */
  lastCallAt: z.number().nullable(),
  /** Why that call failed, if it did. */
  lastFailure: z.string().nullable(),
  /** Of the latest call that got a whole message. Titles and other side calls do not count. */
  lastAnsweredAt: z.number().nullable(),
  /** Those not yet dismissed, latest first. */
  incidents: z.array(storedIncidentSchema),
  unpricedModels: z.array(z.string()),
});
export type Overview = z.infer<typeof overviewSchema>;

export const overviewApi = {
  get: route('overview.get', z.void(), overviewSchema),
  status: route('overview.status', z.void(), serviceStatusSchema),
};

export const incidentsApi = {
  list: route('incidents.list', z.void(), z.array(storedIncidentSchema)),
  /** With no id, all of them. */
  dismiss: route('incidents.dismiss', z.strictObject({ id: z.int().optional() }), z.void()),
};
