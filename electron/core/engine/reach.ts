// Whether to cache a request for longer than the client asked.
import { compresses, projects } from '../../../shared/strategies.ts';
import { isPause, type Reach } from '../cost/cache.ts';
import { stakeOf } from '../strategy/decide.ts';
import { chooseReach } from '../strategy/lifetime.ts';
import { tuningFor } from '../strategy/tuning.ts';
import type { Request } from './request.ts';
import type { State } from './state.ts';

function mayExtendCache({ policy, lifetime, isRefused }: Request): boolean {
  return lifetime === '5m' && policy.extendCache && compresses(policy.strategy) && !isRefused('lifetime');
}

export function reachInForce(request: Request, { last }: State): Reach {
  return last && mayExtendCache(request) ? last.footprint.reach : 'none';
}

export function reachFor(request: Request, state: State): Reach {
  const last = state.last?.footprint;
  if (!last || !mayExtendCache(request)) return 'none';
  const price = request.rates.at(last.tokens);
  const gapMs = request.at - last.at;
  const premium = (tokens: number): number => (tokens * (price.cacheWrite1h - price.cacheWrite5m)) / 1e6;
  // The cache has expired whenever this is asked, so this call's rewrite is as good as spent.
  const spent = state.spent + (last.tokens * price.cacheWrite5m) / 1e6;
  const stake = stakeOf({ saved: state.saved, spent }, tuningFor(request.policy.level, request.lifetime, price));
  return chooseReach(last.reach, {
    calls: state.calls,
    pauses: state.pauses + Number(isPause(gapMs)),
    gapMs,
    projecting: projects(request.policy.strategy),
    isFree: premium(last.tokens) <= 0,
    affords: (reach) => premium(reach === 'all' ? last.tokens : last.stableTokens) <= stake,
  });
}
