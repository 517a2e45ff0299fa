import { z } from 'zod';
import { CURRENCIES, weightsSchema } from './plan.ts';
import { LEVELS, STRATEGIES } from './strategies.ts';

export const TRAY_TITLES = ['none', 'limit', 'saving', 'context'] as const;

const upstreamSchema = z
  .url({ protocol: /^https?$/, error: 'Give a URL that starts with http:// or https://' })
  .max(2000)
  // A password in the URL would be a credential on disk.
  .refine((url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url), 'Give the URL with no user name, password or query');

const days = z.int().min(1).max(3650);

export const settingsSchema = z.strictObject({
  strategy: z.enum(STRATEGIES),
  level: z.enum(LEVELS),
  /** Every session runs as `off`, and keeps its own choice for later. */
  paused: z.boolean(),
  /** Tokens of context that force a checkpoint. Null leaves it to the strategy. */
  ceiling: z.int().min(20_000).max(1_000_000).nullable(),
  neverFold: z.array(z.string().trim().min(1).max(200)).max(200),
  extendCache: z.boolean(),
  checkDisk: z.boolean(),
  /** The check may look into the folders that macOS asks about: Desktop, Documents, Downloads, iCloud, other volumes. */
  checkGuardedFolders: z.boolean(),
  /** What calls are taken to be paid in. `auto` tells by each call's login and reply. */
  currency: z.enum(['auto', ...CURRENCIES]),
  /** Null leaves them to be learnt. */
  planWeights: weightsSchema.nullable(),
  /** Withholds a random share of the checkpoints, to show what they do to the user's own work. */
  trial: z.boolean(),
  /** The mod answers the client's own auto-compaction with a checkpoint, in place of a summary. */
  modAnswersCompaction: z.boolean(),
  /** Days after a session's last call at which its content goes and only its figures stay. Null keeps it. */
  retentionDays: days.nullable(),
  /** Days after a session's last call at which its figures go too. Null keeps them. */
  historyDays: days.nullable(),
  /** Null is Anthropic's API. */
  upstream: upstreamSchema.nullable(),
  trayTitle: z.enum(TRAY_TITLES),
  /** Notify once a day when the day's cost passes this. */
  dailyBudgetUsd: z.number().positive().max(1_000_000).nullable(),
  notifyPlanLimit: z.boolean(),
  notifyIncidents: z.boolean(),
  /** The first-run screen has been finished or dismissed. */
  onboarded: z.boolean(),
});
export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  strategy: 'auto',
  level: 'balanced',
  paused: false,
  ceiling: null,
  neverFold: [],
  extendCache: true,
  checkDisk: true,
  checkGuardedFolders: false,
  currency: 'auto',
  planWeights: null,
  trial: false,
  modAnswersCompaction: false,
  retentionDays: 30,
  historyDays: null,
  upstream: null,
  trayTitle: 'limit',
  dailyBudgetUsd: null,
  notifyPlanLimit: false,
  notifyIncidents: true,
  onboarded: false,
};

/** What a session or a project has chosen. Null follows the next scope up. */
export const choiceSchema = z.object({ strategy: z.enum(STRATEGIES).nullable(), level: z.enum(LEVELS).nullable() });
export type Choice = z.infer<typeof choiceSchema>;

/** Strongest first. `serve` is the `--strategy` flag of the running service. */
const STRATEGY_SOURCES = ['paused', 'session', 'project', 'serve', 'default'] as const;
export type StrategySource = (typeof STRATEGY_SOURCES)[number];

export const SOURCE_DESCRIPTIONS: Record<StrategySource, string> = {
  paused: 'Plateau is paused',
  session: 'chosen for this session',
  project: 'chosen for this project',
  serve: 'set when the service was started',
  default: 'the default',
};

export const inForceSchema = z.object({
  strategy: z.enum(STRATEGIES),
  level: z.enum(LEVELS),
  source: z.enum(STRATEGY_SOURCES),
});
export type InForce = z.infer<typeof inForceSchema>;
