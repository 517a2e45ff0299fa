// What the stages hand to each other: the form that a request will take, and what must be stored before it leaves.
import type { Decision } from '../../../shared/calls.ts';
import { compresses, projects } from '../../../shared/strategies.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import { holds } from '../history/history.ts';
import {
  billedUsage,
  type CacheEntry,
  expiryOf,
  wasCached,
  lifetimeOf,
  reachesBack,
  readableTokens,
  type Footprint,
  type Extension,
} from '../cost/cache.ts';
import type { SavedFile } from '../projection/saved.ts';
import type { Fact } from './journal.ts';
import type { Layout } from './layout.ts';
import type { Request } from './request.ts';
import { footprintOf, type Sizes, sizesOf } from './sizes.ts';
import type { State } from './state.ts';
import type { Choice, Stretch } from '../projection/keep.ts';
import type { Comparison, Prospect } from '../strategy/compare.ts';

/** What a checkpoint would look like if it were made now. */
export interface Sketch {
  stretch: Stretch;
  choice: Choice;
  /** Estimates of all the messages, and of the part of them that the checkpoint after this one should keep. */
  tokens: number;
  stableTokens: number;
  /** The start of the request as it is now that the checkpoint would leave alone. */
  startsWith: Draft['startsWith'];
}

export interface Draft {
  request: Request;
  /** The conversation's state when the request arrived, and the sizes that follow from it. */
  state: State;
  sizes: Sizes;
  layout: Layout;
  decision: Decision;
  /** As predicted. */
  footprint: Footprint;
  /** The stable part of an earlier request with which this one starts, and its length in messages. */
  startsWith: { key: string; messages: number };
  /** Estimated tokens taken out of this call's new blocks, by rule. */
  compressedByRule: Record<string, number>;
  /** The checkpoint that the decision considered, and its prices. */
  weighed?: { sketch: Sketch; prospect: Prospect; comparison: Comparison };
  trial?: State['trial'];
  /** Set on the call that makes a checkpoint. */
  isCut: boolean;
  /** Set where the client changed its own history before it sent this, so that the history lacks what was taken out. */
  changedByClient?: { isCut: boolean; canCut: boolean };
  /** Left for `commit` to store. */
  facts: readonly Fact[];
  files: readonly SavedFile[];
}

export function draftOf(
  request: Request,
  state: State,
  layout: Layout,
  decision: Decision,
  extension: Extension,
): Draft {
  const sizes = sizesOf(request, state);
  const stableKey = layout.checkpoint?.head?.stable.key ?? sizes.openingKey;
  const footprint = footprintOf(request, sizes, { ...layout, stableKey }, extension);
  // Until a checkpoint has been answered, the cache holds only the part that it took over.
  const isNew = state.last?.footprint.form !== layout.form && layout.checkpoint?.anchor === footprint.anchor;
  const takenOver = isNew ? layout.checkpoint?.startsWith : undefined;
  const startsWith = takenOver ?? { key: stableKey, messages: layout.stableMessages };
  const nothingYet = { compressedByRule: {}, isCut: false, facts: [], files: [] };
  return { request, state, sizes, layout, decision, footprint, startsWith, ...nothingYet };
}

/** What the model of the cache expects a form of this request to be billed, counting only on the last request. */
export function usageOf(
  { request, state, sizes }: Draft,
  form: Pick<Draft, 'footprint' | 'startsWith' | 'isCut'>,
  output = 0,
): Usage {
  const isUnderWay = request.history.rounds.length > 0;
  const lineage = { extends: sizes.extends, startsWith: form.startsWith.key, isUnderWay, isCut: form.isCut };
  return billedUsage(form.footprint, readableTokens(state.last?.footprint, form.footprint, lineage), output);
}

/** The same for the draft's own form, which may also go on from an earlier request than the last. */
export function expectedUsageOf(draft: Draft, output: number): Usage {
  const usage = usageOf(draft, draft, output);
  const earlier = usedEntryOf(draft)?.tokens ?? 0;
  return earlier > usage.cacheRead ? billedUsage(draft.footprint, earlier, output) : usage;
}

/** What the cache holds once the draft has been answered with this usage. */
export function cacheEntryOf(
  { request, layout, footprint }: Draft,
  usage: Usage,
): Omit<CacheEntry, 'anchor'> | undefined {
  if (!footprint.cache || !wasCached(usage, footprint)) return undefined;
  const until = expiryOf(footprint);
  const sent = { turns: request.history.turns.length, estimate: layout.tokens, tokens: promptTokens(usage) };
  return { ...sent, scope: footprint.scope, until, ms: until - footprint.at };
}

/** The newest cached request with which the draft starts, where that is not simply the last one. */
export function usedEntryOf({ request, layout, footprint, state, sizes }: Draft): CacheEntry | undefined {
  const { history, cache, cachedBefore, at } = request;
  if (!cache || (sizes.extends && state.last?.footprint.form === layout.form)) return undefined;
  const wantedMs = lifetimeOf(footprint, 'head')?.ms ?? 0;
  const added: string[] = [];
  let estimate = layout.tokens;
  let end = layout.tail.length;
  for (const entry of cachedBefore.toReversed()) {
    if (entry.until < at || entry.scope !== footprint.scope || entry.ms < wantedMs) continue;
    if (!holds(history, entry.anchor)) continue;
    for (let sent = layout.tail[end - 1]; sent && sent.turn.index >= entry.turns; sent = layout.tail[--end - 1]) {
      estimate -= sent.tokens;
      added.unshift(...sent.blocks.map(({ entry: { block } }) => block.type));
    }
    if (!reachesBack(cache, added)) return undefined;
    // The same messages come to another size if they were sent in another form.
    if (estimate === entry.estimate) return entry;
  }
  return undefined;
}

/**
 * The lengths, in messages, of the prefixes to keep cached, the most wanted first. Undefined where the client's
 * caching is to be left alone.
 */
export function cachedPrefixes({ request, layout, footprint, startsWith }: Draft): number[] | undefined {
  const { history, cache, policy } = request;
  if (!cache?.markers || !compresses(policy.strategy)) return undefined;
  const keepsHead = policy.strategy !== 'constant' && (projects(policy.strategy) || footprint.extension === 'head');
  return keepsHead && history.rounds.length > 0 ? [layout.stableMessages, startsWith.messages] : [];
}
