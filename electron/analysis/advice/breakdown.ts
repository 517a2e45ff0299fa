// Where the use went. Every token is in exactly one part.
import { PREAMBLE_KINDS, type UseBreakdown } from '../../../shared/api/advice.ts';
import { NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { costOfCall, costOfPart, type Rewrite, rewritesIn, splitPrompt } from './repricing.ts';
import { charactersIn, isMain, preambleTokens, type UsedCall, type UsedConversation } from '../use/use.ts';

const LABELS = {
  preamble: 'Preamble: tools, skills and instructions',
  history: 'History, read from the cache',
  new: 'New prompts and tool results',
  output: 'Output',
  thinking: 'Thinking, estimated',
  subagents: 'Subagents',
  side: 'Side calls, such as titles and summaries',
  pause: 'Cold resumes',
  model: 'Cache breaks: a change of model',
  compaction: 'Cache breaks: compaction',
  checkpoint: "Cache breaks: Plateau's checkpoints",
  other: 'Cache breaks: tools, effort or earlier messages changed',
} as const;
type PartId = keyof typeof LABELS;

interface ItemTotal {
  kind: string;
  name: string;
  cost: number;
  tokens: number;
  calls: number;
}

export function breakDown(conversations: readonly UsedConversation[], costs: CostModel): UseBreakdown {
  const parts = new Map<PartId, number>();
  const items = new Map<string, ItemTotal>();
  for (const conversation of conversations) {
    const rewrites = rewritesIn(conversation);
    const carried = { cost: 0, tokens: 0, calls: 0 };
    const characters = charactersIn(conversation.preamble);
    for (const call of conversation.calls) {
      const tokens = Math.min(promptTokens(call.usage), preambleTokens(conversation, characters, call.model));
      for (const [id, cost] of partsOf(call, conversation, { tokens, rewrite: rewrites.get(call) }, costs)) {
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

  const whole = sum([...parts.values()]);
  const portion = (cost: number) => ({ share: cost / whole, amount: costs.describe(cost) });
  const largestFirst = <Row extends { share: number }>(rows: Row[]): Row[] =>
    rows.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share);
  return {
    parts: largestFirst([...parts].map(([id, cost]) => ({ id, label: LABELS[id], ...portion(cost) }))),
    preamble: largestFirst(
      [...items.values()].map(({ kind, name, cost, tokens, calls }) => {
        return { kind, name, tokens: Math.round(tokens / calls), ...portion(cost) };
      }),
    ),
  };
}

function partsOf(
  call: UsedCall,
  conversation: UsedConversation,
  { tokens, rewrite }: { tokens: number; rewrite: Rewrite | undefined },
  costs: CostModel,
): [PartId, number][] {
  if (call.kind !== 'turn') return [['side', costOfCall(call, costs)]];
  if (!isMain(conversation)) return [['subagents', costOfCall(call, costs)]];
  const cost = (usage: Usage): number => costOfPart(call, usage, costs);
  const [preamble, rest] = splitPrompt(call.usage, tokens);
  const [history, unread] = splitPrompt(rest, rest.cacheRead);
  const [rewritten, added] = splitPrompt(unread, (rewrite?.sentBefore ?? 0) - tokens - rest.cacheRead);
  const output = cost({ ...NO_USAGE, output: call.usage.output });
  const thinking = output * (conversation.thinkingShare ?? 0);
  return [
    ['preamble', cost(preamble)],
    ['history', cost(history)],
    [rewrite?.cause ?? 'other', cost(rewritten)],
    ['new', cost({ ...added, output: 0 })],
    ['output', output - thinking],
    ['thinking', thinking],
    ['side', costOfCall(call, costs) - cost(call.usage)],
  ];
}
