import { z } from 'zod';
import { callCostsSchema } from '../calls.ts';
import { currencySchema, planEstimateSchema } from '../plan.ts';
import { usageSchema } from '../usage.ts';

/** The sum of some calls. Dollars are at list prices, whatever paid, and leave out the unpriced ones; tokens count them all. */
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
  /** What paid for most of them, and those calls' net saving over their baseline, in that currency. */
  currency: currencySchema,
  savedShare: z.number(),
  /** The calls that a plan paid for, weighed as its limits weigh them, and the size of those limits in the same unit. */
  plan: planEstimateSchema
    .pick({ fiveHourLimit: true, weeklyLimit: true })
    .extend({ calls: z.number(), use: z.number(), baselineUse: z.number(), wouldSaveUse: z.number() }),
  /** The calls that were billed at list prices. */
  list: z.object({ calls: z.number(), costUsd: z.number(), baselineUsd: z.number() }),
});
export type Totals = z.infer<typeof totalsSchema>;
