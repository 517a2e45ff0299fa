// A subscription is paid for in its limits, which weigh tokens otherwise than the price list does.
import { z } from 'zod';

export const CURRENCIES = ['list', 'plan'] as const;
export const currencySchema = z.enum(CURRENCIES);
export type Currency = z.infer<typeof currencySchema>;

/** The weights that can be learnt or set, as multiples of a plain input token. */
export const weightsSchema = z.strictObject({
  read: z.number().min(0).max(1),
  output: z.number().min(1).max(20),
});
export type PlanWeights = z.infer<typeof weightsSchema>;

/** `write` is for either cache lifetime. The meters cannot tell it from a limit's size, so it is never learnt. */
const tokenWeightsSchema = weightsSchema.extend({ write: z.number() });
export type TokenWeights = z.infer<typeof tokenWeightsSchema>;

/** A meter whose size has been learnt, as plan use: tokens by their weights, at their model's price for plain input. */
export const limitSchema = z.object({ id: z.string(), name: z.string(), size: z.number() });
export type Limit = z.infer<typeof limitSchema>;

const rangeSchema = z.object({ low: z.number(), high: z.number() });

/** What an account's meters have shown. */
export const planEstimateSchema = z.object({
  weights: tokenWeightsSchema,
  /** The public estimate for the provider's plans, from which learning starts. */
  startingWeights: tokenWeightsSchema,
  /** Each holds the true weight four times in five. */
  ranges: z.object({ read: rangeSchema, output: rangeSchema }),
  /** How many windows of the shortest meter it rests on. */
  windows: z.number(),
  /** Shortest first. An amount of plan use is given as a share of the first. */
  limits: z.array(limitSchema),
});
export type PlanEstimate = z.infer<typeof planEstimateSchema>;

/** What it takes to price a call on an account's plan, and to word the amount. */
export type KnownPlan = Pick<PlanEstimate, 'weights' | 'limits'>;

/** Points are the percent of a limit that some use comes to. A reader is shown them as that, and never the word. */
export function pointsOf(use: number, { size }: Pick<Limit, 'size'>): number {
  return (100 * use) / size;
}

/** `12%`, `1.9%` or `0.04%`, with no sign. */
export function formatPoints(points: number): string {
  const size = Math.abs(points);
  return `${size.toLocaleString('en-US', { maximumFractionDigits: size < 0.1 ? 2 : size < 10 ? 1 : 0 })}%`;
}

/** What follows a share: `of the 5-hour limit`. */
export function ofLimit({ name }: Pick<Limit, 'name'>): string {
  return `of the ${name} limit`;
}

/** An amount of plan use for a sentence: a share of the first limit, once its size is known. */
export function formatUse(use: number, [limit]: readonly Limit[]): string {
  return limit
    ? `${formatPoints(pointsOf(use, limit))} ${ofLimit(limit)}`
    : `$${Math.abs(use).toFixed(2)} worth of plan use`;
}
