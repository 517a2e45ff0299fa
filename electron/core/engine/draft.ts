// What the stages hand to each other: the form that a request will take, and what must be stored before it leaves.
import type { Decision } from '../../../shared/calls.ts';
import { compresses, projects } from '../../../shared/strategies.ts';
import type { Usage } from '../../../shared/usage.ts';
import { billedUsage, readableTokens, type Footprint, type Extension } from '../cost/cache.ts';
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
  changedByClient?: { isCut: boolean };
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

/** What the model of the cache expects a form of this request to be billed. */
export function usageOf(
  { request, state, sizes }: Draft,
  form: Pick<Draft, 'footprint' | 'startsWith' | 'isCut'>,
  output = 0,
): Usage {
  const isUnderWay = request.history.rounds.length > 0;
  const lineage = { extends: sizes.extends, startsWith: form.startsWith.key, isUnderWay, isCut: form.isCut };
  return billedUsage(form.footprint, readableTokens(state.last?.footprint, form.footprint, lineage), output);
}

export function expectedUsageOf(draft: Draft, output: number): Usage {
  return usageOf(draft, draft, output);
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
