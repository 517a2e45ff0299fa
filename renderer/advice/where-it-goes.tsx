import type { ReactNode } from 'react';
import { type AdviceReport, type CostlyOutput, OUTPUT_KINDS, type UseBreakdown } from '../../shared/api/advice.ts';
import { formatCount, formatTokens } from '../../shared/format.ts';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { portionColumns, useFirstRows } from './portions.tsx';

/** The parts that paid a second time for the same tokens. */
const PAID_AGAIN = new Set(['pause', 'model', 'other', 'subagent-misses']);

const TOKENS: Column<{ tokens: number }> = {
  header: 'Tokens',
  numeric: true,
  cell: ({ tokens }) => formatTokens(tokens),
};

export function WhereItGoes({ report }: { report: AdviceReport }): ReactNode {
  const { parts } = report.breakdown;
  const largest = parts[0]?.share;
  if (!largest) return null;
  const part: Column<UseBreakdown['parts'][number]> = {
    header: 'Part',
    wide: true,
    cell: ({ id, label, share }) => (
      <span className="use-part">
        <span className="wrap">{label}</span>
        <span
          className="use-bar"
          style={{ width: `${(100 * share) / largest}%`, background: `var(--series-${PAID_AGAIN.has(id) ? 3 : 1})` }}
        />
      </span>
    ),
  };
  return (
    <Card title="Where it goes" flush>
      <Table label="Where it goes" columns={[part, ...portionColumns(report)]} rows={parts} rowKey={({ id }) => id} />
    </Card>
  );
}

function Named({ kind, name }: { kind: string; name: string }): ReactNode {
  return (
    <span className="wrap">
      <span className="muted">{kind}:</span> {name}
    </span>
  );
}

export function Preamble({ report }: { report: AdviceReport }): ReactNode {
  const [rows, more] = useFirstRows(report.breakdown.preamble);
  if (rows.length === 0) return null;
  const item: Column<(typeof rows)[number]> = { header: 'Item', wide: true, cell: (row) => <Named {...row} /> };
  return (
    <Card
      title="In the preamble"
      note="Every call carries these before the first word of the work."
      actions={more}
      flush
    >
      <Table
        label="In the preamble"
        columns={[item, TOKENS, ...portionColumns(report)]}
        rows={rows}
        rowKey={({ kind, name }) => kind + name}
      />
    </Card>
  );
}

const OUTPUT_COLUMNS: Column<CostlyOutput>[] = [
  { header: 'From', wide: true, cell: ({ kind, name }) => <Named kind={OUTPUT_KINDS[kind]} name={name} /> },
  { header: 'Times', numeric: true, cell: ({ times }) => formatCount(times) },
  TOKENS,
];

export function Costliest({ report }: { report: AdviceReport }): ReactNode {
  const [rows, more] = useFirstRows(report.costliest);
  if (rows.length === 0) return null;
  const title = 'Costliest commands and reads';
  return (
    <Card title={title} note="A result is paid for once as new, and again with every later call." actions={more} flush>
      <Table
        label={title}
        columns={[...OUTPUT_COLUMNS, ...portionColumns(report)]}
        rows={rows}
        rowKey={({ kind, name }) => kind + name}
      />
    </Card>
  );
}
