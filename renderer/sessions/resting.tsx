import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { formatAgo, formatProject } from '../../shared/format.ts';
import { ofLimit } from '../../shared/plan.ts';
import { describeAmount, formatAmount } from '../../shared/report/bill.ts';
import { priceOfResuming, unitOfQuote } from '../../shared/report/leaving.ts';
import { linkTo, sessionView } from '../app/navigation.ts';
import { useNow } from '../app/time.ts';
import { Disclosure } from '../kit/disclosure.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { useOverview } from '../overview/context.tsx';
import { titleOf } from './wording.ts';

interface Resting {
  session: Session;
  cost: number;
  baselineCost: number;
}

/** The unit that all these sessions' quotes have, where they have one that a column can name. */
function sharedUnit(rows: readonly Resting[]): string | undefined {
  const units = rows.map(({ session }) => {
    const {
      currency,
      limits: [limit],
    } = unitOfQuote(session);
    return currency === 'plan' && limit ? ofLimit(limit) : undefined;
  });
  return new Set(units).size === 1 ? units[0] : undefined;
}

/** What going back to a large session will cost, before the user does. */
export function RestingSessions({ folded = false }: { folded?: boolean }): ReactNode {
  const now = useNow();
  const rows = useOverview().resting.flatMap((session) => {
    const price = priceOfResuming(session, now);
    return price ? { session, ...price } : [];
  });
  if (rows.length === 0) return null;
  const unit = sharedUnit(rows);
  const priceColumn = (header: string, amount: 'cost' | 'baselineCost'): Column<Resting> => ({
    header,
    unit,
    numeric: true,
    cell: (row) => (unit ? formatAmount : describeAmount)(row[amount], unitOfQuote(row.session)),
  });
  const columns: Column<Resting>[] = [
    { header: 'Session', wide: true, cell: ({ session }) => <Name session={session} now={now} /> },
    priceColumn('Next call', 'cost'),
    ...(folded ? [] : [priceColumn('Without Plateau', 'baselineCost')]),
  ];
  const table = <Table label="Earlier sessions" columns={columns} rows={rows} rowKey={({ session }) => session.id} />;
  return folded ? (
    <Disclosure label="Earlier sessions">{table}</Disclosure>
  ) : (
    <Card
      title="If you go back"
      note="The cache has expired on these, so the next call pays for the whole context."
      flush
    >
      {table}
    </Card>
  );
}

function Name({ session, now }: { session: Session; now: number }): ReactNode {
  return (
    <>
      <a className="row-link" {...linkTo(sessionView(session.id))}>
        {titleOf(session)}
      </a>
      <div className="muted small truncate">
        {formatProject(session.project)} · {formatAgo(session.lastAt, now)}
      </div>
    </>
  );
}
