// What each call would have used without Plateau. Sizes come from reported usage wherever they can: the growth of the
// real prompt from one call to the next is the growth of the direct one too, plus what compression took out.
import type { Estimates } from '../../../shared/calls.ts';
import { addUsage, NO_USAGE, type Usage } from '../../../shared/usage.ts';
import { billedUsage, cachedPreamble, wasCached, type Footprint, isWarm, wasHit } from './cache.ts';
import { sizeAfterCompaction, summaryUsage } from './compaction.ts';

/** The two imagined conversations after a call. */
export interface ImaginedSizes {
  direct: number;
  compressed: number;
}

export interface Settled {
  footprint: Footprint;
  imagined: ImaginedSizes;
  output: number;
  /** Going direct, the client would have compacted at another time than it has. */
  baselineCompacted?: boolean;
}

export interface Observation {
  /** With the reported size of the prompt. */
  footprint: Footprint;
  usage: Usage;
  last: Settled | undefined;
  extends: boolean;
  /** The client has itself replaced the start of its history with a checkpoint. */
  isCutByClient?: boolean;
  /**
   * The client has filled its context, which a direct one did sooner. This call `writes` the summary, or `follows` it.
   * The direct history goes on through both: to start it anew would give it every compaction early, and for nothing.
   */
  lateSummary?: 'writes' | 'follows';
  /** Which layers have made the request differ from the client's, now or on the call before. */
  layers: { compression: boolean; lifetime: boolean; projection: boolean };
  /** Estimated real tokens: all that the request leaves out, and what the client added since the last one. */
  hidden: number;
  added: number;
  /** For a fork or a rewind: what the history holds and a direct one would not, such as what was fetched again. */
  notInDirect?: number;
  /** Of what was added, what compression took out, and what the agent had to fetch again. */
  compressedAway: number;
  refetched: number;
  /** The last reply did nothing but fetch again, so a direct client would not have made this call. */
  detour: boolean;
  /** The size at which a direct client compacts. */
  compactsAt: number;
  /** The size from which this client has been seen to compact by itself once its cache is cold. */
  compactsIdleFrom?: number;
}

export interface Baseline {
  estimates: Estimates;
  imagined: ImaginedSizes;
  cacheMiss: boolean;
  /** A direct client would have compacted on this call. */
  compacted: boolean;
}

export function estimate(seen: Observation): Baseline {
  const { footprint, usage, last, layers } = seen;
  const continued = seen.extends && !seen.isCutByClient && last?.footprint.form === footprint.form;
  const hit = wasHit(usage, last?.footprint);
  const cacheMiss = continued && !hit && wasCached(usage, footprint);
  if (!layers.compression && !layers.lifetime && !layers.projection) {
    const imagined = { direct: footprint.tokens, compressed: footprint.tokens };
    return { estimates: { direct: usage, compressed: usage, cached: usage }, imagined, cacheMiss, compacted: false };
  }

  const { imagined, compacted } = sizesAfter(seen, continued);
  const usageOf = (which: keyof ImaginedSizes, extension: Footprint['extension']): Usage => {
    if (seen.lateSummary === 'writes') return NO_USAGE;
    if (seen.detour && last) return { ...NO_USAGE, output: Math.max(0, usage.output - last.output) };
    const cache = wasCached(usage, footprint) ? footprint.cache : undefined;
    const next = { ...footprint, extension, tokens: imagined[which], cache };
    const before = last && {
      ...last.footprint,
      extension: extension === 'none' ? extension : last.footprint.extension,
    };
    // With no projection to blame, a miss that the model did not foresee would have hit a direct client too.
    const missed = cacheMiss && !layers.projection;
    const warm = before
      ? (isWarm(before, next) && !missed) || (hit && !layers.lifetime && continued)
      : hit || layers.projection;
    let read = extension === footprint.extension ? Math.min(usage.cacheRead, footprint.stableTokens) : 0;
    if (compacted) read = warm ? cachedPreamble(footprint) : 0;
    else if (warm && last && goesOn(seen)) read = last.imagined[which];
    else if (warm) read = hit || layers.projection ? imagined[which] - seen.added : usage.cacheRead;
    const billed = withUncachedInput(billedUsage(next, read, usage.output), usage.input);
    if (!compacted || !last) return billed;
    return addUsage(billed, summaryUsage(last.imagined[which]));
  };
  const cached = layers.projection ? usageOf('compressed', footprint.extension) : usage;
  const compressed = layers.lifetime ? usageOf('compressed', 'none') : cached;
  const direct = layers.compression ? usageOf('direct', 'none') : compressed;
  return { estimates: { direct, compressed, cached }, imagined, cacheMiss, compacted };
}

/** Whether the direct history is the last call's, with more added. */
export function goesOn(seen: Observation): boolean {
  return seen.extends || seen.lateSummary === 'follows';
}

function sizesAfter(seen: Observation, continued: boolean): { imagined: ImaginedSizes; compacted: boolean } {
  const { footprint, last } = seen;
  if (last && seen.lateSummary === 'writes') return { imagined: last.imagined, compacted: false };
  const hidden = seen.notInDirect ? Math.max(0, seen.hidden - seen.notInDirect) : seen.hidden;
  let imagined = {
    direct: footprint.tokens + hidden,
    compressed: footprint.tokens + (seen.layers.projection ? hidden : 0),
  };
  if (last && goesOn(seen)) {
    const growth =
      (continued ? footprint.tokens - last.footprint.tokens : seen.added - seen.compressedAway) - seen.refetched;
    imagined = {
      direct: last.imagined.direct + growth + seen.compressedAway,
      compressed: last.imagined.compressed + growth,
    };
  }
  const wasIdle =
    last !== undefined && !isWarm({ ...last.footprint, extension: 'none' }, { ...footprint, extension: 'none' });
  const limit = Math.min(seen.compactsAt, (wasIdle && seen.compactsIdleFrom) || Infinity);
  // Where the real client has not compacted at that size, neither would a direct one.
  if (
    imagined.direct <= limit ||
    (footprint.tokens > limit && imagined.direct <= Math.max(seen.compactsAt, footprint.tokens))
  )
    return { imagined, compacted: false };
  const size = sizeAfterCompaction(footprint);
  return { imagined: { direct: size, compressed: size }, compacted: true };
}

/** What follows the last marker is billed as plain input, however the call is sent. */
function withUncachedInput(usage: Usage, input: number): Usage {
  const written = usage.cacheWrite5m > 0 ? 'cacheWrite5m' : 'cacheWrite1h';
  const moved = Math.min(input, usage[written]);
  return { ...usage, input: usage.input + moved, [written]: usage[written] - moved };
}
