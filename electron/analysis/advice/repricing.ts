// What a call cost in the user's currency, and what it would have been had something been different.
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import { LIFETIME_MS } from '../../core/cost/cache.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { baseModelId, dollarsAt } from '../../core/cost/prices.ts';
import { initialScale } from '../../core/history/tokens.ts';
import { sum } from '../../core/predictor/statistics.ts';
import type { UsedCall, UsedConversation } from '../use/use.ts';

/** `part` is some of the call's own tokens. A model with no price costs nothing, and the report names it. */
export function costOfPart({ model, usage, priceFactor }: UsedCall, part: Usage, costs: CostModel): number {
  const price = costs.priceOf(model, promptTokens(usage));
  return price ? dollarsAt(part, price) * priceFactor : 0;
}

export function costOfCall(call: UsedCall, costs: CostModel): number {
  const beside = call.extraUsage.map((extra) => costOfPart({ ...call, ...extra }, extra.usage, costs));
  return costOfPart(call, call.usage, costs) + sum(beside);
}

export function costOfCalls(calls: readonly UsedCall[], costs: CostModel): number {
  return calls.reduce((total, call) => total + costOfCall(call, costs), 0);
}

export function costOfAll(conversations: readonly UsedConversation[], costs: CostModel): number {
  return sum(conversations.map(({ calls }) => costOfCalls(calls, costs)));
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

/** The same text, counted by that model's tokenizer. */
export function onModel(call: UsedCall, model: string): UsedCall {
  const factor = initialScale(model) / initialScale(call.model);
  const usage = { ...call.usage };
  for (const kind of [...PROMPT_ORDER, 'output'] as const) usage[kind] *= factor;
  return { ...call, model, usage };
}

export interface Rewrite {
  cause: 'compaction' | 'checkpoint' | 'pause' | 'model' | 'other';
  /** How far into the prompt the tokens reach that the call before had sent already. */
  sentBefore: number;
}

/** Markers lag a little behind the end of a prompt, which is no break. */
const LEAST_REWRITE_TOKENS = 2000;

/** The turns that wrote to the cache what the turn before had put there, and why. */
export function rewritesIn({ calls }: UsedConversation): Map<UsedCall, Rewrite> {
  const rewrites = new Map<UsedCall, Rewrite>();
  let previous: UsedCall | undefined;
  let lifetimeMs = LIFETIME_MS['5m'];
  let compacted = false;
  for (const call of calls) {
    compacted ||= call.kind === 'compaction';
    if (call.kind !== 'turn') continue;
    const { usage } = call;
    const sentBefore = previous ? Math.min(promptTokens(previous.usage), promptTokens(usage)) : 0;
    if (previous && sentBefore - usage.cacheRead >= LEAST_REWRITE_TOKENS) {
      const restart = compacted ? 'compaction' : call.restart;
      const switched = baseModelId(call.model) !== baseModelId(previous.model);
      const cause = call.at - previous.at > lifetimeMs ? 'pause' : switched ? 'model' : (restart ?? 'other');
      rewrites.set(call, { cause, sentBefore });
    }
    if (usage.cacheWrite1h + usage.cacheWrite5m > 0) lifetimeMs = LIFETIME_MS[usage.cacheWrite5m > 0 ? '5m' : '1h'];
    [previous, compacted] = [call, false];
  }
  return rewrites;
}
