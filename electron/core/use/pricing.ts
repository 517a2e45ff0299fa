// What calls, or parts of them, cost in one currency. An unpriced call costs nothing, and the report names its model.
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from '../cost/cost-model.ts';
import { type Priceable, splitOfCall } from '../cost/costs.ts';
import { dollarsAt } from '../cost/prices.ts';

export function costOfCall(call: Priceable, costs: CostModel): number {
  const split = splitOfCall(call, costs);
  return split ? split.reads + split.writes + split.output : 0;
}

export function costOfCalls(calls: readonly Priceable[], costs: CostModel): number {
  return calls.reduce((total, call) => total + costOfCall(call, costs), 0);
}

export function costOfAll(conversations: readonly { calls: readonly Priceable[] }[], costs: CostModel): number {
  return conversations.reduce((total, { calls }) => total + costOfCalls(calls, costs), 0);
}

export function unpricedModelsOf(call: Priceable, costs: CostModel): string[] {
  if (splitOfCall(call, costs)) return [];
  return [call, ...call.extraUsage].map(({ model }) => model).filter((model) => !costs.priceOf(model, 0));
}

/** `part` is some of the call's own tokens. */
export function costOfPart(call: Priceable, part: Usage, costs: CostModel): number {
  const price = splitOfCall(call, costs) && costs.priceOf(call.model, promptTokens(call.usage));
  return price ? dollarsAt(part, price) * call.priceFactor : 0;
}

/** The order in which a prompt's tokens are billed, from its start. */
const PROMPT_ORDER = ['cacheRead', 'cacheWrite1h', 'cacheWrite5m', 'input'] as const;

/** Divides a usage after so many tokens of its prompt. The output goes with the rest. */
export function splitPrompt(usage: Usage, tokens: number): [start: Usage, rest: Usage] {
  const [start, rest] = [{ ...usage, output: 0 }, { ...usage }];
  let left = Math.max(0, tokens);
  for (const kind of PROMPT_ORDER) {
    start[kind] = Math.min(left, usage[kind]);
    rest[kind] -= start[kind];
    left -= start[kind];
  }
  return [start, rest];
}
