import type { ReactNode } from 'react';
import type { Totals } from '../../shared/api/totals.ts';
import { formatCost, formatCount, formatTokens, formatUsd, isUnpriced } from '../../shared/format.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Card, Stat, Stats } from '../kit/layout.tsx';
import type { Column } from '../kit/table.tsx';
import { LIST_PRICE_NOTE, savingOf } from './wording.ts';

export function TotalsStats({ totals, period = '' }: { totals: Totals; period?: string }): ReactNode {
  const { word, amount, share, tone } = savingOf(totals);
  const dollars = (text: string): string => (isUnpriced(totals) ? '–' : text);
  const unpriced = totals.unpricedCalls > 0 ? `, ${formatCount(totals.unpricedCalls)} unpriced` : '';
  return (
    <>
      <Stats>
        <Stat label={`${word} ${period}`} value={dollars(amount)} tone={tone} note={`${share}, net and estimated`} />
        <Stat
          label="Cost"
          value={dollars(formatUsd(totals.costUsd))}
          note={formatCount(totals.calls, 'call') + unpriced}
        />
        <Stat label="Without Plateau" value={dollars(formatUsd(totals.baselineUsd))} note="Estimated" />
        <Stat
          label="Tokens saved"
          value={formatTokens(totals.savedTokens)}
          note={`${formatCount(totals.checkpoints, 'checkpoint')}, ${formatCount(totals.refetches, 'refetch', 'refetches')}`}
        />
      </Stats>
      {totals.subscriptionCalls > 0 && <p className="muted small stats-note">{LIST_PRICE_NOTE}</p>}
    </>
  );
}

export function TotalsBreakdowns({ totals: { split, savedByLayer, wouldSaveUsd } }: { totals: Totals }): ReactNode {
  const cost = [
    { label: 'Cache reads', note: 'history sent again', value: split.reads, color: 'var(--series-1)' },
    { label: 'Writes', note: 'new and rewritten input', value: split.writes, color: 'var(--series-2)' },
    { label: 'Output', note: 'replies and thinking', value: split.output, color: 'var(--series-3)' },
  ];
  const layers = [
    {
      label: 'Projection',
      note: 'less rewrites and refetches',
      value: savedByLayer.projection,
      color: 'var(--projected)',
    },
    { label: 'Compression', note: 'noise left out', value: savedByLayer.compression, color: 'var(--series-5)' },
    { label: 'Cache lifetime', note: 'kept warm over pauses', value: savedByLayer.lifetime, color: 'var(--series-4)' },
  ];
  return (
    <div className="columns">
      <Card title="Where the money went">
        <Breakdown shares={cost} format={formatUsd} />
      </Card>
      <Card title="Saving by layer">
        <Breakdown shares={layers} format={formatUsd} />
        {wouldSaveUsd !== 0 && (
          <p className="muted small">
            On calls that were only observed, Auto would have saved {formatUsd(wouldSaveUsd)}.
          </p>
        )}
      </Card>
    </div>
  );
}

function SavedCell({ totals }: { totals: Totals }): ReactNode {
  if (isUnpriced(totals)) return '–';
  const { word, share, tone } = savingOf(totals);
  return (
    <>
      <span className={tone}>{formatUsd(totals.savedUsd)}</span>{' '}
      <span className="muted small share">{word === 'Lost' ? `−${share}` : share}</span>
    </>
  );
}

/** The closing columns of every table of totals. */
export const TOTALS_COLUMNS: readonly Column<Totals>[] = [
  { header: 'Calls', numeric: true, cell: (totals) => formatCount(totals.calls) },
  { header: 'Cost', numeric: true, cell: formatCost },
  { header: 'Saved', numeric: true, cell: (totals) => <SavedCell totals={totals} /> },
];
