import { Badge } from '../kit/feedback.tsx';
import type { ReactNode } from 'react';
import { type Bill, billsOf, describeAgainstDirect, describeWouldSave, lacksPrice } from '../../shared/report/bill.ts';
import { useOverview } from '../overview/context.tsx';
import { savingOf } from '../overview/wording.ts';

/** What has Plateau saved me? A plan's use and billed dollars each get a figure, and are never added together. */
export function SavedToday(): ReactNode {
  const { today } = useOverview();
  const bills = billsOf(today).filter((bill) => !lacksPrice(bill));
  if (today.calls === 0 || bills.length === 0) return null;
  return (
    <section className="saved-today" aria-label="Today">
      {bills.map((bill) => (
        <Saved key={bill.currency} bill={bill} isAlone={bills.length === 1} />
      ))}
    </section>
  );
}

function Saved({ bill, isAlone }: { bill: Bill; isAlone: boolean }): ReactNode {
  const { word, lead, unit, aside, tone } = savingOf(bill);
  const isSum = useOverview().accounts.length > 1 && bill.currency === 'plan';
  const remark =
    tone === undefined
      ? bill.wouldSave !== 0 && `Auto ${describeWouldSave(bill)}`
      : aside && describeAgainstDirect(bill);
  return (
    <div className="row" title="Net of all that Plateau added, against an estimate of going direct">
      <div className="grow">
        <p className="muted small">
          {word} today{isSum && ' on all accounts'}, estimated
        </p>
        <p className="truncate">
          <strong className={`figure ${tone ?? ''}`}>{lead}</strong> <span className="muted">{unit}</span>
        </p>
      </div>
      {isAlone && remark && <Badge tone={tone === 'bad' ? 'danger' : tone}>{remark}</Badge>}
    </div>
  );
}
