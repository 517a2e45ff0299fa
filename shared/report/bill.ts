// Some calls' cost and saving in the currency that paid for them, with one wording for the window, tray and terminal.
import type { AnalyzedStrategy, Figures } from '../api/analysis.ts';
import type { LimitUse, Totals } from '../api/totals.ts';
import { formatCost, formatPercent, formatSaving, formatUsd, isLoss, savedShare } from '../format.ts';
import { type Currency, formatPoints, formatUse, type Limit, ofLimit, pointsOf } from '../plan.ts';

/** What gives an amount its meaning. */
export interface Unit {
  currency: Currency;
  limits: readonly Limit[];
}

export interface Bill extends Unit {
  limits: readonly LimitUse[];
  cost: number;
  baseline: number;
  /** Under `observe`. */
  wouldSave: number;
  unpricedCalls: number;
}

export function billOf({ plan, list, ...totals }: Totals, currency = totals.currency): Bill {
  if (currency === 'list') {
    const { costUsd: cost, baselineUsd: baseline, wouldSaveUsd: wouldSave, unpricedCalls } = list;
    return { currency, cost, baseline, wouldSave, unpricedCalls, limits: [] };
  }
  // From the shares, which weigh each call by its own account's limit.
  const { use: cost, unpricedCalls, limits } = plan;
  const baseline = cost > 0 ? cost / (1 - plan.savedShare) : 0;
  return { currency, cost, baseline, wouldSave: baseline * plan.wouldSaveShare, unpricedCalls, limits };
}

/** One for each currency that paid for some of the calls, the main one first. They are never added together. */
export function billsOf(totals: Totals): Bill[] {
  const other = billOf(totals, totals.currency === 'plan' ? 'list' : 'plan');
  return other.baseline > 0 || other.cost > 0 || other.unpricedCalls > 0 ? [billOf(totals), other] : [billOf(totals)];
}

/** What the sessions really cost is the baseline here. */
export function billUnder(way: AnalyzedStrategy | 'mod', { amounts, unpricedCalls }: Figures, unit: Unit): Bill {
  const saved = way === 'mod' ? amounts.savedViaMod : (amounts.saved[way] ?? 0);
  const cost = amounts.cost - saved;
  const limits = unit.limits.map((limit) => {
    return { ...limit, usedPoints: pointsOf(cost, limit), savedPoints: pointsOf(saved, limit) };
  });
  return { currency: unit.currency, limits, baseline: amounts.cost, cost, wouldSave: 0, unpricedCalls };
}

const inDollars = ({ cost, baseline }: Bill): { costUsd: number; baselineUsd: number } => ({
  costUsd: cost,
  baselineUsd: baseline,
});

export const shareSaved = (bill: Bill): number => savedShare(inDollars(bill));
export const hasLost = (bill: Bill): boolean => isLoss(inDollars(bill));
/** No call has a price, so the amounts, all 0, mean nothing. */
export const lacksPrice = ({ cost, unpricedCalls }: Bill): boolean => unpricedCalls > 0 && cost === 0;

/** For a sentence: `$1.20`, or `3.2% of the … limit`. */
export function describeAmount(amount: number, { currency, limits }: Unit): string {
  return currency === 'plan' ? formatUse(amount, limits) : formatUsd(Math.abs(amount));
}

function signedPoints(points: number): string {
  const size = formatPoints(points);
  return points < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}

/** For a cell whose column names the limit: `$1.20`, or `3.2%`. A plan's amount is undefined until its limit's size has been learnt. */
export function formatAmount(amount: number, { currency, limits: [limit] }: Unit): string | undefined {
  return currency === 'list' ? formatUsd(amount) : limit && signedPoints(pointsOf(amount, limit));
}

/** For a second amount in a sentence that has already named the unit. */
export function describeAgain(amount: number, unit: Unit): string {
  return formatAmount(amount, unit) ?? formatUsd(amount);
}

/** A bill's cost for a cell, as `formatAmount` gives an amount. */
export function formatUsed({ currency, cost, limits: [limit] }: Bill): string | undefined {
  return currency === 'list' ? formatUsd(cost) : limit && formatPoints(limit.usedPoints);
}

/** The same for its saving, which is negative for a loss. With a `sign` of -1 it is the loss that is positive. */
export function formatSaved({ currency, cost, baseline, limits: [limit] }: Bill, sign = 1): string | undefined {
  return currency === 'list' ? formatUsd(sign * (baseline - cost)) : limit && signedPoints(sign * limit.savedPoints);
}

/** For an amount that follows the word "saved" or "lost". */
export const signOf = (bill: Bill): number => (hasLost(bill) ? -1 : 1);

/** `17% less`, `3% more` or `the same`: the cost against that of going direct. */
export function describeChange(bill: Bill): string {
  const share = formatPercent(Math.abs(shareSaved(bill)));
  return share === '0%' ? 'the same' : `${share} ${hasLost(bill) ? 'more' : 'less'}`;
}

/** `17% less than direct`. */
export function describeAgainstDirect(bill: Bill): string {
  const change = describeChange(bill);
  return `${change} ${change === 'the same' ? 'as' : 'than'} direct`;
}

/**
 * `saved $1.20 (31%)`, or `saved 3.2% of the 5-hour limit`, to which the full form adds `(7% less than direct)`. Until
 * the limit's size is learnt it is `saved 7% of plan use`.
 */
export function describeSaving(bill: Bill, length: 'short' | 'full' = 'full'): string {
  if (bill.currency === 'list') return formatSaving(inDollars(bill));
  const [word, [limit]] = [hasLost(bill) ? 'lost' : 'saved', bill.limits];
  if (!limit) return `${word} ${formatPercent(Math.abs(shareSaved(bill)))} of plan use`;
  const saving = `${word} ${formatPoints(limit.savedPoints)} ${ofLimit(limit)}`;
  return length === 'full' ? `${saving} (${describeAgainstDirect(bill)})` : saving;
}

/** Of each currency that has a price. */
export function describeSavings(totals: Totals, length: 'short' | 'full' = 'full'): string {
  const priced = billsOf(totals).filter((bill) => !lacksPrice(bill));
  return priced.map((bill) => describeSaving(bill, length)).join(' and ');
}

/** For calls made under `observe`: `would save $0.50`, or `would save 7% of plan use`. */
export function describeWouldSave(bill: Bill): string {
  const size = Math.abs(bill.wouldSave);
  const amount =
    bill.currency === 'list' ? formatUsd(size) : `${formatPercent(size / (bill.baseline || 1))} of plan use`;
  return `would ${bill.wouldSave < 0 && /[1-9]/.test(amount) ? 'lose' : 'save'} ${amount}`;
}

/** For calls of which a plan paid for some. */
export function describeDollars({ plan, list }: Totals): string {
  const billed = list.costUsd > 0 || list.unpricedCalls > 0 ? ` The other calls were billed: ${formatCost(list)}.` : '';
  return `At list prices the plan's calls would be ${formatCost(plan)}.${billed}`;
}

/** For a sentence: `$1.20`, or `3.2% of the 5-hour limit`, of each currency whose amount is known. */
export function describeCosts(bills: readonly Bill[]): string {
  const describe = (bill: Bill): string | [] => {
    const used = lacksPrice(bill) ? undefined : formatUsed(bill);
    return used === undefined ? [] : bill.limits[0] ? `${used} ${ofLimit(bill.limits[0])}` : used;
  };
  return bills.flatMap(describe).join(' and ');
}
