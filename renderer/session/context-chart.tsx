import { ChartLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { Area, DefaultZIndexes, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import { formatCount, formatTokens, formatUsd } from '../../shared/format.ts';
import { Chart, STILL } from '../kit/chart.tsx';
import { Empty } from '../kit/feedback.tsx';
import { failed, type NumberedCall, ticksUpTo } from './timeline.ts';

// Each mark has its own shape as well as its own colour.
const MARKS = [
  {
    label: 'Checkpoint',
    color: 'var(--text)',
    path: 'M0-6 6 0 0 6-6 0Z',
    on: (call: NumberedCall) => call.decision.action === 'cut',
  },
  {
    label: 'Refetch',
    color: 'var(--series-3)',
    path: 'M0-6 6 5H-6Z',
    on: (call: NumberedCall) => call.refetch,
  },
  {
    label: 'Cache miss',
    color: 'var(--series-4)',
    path: 'M-4.5-4.5h9v9h-9Z',
    on: (call: NumberedCall) => call.cacheMiss,
  },
];
type Mark = (typeof MARKS)[number];

const ARMS = [
  { label: 'Direct (estimated)', key: 'baselineContextTokens', color: 'var(--baseline)', fill: 0.1, dash: '4 3' },
  { label: 'Through Plateau', key: 'contextTokens', color: 'var(--projected)', fill: 0.2, dash: undefined },
] as const;

function Shape({ mark, x, y }: { mark: Mark; x: number; y: number }): ReactNode {
  return (
    <path d={mark.path} transform={`translate(${x} ${y})`} fill={mark.color} stroke="var(--card)" strokeWidth={1.5} />
  );
}

const LEGEND = [
  ...ARMS.map(({ label, color }) => ({ label, mark: color })),
  ...MARKS.map((mark) => ({
    label: mark.label,
    mark: (
      <svg width={12} height={12} aria-hidden="true">
        <Shape mark={mark} x={6} y={6} />
      </svg>
    ),
  })),
];

const ASSUMED_COMPACTION = {
  label: 'Where Direct drops, it assumes that the history would have been compacted',
  mark: null,
};

export function ContextChart({ calls }: { calls: readonly NumberedCall[] }): ReactNode {
  const rows = calls.filter((call) => !failed(call));
  const last = rows.at(-1);
  if (!last) return <Empty icon={ChartLine} title="No call has carried this conversation’s history yet" />;
  const label =
    `Context size over ${formatCount(rows.length, 'call')}, ending at ${formatTokens(last.contextTokens)} tokens ` +
    `through Plateau and ${formatTokens(last.baselineContextTokens)} direct`;
  return (
    <Chart
      label={label}
      rows={rows}
      x={{ dataKey: 'number', type: 'number', domain: [1, last.number], ticks: ticksUpTo(last.number) }}
      y={{ tickFormatter: formatTokens }}
      legend={rows.some((call) => call.baselineCompacted) ? [...LEGEND, ASSUMED_COMPACTION] : LEGEND}
      tooltip={(call) => <CallTooltip call={call} />}
    >
      {ARMS.map(({ key, color, fill, dash }) => (
        <Area
          {...STILL}
          key={key}
          dataKey={key}
          stroke={color}
          strokeWidth={2}
          strokeDasharray={dash}
          fill={color}
          fillOpacity={fill}
          dot={rows.length === 1 && { fillOpacity: 1 }}
        />
      ))}
      <Marks calls={rows} />
    </Chart>
  );
}

/** Drawn in one pass. Under `constant` every call has a mark, and each Recharts reference is a subscriber to its store. */
function Marks({ calls }: { calls: readonly NumberedCall[] }): ReactNode {
  const xOf = useXAxisScale();
  const yOf = useYAxisScale();
  if (!xOf || !yOf) return null;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.scatter}>
      {calls.flatMap((call) =>
        MARKS.filter((mark) => mark.on(call)).map((mark, stacked) => (
          <g key={`${call.id} ${mark.label}`} data-mark={mark.label}>
            <Shape mark={mark} x={xOf(call.number) ?? 0} y={(yOf(call.contextTokens) ?? 0) - stacked * 12} />
          </g>
        )),
      )}
    </ZIndexLayer>
  );
}

function CallTooltip({ call }: { call: NumberedCall }): ReactNode {
  const { costs } = call;
  const describe = (tokens: number, usd: number | undefined): string =>
    `${formatTokens(tokens)} tokens${usd === undefined || call.currency === 'plan' ? '' : `, ${formatUsd(usd)}`}`;
  const marks = MARKS.filter((mark) => mark.on(call)).map((mark) => mark.label);
  return (
    <>
      <strong>{[`Call ${call.number}`, ...marks].join(' · ')}</strong>
      <span>Plateau: {describe(call.contextTokens, costs?.costUsd)}</span>
      <span>Direct: {describe(call.baselineContextTokens, costs?.baselineUsd)}</span>
      {call.baselineCompacted && (
        <span>Direct assumes a compaction. The whole history is {formatTokens(call.heldTokens)}.</span>
      )}
      <span className="muted">{call.decision.detail}</span>
    </>
  );
}
