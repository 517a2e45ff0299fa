// Where the use went. Every token is in exactly one part, and the cache misses add up to those of an analysis.
import { PREAMBLE_KINDS, type UseBreakdown } from '../../../shared/api/advice.ts';
import { NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { costOfCall, costOfPart, splitPrompt } from '../../core/use/pricing.ts';
import { isMiss, missedBy } from '../../core/use/rewrites.ts';
import { charactersIn, isMain, type UsedCall, type UsedConversation } from '../../core/use/use.ts';
import { preambleTokens } from '../../models/sizes.ts';
import { largestFirst, type PortionOf } from './portions.ts';

const LABELS = {
  preamble: 'Preamble: tools, skills and instructions',
  history: 'History, read from the cache',
  new: 'New prompts and tool results',
  output: 'Output',
  thinking: 'Thinking, estimated',
  subagents: 'Subagents',
  side: 'Side calls, such as titles and summaries',
  pause: 'Cache expired in a pause',
  model: 'Cache breaks: a change of model',
  other: 'Cache breaks: other changes',
  'subagent-misses': 'Cache expired or broken in subagents',
  compaction: 'A new history, after compaction',
  checkpoint: "A new history, at Plateau's checkpoints",
} as const;
type PartId = keyof typeof LABELS;

interface ItemTotal {
  kind: string;
  name: string;
  cost: number;
  tokens: number;
  calls: number;
}

export function breakDown(
  conversations: readonly UsedConversation[],
  costs: CostModel,
  portion: PortionOf,
): UseBreakdown {
  const parts = new Map<PartId, number>();
  const items = new Map<string, ItemTotal>();
  for (const conversation of conversations) {
    const carried = { cost: 0, tokens: 0, calls: 0 };
    const characters = charactersIn(conversation.preamble);
    for (const call of conversation.calls) {
      const tokens = Math.min(promptTokens(call.usage), preambleTokens(conversation, characters, call.model));
      for (const [id, cost] of partsOf(call, conversation, tokens, costs)) {
        parts.set(id, (parts.get(id) ?? 0) + cost);
        if (id !== 'preamble') continue;
        carried.cost += cost;
        carried.tokens += tokens;
        carried.calls++;
      }
    }
    for (const item of carried.cost > 0 ? conversation.preamble : []) {
      const [kind, name, share] = [PREAMBLE_KINDS[item.kind], item.name, item.characters / characters];
      const total = items.get(kind + name) ?? { kind, name, cost: 0, tokens: 0, calls: 0 };
      total.cost += carried.cost * share;
      total.tokens += carried.tokens * share;
      total.calls += carried.calls;
      items.set(kind + name, total);
    }
  }

  return {
    parts: largestFirst([...parts].map(([id, cost]) => ({ id, label: LABELS[id], ...portion(cost) }))),
    preamble: largestFirst(
      [...items.values()].map(({ kind, name, cost, tokens, calls }) => {
        return { kind, name, tokens: Math.round(tokens / calls), ...portion(cost) };
      }),
    ),
  };
}

/** `tokens` is the size of the preamble. */
function partsOf(call: UsedCall, conversation: UsedConversation, tokens: number, costs: CostModel): [PartId, number][] {
  const { usage, rewrite } = call;
  const whole = costOfCall(call, costs);
  if (call.kind !== 'turn') return [['side', whole]];
  const cost = (part: Usage): number => costOfPart(call, part, costs);
  const missed = cost(missedBy(call));
  if (!isMain(conversation))
    return [
      ['subagents', whole - missed],
      ['subagent-misses', missed],
    ];
  // The prompt runs from what was read from the cache, through what was written again, to what is new. The preamble lies
  // at its start, and counts as such except where a miss made it be sent again.
  const upTo = (end: number): number => cost(splitPrompt(usage, end)[0]);
  const between = (start: number, end: number): number => (end > start ? upTo(end) - upTo(start) : 0);
  const [read, sentBefore] = [usage.cacheRead, Math.max(usage.cacheRead, rewrite?.sentBefore ?? 0)];
  const output = cost({ ...NO_USAGE, output: usage.output });
  const thinking = output * (conversation.thinkingShare ?? 0);
  return [
    ['preamble', isMiss(call) ? upTo(Math.min(tokens, read)) + between(sentBefore, tokens) : upTo(tokens)],
    ['history', between(tokens, read)],
    [rewrite?.cause ?? 'other', isMiss(call) ? missed : between(Math.max(tokens, read), sentBefore)],
    ['new', between(Math.max(tokens, sentBefore), Infinity)],
    ['output', output - thinking],
    ['thinking', thinking],
    ['side', call.extraUsage.length > 0 || call.webSearches ? whole - cost(usage) : 0],
  ];
}
