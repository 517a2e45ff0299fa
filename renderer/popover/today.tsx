import type { ReactNode } from 'react';
import type { PlanMeters } from '../../shared/api/overview.ts';
import type { Totals } from '../../shared/api/totals.ts';
import { formatCost } from '../../shared/format.ts';
import { Badge } from '../kit/feedback.tsx';
import { Meters } from '../overview/meters.tsx';
import { dollarsOf, savingOf } from '../overview/wording.ts';

export function Today({ totals, meters }: { totals: Totals; meters: PlanMeters | null }): ReactNode {
  const { word, amount, share, tone } = savingOf(totals);
  return (
    <section className="today stack" aria-label="Today">
      <div className="today-figures">
        <div className="grow">
          <p className="muted small">
            {word} today, net{totals.subscriptionCalls > 0 && ' · list-price equivalent'}
          </p>
          <p className="row">
            <span className={`today-amount ${tone ?? ''}`}>{amount}</span>
            {tone && <Badge tone={tone === 'good' ? 'good' : 'danger'}>{share}</Badge>}
          </p>
        </div>
        <dl className="small numeric">
          <dt className="muted">Cost</dt>
          <dd>{formatCost(totals)}</dd>
          <dt className="muted">Direct, est.</dt>
          <dd>{dollarsOf(totals, totals.baselineUsd)}</dd>
        </dl>
      </div>
      {meters && <Meters meters={meters} />}
    </section>
  );
}
