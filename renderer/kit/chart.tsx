import type { ReactNode } from 'react';
import { CartesianGrid, ComposedChart, Tooltip, XAxis, type XAxisProps, YAxis, type YAxisProps } from 'recharts';
import { Swatch } from './bars.tsx';
import './chart.css';

export interface LegendEntry {
  label: string;
  /** A colour for a swatch, or a symbol of your own. */
  mark: string | ReactNode;
}

interface ChartProps<Row> {
  /** What the chart shows, for someone who cannot see it. */
  label: string;
  rows: readonly Row[];
  x: XAxisProps;
  y: YAxisProps;
  legend?: readonly LegendEntry[];
  tooltip?: (row: Row) => ReactNode;
  height?: number;
  /** Recharts series and references. Spread `STILL` into each series. */
  children: ReactNode;
}

/** Figures update live, and a series that replays its entrance on each update cannot be read. */
export const STILL = { isAnimationActive: false } as const;

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--text-muted)', fontSize: 11 } } as const;

/** The app's axes, grid, legend and tooltip around any Recharts series. Arrow keys move through its points. */
export function Chart<Row>({ label, rows, x, y, legend, tooltip, height = 240, children }: ChartProps<Row>): ReactNode {
  return (
    <figure className="chart">
      <ComposedChart
        responsive
        data={[...rows]}
        aria-label={label}
        style={{ width: '100%', height }}
        margin={{ top: 10, right: 12, bottom: 0, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...AXIS} minTickGap={28} {...x} />
        <YAxis {...AXIS} width={48} niceTicks="snap125" {...y} />
        {tooltip && (
          <Tooltip
            {...STILL}
            cursor={{ stroke: 'var(--line-strong)' }}
            content={({ payload }) => {
              const row: Row | undefined = payload[0]?.payload;
              return row && <output className="chart-tooltip">{tooltip(row)}</output>;
            }}
          />
        )}
        {children}
      </ComposedChart>
      {legend && (
        <figcaption className="chart-legend">
          {legend.map(({ label: name, mark }) => (
            <span key={name}>
              {typeof mark === 'string' ? <Swatch color={mark} /> : mark}
              {name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
