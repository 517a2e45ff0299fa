import { NOT_KNOWN } from '../../shared/report/columns.ts';
import type { ReactNode } from 'react';
import { type Bill, billOf, billsOf, formatUsed, lacksPrice } from '../../shared/report/bill.ts';
import { formatCost, formatUsd } from '../../shared/format.ts';
import { Badge } from '../kit/feedback.tsx';
import { useOverview } from '../overview/context.tsx';
import { Meters } from '../overview/meters.tsx';
import { savingOf } from '../overview/wording.ts';

export function Today(): ReactNode {
  const { today, accounts, currency } = useOverview();
  const bills = today.calls > 0 ? billsOf(today) : [billOf(today, currency)];
  return (
    <section className="today stack" aria-label="Today">
      {bills.map((bill) => (
        <Figures key={bill.currency} bill={bill} />
      ))}
      <Meters accounts={accounts} />
    </section>
  );
}

function Figures({ bill }: { bill: Bill }): ReactNode {
  const { today } = useOverview();
  const { word, lead, unit, aside, tone } = savingOf(bill);
  const onPlan = bill.currency === 'plan';
  const facts = onPlan
    ? {
        Used: formatUsed(bill),
        'At list prices': formatCost(today.plan),
      }
    : {
        Cost: formatCost(today.list),
        'Direct, est.': lacksPrice(bill) ? NOT_KNOWN : formatUsd(bill.baseline),
      };
  return (
    <div className="today-figures">
      <div className="grow">
        <p className="muted small">
          {word} today {unit}
        </p>
        <p className="row">
          <span className={`today-amount ${tone ?? ''}`}>{lead}</span>
          {tone && aside && <Badge tone={tone === 'good' ? 'good' : 'danger'}>{aside}</Badge>}
        </p>
      </div>
      <dl className="small numeric">
        {Object.entries(facts).flatMap(([name, value]) =>
          value
            ? [
                <dt key={name} className="muted">
                  {name}
                </dt>,
                <dd key={`${name} value`}>{value}</dd>,
              ]
            : [],
        )}
      </dl>
    </div>
  );
}
