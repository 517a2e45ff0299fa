// The figures of a table of bills. A column keeps to one limit and names it once, so that its cells hold only numbers.
import type { Analysis, Figures } from '../api/analysis.ts';
import { formatCost, formatCount, formatPercent, isUnpriced } from '../format.ts';
import { formatPoints, type Limit, ofLimit, pointsOf } from '../plan.ts';
import { type Bill, describeChange, formatSaved, formatUsed, lacksPrice, type Unit } from './bill.ts';

/** A session is told in the shortest limit. Days of work would fill that many times over, so they take the longest. */
export type Span = 'session' | 'days';

export const NOT_KNOWN = '–';

/** The name of the limit whose size is known for the most of these. Limits of one name are alike across providers. */
export function limitFor(units: readonly Unit[], span: Span): string | undefined {
  const names = units.flatMap(({ limits }) => (span === 'days' ? limits.toReversed() : limits).map(({ name }) => name));
  const count = (name: string): number => names.filter((each) => each === name).length;
  return [...new Set(names)].toSorted((a, b) => count(b) - count(a))[0];
}

/** With no other limit than that one, so that its amounts are shares of it. */
export function inLimit<U extends { limits: readonly Limit[] }>(unit: U, name: string | undefined): U {
  return { ...unit, limits: unit.limits.filter((limit) => limit.name === name) };
}

export function overSpan<U extends Unit>(unit: U, span: Span): U {
  return inLimit(unit, limitFor([unit], span));
}

export interface BillColumn {
  kind: 'cost' | 'saved' | 'change';
  title: string;
  /** Left out where all is in dollars. */
  unit?: string;
  cell: (bill: Bill) => string;
}

/** For all the bills that the table will show. A plan's have no amounts until a limit's size is learnt. */
export function billColumns(bills: readonly Bill[], span: Span): BillColumn[] {
  const name = limitFor(bills, span);
  const hasDollars = bills.some(({ currency }) => currency === 'list');
  const unit = name && (hasDollars ? `$, or % ${ofLimit({ name })}` : ofLimit({ name }));
  const priced = (cell: (bill: Bill) => string | undefined) => (bill: Bill) =>
    (lacksPrice(bill) ? undefined : cell(inLimit(bill, name))) ?? NOT_KNOWN;
  const change: BillColumn = { kind: 'change', title: 'Against direct', cell: priced(describeChange) };
  if (!name && !hasDollars) return [change];
  return [
    { kind: 'cost', title: hasDollars ? 'Cost' : 'Used', unit, cell: (bill) => formatBillCost(inLimit(bill, name)) },
    { kind: 'saved', title: 'Saved', unit, cell: priced(formatSaved) },
    change,
  ];
}

/** A partial sum never passes for the whole. */
export function formatBillCost(bill: Bill): string {
  if (lacksPrice(bill)) return 'unpriced';
  const used = formatUsed(bill);
  if (used === undefined) return NOT_KNOWN;
  return bill.unpricedCalls > 0 ? `${used} + ${formatCount(bill.unpricedCalls)} unpriced` : used;
}

/** What past work really cost. Until a limit's size is learnt, a plan's rows are shares of their total. */
export function pastCostColumn(analysis: Analysis): { title: string; unit?: string; cell: (row: Figures) => string } {
  if (analysis.currency === 'list') return { title: 'Cost', cell: formatCost };
  const [limit] = overSpan(analysis, 'days').limits;
  const whole = analysis.total.amounts.cost || 1;
  const format = (use: number): string => (limit ? formatPoints(pointsOf(use, limit)) : formatPercent(use / whole));
  const cell = (row: Figures): string => (isUnpriced(row) ? 'unpriced' : format(row.amounts.cost));
  return { title: 'Used', unit: limit ? ofLimit(limit) : 'of the total', cell };
}
