import type { ReactNode } from 'react';
import { COMPARED_COLUMNS, formatInterval, formatPasses, formatRatio } from '../../shared/experiment-wording.ts';
import { publishedRatio } from '../../shared/experiment-published.ts';
import { BASELINE, COMPARED, type Compared, type TaskRow, type TotalRow } from '../../shared/experiment.ts';
import { formatCount, formatTokens } from '../../shared/format.ts';
import { Badge } from '../kit/feedback.tsx';
import { type Column, Table } from '../kit/table.tsx';
import type { Pair } from './pairs.ts';

/** In brackets, or 5 calls beside 1.00× would be read, aloud or copied too, as 51.00×. */
function Ratio({ value }: { value: number }): ReactNode {
  return ` (${formatRatio(value)})`;
}

function Figure({ row, measure }: { row: TotalRow; measure: Compared }): ReactNode {
  const ratio = row.ratios?.[measure];
  return (
    <span className="figure">
      <span>{COMPARED_COLUMNS[measure].format(row.measures[measure])}</span>
      <strong>{ratio && <Ratio value={ratio.value} />}</strong>
      {ratio?.interval && <span className="figure-interval muted small"> {formatInterval(ratio)}</span>}
    </span>
  );
}

function PublishedFigure({ row: { arm, published } }: { row: TotalRow }): ReactNode {
  if (!published || arm.startsWith('auto')) return null;
  const isBaseline = arm === BASELINE;
  return (
    <span className="figure muted">
      <span>{formatTokens(published[isBaseline ? 'baseline' : 'projected'].inputTokens)}</span>
      <span>{!isBaseline && <Ratio value={publishedRatio(published)} />}</span>
    </span>
  );
}

function Outcome({ row }: { row: TotalRow }): ReactNode {
  const refetches = Math.ceil(row.measures.refetches);
  return (
    <span className="row">
      <span className={row.passed < row.runs ? 'numeric bad' : 'numeric'}>{formatPasses(row)}</span>
      {refetches > 0 && <Badge tone="warning">{formatCount(refetches, 'refetch', 'refetches')}</Badge>}
    </span>
  );
}

const FIGURES: Column<TotalRow>[] = [
  { header: 'Passed', cell: (row) => <Outcome row={row} /> },
  ...COMPARED.map((measure) => ({
    header: COMPARED_COLUMNS[measure].title,
    numeric: true,
    cell: (row: TotalRow) => <Figure row={row} measure={measure} />,
  })),
  { header: 'Raw input in the post', numeric: true, cell: (row) => <PublishedFigure row={row} /> },
];

/** A group's name is shown on its first row, and read out on all. */
function groupColumn<Row>(header: string, rows: readonly Row[], nameOf: (row: Row) => string): Column<Row> {
  const opens = (row: Row): boolean => rows.find((other) => nameOf(other) === nameOf(row)) === row;
  return {
    header,
    cell: (row) => (
      <strong className={opens(row) ? 'group-name' : 'visually-hidden'} title={nameOf(row)}>
        {nameOf(row)}
      </strong>
    ),
  };
}

export function TotalsTable({ rows }: { rows: readonly TotalRow[] }): ReactNode {
  const columns: Column<TotalRow>[] = [
    groupColumn('Tier', rows, ({ tier }) => tier),
    { header: 'Arm', cell: ({ arm }) => arm },
    ...FIGURES,
  ];
  return (
    <div className="grouped">
      <Table label="Totals by tier" columns={columns} rows={rows} rowKey={({ tier, arm }) => `${tier} ${arm}`} />
    </div>
  );
}

interface TasksTableProps {
  rows: readonly TaskRow[];
  pairs: readonly Pair[];
  onShow: (pairKey: string) => void;
}

export function TasksTable({ rows, pairs, onShow }: TasksTableProps): ReactNode {
  function armCell({ task, arm }: TaskRow): ReactNode {
    const pair = pairs.find(({ projected }) => projected.task === task && projected.arm === arm);
    if (!pair) return arm;
    return (
      <button type="button" className="row-link" aria-label={`Replay ${task}, ${arm}`} onClick={() => onShow(pair.key)}>
        {arm}
      </button>
    );
  }
  const columns: Column<TaskRow>[] = [
    groupColumn('Task', rows, ({ task }) => task),
    { header: 'Arm', cell: armCell },
    ...FIGURES,
  ];
  return (
    <div className="grouped">
      <Table label="Each task" columns={columns} rows={rows} rowKey={({ task, arm }) => `${task} ${arm}`} />
    </div>
  );
}
