import type { ReactNode } from 'react';
import type { Totals } from '../../shared/api/totals.ts';
import {
  type Bill,
  billsOf,
  describeAgainstDirect,
  describeDollars,
  describeWouldSave,
  formatUsed,
  lacksPrice,
} from '../../shared/report/bill.ts';
import { billColumns, NOT_KNOWN, overSpan, type Span } from '../../shared/report/columns.ts';
import { formatPoints } from '../../shared/plan.ts';
import { Method } from '../kit/disclosure.tsx';
import { formatCount, formatPercent, formatTokens, formatUsd } from '../../shared/format.ts';
import { hrefTo } from '../app/navigation.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Card, Stat, Stats } from '../kit/layout.tsx';
import type { Column } from '../kit/table.tsx';
import { type Saving, savingOf } from './wording.ts';

interface StatsProps {
  totals: Totals;
  period?: string;
  span?: Span;
}

/** A row for each currency: a plan's use and billed dollars are never added together. */
export function TotalsStats({ totals, period = '', span = 'session' }: StatsProps): ReactNode {
  const bills = billsOf(totals).map((bill) => overSpan(bill, span));
  return (
    <>
      {bills.map((bill, place) => (
        <Stats key={bill.currency}>
          <SavedStat
            bill={bill}
            label={(word) => [word, period, bills.length > 1 && PAID_BY[bill.currency]].filter(Boolean).join(' ')}
          />
          <CostStats bill={bill} calls={totals[bill.currency].calls} />
          {place === 0 && (
            <Stat
              label={totals.savedTokens < 0 ? 'Tokens added' : 'Tokens saved'}
              value={formatTokens(Math.abs(totals.savedTokens))}
              note={`${formatCount(totals.checkpoints, 'checkpoint')}, ${formatCount(totals.refetches, 'refetch', 'refetches')}`}
            />
          )}
        </Stats>
      ))}
      <TotalsMethod totals={totals} />
    </>
  );
}

const PAID_BY = { plan: 'on the plan', list: 'on billed calls' };

/** A saving, with its unit and how it stands to going direct. */
export function SavedStat({ bill, label }: { bill: Bill; label: (word: Saving['word']) => string }): ReactNode {
  const { word, lead, unit, aside, tone } = savingOf(bill);
  const notes = [unit, aside && tone ? `About ${describeAgainstDirect(bill)}` : 'An estimate'];
  const note = lacksPrice(bill) ? (
    <a href={hrefTo('/settings/prices')}>Needs a price</a>
  ) : (
    notes.map((line) => line && <div key={line}>{line}</div>)
  );
  return <Stat label={label(word)} value={lead} tone={tone} note={note} />;
}

function CostStats({ bill, calls }: { bill: Bill; calls: number }): ReactNode {
  const [limit] = bill.limits;
  const unpriced = bill.unpricedCalls > 0 ? `${formatCount(bill.unpricedCalls)} unpriced` : undefined;
  const used = formatUsed(bill);
  if (used === undefined) return <Stat label="Calls" value={formatCount(calls)} note={unpriced} />;
  const direct = limit ? formatPoints(limit.usedPoints + limit.savedPoints) : formatUsd(bill.baseline);
  const priced = (amount: string): string => (lacksPrice(bill) ? NOT_KNOWN : amount);
  const note = [formatCount(calls, 'call'), unpriced].filter(Boolean).join(', ');
  return (
    <>
      <Stat label={limit ? 'Used' : 'Cost'} value={priced(used)} note={note} />
      <Stat label="Without Plateau" value={priced(direct)} note="An estimate" />
    </>
  );
}

function TotalsMethod({ totals }: { totals: Totals }): ReactNode {
  const { calls, limits } = totals.plan;
  return (
    <Method>
      <p>
        The cost comes from the usage that the API reported. The cost of going direct, without Plateau, is estimated for
        the same calls. The saving is the difference, so it is net of all that Plateau added: cache writes at a
        checkpoint, and refetches, where the agent read again something that had been folded.
      </p>
      {calls > 0 && (
        <p>
          {limits.length > 0
            ? 'The size of each limit is learnt from how far its meter moves. Each call counts against its own account’s limit, and the shares are added.'
            : 'Shares of a limit appear once its meter has moved enough to show its size, usually after two windows.'}{' '}
          A plan does not bill by the token. {describeDollars(totals)}
        </p>
      )}
    </Method>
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
      <Card
        title={onPlan ? 'Where the plan went' : 'Where the money went'}
        note={onPlan ? 'Of the plan use through Plateau' : billedNote}
      >
        <Breakdown shares={cost} format={format} />
      </Card>
      <Card
        title={onPlan ? 'What saved plan use' : 'What saved money'}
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

/** The closing columns of a table whose rows have bills. A row that two currencies paid for has a line for each. */
export function columnsOfBills<Row>(all: readonly Bill[], billsIn: (row: Row) => Bill[], span: Span): Column<Row>[] {
  return billColumns(all, span).map(({ kind, title, unit, cell }, place, columns) => {
    const isAnswer = kind === 'saved' || columns.length === 1;
    const classOf = (bill: Bill): string | undefined =>
      isAnswer ? savingOf(bill).tone : place > 0 ? 'muted' : undefined;
    return {
      header: title,
      unit,
      numeric: true,
      cell: (row) =>
        billsIn(row).map((bill) => (
          <div key={bill.currency} className={classOf(bill)}>
            {cell(bill)}
          </div>
        )),
    };
  });
}

export function totalsColumns(rows: readonly Totals[], span: Span = 'session'): Column<Totals>[] {
  return [
    { header: 'Calls', numeric: true, cell: ({ calls }) => formatCount(calls) },
    ...columnsOfBills(rows.flatMap(billsOf), billsOf, span),
  ];
}
