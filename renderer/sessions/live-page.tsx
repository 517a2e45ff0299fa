import { CapOffer } from '../caps/cap-offer.tsx';
import type { ReactNode } from 'react';
import { Card, Page } from '../kit/layout.tsx';
import { ActionAlerts } from '../overview/alerts.tsx';
import { useOverview } from '../overview/context.tsx';
import { Meters } from '../overview/meters.tsx';
import { NoSessions } from '../overview/no-sessions.tsx';
import { TotalsBreakdowns, TotalsStats } from '../overview/totals.tsx';
import { PlanUsers } from '../overview/plan-users.tsx';
import { RestingSessions } from './resting.tsx';
import { SessionCards } from './session-card.tsx';

export function LivePage(): ReactNode {
  const { today, accounts, live, currency } = useOverview();
  return (
    <Page title="Live" subtitle="Today so far, and each session that made a call in the last hour">
      <ActionAlerts />
      {accounts.length > 0 && (
        <Card>
          <Meters accounts={accounts} />
          <CapOffer />
        </Card>
      )}
      <TotalsStats totals={today.calls > 0 ? today : { ...today, currency }} period="today" />
      {live.length === 0 ? (
        <Card>
          <NoSessions />
        </Card>
      ) : (
        <div className="session-grid">
          <SessionCards sessions={live} />
        </div>
      )}
      <RestingSessions />
      {accounts.length > 0 && <PlanUsers />}
      <TotalsBreakdowns totals={today} />
    </Page>
  );
}
