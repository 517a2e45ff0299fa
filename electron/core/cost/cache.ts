// The product's one model of a prompt cache: what it holds of a conversation, and what a request is billed.
import { NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';

/** How long an entry lasts after it was last used, and the kind of token that writing it is billed as. */
export interface Lifetime {
  ms: number;
  billedAs: Exclude<keyof Usage, 'cacheRead' | 'output'>;
}

/** How a provider caches one request. Each client's folder has its own. */
export interface CacheTerms {
  lifetime: Lifetime;
  /** A longer one that Plateau may ask for. */
  longer?: Lifetime;
  /**
   * Set where markers keep the preamble and chosen prefixes cached. Without them, an entry ends only where a request did.
   * A marker finds an entry that ends fewer than `lookback` blocks before it. A run of calls, or of results, counts as one.
   */
  markers?: { lookback: number };
}

/**
 * How much of a request is cached for the longer lifetime. `head` is the part that checkpoints keep: after a pause the
 * rest is folded anyway, so it is not worth the dearer write.
 */
export type Extension = 'none' | 'head' | 'all';

/** A request that reads less than this share of what was sent before it has missed the cache. */
const WARM_SHARE = 0.5;

/** A request as the cache sees it. Sizes are real tokens from the start of the prompt. */
export interface Footprint {
  at: number;
  /** The model, tools, system prompt and settings: a change to any of them empties the cache. Undefined if not known. */
  scope: string | undefined;
  /** Undefined where the client uses no cache. */
  cache: CacheTerms | undefined;
  extension: Extension;
  /** The longest pause after which this conversation's cache was still read, where that is past its lifetime. */
  seenToLastMs?: number;
  /** The checkpoint in force, and the place in the client's history that the request reaches. */
  form: string;
  anchor: string;
  /** The part that the next checkpoint will keep. */
  stableKey: string;
  preambleTokens: number;
  stableTokens: number;
  tokens: number;
}

/** An earlier request, which the cache may still hold whole. A rewind, a fork or a restore can go on from there. */
export interface CacheEntry extends Pick<Footprint, 'anchor' | 'scope' | 'tokens'> {
  /** When it expires, and how long it lasts after each use. */
  until: number;
  ms: number;
  /** How many of the client's messages it covers, and the uncalibrated estimate of them as they were sent. */
  turns: number;
  estimate: number;
}

/** How a request relates to the one before. */
export interface Lineage {
  /** The client's history passes through the end of the last request. */
  extends: boolean;
  /** The stable part of an earlier request with which this one starts. */
  startsWith: string;
  /** The conversation has had a reply, and this request brings a new checkpoint. */
  isUnderWay: boolean;
  isCut: boolean;
}

type Part = 'head' | 'tail';

export function lifetimeOf({ cache, extension }: Footprint, part: Part): Lifetime | undefined {
  const isExtended = extension === 'all' || (extension === 'head' && part === 'head');
  return (isExtended && cache?.longer) || cache?.lifetime;
}

export function survives(last: Footprint, next: Footprint, part: Part): boolean {
  const [had, wants] = [lifetimeOf(last, part), lifetimeOf(next, part)];
  if (!had || !wants || (last.scope ?? next.scope) !== next.scope) return false;
  // An entry is no base for one with a longer lifetime.
  return next.at - last.at <= Math.max(had.ms, next.seenToLastMs ?? 0) && wants.ms <= had.ms;
}

export function expiryOf(footprint: Footprint, part: Part = 'tail'): number {
  return footprint.at + Math.max(lifetimeOf(footprint, part)?.ms ?? 0, footprint.seenToLastMs ?? 0);
}

/** The last moments before the price of the next request can change: a part expires, or a gap stops being a pause. */
export function changesOf(last: Footprint): number[] {
  const { at, cache } = last;
  if (!cache) return [];
  return [expiryOf(last), expiryOf(last, 'head'), at + cache.lifetime.ms, at + (cache.longer ?? cache.lifetime).ms];
}

/** Whether a request that adds blocks of these types to a cached one still finds it. */
export function reachesBack({ markers }: CacheTerms, added: readonly string[]): boolean {
  const blocks = added.filter((type, index) => !type.startsWith('tool_') || type !== added[index - 1]);
  return blocks.length < (markers?.lookback ?? Infinity);
}

export function isWarm(last: Footprint | undefined, next: Footprint): boolean {
  return last !== undefined && survives(last, next, 'tail');
}

/** What stays cached of a request whose messages have all changed. */
export function cachedPreamble({ cache, preambleTokens }: Footprint): number {
  return cache?.markers ? preambleTokens : 0;
}

export function readableTokens(last: Footprint | undefined, next: Footprint, lineage: Lineage): number {
  // With no earlier call on record, a conversation that is already under way is taken to be cached.
  if (!last && lineage.isUnderWay) return lineage.isCut ? cachedPreamble(next) : next.tokens;
  if (!last || !survives(last, next, 'head')) return 0;
  if (lineage.extends && last.form === next.form && isWarm(last, next)) return Math.min(last.tokens, next.tokens);
  const keepsStart = next.cache?.markers && lineage.startsWith === last.stableKey;
  return Math.min(keepsStart ? last.stableTokens : cachedPreamble(last), next.tokens);
}

/** A gap that the longer lifetime would have bridged, and the usual one does not. */
export function isPause(cache: CacheTerms | undefined, gapMs: number): boolean {
  return cache?.longer !== undefined && gapMs > cache.lifetime.ms && gapMs <= cache.longer.ms;
}

/** Whether the reported usage shows that the cache still held most of the last request. */
export function wasHit(usage: Usage, last: Footprint | undefined): boolean {
  const tokens = promptTokens(usage);
  return usage.cacheRead >= WARM_SHARE * Math.min(tokens, last?.tokens ?? tokens);
}

/** Whether the provider cached a request with this usage. Where writes are billed as plain input, that cannot be seen. */
export function wasCached(usage: Usage, { cache }: Footprint): boolean {
  return cache?.lifetime.billedAs === 'input' || promptTokens(usage) > usage.input;
}

export function billedUsage(next: Footprint, read: number, output: number): Usage {
  const tokens = Math.round(next.tokens);
  const cacheRead = next.cache ? Math.min(tokens, Math.round(read)) : 0;
  const headEnd = Math.max(cacheRead, Math.min(tokens, Math.round(next.stableTokens)));
  const usage = { ...NO_USAGE, cacheRead, output };
  usage[lifetimeOf(next, 'head')?.billedAs ?? 'input'] += headEnd - cacheRead;
  usage[lifetimeOf(next, 'tail')?.billedAs ?? 'input'] += tokens - headEnd;
  return usage;
}
