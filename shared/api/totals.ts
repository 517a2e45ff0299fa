import { z } from 'zod';
import { callCostsSchema } from '../calls.ts';
import { usageSchema } from '../usage.ts';

/** The sum of some calls. Dollars leave out the unpriced ones; tokens count them all. */
export const totalsSchema = callCostsSchema.omit({ restoreUsd: true }).extend({
  calls: z.number(),
  unpricedCalls: z.number(),
  /** Calls on a subscription login, whose dollars are list-price equivalents. */
  subscriptionCalls: z.number(),
  /** `baselineUsd - costUsd`: an estimate, and negative for a loss. */
  savedUsd: z.number(),
  usage: usageSchema,
  /** Prompt tokens that were not sent. Negative where more were. */
  savedTokens: z.number(),
  checkpoints: z.number(),
  refetches: z.number(),
  cacheMisses: z.number(),
});
export type Totals = z.infer<typeof totalsSchema>;
