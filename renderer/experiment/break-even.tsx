import { type ReactNode, useState } from 'react';
import { ReferenceLine, Scatter, Symbols } from 'recharts';
import { PUBLISHED, publishedRatio } from '../../shared/experiment-published.ts';
import { describeBreakEven, formatRatio } from '../../shared/experiment-wording.ts';
import { BASELINE, type Report } from '../../shared/experiment.ts';
import { formatCount } from '../../shared/format.ts';
import { Chart, STILL } from '../kit/chart.tsx';
import { Segmented } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';

type Plotted = 'costUsd' | 'inputTokens';

interface Point {
  task: string;
  series: string;
  calls: number;
  ratio: number;
}

const MEASURES = [
  { value: 'costUsd', label: 'Dollars' },
  { value: 'inputTokens', label: 'Raw input' },
] as const;
const COLORS = ['--series-2', '--projected', '--series-1', '--series-3', '--series-4', '--series-5'];
const SHAPES = ['diamond', 'circle', 'square', 'triangle', 'cross', 'star'] as const;
const X_LABEL = {
  value: 'Tool calls with full history',
  position: 'insideBottom',
  offset: 8,
  fill: 'var(--text-muted)',
  fontSize: 11,
} as const;
const THE_POST = 'The post';
const CALL_TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000];
const RATIO_TICKS = [1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 64];

function pointsIn({ tasks }: Report, measure: Plotted): Point[] {
  const ours = tasks.flatMap(({ task, arm, ratios }) => {
    const calls = tasks.find((row) => row.task === task && row.arm === BASELINE)?.measures.toolCalls;
    return ratios && calls ? { task, series: arm, calls, ratio: ratios[measure].value } : [];
  });
  // The post did not count dollars.
  const theirs = measure === 'inputTokens' ? [...PUBLISHED] : [];
  const published = theirs.map(([task, figures]) => ({
    task,
    series: THE_POST,
    calls: figures.baseline.toolCalls,
    ratio: publishedRatio(figures),
  }));
  return [...published, ...ours].filter(({ ratio }) => ratio > 0);
}

/** A logarithmic axis from the tick below the values to the tick above them. */
function logAxis(
  all: readonly number[],
  values: readonly number[],
): { type: 'number'; scale: 'log'; domain: number[]; ticks: number[] } {
  const low = all.findLast((tick) => tick < Math.min(...values)) ?? Math.min(...values);
  const high = all.find((tick) => tick > Math.max(...values)) ?? Math.max(...values);
  return {
    type: 'number',
    scale: 'log',
    domain: [low, high],
    ticks: all.filter((tick) => tick >= low && tick <= high),
  };
}

export function BreakEven({ report }: { report: Report }): ReactNode {
  const [measure, setMeasure] = useState<Plotted>('costUsd');
  const points = pointsIn(report, measure);
  const series = [
    ...(measure === 'inputTokens'
      ? [
          {
            name: THE_POST,
            label: 'The post: ahead from about 10 tool calls',
            color: 'var(--baseline)',
            shape: 'circle' as const,
          },
        ]
      : []),
    ...report.breakEven.map((fit, index) => ({
      name: fit.arm,
      label: `${fit.arm}: ${describeBreakEven(fit[measure])}`,
      color: `var(${COLORS[index % COLORS.length]})`,
      shape: SHAPES[index % SHAPES.length],
    })),
  ];
  if (report.breakEven.length === 0) return null;
  const calls = points.map((point) => point.calls);
  const ratios = points.map((point) => point.ratio);
  return (
    <Card
      title="Where projection starts to pay"
      note="Each task’s ratio to full history. Below the line is cheaper."
      actions={<Segmented label="Measure" value={measure} options={MEASURES} onChange={setMeasure} />}
    >
      <Chart
        label="Each task's ratio to full history, against its tool calls. The table of tasks has the same figures."
        rows={points}
        height={260}
        x={{ dataKey: 'calls', height: 44, label: X_LABEL, ...logAxis(CALL_TICKS, [...calls, 10]) }}
        y={{ dataKey: 'ratio', tickFormatter: formatRatio, ...logAxis(RATIO_TICKS, [...ratios, 1]) }}
        legend={series.map(({ label, color, shape }) => ({
          label,
          mark: (
            <svg width={14} height={14} aria-hidden="true">
              <Symbols type={shape} cx={7} cy={7} size={48} fill={color} />
            </svg>
          ),
        }))}
        tooltip={(point) => (
          <>
            <strong>{point.task}</strong>
            <span>
              {point.series}: {formatRatio(point.ratio)} at {formatCount(point.calls, 'tool call')}
            </span>
          </>
        )}
      >
        <ReferenceLine y={1} stroke="var(--text-muted)" strokeDasharray="4 3" />
        {series.map(({ name, color, shape }) => (
          <Scatter
            {...STILL}
            key={name}
            data={points.filter((point) => point.series === name)}
            fill={color}
            fillOpacity={0.85}
            shape={shape}
          />
        ))}
      </Chart>
    </Card>
  );
}
