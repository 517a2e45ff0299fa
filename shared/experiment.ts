// What an experiment stores, and the report that is made from it.
import { z } from 'zod';

/** `full` is the baseline: the whole history, as the agent wrote it. */
export const ARM_NAMES = ['full', 'constant', 'auto'] as const;
export type ArmName = (typeof ARM_NAMES)[number];
export const BASELINE: ArmName = 'full';

export const AGENT_NAMES = ['loop', 'claude'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

const armSchema = z.object({
  /** The name, and the world's budget where one was set: `constant`, `constant@2000`, `constant@2000+`. */
  id: z.string(),
  name: z.enum(ARM_NAMES),
  worldBudget: z.object({ tokens: z.number(), adaptive: z.boolean() }).nullable(),
});
export type Arm = z.infer<typeof armSchema>;

/** All that can change a result. Runs are comparable, and are resumed, only under an equal design. */
const designSchema = z.object({
  plateauVersion: z.string(),
  /** Who answered: Anthropic, the built-in mock, or whatever listens at `upstream`. */
  source: z.enum(['anthropic', 'mock', 'other']),
  upstream: z.string().nullable(),
  agent: z.enum(AGENT_NAMES),
  model: z.string(),
  hypothesis: z.boolean(),
  maxCalls: z.number(),
  commandSeconds: z.number(),
  arms: z.array(armSchema),
  tasks: z.array(z.object({ id: z.string(), tier: z.string(), digest: z.string() })),
});
export type Design = z.infer<typeof designSchema>;

export const manifestSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  startedAt: z.number(),
  repeats: z.number(),
  design: designSchema,
});
export type Manifest = z.infer<typeof manifestSchema>;

/** One answered call of the agent's main thread. */
const stepSchema = z.object({
  contextTokens: z.number(),
  costUsd: z.number(),
  /** The start of what the model wrote, and the tools that it called. */
  said: z.string(),
  actions: z.array(z.string()),
  checkpoint: z.boolean(),
  /** Its actions fetched again what projection had left out. */
  refetch: z.boolean(),
});
export type Step = z.infer<typeof stepSchema>;

export const MEASURES = ['calls', 'toolCalls', 'inputTokens', 'outputTokens', 'costUsd', 'refetches'] as const;
export type Measure = (typeof MEASURES)[number];

/** `inputTokens` is raw, as in the post: cached or not, a token counts once for each call that carries it. */
const measuresSchema = z.record(z.enum(MEASURES), z.number());
export type Measures = z.infer<typeof measuresSchema>;

export const ENDINGS = ['finished', 'call-limit', 'time-limit', 'refused'] as const;
export type Ending = (typeof ENDINGS)[number];

export const runSchema = measuresSchema.and(
  z.object({
    version: z.literal(1),
    task: z.string(),
    arm: z.string(),
    /** From 1. */
    repeat: z.number(),
    passed: z.boolean(),
    checks: z.object({ passed: z.number(), total: z.number(), failed: z.array(z.string()) }),
    ending: z.enum(ENDINGS),
    /** The API's refusal, and any incident in the proxy. */
    notes: z.array(z.string()),
    durationMs: z.number(),
    steps: z.array(stepSchema),
  }),
);
export type Run = z.infer<typeof runSchema>;

export const COMPARED = ['calls', 'inputTokens', 'costUsd'] as const;
export type Compared = (typeof COMPARED)[number];

/** An arm's sum over the baseline's. The 95% interval needs at least three tasks. */
const ratioSchema = z.object({ value: z.number(), interval: z.tuple([z.number(), z.number()]).nullable() });
export type Ratio = z.infer<typeof ratioSchema>;

const tallySchema = z.object({
  tier: z.string(),
  arm: z.string(),
  runs: z.number(),
  passed: z.number(),
  measures: measuresSchema,
  /** Null for the baseline itself, and where there is nothing to compare with. */
  ratios: z.record(z.enum(COMPARED), ratioSchema).nullable(),
});
export type Tally = z.infer<typeof tallySchema>;

/** The post's figures, for a task or for a tier's tasks. */
const publishedSchema = z.object({
  baseline: z.object({ inputTokens: z.number(), toolCalls: z.number() }),
  projected: z.object({ inputTokens: z.number(), toolCalls: z.number() }),
});
export type Published = z.infer<typeof publishedSchema>;

export const ALL_TIERS = 'All';

const taskRowSchema = tallySchema.extend({ task: z.string(), published: publishedSchema.nullable() });
export type TaskRow = z.infer<typeof taskRowSchema>;

const totalRowSchema = tallySchema.extend({ published: publishedSchema.nullable() });
export type TotalRow = z.infer<typeof totalRowSchema>;

export const reportSchema = manifestSchema.extend({
  /** Says, where it applies, that these are not a live model's figures. */
  warning: z.string().nullable(),
  plannedRuns: z.number(),
  /** All that was billed, also for runs that were cut off. */
  spentUsd: z.number(),
  /** A row for each task and arm, with the mean over its repeats. */
  tasks: z.array(taskRowSchema),
  /** A row for each tier and arm, with the sum over the repeats that every arm has finished. */
  totals: z.array(totalRowSchema),
  /** The baseline's tool calls above which a fitted line puts an arm ahead. Null where it does not cross so. */
  breakEven: z.array(z.object({ arm: z.string(), inputTokens: z.number().nullable(), costUsd: z.number().nullable() })),
  publishedCredit: z.string(),
  runs: z.array(runSchema),
});
export type Report = z.infer<typeof reportSchema>;
