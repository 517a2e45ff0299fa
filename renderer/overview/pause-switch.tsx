import type { ReactNode } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import { act } from '../api/act.ts';
import { Switch } from '../kit/controls.tsx';
import { useOverview } from './context.tsx';

export function PauseSwitch(): ReactNode {
  const { paused } = useOverview();
  return (
    <div className="row" title="Switch off to pause Plateau in every session">
      <span className="muted grow">{paused ? 'Paused' : 'Active'}</span>
      <Switch
        label="Active (switch off to pause everything)"
        checked={!paused}
        onChange={(active) => act(settingsApi.update, { paused: !active })}
      />
    </div>
  );
}
