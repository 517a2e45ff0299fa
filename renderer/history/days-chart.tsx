import type { ReactNode } from 'react';
import { Bar } from 'recharts';
import { formatCost, formatCount, formatSaving, formatUsd, isUnpriced } from '../../shared/format.ts';
import { formatDay } from '../app/time.ts';
import { Chart, STILL } from '../kit/chart.tsx';
import type { Day } from './days.ts';

// Each bar is as tall as the larger of the two bills, and its top part is their difference.
const SERIES = [
  { label: 'Cost', color: 'var(--baseline)', of: ({ row }: Day) => (row ? Math.min(row.costUsd, row.baselineUsd) : 0) },
  { label: 'Saved', color: 'var(--projected)', of: ({ row }: Day) => Math.max(0, row?.savedUsd ?? 0) },
  { label: 'Lost', color: 'var(--series-4)', of: ({ row }: Day) => Math.max(0, -(row?.savedUsd ?? 0)) },
];

function describeDay(row: Day['row']): string {
  if (!row) return 'No calls';
  return isUnpriced(row) ? formatCount(row.unpricedCalls, 'unpriced call') : `${formatCost(row)}, ${formatSaving(row)}`;
}

export function DaysChart({ days }: { days: readonly Day[] }): ReactNode {
  const series = SERIES.filter(({ of }) => days.some((day) => of(day) > 0));
  return (
    <Chart
      label={`Cost and saving on each of ${formatCount(days.length, 'day')}`}
      rows={days}
      height={210}
      x={{ dataKey: 'day', tickFormatter: (day: string) => formatDay(day, 'short') }}
      y={{ tickFormatter: (usd: number) => formatUsd(usd).replace(/\.00$/, '') }}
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
