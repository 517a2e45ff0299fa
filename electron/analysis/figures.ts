import { ANALYZED_STRATEGIES, type Figures, type Spending } from '../../shared/api/analysis.ts';
import { addUsage, NO_USAGE, promptTokens } from '../../shared/usage.ts';
import type { TranscriptCall } from '../clients/claude/transcripts/thread.ts';
import { priceCall } from '../core/cost/costs.ts';
import type { Policy } from '../core/strategy/policy.ts';

export const NO_FIGURES: Readonly<Figures> = {
  calls: 0,
  unpricedCalls: 0,
  tokens: NO_USAGE,
  costUsd: 0,
  subagentUsd: 0,
  spending: { reads: 0, rewrites: 0, writes: 0, output: 0 },
  savedUsd: {},
};

export function addFigures(a: Figures, b: Figures): Figures {
  const part = (name: keyof Spending): number => a.spending[name] + b.spending[name];
  const replayed = ANALYZED_STRATEGIES.filter((strategy) => strategy in a.savedUsd || strategy in b.savedUsd);
  return {
    calls: a.calls + b.calls,
    unpricedCalls: a.unpricedCalls + b.unpricedCalls,
    tokens: addUsage(a.tokens, b.tokens),
    costUsd: a.costUsd + b.costUsd,
    subagentUsd: a.subagentUsd + b.subagentUsd,
    spending: { reads: part('reads'), rewrites: part('rewrites'), writes: part('writes'), output: part('output') },
    savedUsd: Object.fromEntries(replayed.map((name) => [name, (a.savedUsd[name] ?? 0) + (b.savedUsd[name] ?? 0)])),
  };
}

/** From its recorded usage, so with no saving yet. */
export function figuresOfCall(
  call: TranscriptCall,
  previous: TranscriptCall | undefined,
  prices: Policy['prices'],
): Figures {
  const { usage, extraUsage } = call;
  const tokens = extraUsage.reduce((total, extra) => addUsage(total, extra.usage), usage);
  const costs = priceCall({ ...call, estimates: { direct: usage, compressed: usage, cached: usage } }, prices);
  if (!costs) return { ...NO_FIGURES, calls: 1, unpricedCalls: 1, tokens };
  const { reads, writes, output } = costs.split;
  const rewrites = writes * shareSentBefore(call, previous);
  const spending = { reads, rewrites, writes: writes - rewrites, output };
  return { ...NO_FIGURES, calls: 1, tokens, costUsd: costs.costUsd, spending };
}

/** Of the tokens that this call did not read from the cache, those that the call before had already sent. */
function shareSentBefore({ usage, fresh }: TranscriptCall, previous: TranscriptCall | undefined): number {
  const uncached = promptTokens(usage) - usage.cacheRead;
  if (!previous || fresh || uncached === 0) return 0;
  return Math.min(1, Math.max(0, promptTokens(previous.usage) - usage.cacheRead) / uncached);
}
