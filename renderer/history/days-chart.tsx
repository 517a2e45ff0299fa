import { inLimit } from '../../shared/report/columns.ts';
import { formatPoints } from '../../shared/plan.ts';
import type { ReactNode } from 'react';
import { Bar } from 'recharts';
import {
  type Bill,
  billOf,
  describeAgainstDirect,
  describeCosts,
  lacksPrice,
  type Unit,
} from '../../shared/report/bill.ts';
import { formatCount, formatUsd } from '../../shared/format.ts';
import { formatDay } from '../app/time.ts';
import { Chart, STILL } from '../kit/chart.tsx';
import type { Day } from './days.ts';

type Amounts = Pick<Bill, 'cost' | 'baseline'>;

/** In points where a limit is named, each of its own account's limit. */
function amountsOf(bill: Bill, limitId: string | undefined): Amounts {
  if (limitId === undefined) return bill;
  const { usedPoints = 0, savedPoints = 0 } = bill.limits.find(({ id }) => id === limitId) ?? {};
  return { cost: usedPoints, baseline: usedPoints + savedPoints };
}

// Each bar is as tall as the larger of the two bills, and its top part is their difference.
const SERIES = [
  { label: 'Cost', color: 'var(--baseline)', of: ({ cost, baseline }: Amounts) => Math.min(cost, baseline) },
  { label: 'Saved', color: 'var(--projected)', of: ({ cost, baseline }: Amounts) => Math.max(0, baseline - cost) },
  { label: 'Lost', color: 'var(--series-4)', of: ({ cost, baseline }: Amounts) => Math.max(0, cost - baseline) },
];

function describeDay(row: Day['row'], { currency, limits }: Unit): string {
  const bill = row && inLimit(billOf(row, currency), limits[0]?.name);
  if (!bill || row[currency].calls === 0) return 'No calls';
  if (lacksPrice(bill)) return formatCount(bill.unpricedCalls, 'unpriced call');
  return `${describeCosts([bill]) || formatCount(row[currency].calls, 'call')}, ${describeAgainstDirect(bill)}`;
}

/** Plan use has no unit that a reader knows until the limit's size is learnt, so its axis has no figures. */
function formatTick(amount: number, { currency, limits }: Unit): string {
  if (currency === 'list') return formatUsd(amount).replace(/\.00$/, '');
  return limits.length > 0 ? formatPoints(amount) : '';
}

export function DaysChart({ days, unit }: { days: readonly Day[]; unit: Unit }): ReactNode {
  const limitId = unit.currency === 'plan' ? unit.limits[0]?.id : undefined;
  const series = SERIES.map((each) => ({
    ...each,
    label: each.label === 'Cost' && unit.currency === 'plan' ? 'Used' : each.label,
    of: ({ row }: Day): number => (row ? each.of(amountsOf(billOf(row, unit.currency), limitId)) : 0),
  })).filter(({ of }) => days.some((day) => of(day) > 0));
  return (
    <Chart
      label={`Cost and saving on each of ${formatCount(days.length, 'day')}`}
      rows={days}
      height={210}
      x={{ dataKey: 'day', tickFormatter: (day: string) => formatDay(day, 'short') }}
      y={{ tickFormatter: (amount: number) => formatTick(amount, unit) }}
      legend={series.map(({ label, color }) => ({ label, mark: color }))}
      tooltip={({ day, row }) => (
        <>
          <strong>{formatDay(day)}</strong>
          <span>{describeDay(row, unit)}</span>
        </>
      )}
    >
      {series.map(({ label, color, of }) => (
        <Bar {...STILL} key={label} name={label} dataKey={of} stackId="day" fill={color} maxBarSize={36} radius={2} />
      ))}
    </Chart>
  );
}
