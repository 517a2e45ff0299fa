import { onFirstClick } from '../kit/clicks.ts';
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
import './popover.css';
import { Outlook } from './outlook.tsx';
import { SavedToday } from './saved-today.tsx';
import { SessionRows } from './session-rows.tsx';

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
        <div className="popover-alerts">
          <ServiceAlerts />
          {!forecasting && <ActionAlerts />}
        </div>
        {forecasting ? (
          <div className="popover-panel">
            <Boundary>
              <ForecastPanel />
            </Boundary>
          </div>
        ) : (
          <Glance />
        )}
      </main>
      <footer className="row">
        <Button
          variant="plain"
          icon={forecasting ? ChevronLeft : Sparkles}
          onClick={onFirstClick(() => setForecasting(!forecasting))}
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

/** Three answers, in this order: will I make it, what is running, and what has Plateau saved me? */
function Glance(): ReactNode {
  const { live } = useOverview();
  return (
    <>
      <Outlook />
      <div className="popover-sessions">
        {live.length === 0 ? <NoSessions /> : <SessionRows sessions={live} />}
        <RestingSessions folded />
      </div>
      <SavedToday />
    </>
  );
}
