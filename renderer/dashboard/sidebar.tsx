import {
  Activity,
  ChartColumn,
  FileSearch,
  FlaskConical,
  Lightbulb,
  type LucideIcon,
  MessagesSquare,
  Plug,
  Settings,
  Target,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClientId } from '../../shared/clients.ts';
import { hrefTo } from '../app/navigation.ts';
import { useHasClient } from '../connection/use-has-client.ts';
import { useNeedsConnecting } from '../connection/use-needs-connecting.ts';
import { LinkButton } from '../kit/controls.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Logo } from '../kit/logo.tsx';
import { useOverview } from '../overview/context.tsx';
import { PauseSwitch } from '../overview/pause-switch.tsx';

const GROUPS: { section: string; label: string; icon: LucideIcon; onlyFor?: ClientId }[][] = [
  [
    { section: 'live', label: 'Live', icon: Activity },
    { section: 'sessions', label: 'Sessions', icon: MessagesSquare },
    { section: 'history', label: 'History', icon: ChartColumn },
  ],
  [
    { section: 'advice', label: 'Advice', icon: Lightbulb },
    { section: 'analysis', label: 'Past work', icon: FileSearch },
    { section: 'calibration', label: 'Forecasts', icon: Target, onlyFor: 'claude' },
    { section: 'experiment', label: 'Experiment', icon: FlaskConical, onlyFor: 'claude' },
  ],
  [
    { section: 'incidents', label: 'Incidents', icon: TriangleAlert },
    { section: 'settings', label: 'Settings', icon: Settings },
  ],
];

export function Sidebar({ section: current }: { section: string }): ReactNode {
  const { live, incidents, status } = useOverview();
  const needsConnecting = useNeedsConnecting();
  const hasClient = useHasClient();
  const groups = GROUPS.map((group) => group.filter(({ onlyFor }) => hasClient(onlyFor)));
  return (
    <aside className="sidebar">
      <div className="row sidebar-name">
        <Logo size={22} />
        <strong className="grow">Plateau</strong>
        {status.demo && <Badge tone="info">Demo</Badge>}
      </div>
      <nav aria-label="Main">
        {groups.map((group) => (
          <ul key={group[0]?.section}>
            {group.map(({ section, label, icon: Icon }) => (
              <li key={section}>
                <a className="row" href={hrefTo(`/${section}`)} aria-current={section === current ? 'page' : undefined}>
                  <Icon size={16} />
                  <span className="grow">{label}</span>
                  {section === 'live' && live.length > 0 && <span className="small numeric">{live.length}</span>}
                  {section === 'incidents' && incidents.length > 0 && <Badge tone="warning">{incidents.length}</Badge>}
                </a>
              </li>
            ))}
          </ul>
        ))}
      </nav>
      {needsConnecting && (
        <LinkButton icon={Plug} href={hrefTo('/welcome')}>
          Connect…
        </LinkButton>
      )}
      <div className="sidebar-pause">
        <PauseSwitch />
      </div>
    </aside>
  );
}
