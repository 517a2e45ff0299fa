// What a session's next call will cost, from the estimates stored with its last one.
import type { Session } from '../../../shared/api/sessions.ts';
import type { Estimates } from '../../../shared/calls.ts';
import { promptTokens, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from './cost-model.ts';
import { dollarsAt } from './prices.ts';

export interface LastCall {
  model: string;
  at: number;
  estimates: Pick<Estimates, 'restore' | 'restoreSoon' | 'resume' | 'resumeFull'>;
  baselineTokens: number;
}

function costOf(model: string, usage: Usage, costs: CostModel, prompt = promptTokens(usage)): number | null {
  const price = costs.priceOf(model, prompt);
  return price ? dollarsAt(usage, price) : null;
}

/** Null for a model with no price, and for a client that uses no cache. */
export function resumeCosts({ model, at, estimates, baselineTokens }: LastCall, costs: CostModel): Session['resume'] {
  const { resume, resumeFull } = estimates;
  if (!resume || !resumeFull || resume.cacheWrite1h + resume.cacheWrite5m === 0) return null;
  const [cost, fullCost] = [costOf(model, resume, costs), costOf(model, resumeFull, costs)];
  if (cost === null || fullCost === null) return null;
  const coldAt = at + (resume.cacheWrite1h > 0 ? 3_600_000 : 300_000);
  return { coldAt, cost, fullCost, directCost: (fullCost * baselineTokens) / promptTokens(resumeFull) };
}

/** What the projection switch adds to the next call, which leaves the history as compressed as it was before the cut. */
export function switchCost(last: LastCall, costs: CostModel, now: number, uncutCachedUntil: number): number | null {
  const { estimates } = last;
  const restore = (now < uncutCachedUntil && estimates.restoreSoon) || estimates.restore;
  return restoreCost({ ...last, estimates: { ...estimates, restore } }, costs, now);
}

/** What sending the full history, with none of it cached, adds to the next call. Null for a model with no price. */
export function restoreCost(last: LastCall, costs: CostModel, now: number): number | null {
  const { restore, resumeFull } = last.estimates;
  if (!restore) return costs.priceOf(last.model, 0) || Object.keys(last.estimates).length === 0 ? 0 : null;
  const resume = resumeCosts(last, costs);
  if (resume && now > resume.coldAt) return resume.fullCost - resume.cost;
  return costOf(last.model, restore, costs, resumeFull && promptTokens(resumeFull));
}
