import type { ReactNode } from 'react';
import { Card, Page } from '../kit/layout.tsx';
import { ActionAlerts } from '../overview/alerts.tsx';
import { useOverview } from '../overview/context.tsx';
import { Meters } from '../overview/meters.tsx';
import { NoSessions } from '../overview/no-sessions.tsx';
import { TotalsBreakdowns, TotalsStats } from '../overview/totals.tsx';
import { SessionCards } from './session-card.tsx';

export function LivePage(): ReactNode {
  const { today, meters, live } = useOverview();
  return (
    <Page title="Live" subtitle="Today so far, and each session that made a call in the last hour">
      <ActionAlerts />
      <TotalsStats totals={today} period="today" />
      {meters && (
        <Card>
          <Meters meters={meters} />
        </Card>
      )}
      {live.length === 0 ? (
        <Card>
          <NoSessions />
        </Card>
      ) : (
        <div className="session-grid">
          <SessionCards sessions={live} />
        </div>
      )}
      <TotalsBreakdowns totals={today} />
    </Page>
  );
}
