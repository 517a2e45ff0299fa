// OpenAI's prompt cache, and when Codex summarises its history by itself.
import type { CallRecord } from '../../../../shared/calls.ts';
import type { CacheTerms } from '../../../core/cost/cache.ts';

/** OpenAI promises at least this long after an entry's last use. */
const LIFETIME_MS = 30 * 60_000;

/** An entry ends only where a request did, so neither has markers. */
export const CODEX_CACHE = {
  paidWrites: { lifetime: { ms: LIFETIME_MS, billedAs: 'cacheWrite5m' } },
  plainWrites: { lifetime: { ms: LIFETIME_MS, billedAs: 'input' } },
} as const satisfies Record<string, CacheTerms>;

const BEFORE_5_6 = /^gpt-(4|5(\.[0-5])?(-|$))/;

/** A plan, and any model before GPT-5.6, bills a write to the cache as plain input. */
export function cacheFor(login: CallRecord['login'], model: string): CacheTerms {
  return login === 'subscription' || BEFORE_5_6.test(model) ? CODEX_CACHE.plainWrites : CODEX_CACHE.paidWrites;
}

/** Codex uses less of a model's window than the API takes. */
const USUAL_WINDOW = 272_000;
const WIDE = { models: ['gpt-6.2-sol', 'gpt-6.1-sol', 'gpt-6.1-terra'], window: 500_000 };
const COMPACTS_AT_SHARE = 0.9;

/** `window` is the user's own, where that is set. */
export function compactionSize(
  model: string,
  window = WIDE.models.includes(model) ? WIDE.window : USUAL_WINDOW,
): number {
  return COMPACTS_AT_SHARE * window;
}
