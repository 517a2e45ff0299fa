import type { Totals } from '../../shared/api/totals.ts';
import { formatPercent, formatUsd, isLoss, savedShare } from '../../shared/format.ts';

export interface Saving {
  word: 'Saved' | 'Lost';
  amount: string;
  share: string;
  tone: 'good' | 'bad' | undefined;
}

/** A loss is named as one, and a saving too small to show is not coloured as a gain. */
export function savingOf(totals: Totals): Saving {
  const amount = formatUsd(Math.abs(totals.savedUsd));
  const share = formatPercent(Math.abs(savedShare(totals)));
  if (amount === formatUsd(0)) return { word: 'Saved', amount, share, tone: undefined };
  return isLoss(totals) ? { word: 'Lost', amount, share, tone: 'bad' } : { word: 'Saved', amount, share, tone: 'good' };
}

export const LIST_PRICE_NOTE = 'Dollars are list-price equivalents: your plan does not bill by the token.';
