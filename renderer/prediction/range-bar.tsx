import type { ReactNode } from 'react';
import type { Range } from '../../shared/api/prediction.ts';
import './prediction.css';

interface RangeBarProps {
  range: Range;
  mark: number;
  /** The number of calls at the right edge. */
  most: number;
}

/** A range of calls with its median, and one count against it. The scale is logarithmic, as the errors are. */
export function RangeBar({ range, mark, most }: RangeBarProps): ReactNode {
  const share = (calls: number): number => (100 * Math.log(calls)) / Math.log(Math.max(most, 2));
  return (
    <span className="range-bar" aria-hidden="true">
      <span className="range-bar-span" style={{ left: `${share(range.p10)}%`, right: `${100 - share(range.p90)}%` }} />
      <span className="range-bar-median" style={{ left: `${share(range.p50)}%` }} />
      <span className="range-bar-mark" style={{ left: `${share(mark)}%` }} />
    </span>
  );
}
