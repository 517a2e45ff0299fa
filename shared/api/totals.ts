import { z } from 'zod';
import { callCostsSchema } from '../calls.ts';
import { currencySchema, limitSchema } from '../plan.ts';
import { usageSchema } from '../usage.ts';
import { namedLimitsSchema } from './named-limits.ts';

/** Some calls at list prices. The dollars leave out the unpriced ones. */
const dollarsSchema = callCostsSchema
  .omit({ restoreUsd: true })
  .extend({ calls: z.number(), unpricedCalls: z.number() });
export type Dollars = z.infer<typeof dollarsSchema>;

/** What some calls used and saved of a limit. Each call counts in points of its own account's. */
const limitUseSchema = limitSchema.extend({ usedPoints: z.number(), savedPoints: z.number() });
export type LimitUse = z.infer<typeof limitUseSchema>;

/**
 * The dollars are list-price equivalents, which nobody is billed. The shares go by points of the shortest limit where
 * those are known, since the same use counts for more on a small plan than on a large one.
 */
const planUseSchema = dollarsSchema
  .pick({ calls: true, unpricedCalls: true, costUsd: true, baselineUsd: true })
  .extend({
    use: z.number(),
    baselineUse: z.number(),
    wouldSaveUse: z.number(),
    /** Shares of the baseline. Those of the layers sum to `savedShare`. */
    savedShare: z.number(),
    wouldSaveShare: z.number(),
    layerShares: dollarsSchema.shape.savedByLayer,
    /** Shares of the use. */
    splitShares: dollarsSchema.shape.split,
    /** Shortest first: those whose size is known on every account that paid. */
    limits: z.array(limitUseSchema),
    ...namedLimitsSchema.shape,
  });

/**
 * The sum of some calls. Its own dollars are every call's at list prices, whatever paid. They are for programs: a person
 * is shown `plan` and `list`, side by side.
 */
export const totalsSchema = dollarsSchema.extend({
  /** Calls on a subscription's login, extra usage included. */
  subscriptionCalls: z.number(),
  /** `baselineUsd - costUsd`: an estimate, and negative for a loss. */
  savedUsd: z.number(),
  /** With those of unpriced calls, and of server-side work beside the message. */
  usage: usageSchema,
  /** Prompt tokens that were not sent. Negative where more were. */
  savedTokens: z.number(),
  checkpoints: z.number(),
  refetches: z.number(),
  cacheMisses: z.number(),
  /** What paid for most of them, and those calls' net saving over their baseline, in that currency. */
  currency: currencySchema,
  savedShare: z.number(),
  /** The calls that a plan paid for, each weighed as its own account's limits weigh it. */
  plan: planUseSchema,
  /** The calls that were billed. */
  list: dollarsSchema,
});
export type Totals = z.infer<typeof totalsSchema>;
