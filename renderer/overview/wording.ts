import type { Totals } from '../../shared/api/totals.ts';
import { type Bill, formatSaved, hasLost, lacksPrice, shareSaved, signOf } from '../../shared/report/bill.ts';
import { formatPercent, formatTokens } from '../../shared/format.ts';

export interface Saving {
  word: 'Saved' | 'Lost';
  /** Dollars, or on a plan the share of the use. */
  lead: string;
  /** The share, or on a plan the meter's points once those are known. */
  aside: string | undefined;
  tone: 'good' | 'bad' | undefined;
}

export const UNKNOWN = '–';

/** A loss is named as one, and a saving too small to show is not coloured as a gain. */
export function savingOf(bill: Bill): Saving {
  if (lacksPrice(bill)) return { word: 'Saved', lead: UNKNOWN, aside: undefined, tone: undefined };
  const amount = formatSaved(bill, signOf(bill));
  const share = formatPercent(Math.abs(shareSaved(bill)));
  const [lead = '', aside] = bill.currency === 'plan' ? [share, amount] : [amount, share];
  if (!/[1-9]/.test(lead))
    return { word: 'Saved', lead, aside: bill.currency === 'plan' ? undefined : aside, tone: undefined };
  return hasLost(bill) ? { word: 'Lost', lead, aside, tone: 'bad' } : { word: 'Saved', lead, aside, tone: 'good' };
}

export function describeTokensSaved(tokens: number): string {
  return `${formatTokens(Math.abs(tokens))} tokens ${tokens < 0 ? 'added' : 'saved'}`;
}

/** Under figures of which a plan paid for some. */
export function describeUnits({ plan: { limits }, list }: Totals): string {
  const points = limits[0] ? `Points are of the ${limits[0].name} limit. ` : '';
  const dollars =
    list.calls > 0 ? 'Dollars marked as list prices are equivalents' : 'Dollars are list-price equivalents';
  const billed = list.calls > 0 ? ' The other dollars were billed, to a key or as extra usage.' : '';
  return `${points}${dollars}: your plan does not bill by the token.${billed}`;
}
