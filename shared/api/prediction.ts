// Forecasts of a task before it starts, those made for live prompts, and how they turned out.
import { z } from 'zod';
import { currencySchema, limitSchema } from '../plan.ts';
import { STRATEGIES } from '../strategies.ts';
import { namedLimitsSchema } from './named-limits.ts';
import { route } from './route.ts';

/** One outcome in ten falls below `p10`, and one in ten above `p90`. */
const rangeSchema = z.object({ p10: z.number(), p50: z.number(), p90: z.number() });
export type Range = z.infer<typeof rangeSchema>;

export const taskSchema = z.object({
  text: z.string('must be the task, as a string').regex(/\S/, 'the task is empty'),
  /** The working directory, which selects what was learnt in that project. */
  project: z.string().nullish(),
  /** 1 for a session's first prompt. */
  position: z.int().min(1).nullish(),
  /** The size of the session's context when the prompt is sent. */
  contextTokens: z.int().min(0).max(10_000_000).nullish(),
});
export type Task = z.infer<typeof taskSchema>;

const modelForecastSchema = z.object({
  model: z.string(),
  /** API requests of the main thread before the user's next prompt. */
  calls: rangeSchema,
  baselineUsd: rangeSchema,
  /** With Plateau. */
  costUsd: rangeSchema,
  /** For a subscriber: as the plan's limits weigh it. Within one prompt the cache is warm, so no saving is claimed. */
  planUse: rangeSchema.optional(),
  /** The chance of passing a benchmark's hidden tests, were this such a task. It hardly depends on the text. */
  passRate: z.number(),
  /** What this model's figures rest on. */
  basis: z.string(),
});
export type ModelForecast = z.infer<typeof modelForecastSchema>;

export const predictionSchema = z.object({
  /** Cheapest first. */
  models: z.array(modelForecastSchema),
  recommendation: z.object({ model: z.string(), effort: z.string(), strategy: z.enum(STRATEGIES), reason: z.string() }),
  /** One line on how little a task's text tells. */
  caveat: z.string(),
  /** What the recommendation went by, and the size of a plan's limits where that has been learnt. */
  currency: currencySchema,
  limits: z.array(limitSchema),
  ...namedLimitsSchema.shape,
  /** What all the figures rest on. */
  notes: z.array(z.string()),
  /** How many of this user's finished prompts the forecast has learnt from. */
  learntFrom: z.number(),
});
export type Prediction = z.infer<typeof predictionSchema>;

const promptForecastSchema = z.object({
  /** 1 for the session's first prompt. */
  position: z.number(),
  at: z.number(),
  /** As forecast before the first call. */
  expected: rangeSchema,
  /** Calls made so far. */
  calls: z.number(),
  /** `interrupted`: the user's next prompt came before the agent had finished. */
  state: z.enum(['running', 'finished', 'interrupted']),
  /** While it runs: the total now expected, given that it has come this far. */
  revised: z.number().nullable(),
  /** Checkpoints made during this prompt. */
  checkpoints: z.number(),
});
export type PromptForecast = z.infer<typeof promptForecastSchema>;

const accuracySchema = z.object({
  prompts: z.number(),
  /** The share of outcomes within a factor of two of `p50`. */
  withinTwofold: z.number(),
  /** The share of outcomes from `p10` to `p90`, both included. */
  inRange: z.number(),
  /** Of the logarithm of calls. Null where the outcomes do not vary. */
  r2: z.number().nullable(),
});
export type Accuracy = z.infer<typeof accuracySchema>;

const calibrationSchema = z.object({
  /** On this user's finished prompts, each forecast before its outcome was known. Null until there is one. */
  adapted: accuracySchema.nullable(),
  /** What the model as shipped would have scored on the same prompts. */
  shipped: accuracySchema.nullable(),
  /** Cross-validated on public prompts. */
  published: accuracySchema,
  /** How many of the prompts came from transcripts. */
  seeded: z.number(),
  /** Prompts grouped by their forecast: its median, against the spread of what happened. */
  groups: z.array(z.object({ label: z.string(), prompts: z.number(), expected: z.number(), actual: rangeSchema })),
  projects: z.array(z.object({ project: z.string().nullable(), accuracy: accuracySchema })),
});
export type Calibration = z.infer<typeof calibrationSchema>;

export const predictionApi = {
  predict: route('prediction.predict', taskSchema, predictionSchema),
  /** Oldest first. */
  session: route('prediction.session', z.object({ sessionId: z.string() }), z.array(promptForecastSchema)),
  calibration: route('prediction.calibration', z.void(), calibrationSchema),
};
