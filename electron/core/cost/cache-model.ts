// What the API's prompt cache holds of one conversation, and what a request would therefore be billed.
import type { CacheLifetime, Usage } from '../../../shared/usage.ts';
import { LIFETIME_MS, type Reach } from '../strategy/lifetime.ts';

/** A request as the cache sees it. Sizes are real tokens from the start of the prompt. */
export interface Footprint {
  at: number;
  /** The model, tools, system prompt and settings: a change to any of them empties the cache. */
  scope: string;
  /** The client's own choice. Undefined where it uses no cache. */
  lifetime: CacheLifetime | undefined;
  reach: Reach;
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
}

function lifetimeOf({ lifetime, reach }: Footprint, part: 'head' | 'tail'): CacheLifetime {
  return lifetime === '1h' || reach === 'all' || (reach === 'head' && part === 'head') ? '1h' : '5m';
}

function survives(last: Footprint, next: Footprint, part: 'head' | 'tail'): boolean {
  if (!last.lifetime || !next.lifetime || last.scope !== next.scope) return false;
  const lifetime = lifetimeOf(last, part);
  return next.at - last.at <= LIFETIME_MS[lifetime] && (lifetime === '1h' || lifetimeOf(next, part) === '5m');
}

export function isWarm(last: Footprint | undefined, next: Footprint): boolean {
  return last !== undefined && survives(last, next, 'tail');
}

export function readableTokens(last: Footprint | undefined, next: Footprint, lineage: Lineage): number {
  if (!last || !survives(last, next, 'head')) return 0;
  if (lineage.extends && last.form === next.form && isWarm(last, next)) return Math.min(last.tokens, next.tokens);
  return Math.min(lineage.startsWith === last.stableKey ? last.stableTokens : last.preambleTokens, next.tokens);
}

export function billedUsage(next: Footprint, read: number, output: number): Usage {
  const tokens = Math.round(next.tokens);
  if (!next.lifetime) return { input: tokens, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output };
  const cacheRead = Math.min(tokens, Math.round(read));
  const headEnd = lifetimeOf(next, 'head') === '1h' ? Math.min(tokens, Math.round(next.stableTokens)) : 0;
  const hourEnd = Math.max(cacheRead, lifetimeOf(next, 'tail') === '1h' ? tokens : headEnd);
  return { input: 0, cacheRead, cacheWrite1h: hourEnd - cacheRead, cacheWrite5m: tokens - hourEnd, output };
}
