// What a conversation's calls would have been, had Codex summarised its history at a lower size.
import { NO_USAGE, promptTokens, type Usage } from '../../../../shared/usage.ts';
import type { EstimatedCall } from '../../../core/use/estimates.ts';
import { splitPrompt } from '../../../core/use/pricing.ts';
import type { UsedCall } from '../../../core/use/use.ts';

/** In tokens: the summary, and the new history around it, which keeps the preamble and what the user typed. */
const SUMMARY = 3000;
const NEW_HISTORY = 25_000;
/** What the agent then reads again, in so many more calls. Nobody has measured this, so it counts from none to twice. */
export const REREAD = { tokens: 15_000, calls: 3, outputPerCall: 200 };
const NONE_TO_TWICE = { low: 0, middle: 1, high: 2 };
/** A prompt that falls below this share of the one before has a new history, from Codex or from a checkpoint. */
const RESTART_SHARE = 0.8;

/** The same array where no prompt reached the limit. */
export function compactedAt(calls: readonly UsedCall[], limit: number): readonly EstimatedCall[] {
  if (!calls.some(({ kind, usage }) => kind === 'turn' && promptTokens(usage) >= limit)) return calls;
  let removed = 0;
  let lastSize = 0;
  return calls.flatMap((call): EstimatedCall[] => {
    if (call.kind === 'side') return [call];
    const size = promptTokens(call.usage);
    if (size < RESTART_SHARE * lastSize) removed = 0;
    const isDue = call.kind === 'turn' && lastSize - removed >= limit && size - removed >= limit;
    lastSize = size;
    const shorter = { ...call, usage: shortened(call.usage, removed) };
    if (!isDue) return [shorter];

    // The summary takes over this call's prompt, warm or cold as it was. The call itself then starts from nothing.
    removed = size - NEW_HISTORY - REREAD.tokens;
    const written = call.usage.cacheWrite5m > 0 ? 'cacheWrite5m' : 'input';
    const added = { ...call, extraUsage: [], webSearches: undefined };
    const rereading = {
      ...NO_USAGE,
      cacheRead: REREAD.calls * NEW_HISTORY,
      [written]: REREAD.tokens,
      output: REREAD.calls * REREAD.outputPerCall,
    };
    return [
      { ...added, kind: 'compaction', usage: { ...shorter.usage, output: SUMMARY } },
      { ...added, usage: rereading, work: NONE_TO_TWICE },
      { ...call, usage: { ...NO_USAGE, [written]: NEW_HISTORY, output: call.usage.output } },
    ];
  });
}

/** What goes is old history, so it comes off what was read from the cache first. */
function shortened(usage: Usage, tokens: number): Usage {
  return splitPrompt(usage, tokens)[1];
}
