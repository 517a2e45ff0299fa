// Calls as they would have gone after some change, and what those would have cost.
import type { CostModel } from '../cost/cost-model.ts';
import { type CostRatio, SAME_COST } from '../predictor/effort-steps.ts';
import { costOfCall, splitPrompt } from './pricing.ts';
import { type UsedCall } from './use.ts';

export interface EstimatedCall extends UsedCall {
  /** Where the change would have made the model do more or less work, that work's cost as a multiple of this call's. */
  work?: CostRatio;
}

export type Bound = keyof CostRatio;

export function estimatedCost(calls: readonly EstimatedCall[], costs: CostModel): Record<Bound, number> {
  const total = { low: 0, middle: 0, high: 0 };
  for (const call of calls) {
    const [cost, { low, middle, high }] = [costOfCall(call, costs), call.work ?? SAME_COST];
    total.low += cost * low;
    total.middle += cost * middle;
    total.high += cost * high;
  }
  return total;
}

/** The call with so many tokens more, or with a negative number fewer, from the token `start` of its prompt on. */
export function withLongerPreamble<Call extends UsedCall>(call: Call, tokens: number, start = 0): Call {
  if (tokens === 0) return call;
  const [part] = splitPrompt(splitPrompt(call.usage, start)[1], Math.abs(tokens));
  const usage = { ...call.usage };
  for (const kind of ['input', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h'] as const)
    usage[kind] += Math.sign(tokens) * part[kind];
  return { ...call, usage };
}
