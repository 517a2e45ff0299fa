import { CapsSettings } from '../caps/caps-settings.tsx';
import type { ComponentType, ReactNode } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { Settings } from '../../shared/settings.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo } from '../app/navigation.ts';
import { useHasClient } from '../connection/use-has-client.ts';
import { Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Tabs } from '../kit/tabs.tsx';
import { ConnectionSettings } from './connection-settings.tsx';
import { DataSettings } from './data-settings.tsx';
import { MenuBarSettings } from './menu-bar-settings.tsx';
import { PlanSettings } from './plan-settings.tsx';
import { PriceSettings } from './price-settings.tsx';
import { StrategySettings } from './strategy-settings.tsx';

interface Tab {
  name: string;
  label: string;
  Panel: ComponentType<{ settings: Settings }>;
  onlyFor?: ClientId;
}

const FIRST_TAB: Tab = { name: 'strategy', label: 'Strategy', Panel: StrategySettings };
const TABS: Tab[] = [
  FIRST_TAB,
  { name: 'caps', label: 'Caps', Panel: CapsSettings, onlyFor: 'claude' },
  { name: 'plan', label: 'Plan', Panel: PlanSettings },
  { name: 'connection', label: 'Connection', Panel: ConnectionSettings },
  { name: 'menu-bar', label: 'Menu bar', Panel: MenuBarSettings },
  { name: 'prices', label: 'Prices', Panel: PriceSettings },
  { name: 'data', label: 'Data', Panel: DataSettings },
];

export function SettingsPage({ tab }: { tab: string }): ReactNode {
  const query = useQuery(settingsApi.get, undefined, ['settings']);
  const { name: current, Panel } = TABS.find(({ name }) => name === tab) ?? FIRST_TAB;
  const hasClient = useHasClient();
  const tabs = TABS.filter(({ onlyFor }) => hasClient(onlyFor)).map(({ name, label }) => ({
    label,
    href: hrefTo(`/settings/${name}`),
    current: name === current,
  }));
  return (
    <Page title="Settings">
      <Tabs label="Settings" tabs={tabs} />
      <Loaded query={query}>{(settings) => <Panel settings={settings} />}</Loaded>
    </Page>
  );
}
