// The commands, files and tools whose results cost most. A result is paid for as new once, and then again with every
// later call, until the history is replaced.
import type { CostlyOutput } from '../../../shared/api/advice.ts';
import { NO_USAGE, promptTokens } from '../../../shared/usage.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import type { Output } from '../../core/use/outputs.ts';
import { costOfPart } from '../../core/use/pricing.ts';
import { isMiss } from '../../core/use/rewrites.ts';
import { turnsOf, type UsedCall, type UsedConversation } from '../../core/use/use.ts';
import { initialScale } from '../../models/catalog.ts';
import { largestFirst, type PortionOf } from './portions.ts';

const MOST_LISTED = 30;

type Priced = Output & { cost: number };

export function findCostliest(
  conversations: readonly UsedConversation[],
  costs: CostModel,
  portion: PortionOf,
): CostlyOutput[] {
  const priced = conversations.flatMap((conversation) => pricedOutputs(conversation, costs));
  const rows = [...Map.groupBy(priced, ({ kind, name }) => `${kind} ${name}`).values()].map((own) => {
    const [{ kind, name }] = own as [Priced];
    const tokens = Math.round(sum(own.map((each) => each.tokens)));
    return { kind, name, times: own.length, tokens, ...portion(sum(own.map(({ cost }) => cost))) };
  });
  return largestFirst(rows).slice(0, MOST_LISTED);
}

/** Works back from the last call, so that what a token goes on to cost is known when its result is reached. */
function pricedOutputs(conversation: UsedConversation, costs: CostModel): Priced[] {
  const turns = turnsOf(conversation).filter(({ usage }) => promptTokens(usage) > 0);
  const waiting = conversation.outputs.toSorted((a, b) => a.at - b.at);
  const priced: Priced[] = [];
  let laterCost = 0;
  for (let index = turns.length - 1; index > 0 && waiting.length > 0; index--) {
    const [previous, call] = [turns[index - 1], turns[index]] as [UsedCall, UsedCall];
    const entered = waiting
      .splice(waiting.findLastIndex(({ at }) => at <= previous.at) + 1)
      .filter(({ at }) => at <= call.at);
    const growth = promptTokens(call.usage) - promptTokens(previous.usage);
    const isReplaced = growth < 0 || (call.rewrite !== undefined && !isMiss(call));
    const { fresh, cached } = pricesOfToken(call, costs);
    // The bill bounds the estimates, which matters where compression sent less than the transcript holds.
    const estimated = sum(entered.map(({ tokens }) => tokens));
    const scale = Math.min(initialScale(call.model), (isReplaced ? promptTokens(call.usage) : growth) / estimated);
    for (const output of entered) {
      const tokens = output.tokens * scale;
      priced.push({ ...output, tokens, cost: tokens * (fresh + laterCost) });
    }
    laterCost = isReplaced ? 0 : laterCost + (isMiss(call) ? fresh : cached);
  }
  return priced;
}

/** What the call paid for one token that was not in the cache, and for one that was. */
function pricesOfToken(call: UsedCall, costs: CostModel): { fresh: number; cached: number } {
  const uncached = { ...call.usage, cacheRead: 0, output: 0 };
  return {
    fresh: costOfPart(call, uncached, costs) / (promptTokens(uncached) || 1),
    cached: costOfPart(call, { ...NO_USAGE, cacheRead: 1 }, costs),
  };
}
