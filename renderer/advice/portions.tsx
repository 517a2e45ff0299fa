// What the tables of the Advice page share.
import { type ReactNode, useState } from 'react';
import { type AdviceReport, formatShare } from '../../shared/api/advice.ts';
import { formatCount } from '../../shared/format.ts';
import { amountColumn } from '../../shared/report/amount-column.ts';
import { Button } from '../kit/controls.tsx';
import type { Column } from '../kit/table.tsx';

const FIRST_ROWS = 6;

export type Unit = Pick<AdviceReport, 'currency' | 'limits'>;

export function portionColumns(unit: Unit): Column<{ share: number; cost: number }>[] {
  const amounts = amountColumn(unit);
  const share = {
    header: 'Share',

    numeric: true,
    cell: (row: { share: number }) => formatShare(row.share),
  };
  if (!amounts) return [share];
  return [
    share,
    { ...amounts, numeric: true, cell: ({ cost }) => <span className="muted">{amounts.format(cost)}</span> },
  ];
}

/** The rows to show, and while some are left out a button that shows them all. */
export function useFirstRows<Row>(rows: readonly Row[]): [shown: readonly Row[], more: ReactNode] {
  const [showsAll, setShowsAll] = useState(false);
  if (showsAll || rows.length <= FIRST_ROWS) return [rows, null];
  return [
    rows.slice(0, FIRST_ROWS),
    <Button key="more" onClick={() => setShowsAll(true)}>
      Show all {formatCount(rows.length)}
    </Button>,
  ];
}
