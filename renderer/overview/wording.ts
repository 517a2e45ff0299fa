import type { Totals } from '../../shared/api/totals.ts';
import { formatPercent, formatTokens, formatUsd, isLoss, isUnpriced, savedShare } from '../../shared/format.ts';

export interface Saving {
  word: 'Saved' | 'Lost';
  amount: string;
  share: string;
  tone: 'good' | 'bad' | undefined;
}

export type Bill = Pick<Totals, 'costUsd' | 'baselineUsd' | 'savedUsd' | 'unpricedCalls'>;

const UNKNOWN = '–';

/** With no price for any call, the sums are all 0, and must not pass for figures. */
export function dollarsOf(bill: Bill, usd: number): string {
  return isUnpriced(bill) ? UNKNOWN : formatUsd(usd);
}

/** A loss is named as one, and a saving too small to show is not coloured as a gain. */
export function savingOf(totals: Bill): Saving {
  if (isUnpriced(totals)) return { word: 'Saved', amount: UNKNOWN, share: UNKNOWN, tone: undefined };
  const amount = formatUsd(Math.abs(totals.savedUsd));
  const share = formatPercent(Math.abs(savedShare(totals)));
  if (amount === formatUsd(0)) return { word: 'Saved', amount, share, tone: undefined };
  return isLoss(totals) ? { word: 'Lost', amount, share, tone: 'bad' } : { word: 'Saved', amount, share, tone: 'good' };
}

export function describeTokensSaved(tokens: number): string {
  return `${formatTokens(Math.abs(tokens))} tokens ${tokens < 0 ? 'added' : 'saved'}`;
}

/** For calls made under `observe`. */
export function describeWouldSave(usd: number): string {
  const amount = formatUsd(Math.abs(usd));
  return `Auto would ${usd < 0 && amount !== formatUsd(0) ? 'lose' : 'save'} ${amount}`;
}

export const LIST_PRICE_NOTE = 'Dollars are list-price equivalents: your plan does not bill by the token.';
