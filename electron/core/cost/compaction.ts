// The product's one model of a client's own compaction: it has the history summarised, and starts again from that.
import { NO_USAGE, type Usage } from '../../../shared/usage.ts';
import type { Footprint } from './cache.ts';

/** About what the summary and the notices after it come to. */
const COMPACTED_TOKENS = 15_000;
/** Of those, what the model writes. It is on the low side, because a dearer baseline would show as a larger saving. */
const SUMMARY_TOKENS = 4000;
/** Sizes are estimates, so a context counts as full a little before its limit. */
const FULL_SHARE = 0.9;

export function fullAt(limit: number): number {
  return limit * FULL_SHARE;
}

export function sizeAfterCompaction({ preambleTokens }: Footprint): number {
  return preambleTokens + COMPACTED_TOKENS;
}

/** The call that summarises a cached context of this size. */
export function summaryUsage(tokens: number): Usage {
  return { ...NO_USAGE, cacheRead: tokens, output: SUMMARY_TOKENS };
}
