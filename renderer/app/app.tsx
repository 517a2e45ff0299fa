import { KeyRound } from 'lucide-react';
import { lazy, type ReactNode, useEffect } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import { useQuery } from '../api/use-query.ts';
import { useLink } from '../api/link.ts';
import { Uninstalled, useUninstallation } from '../connection/uninstall.tsx';
import { Empty, Loading } from '../kit/feedback.tsx';
import { OverviewProvider, useOverview } from '../overview/context.tsx';
import { Popover } from '../popover/popover.tsx';
import './app.css';
import { Boundary } from './boundary.tsx';
import { FailureToast } from './failure-toast.tsx';
import { hrefTo, useParameter, useView } from './navigation.ts';

// The popover must open at once, so it loads none of the dashboard's code.
const Dashboard = lazy(async () => ({ default: (await import('../dashboard/dashboard.tsx')).Dashboard }));
const Welcome = lazy(async () => ({ default: (await import('../connection/welcome.tsx')).Welcome }));

export function App(): ReactNode {
  const refused = useLink((link) => link.state === 'refused');
  const uninstallation = useUninstallation((state) => state.result);
  if (uninstallation || refused) {
    return (
      <main className="centered">
        <h1 className="visually-hidden">Plateau</h1>
        {uninstallation ? <Uninstalled result={uninstallation} /> : <Refused />}
      </main>
    );
  }
  return (
    <Boundary>
      <OverviewProvider>
        <Screen />
      </OverviewProvider>
      <FailureToast />
    </Boundary>
  );
}

function Screen(): ReactNode {
  const view = useView();
  if (useParameter('view') === '') return <FirstScreen />;
  return view === '/popover' ? <Popover /> : view === '/welcome' ? <Welcome /> : <Dashboard view={view} />;
}

/** For an address that names no screen, as `plateau open` gives. */
function FirstScreen(): ReactNode {
  const { lastCallAt } = useOverview();
  const { data: settings, isError } = useQuery(settingsApi.get, undefined, []);
  const isNew = settings?.onboarded === false && lastCallAt === null;
  useEffect(() => {
    if (settings || isError) location.replace(hrefTo(isNew ? '/welcome' : '/live'));
  }, [settings, isError, isNew]);
  return <Loading />;
}

function Refused(): ReactNode {
  return (
    <Empty icon={KeyRound} title="This page needs a fresh link">
      Its address has no valid access token. Run <code>plateau open</code> in a terminal to get one.
    </Empty>
  );
}
