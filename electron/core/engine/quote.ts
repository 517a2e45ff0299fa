// Prices a conversation's next request by running the pipeline's own steps on a stand-in for it. Nothing is stored.
import { realTokens } from './sizes.ts';
import type { Answer } from './ports.ts';
import { type Effect, type Period, type Quote } from '../../../shared/quote.ts';
import type { Strategy } from '../../../shared/strategies.ts';
import type { Usage } from '../../../shared/usage.ts';
import { billedUsage, changesOf, expiryOf } from '../cost/cache.ts';
import { extendHistory, type History, tokensOf } from '../history/history.ts';
import { blockTokens, charactersFor } from '../history/tokens.ts';
import type { Message } from '../history/wire.ts';
import type { Conversation } from './conversation.ts';
import { weigh } from './decide.ts';
import { type Draft, draftOf, expectedUsageOf, type Sketch, usageOf, usedEntryOf } from './draft.ts';
import { extensionFor } from './extension.ts';
import { NO_REWRITES } from './journal.ts';
import type { Layout } from './layout.ts';
import { restoringCheckpoint } from './project.ts';
import { rulesFor, sketchOf } from './sketch.ts';
import { underTrial } from './trial.ts';

/** The least that the next request adds: a reply of the reported size with its thinking, and a short prompt or result. */
function nextHistory({ request: { history }, sizes }: Draft, { output, signatures, isFinished }: Answer): History {
  const thinking = signatures.map((signature) => ({ type: 'thinking', signature }));
  const rest = thinking.reduce((tokens, block) => tokens - blockTokens(block), output / sizes.scale);
  const reply = [...thinking, { type: 'text', text: '.'.repeat(charactersFor(Math.max(1, rest))) }];
  const round: Message[] = isFinished
    ? [
        { role: 'assistant', content: reply },
        { role: 'user', content: 'Go on.' },
      ]
    : [
        { role: 'assistant', content: [...reply, { type: 'tool_use', id: 'next', name: 'next', input: {} }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'next', content: '' }] },
      ];
  return extendHistory(history, [...history.turns.map(({ source }) => source), ...round]);
}

/** With no Plateau, the client sends all its thinking. Where that is refused it drops it all, and nothing cached matches. */
function usageGoingDirect(off: Draft): Usage {
  const { history, envelope } = off.request;
  const dropped = envelope.bindsThinking ? (history.turns.at(-1)?.thinkingSoFar ?? 0) : 0;
  const { cacheRead } = envelope.bindsThinking ? usageOf(off, off) : expectedUsageOf(off, 0);
  return billedUsage({ ...off.footprint, tokens: realTokens(off.sizes, tokensOf(history) - dropped) }, cacheRead, 0);
}

/** `last` is the conversation's last turn, and its state must already include that turn's reply. */
export function quoteAfter(last: Draft, answer: Answer, conversation: Conversation): Quote | undefined {
  const { state, journal, layouts } = conversation;
  if (!state.last) return undefined;
  const { footprint, imagined } = state.last;
  const { changedByClient } = last;
  const { policy } = last.request;
  const history = nextHistory(last, answer);
  const rewrites = changedByClient ? NO_REWRITES : journal.rewritesWith([]);

  const draftAt = (at: number, strategy: Strategy, layout: Layout): Draft => {
    const request = { ...last.request, history, at, policy: { ...policy, strategy }, forecast: () => undefined };
    return draftOf(request, state, layout, last.decision, changedByClient ? 'none' : extensionFor(request, state));
  };
  const inForce = layouts.of(history, last.layout.checkpoint, rewrites);
  const atOnce = draftAt(footprint.at, policy.strategy, inForce);
  const rules = rulesFor(atOnce.request);
  const sketch = rules && sketchOf(atOnce, rules);

  const leave = (way: 'compress' | 'off'): { effect: Effect; layout: Layout } => {
    const draft = weigh(draftAt(footprint.at, way, inForce), conversation, sketch);
    if (draft.decision.action !== 'restore')
      return { effect: draft.decision.action === 'pass' ? 'same' : 'too-large', layout: inForce };
    const checkpoint = restoringCheckpoint(draft, conversation);
    // Layouts are remembered by id. With the same id each time, a quote lays out only the newest turns.
    const id = `quote ${way} ${checkpoint.thinkingBefore}`;
    return { effect: 'resends', layout: layouts.of(history, { ...checkpoint, id }, rewrites) };
  };
  const ways = { compress: leave('compress'), off: leave('off') };
  const leavingAt = (at: number, way: keyof typeof ways): Draft => draftAt(at, way, ways[way].layout);

  const entries = [leavingAt(footprint.at, 'compress'), leavingAt(footprint.at, 'off')].map(usedEntryOf);
  const changes = [...changesOf(footprint), ...entries.flatMap((entry) => entry?.until ?? [])];
  const ends = [...new Set(changes)].sort((a, b) => a - b);
  const periods = [...ends, null].map((until): Period => {
    const at = until ?? (ends.at(-1) ?? footprint.at) + 1;
    const off = leavingAt(at, 'off');
    return {
      until,
      asItIs: usageAsItIs(draftAt(at, policy.strategy, inForce), sketch),
      compress: expectedUsageOf(leavingAt(at, 'compress'), 0),
      off: expectedUsageOf(off, 0),
      direct: ways.off.effect === 'resends' ? usageGoingDirect(off) : expectedUsageOf(off, 0),
    };
  });

  function usageAsItIs(draft: Draft, cut: Sketch | undefined): Usage | null {
    const decided = weigh(draft, conversation, cut);
    const { decision, trial } = underTrial(decided);
    // A caller inside the client cuts only between turns, and only where it costs nothing.
    const isMade = !changedByClient || (changedByClient.canCut && decided.decision.reason === 'cold-cache');
    if (decided.decision.action !== 'cut' || !isMade || !decided.weighed) return expectedUsageOf(draft, 0);
    // The trial draws its lot from the prompt, which has yet to be typed.
    if (trial && answer.isFinished) return null;
    return decision.action === 'cut' ? decided.weighed.prospect.ifCut.usage : expectedUsageOf(draft, 0);
  }

  const direct = imagined.direct + atOnce.footprint.tokens - footprint.tokens;
  return {
    model: last.request.model,
    priceFactor: answer.priceFactor,
    currency: answer.currency,
    strategy: policy.strategy,
    level: policy.level,
    cachedUntil: footprint.cache ? expiryOf(footprint) : null,
    effects: { compress: ways.compress.effect, off: ways.off.effect, direct: ways.off.effect },
    periods,
    baselineWhenCold: billedUsage({ ...atOnce.footprint, extension: 'none', tokens: direct }, 0, 0),
  };
}
