// Reads a session's stored quotes at one moment, in what will pay for its next call.
import { countsModel, type Meter } from '../../../shared/meters.ts';
import type { Currency } from '../../../shared/plan.ts';
import { type Leaving, type NextCall, type Period, type Quote, type WayOut, wayOutOf } from '../../../shared/quote.ts';
import type { InForce } from '../../../shared/settings.ts';
import { NO_USAGE, promptTokens, subtractUsage, type Usage } from '../../../shared/usage.ts';
import type { CostModel } from './cost-model.ts';
import { dollarsAt } from './prices.ts';

/** A session's quotes: its main thread's, and those of the subagents that have not finished. */
export interface Quotes {
  main: Quote;
  subagents: readonly Quote[];
}

/** What will pay for the next call, and when that may change. */
export interface Payer {
  currency: Currency;
  until: number | null;
}

function periodAt({ periods }: Quote, now: number): Period | undefined {
  return periods.find(({ until }) => until === null || now <= until);
}

function costOf({ model, priceFactor }: Quote, usage: Usage | null | undefined, costs: CostModel): number | null {
  const price = usage && costs.priceOf(model, promptTokens(usage));
  return price ? dollarsAt(usage, price) * priceFactor : null;
}

/** What sending the full history at once, with none of it cached, would add to the next call. */
export function addedByLeaving({ periods: [first] }: Quote): Usage | undefined {
  return first && subtractUsage(first.direct, first.asItIs ?? NO_USAGE);
}

/** The same at any moment, as an amount. Null for a model with no price. */
export function costOfLeaving(quote: Quote, costs: CostModel, now: number): number | null {
  const period = periodAt(quote, now);
  const cost = costOf(quote, period?.direct, costs);
  return cost === null ? null : cost - (costOf(quote, period?.asItIs, costs) ?? 0);
}

/**
 * A plan goes on at list prices once a limit is full, until that limit resets. `meters` are the account's as they were
 * last read, and `chosen` is the user's setting.
 */
export function payerOf(quote: Quote, chosen: Currency | 'auto', meters: readonly Meter[], now: number): Payer {
  if (chosen !== 'auto') return { currency: chosen, until: null };
  const resets = meters.flatMap((meter) =>
    meter.utilization >= 1 && countsModel(meter, quote.model) ? (meter.resetsAt ?? []) : [],
  );
  if (resets.length === 0) return { currency: quote.currency, until: null };
  const until = Math.max(...resets);
  return now < until ? { currency: 'list', until } : { currency: 'plan', until: null };
}

export function nextCallOf(
  { main, subagents }: Quotes,
  inForce: Pick<InForce, 'strategy' | 'level'>,
  { costs, payer, now }: { costs: CostModel; payer: Payer; now: number },
): NextCall {
  const period = periodAt(main, now);
  // A subagent that has let its cache expire has most likely been stopped.
  const atWork = [main, ...subagents.filter(({ cachedUntil }) => now <= (cachedUntil ?? 0))];
  const leaving = (way: WayOut): Leaving => {
    const affected = atWork.filter(({ effects }) => effects[way] === 'resends');
    const sum = (usageIn: (period: Period) => Usage | null): number | null => {
      const each = (affected.length > 0 ? affected : [main]).map((quote) => {
        const current = periodAt(quote, now);
        return costOf(quote, current && usageIn(current), costs);
      });
      return each.every((cost) => cost !== null) ? each.reduce((total, cost) => total + cost, 0) : null;
    };
    const effect = main.effects[way] === 'same' && affected.length > 0 ? 'resends' : main.effects[way];
    return { effect, cost: sum((current) => current[way]), inPlaceOf: sum(({ asItIs }) => asItIs) };
  };

  const way = wayOutOf(inForce.strategy);
  const isAsQuoted = inForce.strategy === main.strategy && inForce.level === main.level;
  const ends = [payer.until, ...atWork.map((quote) => periodAt(quote, now)?.until)].flatMap((end) => end ?? []);
  return {
    currency: payer.currency,
    cachedUntil: main.cachedUntil,
    holdsUntil: ends.length > 0 ? Math.min(...ends) : null,
    cost: costOf(main, isAsQuoted ? period?.asItIs : way && period?.[way], costs),
    baselineCost: now > (main.cachedUntil ?? Infinity) ? costOf(main, main.baselineWhenCold, costs) : null,
    compress: leaving('compress'),
    off: leaving('off'),
    direct: leaving('direct'),
  };
}
