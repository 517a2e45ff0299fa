import { formatPercent, formatTokens } from '../../shared/format.ts';
import { ofLimit } from '../../shared/plan.ts';
import { type Bill, formatSaved, hasLost, lacksPrice, shareSaved, signOf } from '../../shared/report/bill.ts';
import { NOT_KNOWN } from '../../shared/report/columns.ts';

export interface Saving {
  word: 'Saved' | 'Lost';
  /** Dollars, or a share of a plan's limit. Until the limit's size is learnt, a share of the plan's use. */
  lead: string;
  /** What a share is of. Dollars need none. */
  unit: string | undefined;
  /** The share of what going direct would cost, unless that is the lead. */
  aside: string | undefined;
  tone: 'good' | 'bad' | undefined;
}

/** A loss is named as one, and a saving too small to show is not coloured as a gain. */
export function savingOf(bill: Bill): Saving {
  if (lacksPrice(bill)) return { word: 'Saved', lead: NOT_KNOWN, unit: undefined, aside: undefined, tone: undefined };
  const amount = formatSaved(bill, signOf(bill));
  const share = formatPercent(Math.abs(shareSaved(bill)));
  const [limit] = bill.limits;
  const figures =
    amount === undefined
      ? { lead: share, unit: 'of plan use', aside: undefined }
      : { lead: amount, unit: limit && ofLimit(limit), aside: share };
  if (!/[1-9]/.test(figures.lead)) return { word: 'Saved', ...figures, tone: undefined };
  return hasLost(bill) ? { word: 'Lost', ...figures, tone: 'bad' } : { word: 'Saved', ...figures, tone: 'good' };
}

export function describeTokensSaved(tokens: number): string {
  return `${formatTokens(Math.abs(tokens))} tokens ${tokens < 0 ? 'added' : 'saved'}`;
}
