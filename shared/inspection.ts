import { z } from 'zod';

/** The parts of a checkpoint. */
export const PARTS = ['goal', 'record', 'world', 'lastAction'] as const;
export type Part = (typeof PARTS)[number];

const itemSchema = z.object({
  /** Asks for its exact text. Absent for a sum of several. */
  id: z.string().optional(),
  label: z.string(),
  tokens: z.number(),
  /** The start of the content, while that is in memory. */
  preview: z.string(),
  /** Set for a file, which the user can pin by this path. */
  path: z.string().optional(),
  /** How it differs from what the client sent. */
  change: z.enum(['compressed', 'folded', 'inserted']).optional(),
});
export type InspectedItem = z.infer<typeof itemSchema>;

/** Null on the side that has no such block. */
export const itemTextSchema = z.object({ sent: z.string().nullable(), client: z.string().nullable() });
export type ItemText = z.infer<typeof itemTextSchema>;

/** How much a request shows of what the agent has read or written of a file. */
export const FILE_VIEWS = ['all', 'part', 'none'] as const;
export type FileView = (typeof FILE_VIEWS)[number];

/** A conversation's latest request. `preamble`, `parts` and `since` add up to `tokens`. */
export const inspectionSchema = z.object({
  model: z.string(),
  requestAt: z.number(),
  tokens: z.number(),
  /** The request is still in memory, so that its items can be opened. */
  hasText: z.boolean(),
  /** Null with no checkpoint in force: the parts are then empty and all is in `since`. */
  checkpointAt: z.number().nullable(),
  preamble: z.array(itemSchema),
  parts: z.record(z.enum(PARTS), z.array(itemSchema)),
  since: z.array(itemSchema),
  /** What the client holds and the request does not, the largest first. */
  folded: z.array(itemSchema),
  preambleTokens: z.number(),
  sinceCheckpointTokens: z.number(),
  /** Every file that the history shows, by its full path. Null where that is not known until the next call. */
  files: z.record(z.string(), z.enum(FILE_VIEWS)).nullable(),
  /** Pinned files that the checkpoint had no room for. */
  unfitPins: z.array(z.string()),
  /** The latest first, each with its cost in the conversation's currency. */
  refetched: z.array(z.object({ at: z.number(), label: z.string(), tokens: z.number(), cost: z.string() })),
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

export function sentItemsOf({
  preamble,
  parts,
  since,
}: Pick<Inspection, 'preamble' | 'parts' | 'since'>): InspectedItem[] {
  return [...preamble, ...PARTS.flatMap((part) => parts[part]), ...since];
}
