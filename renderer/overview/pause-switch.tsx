import { type ReactNode, useState } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import { paysToLeave } from '../../shared/report/leaving.ts';
import { act } from '../api/act.ts';
import { ConfirmDialog } from '../kit/confirm.tsx';
import { Switch } from '../kit/controls.tsx';
import { useOverview } from './context.tsx';
import { PriceOfLeaving, useOpenSessions } from './leaving.tsx';

export function PauseSwitch(): ReactNode {
  const { paused } = useOverview();
  const sessions = useOpenSessions();
  const [asking, setAsking] = useState(false);
  const setPaused = (wanted: boolean): void => act(settingsApi.update, { paused: wanted });
  return (
    <div className="row">
      <span className="muted grow" title="Switch off to pause Plateau in every session">
        {paused ? 'Paused' : 'Active'}
      </span>
      <Switch
        label="Active (switch off to pause everything)"
        checked={!paused}
        onChange={(active) =>
          !active && sessions.some((each) => paysToLeave(each, 'off')) ? setAsking(true) : setPaused(!active)
        }
      />
      {asking && (
        <ConfirmDialog
          verb="Pause"
          question="Pause Plateau?"
          onConfirm={() => setPaused(true)}
          onClose={() => setAsking(false)}
        >
          <PriceOfLeaving sessions={sessions} way="off" />
        </ConfirmDialog>
      )}
    </div>
  );
}
