import { type Bill, formatAmount, hasLost, lacksPrice, shareSaved } from '../../shared/report/bill.ts';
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
  const amount = formatAmount(Math.abs(bill.baseline - bill.cost), bill);
  const share = formatPercent(Math.abs(shareSaved(bill)));
  const [lead = '', aside] = bill.currency === 'plan' ? [share, amount] : [amount, share];
  if (!/[1-9]/.test(lead))
    return { word: 'Saved', lead, aside: bill.currency === 'plan' ? undefined : aside, tone: undefined };
  return hasLost(bill) ? { word: 'Lost', lead, aside, tone: 'bad' } : { word: 'Saved', lead, aside, tone: 'good' };
}

export function describeTokensSaved(tokens: number): string {
  return `${formatTokens(Math.abs(tokens))} tokens ${tokens < 0 ? 'added' : 'saved'}`;
}

export const LIST_PRICE_NOTE =
  'Points are of the 5-hour limit. Dollars are list-price equivalents: your plan does not bill by the token.';
