// What past sessions cost, from their transcripts, and what each strategy would have saved on them.
import { clientIdSchema, DEFAULT_CLIENT } from '../clients.ts';
import { z } from 'zod';
import { currencySchema, limitSchema } from '../plan.ts';
import { usageSchema } from '../usage.ts';
import { namedLimitsSchema } from './named-limits.ts';
import { route } from './route.ts';

/** `observe` and `off` change nothing, so they save nothing. */
export const ANALYZED_STRATEGIES = ['auto', 'compress', 'project', 'constant'] as const;
export type AnalyzedStrategy = (typeof ANALYZED_STRATEGIES)[number];

/** `constant` is for servers with no prompt cache: with one it always loses, and it takes longer to replay than the rest. */
export const USUAL_STRATEGIES: readonly AnalyzedStrategy[] = ['auto', 'compress', 'project'];

export const ESTIMATE_NOTE =
  'Savings are estimates. Each session is replayed through Plateau as it happened, with rounds added where the agent ' +
  'would have had to fetch something again. A replay cannot show whether the agent would have worked differently. ' +
  'A session that does not say counts as one in auto mode. Dollars are at list prices.';

/** Sums to `costUsd`. */
const spendingSchema = z.object({
  reads: z.number(),
  rewrites: z.number(),
  writes: z.number(),
  output: z.number(),
});
export type Spending = z.infer<typeof spendingSchema>;

export const SPENDING_LABELS: readonly (readonly [keyof Spending, string])[] = [
  ['reads', 'Rereading the context'],
  ['rewrites', 'Resending it after a cache miss'],
  ['writes', 'New input'],
  ['output', 'Output'],
];

/** An estimate for each strategy that was replayed. A loss is negative. */
const savingsSchema = z.partialRecord(z.enum(ANALYZED_STRATEGIES), z.number());

/** Some calls' amounts in one currency. `savedViaMod` is what `auto` would save through the mod. */
const amountsSchema = z.object({
  cost: z.number(),
  subagents: z.number(),
  spending: spendingSchema,
  saved: savingsSchema,
  savedViaMod: z.number(),
});
export type Amounts = z.infer<typeof amountsSchema>;

const figuresSchema = z.object({
  calls: z.number(),
  /** Made by a model with no price. Their tokens count, and they add nothing to any sum of dollars. */
  unpricedCalls: z.number(),
  tokens: usageSchema,
  /** From the usage that the transcripts record. */
  costUsd: z.number(),
  /** The part of it that subagents spent. */
  subagentUsd: z.number(),
  spending: spendingSchema,
  savedUsd: savingsSchema,
  /** The same in the currency of their client: for a plan, as its limits weigh them. */
  amounts: amountsSchema,
});
export type Figures = z.infer<typeof figuresSchema>;

const fileNoteSchema = z.object({ path: z.string(), reason: z.string() });
export type FileNote = z.infer<typeof fileNoteSchema>;

const project = z.string().nullable();
const client = clientIdSchema.default(DEFAULT_CLIENT);

const clientFiguresSchema = z.object({
  client,
  takesMod: z.boolean(),
  currency: currencySchema,
  limits: z.array(limitSchema),
  total: figuresSchema,
  unpricedModels: z.array(z.string()),
});

export const analysisSchema = z.object({
  note: z.string(),
  /** What the replay decided by, and the size of a plan's limits where that has been learnt. Two clients' sum is at list prices. */
  currency: currencySchema,
  limits: z.array(limitSchema).default([]),
  ...namedLimitsSchema.shape,
  strategies: z.array(z.enum(ANALYZED_STRATEGIES)),
  filesRead: z.number(),
  total: figuresSchema,
  /** Each client's own figures, in its own currency. Dearest first, as are each client's projects and sessions. */
  clients: z.array(clientFiguresSchema).default([]),
  projects: z.array(figuresSchema.extend({ client, project, sessions: z.number() })),
  sessions: z.array(
    figuresSchema.extend({
      id: z.string(),
      client,
      project,
      firstPrompt: z.string().nullable(),
      startedAt: z.number(),
    }),
  ),
  unpricedModels: z.array(z.string()),
  /** Files that count for nothing. */
  skipped: z.array(fileNoteSchema),
  /** Files that count in part. */
  warnings: z.array(fileNoteSchema),
});
export type Analysis = z.infer<typeof analysisSchema>;

const figuresSoFarSchema = clientFiguresSchema.extend({ sessions: z.number() });
export type FiguresSoFar = z.infer<typeof figuresSoFarSchema>;

const analysisProgressSchema = z.object({
  files: z.number(),
  totalFiles: z.number(),
  /** Of the bytes on disk, from 0 to 1. */
  share: z.number(),
  /** Each client's figures for the sessions that have been replayed. */
  soFar: z.array(figuresSoFarSchema).optional(),
});
export type AnalysisProgress = z.infer<typeof analysisProgressSchema>;

export const reportSchema = z.object({
  analysis: analysisSchema,
  /** Finished prompts that the predictor could still be taught, and how many it has taken. */
  prompts: z.number(),
  seeded: z.number().nullable(),
  folder: z.string(),
  madeAt: z.number(),
});
export type Report = z.infer<typeof reportSchema>;

const analysisRunSchema = z.discriminatedUnion('state', [
  z.object({ state: z.literal('idle') }),
  z.object({ state: z.literal('running'), progress: analysisProgressSchema }),
  z.object({ state: z.literal('failed'), message: z.string() }),
  reportSchema.extend({ state: z.literal('done') }),
]);
export type AnalysisRun = z.infer<typeof analysisRunSchema>;

/** `folder` is the one last analysed, or else the user's own. Several are joined by commas, as `start` takes them. */
const analysisStatusSchema = z.object({
  folder: z.string(),
  run: analysisRunSchema,
  /** The last finished one, which outlasts a restart and a run that fails. It is stale once a level or price has changed. */
  report: reportSchema.extend({ isStale: z.boolean() }).nullable(),
});
export type AnalysisStatus = z.infer<typeof analysisStatusSchema>;

export const analysisApi = {
  status: route('analysis.status', z.void(), analysisStatusSchema),
  /** Answers at once. Progress and the result come as changes to the topic `analysis`. */
  start: route(
    'analysis.start',
    z.object({
      folder: z.string().trim().min(1).max(4096).optional(),
      withConstant: z.boolean().optional(),
      currency: currencySchema.optional(),
    }),
    z.void(),
  ),
  cancel: route('analysis.cancel', z.void(), z.void()),
  /** Teaches the predictor the prompts of the finished analysis. After a restart, that runs again first. */
  seed: route('analysis.seed', z.void(), z.void()),
};
