// What the caps have saved, by an estimate that stays out of the net saving.
import { formatPercent } from '../../../shared/format.ts';
import type { CapSaving } from '../../../shared/api/caps.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import type { Currency } from '../../../shared/plan.ts';
import { ASSUMPTION, compareCosts, type Range, type Work } from '../../core/caps/estimate.ts';
import { type CostModel, listPrices } from '../../core/cost/cost-model.ts';
import { planCosts } from '../../core/cost/plan.ts';
import { planFinder } from '../../store/plans.ts';
import { readCatalog } from '../../store/prices.ts';
import type { Db } from '../../store/store.ts';
import type { StoredTurn } from '../../store/turns.ts';

export function costsOfAccount(db: Db, account: string, currency: Currency): CostModel {
  if (currency === 'list') return listPrices(readCatalog(db));
  const { weights, limits } = planFinder(db)(account);
  return planCosts(weights, readCatalog(db), limits);
}

export function workOf({ sent, usage, calls }: StoredTurn): Work {
  return { ...sent, usage, calls };
}

/** One for the calls that were billed, and one for each plan, since those do not add up. */
export function savingsOf(db: Db, turns: readonly StoredTurn[]): CapSaving[] {
  const lowered = turns.filter(({ outcome, calls }) => outcome === 'lowered' && calls > 0);
  const groups = Map.groupBy(lowered, ({ currency, account }) => (currency === 'plan' ? account : null));
  return [...groups].map(([account, own]) => {
    const currency = account === null ? 'list' : 'plan';
    const costs = costsOfAccount(db, account ?? '', currency);
    const pieces = own.map((turn) => ({ work: workOf(turn), other: turn.asked }));
    const { cost, otherwise } = compareCosts(pieces, costs);
    const saved = { low: otherwise.low - cost, high: otherwise.high - cost };
    // Until a limit's size is known, plan use has no unit that would mean anything to the user.
    const hasUnit = account === null || planFinder(db)(account).limits.length > 0;
    const shares = { low: saved.low / otherwise.low, high: saved.high / otherwise.high };
    const text = hasUnit
      ? describeRange(saved, (amount) => costs.describe(amount))
      : describeRange(shares, (share) => `${formatPercent(share)} of their use`);
    const main = own.filter(({ conversationId }) => conversationId === MAIN_CONVERSATION);
    const others = own.filter(({ conversationId }) => conversationId !== MAIN_CONVERSATION);
    return {
      currency,
      prompts: new Set(main.map(({ prompt }) => prompt)).size,
      subagents: new Set(others.map(({ conversationId }) => conversationId)).size,
      ...saved,
      text: cost > 0 ? text : 'unknown, as the model has no price',
      assumption: ASSUMPTION,
    };
  });
}

/** Such as "$1.20 to $3.40 saved". `describe` words an amount with no sign. */
export function describeRange({ low, high }: Range, describe: (amount: number) => string): string {
  const [least, most] = [describe(Math.abs(low)), describe(Math.abs(high))];
  if (low >= 0) return `${between(least, most)} saved`;
  return high > 0 ? `between ${least} lost and ${most} saved` : `${between(most, least)} lost`;
}

/** A unit that both end in is said once. */
function between(first: string, second: string): string {
  if (first === second) return `about ${first}`;
  const unit = / of .*$/.exec(second)?.[0] ?? '';
  return `${unit && first.endsWith(unit) ? first.slice(0, -unit.length) : first} to ${second}`;
}
