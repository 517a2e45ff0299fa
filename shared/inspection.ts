import { z } from 'zod';

export const PARTS = ['goal', 'record', 'world', 'lessons', 'lastAction'] as const;
export type Part = (typeof PARTS)[number];

const itemSchema = z.object({
  label: z.string(),
  tokens: z.number(),
  /** The start of the content. */
  preview: z.string(),
  /** Set for a file, which the user can pin by this path. */
  path: z.string().optional(),
});
export type InspectedItem = z.infer<typeof itemSchema>;

/** What the model sees in one conversation, beside what it no longer sees. */
export const inspectionSchema = z.object({
  model: z.string(),
  /** Null until the first checkpoint: the parts are then empty and all is in `sinceCheckpointTokens`. */
  checkpointAt: z.number().nullable(),
  parts: z.record(z.enum(PARTS), z.array(itemSchema)),
  folded: z.array(itemSchema),
  /** The system prompt and tools. */
  preambleTokens: z.number(),
  sinceCheckpointTokens: z.number(),
  compressed: z.array(
    z.object({
      label: z.string(),
      rules: z.array(z.string()),
      savedTokens: z.number(),
      before: z.string(),
      after: z.string(),
    }),
  ),
});
export type Inspection = z.infer<typeof inspectionSchema>;
