import type { ReactNode } from 'react';
import { Bar } from 'recharts';
import { type Bill, billOf, billsOf, describeSaving, formatBillCost, type Unit } from '../../shared/report/bill.ts';
import { formatCount, formatUsd, isUnpriced } from '../../shared/format.ts';
import { formatDay } from '../app/time.ts';
import { Chart, STILL } from '../kit/chart.tsx';
import type { Day } from './days.ts';

// Each bar is as tall as the larger of the two bills, and its top part is their difference.
const SERIES = [
  { label: 'Cost', color: 'var(--baseline)', of: ({ cost, baseline }: Bill) => Math.min(cost, baseline) },
  { label: 'Saved', color: 'var(--projected)', of: ({ cost, baseline }: Bill) => Math.max(0, baseline - cost) },
  { label: 'Lost', color: 'var(--series-4)', of: ({ cost, baseline }: Bill) => Math.max(0, cost - baseline) },
];

function describeDay(row: Day['row']): string {
  if (!row) return 'No calls';
  return isUnpriced(row)
    ? formatCount(row.unpricedCalls, 'unpriced call')
    : `${formatBillCost(row)}, ${billsOf(row)
        .map((bill) => describeSaving(bill, 'short'))
        .join(' and ')}`;
}

export function DaysChart({ days, unit }: { days: readonly Day[]; unit: Unit }): ReactNode {
  const point = unit.currency === 'plan' && unit.fiveHourLimit ? unit.fiveHourLimit / 100 : undefined;
  const series = SERIES.map((each) => ({
    ...each,
    of: ({ row }: Day): number => (row ? each.of(billOf(row, unit.currency)) / (point ?? 1) : 0),
  })).filter(({ of }) => days.some((day) => of(day) > 0));
  return (
    <Chart
      label={`Cost and saving on each of ${formatCount(days.length, 'day')}`}
      rows={days}
      height={210}
      x={{ dataKey: 'day', tickFormatter: (day: string) => formatDay(day, 'short') }}
      y={{ tickFormatter: (amount: number) => (point ? String(amount) : formatUsd(amount).replace(/\.00$/, '')) }}
      legend={series.map(({ label, color }) => ({ label, mark: color }))}
      tooltip={({ day, row }) => (
        <>
          <strong>{formatDay(day)}</strong>
          <span>{describeDay(row)}</span>
        </>
      )}
    >
      {series.map(({ label, color, of }) => (
        <Bar {...STILL} key={label} name={label} dataKey={of} stackId="day" fill={color} maxBarSize={36} radius={2} />
      ))}
    </Chart>
  );
}
