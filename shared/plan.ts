// A Pro or Max plan is paid for in its limits, which weigh tokens otherwise than the price list does.
import { z } from 'zod';

export const CURRENCIES = ['list', 'plan'] as const;
export const currencySchema = z.enum(CURRENCIES);
export type Currency = z.infer<typeof currencySchema>;

/** As multiples of a plain input token. */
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

/** What it takes to price a call on an account's plan, and to word the amount. */
export interface KnownPlan {
  weights: TokenWeights;
  /** Shortest first. */
  limits: Limit[];
}

/** Anthropic publishes no weights. These are the best fit that subscribers have published. */
export const PUBLIC_WEIGHTS: Readonly<PlanWeights> = { read: 0.011, output: 5 };
/** For either lifetime. The meters cannot tell it from the limit's size, so it is not learnt. */
export const WRITE_WEIGHT = 1.25;

const rangeSchema = z.object({ low: z.number(), high: z.number() });

/** What an account's meters have shown. */
export const planEstimateSchema = z.object({
  weights: weightsSchema,
  /** Each holds the true weight four times in five. */
  ranges: z.object({ read: rangeSchema, output: rangeSchema }),
  /** The five-hour windows that it rests on. */
  windows: z.number(),
  /** Each limit's size as plan use: tokens by their weights, at their model's price for plain input. */
  fiveHourLimit: z.number().nullable(),
  weeklyLimit: z.number().nullable(),
});
export type PlanEstimate = z.infer<typeof planEstimateSchema>;
export type PlanLimits = Pick<PlanEstimate, 'fiveHourLimit' | 'weeklyLimit'>;

/** A share of a limit in the meter's own points, of which it has a hundred. */
export function formatPoints(use: number, limit: number): string {
  const points = Math.abs((100 * use) / limit);
  if (points > 0 && points < 0.05) return 'under 0.1 points';
  const figure = points.toLocaleString('en-US', { maximumFractionDigits: points < 10 ? 1 : 0 });
  return `${figure} ${figure === '1' ? 'point' : 'points'}`;
}

/** An amount of plan use, in the meter's points once the limit's size is known. */
export function formatUse(use: number, fiveHourLimit: number | null): string {
  return fiveHourLimit
    ? `${formatPoints(use, fiveHourLimit)} of the 5-hour limit`
    : `$${Math.abs(use).toFixed(2)} at plan weights`;
}

export function knownPlan({ weights, fiveHourLimit }: Pick<PlanEstimate, 'weights' | 'fiveHourLimit'>): KnownPlan {
  const limits = fiveHourLimit ? [{ id: 'fiveHour', name: '5-hour', size: fiveHourLimit }] : [];
  return { weights: { ...weights, write: WRITE_WEIGHT }, limits };
}
