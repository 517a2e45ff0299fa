import { formatTokens } from '../../shared/format.ts';
import type { ReactNode } from 'react';
import './bars.css';

interface TwoBarsProps {
  baseline: number;
  projected: number;
  format: (value: number) => string;
  /** The value of a full bar. Left out, it suits a context's tokens. */
  max?: number;
  baselineLabel?: string;
  projectedLabel?: string;
}

/** Past this the scale follows the largest request. One that stepped up would make a growing bar shrink. */
const FULL_BAR_TOKENS = 200_000;

function scaleFor(tokens: number): number {
  return Math.max(FULL_BAR_TOKENS, tokens);
}

/** Sessions' bars share one scale, so that they can be compared by eye. */
export function scaleOfSessions(sessions: readonly { baselineContextTokens: number; contextTokens: number }[]): number {
  return scaleFor(Math.max(0, ...sessions.flatMap((each) => [each.baselineContextTokens, each.contextTokens])));
}

/** The same two bars as `TwoBars`, for a request's tokens in a line of text. */
export function SmallBars({
  baseline,
  projected,
  max,
}: {
  baseline: number;
  projected: number;
  max: number;
}): ReactNode {
  const label = `Direct ${formatTokens(baseline)} tokens, sent ${formatTokens(projected)}`;
  return (
    <span className="small-bars" title={label}>
      <span style={{ width: `${(100 * baseline) / max}%`, background: 'var(--baseline)' }} />
      <span style={{ width: `${(100 * projected) / max}%`, background: 'var(--projected)' }} />
    </span>
  );
}

/** A baseline bar that keeps growing, beside a projected bar that levels off. */
export function TwoBars(props: TwoBarsProps): ReactNode {
  const { baseline, projected, format, baselineLabel = 'Direct', projectedLabel = 'Plateau' } = props;
  const max = props.max || scaleFor(Math.max(baseline, projected));
  const arms = [
    { label: baselineLabel, value: baseline, color: 'var(--baseline)' },
    { label: projectedLabel, value: projected, color: 'var(--projected)' },
  ];
  return (
    <dl className="two-bars">
      {arms.map(({ label, value, color }) => (
        <div key={label}>
          <dt className="muted">{label}</dt>
          <dd className="two-bars-track" aria-hidden="true">
            <span style={{ width: `${Math.min(1, value / max) * 100}%`, background: color }} />
          </dd>
          <dd className="two-bars-value">{format(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Share {
  label: string;
  value: number;
  color: string;
  note?: string;
}

/** A whole and its parts. A negative part is listed, and has no width in the bar. */
export function Breakdown({
  shares,
  format,
}: {
  shares: readonly Share[];
  format: (value: number) => string;
}): ReactNode {
  const drawn = shares.filter(({ value }) => value > 0);
  const total = drawn.reduce((sum, { value }) => sum + value, 0);
  return (
    <div className="breakdown">
      <div className="breakdown-bar" aria-hidden="true">
        {drawn.map(({ label, value, color }) => (
          <span key={label} style={{ flexGrow: (value / total) * 100, background: color }} />
        ))}
      </div>
      <dl>
        {shares.map(({ label, value, color, note }) => (
          <div key={label} className="row">
            <dt className="row grow">
              <Swatch color={color} />
              <span className="truncate">
                {label} {note && <span className="muted small">{note}</span>}
              </span>
            </dt>
            <dd className={value < 0 && format(value) !== format(0) ? 'numeric bad' : 'numeric'}>{format(value)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function Swatch({ color }: { color: string }): ReactNode {
  return <span className="swatch" style={{ background: color }} />;
}
