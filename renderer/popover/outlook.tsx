import { CapOffer } from '../caps/cap-offer.tsx';
import type { ReactNode } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import { formatCost, formatUsd } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { Progress } from '../kit/feedback.tsx';
import { useOverview } from '../overview/context.tsx';
import { Meters } from '../overview/meters.tsx';

/** Will I make it? A plan's limits, and what has been billed today. */
export function Outlook(): ReactNode {
  const { accounts, today, currency, lastCallAt } = useOverview();
  const isBilled = today.list.calls > 0 || (currency === 'list' && accounts.length === 0 && lastCallAt !== null);
  if (accounts.length === 0 && !isBilled) return null;
  return (
    <section className="outlook" aria-label="Outlook">
      {accounts.length > 0 && <Meters accounts={accounts} />}
      <CapOffer brief />
      {isBilled && <Cost isAlone={accounts.length === 0} />}
    </section>
  );
}

function Cost({ isAlone }: { isAlone: boolean }): ReactNode {
  const { list } = useOverview().today;
  const budget = useQuery(settingsApi.get, undefined, ['settings']).data?.dailyBudgetUsd;
  return (
    <div className="stack tight">
      <p className="outlook-cost">
        <span className="grow">{isAlone ? 'Cost today' : 'Billed today'}</span>
        <strong className={isAlone ? 'figure' : 'numeric'}>{formatCost(list)}</strong>
        {budget && <span className="muted small numeric">of {formatUsd(budget)}</span>}
      </p>
      {budget && (
        <Progress
          label="Daily budget used"
          value={list.costUsd / budget}
          tone={list.costUsd < budget ? 'good' : 'warning'}
        />
      )}
    </div>
  );
}
