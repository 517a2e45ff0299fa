// Whether to cache a request for longer than the client asked.
import { compresses } from '../../../shared/strategies.ts';
import { isPause, type Extension } from '../cost/cache.ts';
import { stakeOf } from '../strategy/compare.ts';
import { chooseExtension } from '../strategy/lifetime.ts';
import type { Request } from './request.ts';
import type { State } from './state.ts';

function mayExtendCache({ policy, cache, isRefused }: Request): boolean {
  return cache?.longer !== undefined && policy.extendCache && compresses(policy.strategy) && !isRefused('lifetime');
}

export function extensionInForce(request: Request, { last }: State): Extension {
  return last && mayExtendCache(request) ? last.footprint.extension : 'none';
}

export function extensionFor(request: Request, state: State): Extension {
  const last = state.last?.footprint;
  const { cache } = request;
  if (!last || !cache?.longer || !mayExtendCache(request)) return 'none';
  const [usual, longer] = [cache.lifetime.billedAs, cache.longer.billedAs];
  const price = request.rates.at(last.tokens);
  const gapMs = request.at - last.at;
  const premium = (tokens: number): number => (tokens * (price[longer] - price[usual])) / 1e6;
  // The cache has expired whenever this is asked, so this call's rewrite is as good as spent.
  const spent = state.spent + (last.tokens * price[usual]) / 1e6;
  const stake = stakeOf({ saved: state.saved, spent }, request.policy.level, request.rates);
  return chooseExtension(last.extension, {
    calls: state.calls,
    pauses: state.pauses + Number(isPause(cache, gapMs)),
    hasExpired: gapMs > cache.lifetime.ms,
    isFree: premium(last.tokens) <= 0,
    affords: (extension) => premium(extension === 'all' ? last.tokens : last.stableTokens) <= stake,
  });
}
