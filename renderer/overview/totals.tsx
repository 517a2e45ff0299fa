import type { ReactNode } from 'react';
import type { Totals } from '../../shared/api/totals.ts';
import {
  type Bill,
  billOf,
  billsOf,
  describePointsSaved,
  describeWouldSave,
  formatSaved,
  formatUsed,
  formatBillCost,
  lacksPrice,
} from '../../shared/report/bill.ts';
import { formatCount, formatPercent, formatTokens, formatUsd } from '../../shared/format.ts';
import { hrefTo } from '../app/navigation.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Card, Stat, Stats } from '../kit/layout.tsx';
import type { Column } from '../kit/table.tsx';
import { describeUnits, savingOf, UNKNOWN } from './wording.ts';

interface StatsProps {
  totals: Totals;
  period?: string;
}

/** A row for each currency: a plan's use and billed dollars are never added together. */
export function TotalsStats({ totals, period = '' }: StatsProps): ReactNode {
  const bills = billsOf(totals);
  return (
    <>
      {bills.map((bill, place) => (
        <Stats key={bill.currency}>
          {bill.currency === 'plan' ? (
            <PlanStats totals={totals} period={period} />
          ) : (
            <DollarStats totals={totals} period={period} />
          )}
          {place === 0 && (
            <Stat
              label={totals.savedTokens < 0 ? 'Tokens added' : 'Tokens saved'}
              value={formatTokens(Math.abs(totals.savedTokens))}
              note={`${formatCount(totals.checkpoints, 'checkpoint')}, ${formatCount(totals.refetches, 'refetch', 'refetches')}`}
            />
          )}
        </Stats>
      ))}
      {totals.plan.calls > 0 && <p className="muted small stats-note">{describeUnits(totals)}</p>}
    </>
  );
}

function callsNote({ calls, unpricedCalls }: Totals['list' | 'plan']): string {
  return formatCount(calls, 'call') + (unpricedCalls > 0 ? `, ${formatCount(unpricedCalls)} unpriced` : '');
}

function NeedsPrice(): ReactNode {
  return <a href={hrefTo('/settings/prices')}>Needs a price</a>;
}

function DollarStats({ totals, period }: StatsProps): ReactNode {
  const bill = billOf(totals, 'list');
  const { word, lead, aside, tone } = savingOf(bill);
  const dollars = (usd: number): string => (lacksPrice(bill) ? UNKNOWN : formatUsd(usd));
  const apart = totals.plan.calls > 0 ? ' on billed calls' : '';
  return (
    <>
      <Stat
        label={`${word} ${period}${apart}`}
        value={lead}
        tone={tone}
        note={lacksPrice(bill) ? <NeedsPrice /> : `${aside}, net and estimated`}
      />
      <Stat label="Cost" value={dollars(bill.cost)} note={callsNote(totals.list)} />
      <Stat label="Without Plateau" value={dollars(bill.baseline)} note="Estimated" />
    </>
  );
}

function PlanStats({ totals, period }: StatsProps): ReactNode {
  const bill = billOf(totals, 'plan');
  const { word, lead, tone } = savingOf(bill);
  const points = tone && describePointsSaved(bill);
  const atList = (name: 'costUsd' | 'baselineUsd'): string =>
    lacksPrice(bill) ? UNKNOWN : formatUsd(totals.plan[name]);
  return (
    <>
      <Stat
        label={`Plan use ${word.toLowerCase()} ${period}`}
        value={lead}
        tone={tone}
        note={lacksPrice(bill) ? <NeedsPrice /> : (points ?? 'Net and estimated')}
      />
      <Stat
        label="Plan use"
        value={formatUsed(bill) ?? UNKNOWN}
        note={callsNote(totals.plan) + (bill.limits.length > 0 ? '' : '. The limit’s size is still being learnt')}
      />
      <Stat
        label="At list prices"
        value={atList('costUsd')}
        note={`${atList('baselineUsd')} without Plateau, estimated`}
      />
    </>
  );
}

/** For each currency, in its own terms: a checkpoint can save at list prices and lose on a plan. */
export function TotalsBreakdowns({ totals }: { totals: Totals }): ReactNode {
  return billsOf(totals).map((bill) => bill.cost > 0 && <Breakdowns key={bill.currency} totals={totals} bill={bill} />);
}

function Breakdowns({ totals, bill }: { totals: Totals; bill: Bill }): ReactNode {
  const { plan, list } = totals;
  const onPlan = bill.currency === 'plan';
  const [split, savedByLayer] = onPlan ? [plan.splitShares, plan.layerShares] : [list.split, list.savedByLayer];
  const format = onPlan ? formatPercent : formatUsd;
  const billedNote = totals.plan.calls > 0 && 'Billed calls';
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
      <Card title={onPlan ? 'Where the plan went' : 'Where the money went'} note={!onPlan && billedNote}>
        <Breakdown shares={cost} format={format} />
      </Card>
      <Card
        title={onPlan ? 'Plan use saved, by layer' : 'Saving by layer'}
        note={onPlan ? 'Of the plan use without Plateau' : billedNote}
      >
        <Breakdown shares={layers} format={format} />
        {bill.wouldSave !== 0 && (
          <p className="muted small">On the calls that were only observed, Auto {describeWouldSave(bill)}.</p>
        )}
      </Card>
    </div>
  );
}

export function SavedCell({ bill }: { bill: Bill }): ReactNode {
  const { word, lead, aside, tone } = savingOf(bill);
  const sign = word === 'Lost' ? '−' : '';
  const points = aside ? formatSaved(bill) : !lacksPrice(bill) && 'of plan';
  const other = bill.currency === 'plan' ? points : aside && sign + aside;
  return (
    <div>
      <span className={tone}>{sign + lead}</span> {other && <span className="muted small share">{other}</span>}
    </div>
  );
}

/** The closing columns of every table of totals. */
export const TOTALS_COLUMNS: readonly Column<Totals>[] = [
  { header: 'Calls', numeric: true, cell: (totals) => formatCount(totals.calls) },
  { header: 'Cost', numeric: true, cell: formatBillCost },
  {
    header: 'Saved',
    numeric: true,
    cell: (totals) => billsOf(totals).map((bill) => <SavedCell key={bill.currency} bill={bill} />),
  },
];
