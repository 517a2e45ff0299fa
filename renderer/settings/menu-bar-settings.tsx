import type { ReactNode } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { IN_APP } from '../app/navigation.ts';
import { Field, type Option, Segmented } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { SwitchField, TextField, update } from './fields.tsx';
import { parseOptionalNumber } from './parse.ts';

const TITLES: Option<Settings['trayTitle']>[] = [
  { value: 'none', label: 'Nothing' },
  { value: 'limit', label: 'Limit or cost' },
  { value: 'saving', label: 'Today’s saving' },
  { value: 'context', label: 'Context size' },
];

export function MenuBarSettings({ settings }: { settings: Settings }): ReactNode {
  return (
    <>
      {!IN_APP && <Notice>These settings take effect in the menu-bar app.</Notice>}
      <Card flush>
        <Field label="Beside the icon" note="The limit is your plan’s tightest. With no plan, it is today’s cost.">
          <Segmented
            label="Beside the icon"
            value={settings.trayTitle}
            options={TITLES}
            onChange={(trayTitle) => update({ trayTitle })}
          />
        </Field>
        <Field
          label="Launch at login, the command-line tool, and Quit"
          note="Click Plateau’s icon in the menu bar, then ⋯."
        />
      </Card>
      <Card title="Notifications" flush>
        <TextField
          label="Daily budget"
          note="Tells you once when the day’s cost passes it. Nothing is stopped."
          value={settings.dailyBudgetUsd?.toString() ?? ''}
          placeholder="None"
          size={7}
          unit="dollars"
          parse={(text) => ({ dailyBudgetUsd: parseOptionalNumber(text, 0.01, 1_000_000) })}
        />
        <SwitchField
          settings={settings}
          name="notifyPlanLimit"
          label="Plan limits"
          note="When a plan’s limit is nearly used, or on course to run out."
        />
        <SwitchField settings={settings} name="notifyIncidents" label="Incidents" note="When something goes wrong." />
      </Card>
    </>
  );
}
