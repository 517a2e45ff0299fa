// The product's one model of the API's prompt cache: what it holds of a conversation, and what a request is billed.
import { type CacheLifetime, promptTokens, type Usage } from '../../../shared/usage.ts';

export const LIFETIME_MS: Record<CacheLifetime, number> = { '5m': 300_000, '1h': 3_600_000 };

/**
 * How much of a request is cached for an hour where the client asked for five minutes. `head` is the part that
 * checkpoints keep: after a pause the rest is folded anyway, so it is not worth the dearer write.
 */
export type Reach = 'none' | 'head' | 'all';

/** A request that reads less than this share of what was sent before it has missed the cache. */
const WARM_SHARE = 0.5;

/** A request as the cache sees it. Sizes are real tokens from the start of the prompt. */
export interface Footprint {
  at: number;
  /** The model, tools, system prompt and settings: a change to any of them empties the cache. Undefined if not known. */
  scope: string | undefined;
  /** The client's own choice. Undefined where it uses no cache. */
  lifetime: CacheLifetime | undefined;
  reach: Reach;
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

function lifetimeOf({ lifetime, reach }: Footprint, part: 'head' | 'tail'): CacheLifetime {
  return lifetime === '1h' || reach === 'all' || (reach === 'head' && part === 'head') ? '1h' : '5m';
}

export function survives(last: Footprint, next: Footprint, part: 'head' | 'tail'): boolean {
  if (!last.lifetime || !next.lifetime || (last.scope ?? next.scope) !== next.scope) return false;
  const lifetime = lifetimeOf(last, part);
  const lastsMs = Math.max(LIFETIME_MS[lifetime], next.seenToLastMs ?? 0);
  return next.at - last.at <= lastsMs && (lifetime === '1h' || lifetimeOf(next, part) === '5m');
}

export function expiryOf(footprint: Footprint): number {
  return footprint.at + LIFETIME_MS[lifetimeOf(footprint, 'tail')];
}

/** A marker finds an entry that ends so many positions before it. A run of calls, or of results, is one position. */
const LOOKBACK = 20;

/** Whether a request that adds blocks of these types to a cached one still finds it. */
export function reachesBack(added: readonly string[]): boolean {
  return added.filter((type, index) => !type.startsWith('tool_') || type !== added[index - 1]).length < LOOKBACK;
}

export function isWarm(last: Footprint | undefined, next: Footprint): boolean {
  return last !== undefined && survives(last, next, 'tail');
}

export function expectedUsage(last: Footprint | undefined, next: Footprint, lineage: Lineage, output: number): Usage {
  return billedUsage(next, readableTokens(last, next, lineage), output);
}

function readableTokens(last: Footprint | undefined, next: Footprint, lineage: Lineage): number {
  // With no earlier call on record, a conversation that is already under way is taken to be cached.
  if (!last && lineage.isUnderWay) return lineage.isCut ? next.preambleTokens : next.tokens;
  if (!last || !survives(last, next, 'head')) return 0;
  if (lineage.extends && last.form === next.form && isWarm(last, next)) return Math.min(last.tokens, next.tokens);
  return Math.min(lineage.startsWith === last.stableKey ? last.stableTokens : last.preambleTokens, next.tokens);
}

/** A gap that the one-hour cache would have bridged, and the five-minute one does not. */
export function isPause(gapMs: number): boolean {
  return gapMs > LIFETIME_MS['5m'] && gapMs <= LIFETIME_MS['1h'];
}

/** Whether the reported usage shows that the cache still held most of the last request. */
export function wasHit(usage: Usage, last: Footprint | undefined): boolean {
  const tokens = promptTokens(usage);
  return usage.cacheRead >= WARM_SHARE * Math.min(tokens, last?.tokens ?? tokens);
}

export function billedUsage(next: Footprint, read: number, output: number): Usage {
  const tokens = Math.round(next.tokens);
  if (!next.lifetime) return { input: tokens, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output };
  const cacheRead = Math.min(tokens, Math.round(read));
  const headEnd = lifetimeOf(next, 'head') === '1h' ? Math.min(tokens, Math.round(next.stableTokens)) : 0;
  const hourEnd = Math.max(cacheRead, lifetimeOf(next, 'tail') === '1h' ? tokens : headEnd);
  return { input: 0, cacheRead, cacheWrite1h: hourEnd - cacheRead, cacheWrite5m: tokens - hourEnd, output };
}
