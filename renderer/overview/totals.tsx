import type { ReactNode } from 'react';
import type { Totals } from '../../shared/api/totals.ts';
import { formatCost, formatCount, formatTokens, formatUsd, isUnpriced } from '../../shared/format.ts';
import { hrefTo } from '../app/navigation.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Card, Stat, Stats } from '../kit/layout.tsx';
import type { Column } from '../kit/table.tsx';
import { type Bill, describeWouldSave, dollarsOf, LIST_PRICE_NOTE, savingOf } from './wording.ts';

export function TotalsStats({ totals, period = '' }: { totals: Totals; period?: string }): ReactNode {
  const { word, amount, share, tone } = savingOf(totals);
  const basis = isUnpriced(totals) ? (
    <a href={hrefTo('/settings/prices')}>Needs a price</a>
  ) : (
    `${share}, net and estimated`
  );
  const unpriced = totals.unpricedCalls > 0 ? `, ${formatCount(totals.unpricedCalls)} unpriced` : '';
  return (
    <>
      <Stats>
        <Stat label={`${word} ${period}`} value={amount} tone={tone} note={basis} />
        <Stat
          label="Cost"
          value={dollarsOf(totals, totals.costUsd)}
          note={formatCount(totals.calls, 'call') + unpriced}
        />
        <Stat label="Without Plateau" value={dollarsOf(totals, totals.baselineUsd)} note="Estimated" />
        <Stat
          label={totals.savedTokens < 0 ? 'Tokens added' : 'Tokens saved'}
          value={formatTokens(Math.abs(totals.savedTokens))}
          note={`${formatCount(totals.checkpoints, 'checkpoint')}, ${formatCount(totals.refetches, 'refetch', 'refetches')}`}
        />
      </Stats>
      {totals.subscriptionCalls > 0 && <p className="muted small stats-note">{LIST_PRICE_NOTE}</p>}
    </>
  );
}

export function TotalsBreakdowns({ totals }: { totals: Totals }): ReactNode {
  if (totals.costUsd === 0) return null;
  const { split, savedByLayer, wouldSaveUsd } = totals;
  const cost = [
    { label: 'Cache reads', note: 'history sent again', value: split.reads, color: 'var(--series-1)' },
    { label: 'Writes', note: 'new and rewritten input', value: split.writes, color: 'var(--series-2)' },
    { label: 'Output', note: 'replies and thinking', value: split.output, color: 'var(--series-3)' },
  ];
  const layers = [
    {
      label: 'Projection',
      note: 'net of rewrites and refetches',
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
          <p className="muted small">On the calls that were only observed, {describeWouldSave(wouldSaveUsd)}.</p>
        )}
      </Card>
    </div>
  );
}

export function SavedCell({ totals }: { totals: Bill }): ReactNode {
  const { word, amount, share, tone } = savingOf(totals);
  if (isUnpriced(totals)) return amount;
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
