import { ChevronLeft, Ellipsis, LayoutDashboard, Settings, Sparkles } from 'lucide-react';
import { lazy, type ReactNode, useState } from 'react';
import { APP_MENU_VIEW } from '../../shared/app-menu.ts';
import { Boundary } from '../app/boundary.tsx';
import { hrefTo, IN_APP, linkTo } from '../app/navigation.ts';
import { Button, IconButton, LinkButton } from '../kit/controls.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Logo } from '../kit/logo.tsx';
import { ActionAlerts, ServiceAlerts } from '../overview/alerts.tsx';
import { useOverview } from '../overview/context.tsx';
import { NoSessions } from '../overview/no-sessions.tsx';
import { PauseSwitch } from '../overview/pause-switch.tsx';
import { RestingSessions } from '../sessions/resting.tsx';
import { SessionCards } from '../sessions/session-card.tsx';
import './popover.css';
import { Today } from './today.tsx';

const ForecastPanel = lazy(async () => ({ default: (await import('../prediction/forecast-panel.tsx')).ForecastPanel }));
export function Popover(): ReactNode {
  const [forecasting, setForecasting] = useState(false);
  const { demo } = useOverview().status;
  return (
    <div className="popover">
      <header className="row">
        <Logo size={20} />
        <h1>Plateau</h1>
        <div className="row grow">{demo && <Badge tone="info">Demo: sample data</Badge>}</div>
        <PauseSwitch />
      </header>
      <main>
        <ServiceAlerts />
        {forecasting ? (
          <Boundary>
            <ForecastPanel />
          </Boundary>
        ) : (
          <Glance />
        )}
      </main>
      <footer className="row">
        <Button
          variant="plain"
          icon={forecasting ? ChevronLeft : Sparkles}
          onClick={() => setForecasting(!forecasting)}
        >
          {forecasting ? 'Live sessions' : 'Forecast a task'}
        </Button>
        <span className="grow" />
        <LinkButton variant="plain" icon={LayoutDashboard} {...linkTo('/live')}>
          Dashboard
        </LinkButton>
        <LinkButton variant="plain" icon={Settings} aria-label="Settings" title="Settings" {...linkTo('/settings')} />
        {IN_APP && (
          <IconButton icon={Ellipsis} label="More" aria-haspopup="menu" onClick={() => open(hrefTo(APP_MENU_VIEW))} />
        )}
      </footer>
    </div>
  );
}

function Glance(): ReactNode {
  const { live } = useOverview();
  return (
    <>
      <Today />
      <ActionAlerts />
      {live.length === 0 && <NoSessions />}
      <SessionCards sessions={live} />
      <RestingSessions />
    </>
  );
}
