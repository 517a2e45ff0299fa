// Some calls' cost and saving in the currency that paid for them, with one wording for the window, tray and terminal.
import type { AnalyzedStrategy, Figures } from '../api/analysis.ts';
import type { Totals } from '../api/totals.ts';
import { formatCount, formatPercent, formatSaving, formatUsd, isLoss, savedShare } from '../format.ts';
import { type Currency, formatPoints, formatUse, type PlanLimits } from '../plan.ts';

/** What gives an amount its meaning. */
export interface Unit extends PlanLimits {
  currency: Currency;
}

export interface Bill extends Unit {
  cost: number;
  baseline: number;
  /** Under `observe`. */
  wouldSave: number;
  unpricedCalls: number;
}

export function billOf(totals: Totals, currency = totals.currency): Bill {
  const { plan, list, unpricedCalls } = totals;
  const common = { currency, unpricedCalls, fiveHourLimit: plan.fiveHourLimit, weeklyLimit: plan.weeklyLimit };
  return currency === 'plan'
    ? { ...common, cost: plan.use, baseline: plan.baselineUse, wouldSave: plan.wouldSaveUse }
    : { ...common, cost: list.costUsd, baseline: list.baselineUsd, wouldSave: totals.wouldSaveUsd };
}

/** One for each currency that paid for some of the calls, the main one first. They are never added together. */
export function billsOf(totals: Totals): Bill[] {
  const other = billOf(totals, totals.currency === 'plan' ? 'list' : 'plan');
  return other.baseline > 0 ? [billOf(totals), other] : [billOf(totals)];
}

/** What the sessions really cost is the baseline here. */
export function billUnder(way: AnalyzedStrategy | 'mod', { amounts, unpricedCalls }: Figures, unit: Unit): Bill {
  const { currency, fiveHourLimit, weeklyLimit } = unit;
  const saved = way === 'mod' ? amounts.savedViaMod : (amounts.saved[way] ?? 0);
  return {
    currency,
    fiveHourLimit,
    weeklyLimit,
    baseline: amounts.cost,
    cost: amounts.cost - saved,
    wouldSave: 0,
    unpricedCalls,
  };
}

export function addBills(a: Bill, b: Bill): Bill {
  const sum = (name: 'cost' | 'baseline' | 'wouldSave' | 'unpricedCalls'): number => a[name] + b[name];
  return {
    ...a,
    cost: sum('cost'),
    baseline: sum('baseline'),
    wouldSave: sum('wouldSave'),
    unpricedCalls: sum('unpricedCalls'),
  };
}

const inDollars = ({ cost, baseline }: Bill): { costUsd: number; baselineUsd: number } => ({
  costUsd: cost,
  baselineUsd: baseline,
});

export const shareSaved = (bill: Bill): number => savedShare(inDollars(bill));
export const hasLost = (bill: Bill): boolean => isLoss(inDollars(bill));
/** No call has a price, so the amounts, all 0, mean nothing. */
export const lacksPrice = ({ cost, unpricedCalls }: Bill): boolean => unpricedCalls > 0 && cost === 0;

/** For a sentence: `$1.20`, or `3.2 points of the 5-hour limit`. */
export function describeAmount(amount: number, { currency, fiveHourLimit }: Unit): string {
  return currency === 'plan' ? formatUse(amount, fiveHourLimit) : formatUsd(Math.abs(amount));
}

/** For a cell: `$1.20`, or `3.2 points`. A plan's amount is undefined until its limit's size has been learnt. */
export function formatAmount(amount: number, { currency, fiveHourLimit }: Unit): string | undefined {
  if (currency === 'list') return formatUsd(amount);
  if (!fiveHourLimit) return undefined;
  const points = formatPoints(amount, fiveHourLimit);
  return amount < 0 && /^\d/.test(points) ? `−${points}` : points;
}

/** `3.2 points of the 5-hour limit, 0.2 points of the weekly`, as far as those are known. */
export function describePoints(use: number, { fiveHourLimit, weeklyLimit }: PlanLimits): string | undefined {
  if (!fiveHourLimit) return undefined;
  return formatUse(use, fiveHourLimit) + (weeklyLimit ? `, ${formatPoints(use, weeklyLimit)} of the weekly` : '');
}

/** `saved $1.20 (31%)`, or `saved 7% of plan use (3.2 points of the 5-hour limit, 0.2 points of the weekly)`. */
export function describeSaving(bill: Bill, length: 'short' | 'full' = 'full'): string {
  if (bill.currency === 'list') return formatSaving(inDollars(bill));
  const saved = Math.abs(bill.baseline - bill.cost);
  const points = length === 'full' ? describePoints(saved, bill) : formatAmount(saved, bill);
  const share = `${hasLost(bill) ? 'lost' : 'saved'} ${formatPercent(Math.abs(shareSaved(bill)))} of plan use`;
  return points ? `${share} (${points})` : share;
}

/** For calls made under `observe`: `would save $0.50`, or `would save 7% of plan use`. */
export function describeWouldSave(bill: Bill): string {
  const size = Math.abs(bill.wouldSave);
  const amount =
    bill.currency === 'list' ? formatUsd(size) : `${formatPercent(size / (bill.baseline || 1))} of plan use`;
  return `would ${bill.wouldSave < 0 && /[1-9]/.test(amount) ? 'lose' : 'save'} ${amount}`;
}

/** The cell beside a saving: dollars, points, or list dollars marked as such. */
export function formatBillCost(totals: Totals): string {
  const bills = billsOf(totals);
  if (bills.every(lacksPrice)) return 'unpriced';
  const atList = `${formatUsd(totals.costUsd - totals.list.costUsd)} list`;
  const unpriced = totals.unpricedCalls > 0 ? [`${formatCount(totals.unpricedCalls)} unpriced`] : [];
  return [...bills.map((bill) => formatAmount(bill.cost, bill) ?? atList), ...unpriced].join(' + ');
}
