import { Compass } from 'lucide-react';
import { type ComponentType, lazy, type ReactNode } from 'react';
import { hrefTo, SESSION_TABS } from '../app/navigation.ts';
import { LinkButton } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { Page } from '../kit/layout.tsx';
import { LivePage } from '../sessions/live-page.tsx';
import { SessionsPage } from '../sessions/sessions-page.tsx';
import { SettingsPage } from '../settings/settings-page.tsx';
import { IncidentsPage } from './incidents-page.tsx';

// Pages with charts load on first use.
const SessionPage = lazy(async () => ({ default: (await import('../session/session-page.tsx')).SessionPage }));
const PAGES = new Map<string, ComponentType>([
  ['live', LivePage],
  ['sessions', SessionsPage],
  ['incidents', IncidentsPage],
  ['history', lazy(async () => ({ default: (await import('../history/history-page.tsx')).HistoryPage }))],
  ['advice', lazy(async () => ({ default: (await import('../advice/advice-page.tsx')).AdvicePage }))],
  ['analysis', lazy(async () => ({ default: (await import('../analysis/analysis-page.tsx')).AnalysisPage }))],
  [
    'calibration',
    lazy(async () => ({ default: (await import('../prediction/calibration-page.tsx')).CalibrationPage })),
  ],
  ['experiment', lazy(async () => ({ default: (await import('../experiment/experiment-page.tsx')).ExperimentPage }))],
]);

interface Screen {
  /** The sidebar's entry. */
  section: string;
  /** Views with the same key are tabs of one page, which keeps its state between them. */
  key: string;
  element: ReactNode;
}

export function screenFor(view: string): Screen {
  const [, name = '', ...path] = view.split('/');
  const rest = path.join('/');
  const tab = SESSION_TABS.find((known) => known === name);
  if (tab && rest) {
    return { section: 'sessions', key: `session/${rest}`, element: <SessionPage sessionId={rest} tab={tab} /> };
  }
  if (name === 'settings') return { section: name, key: name, element: <SettingsPage tab={rest} /> };
  const Found = PAGES.get(name) ?? NotFound;
  return { section: name, key: name, element: <Found /> };
}

function NotFound(): ReactNode {
  const home = <LinkButton href={hrefTo('/live')}>Show live sessions</LinkButton>;
  return (
    <Page title="Not found">
      <Empty icon={Compass} title="Plateau has no page at this address" action={home} />
    </Page>
  );
}
