// What a conversation's next request would be billed, by the pipeline's own pricing of that request. The reply is no
// part of a quote, since nobody knows how long it will be.
import { z } from 'zod';
import { currencySchema } from './plan.ts';
import { LEVELS, STRATEGIES, type Strategy } from './strategies.ts';
import { usageSchema } from './usage.ts';

/**
 * The ways to stop projecting. Under `compress`, what has been compressed stays so, and under `off` nothing does.
 * `direct` is with no Plateau at all, or with none of its record of the session.
 */
export const WAYS_OUT = ['compress', 'off', 'direct'] as const;
export type WayOut = (typeof WAYS_OUT)[number];

/** Undefined for a strategy that projects. */
export function wayOutOf(strategy: Strategy): WayOut | undefined {
  if (strategy === 'compress') return strategy;
  return strategy === 'off' || strategy === 'observe' ? 'off' : undefined;
}

/** The request keeps its form, or the history is sent again, or that history is more than the API takes. */
const effectSchema = z.enum(['same', 'resends', 'too-large']);
export type Effect = z.infer<typeof effectSchema>;

/** A stretch of time in which the cache holds the same of the conversation. */
const periodSchema = z.object({
  /** Null for the last, in which the cache holds nothing. */
  until: z.number().nullable(),
  /** With no choice changed. Null where that cannot be known, as when the trial is yet to draw whether a checkpoint is made. */
  asItIs: usageSchema.nullable(),
  compress: usageSchema,
  off: usageSchema,
  direct: usageSchema,
});
export type Period = z.infer<typeof periodSchema>;

/** In tokens, as it is stored with its conversation. */
export const quoteSchema = z.object({
  /** Those of the call after which it was made. */
  model: z.string(),
  priceFactor: z.number(),
  currency: currencySchema,
  strategy: z.enum(STRATEGIES),
  level: z.enum(LEVELS),
  /** Null where the client uses no cache. */
  cachedUntil: z.number().nullable(),
  effects: z.record(z.enum(WAYS_OUT), effectSchema),
  periods: z.array(periodSchema),
  /** What a client that had gone direct all along would send once its cache had expired. */
  baselineWhenCold: usageSchema,
});
export type Quote = z.infer<typeof quoteSchema>;

const leavingSchema = z.object({
  effect: effectSchema,
  /** Of the next request that way, and of the one that it would replace. Subagents still at work are included. */
  cost: z.number().nullable(),
  inPlaceOf: z.number().nullable(),
});
export type Leaving = z.infer<typeof leavingSchema>;

/** A session's quotes as they stand now. An amount is null where it cannot be known, as for a model with no price. */
export const nextCallSchema = z.object({
  /** What will pay for it. That is list prices on a plan whose limit is full. */
  currency: currencySchema,
  /** When the main thread's cache expires. Null where the client uses none. */
  cachedUntil: z.number().nullable(),
  /** When these amounts change, if they do. Show none after that. */
  holdsUntil: z.number().nullable(),
  /** Under the strategy now in force. */
  cost: z.number().nullable(),
  /** Once the cache has expired: the same call, had the session gone direct all along. */
  baselineCost: z.number().nullable(),
  compress: leavingSchema,
  off: leavingSchema,
  direct: leavingSchema,
});
export type NextCall = z.infer<typeof nextCallSchema>;
