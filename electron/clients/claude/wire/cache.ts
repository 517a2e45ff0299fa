// Anthropic's prompt cache, by the lifetime that the client's markers name.
import type { CacheTerms, Lifetime } from '../../../core/cost/cache.ts';

export type CacheLifetime = '5m' | '1h';

const FIVE_MINUTES: Lifetime = { ms: 300_000, billedAs: 'cacheWrite5m' };
const ONE_HOUR: Lifetime = { ms: 3_600_000, billedAs: 'cacheWrite1h' };
const markers = { lookback: 20 };

export const CLAUDE_CACHE: Record<CacheLifetime, CacheTerms> = {
  '5m': { lifetime: FIVE_MINUTES, longer: ONE_HOUR, markers },
  '1h': { lifetime: ONE_HOUR, markers },
};
