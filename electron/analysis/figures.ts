import { type Amounts, ANALYZED_STRATEGIES, type Figures, type Spending } from '../../shared/api/analysis.ts';
import { addUsage, NO_USAGE, promptTokens } from '../../shared/usage.ts';
import type { TranscriptCall } from '../clients/claude/transcripts/thread.ts';
import type { CostModel } from '../core/cost/cost-model.ts';
import { priceCall } from '../core/cost/costs.ts';
import { splitCost } from '../core/cost/prices.ts';
import type { Policy } from '../core/strategy/policy.ts';

const NO_SPENDING: Readonly<Spending> = { reads: 0, rewrites: 0, writes: 0, output: 0 };

export const NO_FIGURES: Readonly<Figures> = {
  calls: 0,
  unpricedCalls: 0,
  tokens: NO_USAGE,
  costUsd: 0,
  subagentUsd: 0,
  spending: NO_SPENDING,
  savedUsd: {},
  amounts: { cost: 0, subagents: 0, spending: NO_SPENDING, saved: {}, savedViaMod: 0 },
};

function addSpending(a: Spending, b: Spending): Spending {
  const part = (name: keyof Spending): number => a[name] + b[name];
  return { reads: part('reads'), rewrites: part('rewrites'), writes: part('writes'), output: part('output') };
}

function addSavings(a: Amounts['saved'], b: Amounts['saved']): Amounts['saved'] {
  const replayed = ANALYZED_STRATEGIES.filter((strategy) => strategy in a || strategy in b);
  return Object.fromEntries(replayed.map((name) => [name, (a[name] ?? 0) + (b[name] ?? 0)]));
}

export function addFigures(a: Figures, b: Figures): Figures {
  return {
    calls: a.calls + b.calls,
    unpricedCalls: a.unpricedCalls + b.unpricedCalls,
    tokens: addUsage(a.tokens, b.tokens),
    costUsd: a.costUsd + b.costUsd,
    subagentUsd: a.subagentUsd + b.subagentUsd,
    spending: addSpending(a.spending, b.spending),
    savedUsd: addSavings(a.savedUsd, b.savedUsd),
    amounts: {
      cost: a.amounts.cost + b.amounts.cost,
      subagents: a.amounts.subagents + b.amounts.subagents,
      spending: addSpending(a.amounts.spending, b.amounts.spending),
      saved: addSavings(a.amounts.saved, b.amounts.saved),
      savedViaMod: a.amounts.savedViaMod + b.amounts.savedViaMod,
    },
  };
}

/** From its recorded usage, so with no saving yet. */
export function figuresOfCall(
  call: TranscriptCall,
  previous: TranscriptCall | undefined,
  prices: Policy['prices'],
  costModel: CostModel,
): Figures {
  const { usage, extraUsage } = call;
  const tokens = extraUsage.reduce((total, extra) => addUsage(total, extra.usage), usage);
  const costs = priceCall({ ...call, estimates: { direct: usage, compressed: usage, cached: usage } }, prices);
  if (!costs) return { ...NO_FIGURES, calls: 1, unpricedCalls: 1, tokens };
  const resent = shareSentBefore(call, previous);
  const spendingOf = ({ reads, writes, output }: typeof costs.split, factor = 1): Spending => ({
    reads: reads * factor,
    rewrites: writes * resent * factor,
    writes: writes * (1 - resent) * factor,
    output: output * factor,
  });
  const parts = [call, ...extraUsage].flatMap((part) => {
    const price = costModel.priceOf(part.model, promptTokens(part.usage));
    return price ? spendingOf(splitCost(part.usage, price), call.priceFactor) : [];
  });
  const spending = costModel.currency === 'list' ? spendingOf(costs.split) : parts.reduce(addSpending);
  const cost = Object.values(spending).reduce((sum, part) => sum + part, 0);
  const amounts = { ...NO_FIGURES.amounts, cost, spending };
  return { ...NO_FIGURES, calls: 1, tokens, costUsd: costs.costUsd, spending: spendingOf(costs.split), amounts };
}

/** Of the tokens that this call did not read from the cache, those that the call before had already sent. */
function shareSentBefore({ usage, fresh }: TranscriptCall, previous: TranscriptCall | undefined): number {
  const uncached = promptTokens(usage) - usage.cacheRead;
  if (!previous || fresh || uncached === 0) return 0;
  return Math.min(1, Math.max(0, promptTokens(previous.usage) - usage.cacheRead) / uncached);
}
