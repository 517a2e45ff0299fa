import { paysForDeletion } from '../../shared/report/leaving.ts';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { dataApi } from '../../shared/api/settings.ts';
import { formatBytes, formatCount } from '../../shared/format.ts';
import type { Settings } from '../../shared/settings.ts';
import { client } from '../api/link.ts';
import { useQuery } from '../api/use-query.ts';
import { Confirm, ConfirmDialog } from '../kit/confirm.tsx';
import { Field, Select } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { useOverview } from '../overview/context.tsx';
import { MOD_FILES_WARNING } from '../../shared/ways-in.ts';
import { PriceOfLeaving, useOpenSessions } from '../overview/leaving.tsx';
import { IfDamagedCopies } from './damaged-copies.tsx';
import { update } from './fields.tsx';
import { WhatStays } from './what-stays.tsx';

export function DataSettings({ settings }: { settings: Settings }): ReactNode {
  const { dataDir, version } = useOverview().status;
  const stored = useQuery(dataApi.summary, undefined, ['calls']).data;
  const erase = useMutation({ mutationFn: () => client.call(dataApi.deleteAll, { confirm: true }) });
  const figuresDays = settings.historyDays ?? Infinity;
  const goesSooner = figuresDays < (settings.retentionDays ?? Infinity);
  const sessions = useOpenSessions();
  const amount =
    stored &&
    `${formatCount(stored.sessions, 'session')}, ${formatCount(stored.calls, 'call')}, ${formatBytes(stored.bytes)}`;
  return (
    <>
      <Card title="Retention" note="Counted from a session’s last call" flush>
        <DaysField
          label="Keep content"
          note={`Prompts, checkpoints and saved outputs. ${goesSooner ? `It goes sooner, with the figures, after ${formatCount(figuresDays, 'day')}.` : 'The figures stay.'}`}
          days={settings.retentionDays}
          onChange={(retentionDays) => update({ retentionDays })}
        />
        <DaysField
          label="Keep figures"
          note="Tokens, costs and decisions, which History is made of. A session’s content goes with them."
          warning="So is those sessions’ content, also where you keep that for longer."
          days={settings.historyDays}
          onChange={(historyDays) => update({ historyDays })}
        />
      </Card>
      <Card title="Stored on this computer" note="Plateau sends no telemetry, and never stores your credentials." flush>
        <Field label="Data folder" note={dataDir}>
          <span className="muted">{amount}</span>
        </Field>
        <Field
          label="Delete my data"
          note="Sessions, experiments, and what forecasts have learnt. Settings, projects’ choices and prices stay."
        >
          <Confirm question="Delete all that Plateau has recorded?" verb="Delete" onConfirm={() => erase.mutate()}>
            This cannot be undone. A session that is running goes on, with the strategy that you chose for it.
            <IfDamagedCopies>The damaged database that was set aside goes too.</IfDamagedCopies>
            <WhatStays>
              Your settings, prices and choices by project, and a hash of each session’s id, by which Past work leaves
              its prompt out.
            </WhatStays>
            <PriceOfLeaving sessions={sessions.filter(paysForDeletion)} />
            {Boolean(stored?.modSessions) && <span className="paragraph">{MOD_FILES_WARNING}</span>}
          </Confirm>
        </Field>
      </Card>
      {erase.data && <Notice tone="good">Deleted {formatCount(erase.data.sessions, 'session')}.</Notice>}
      {erase.error && <Notice tone="danger">{erase.error.message}</Notice>}
      <p className="muted small">Plateau {version}</p>
    </>
  );
}

const USUAL_DAYS = [1, 7, 30, 90, 365];
const FOREVER = 'forever';

interface DaysFieldProps {
  label: string;
  note: string;
  warning?: string;
  days: number | null;
  onChange: (days: number | null) => void;
}

function DaysField({ label, note, warning, days, onChange }: DaysFieldProps): ReactNode {
  const [shorter, setShorter] = useState<number>();
  const stored = useQuery(dataApi.summary, undefined, ['calls']).data;
  // A shorter time deletes what is older, and one slip in a menu must not do that.
  const choose = (chosen: string): void => {
    if (chosen === FOREVER) onChange(null);
    else if (Number(chosen) < (days ?? Infinity)) setShorter(Number(chosen));
    else onChange(Number(chosen));
  };
  const counts = [...new Set([...USUAL_DAYS, ...(days === null ? [] : [days])])].sort((a, b) => a - b);
  const options = [
    ...counts.map((count) => ({ value: String(count), label: `For ${formatCount(count, 'day')}` })),
    { value: FOREVER, label: 'Until I delete it' },
  ];
  return (
    <Field label={label} note={note}>
      <Select label={label} value={String(days ?? FOREVER)} options={options} onChange={choose} />
      {shorter !== undefined && (
        <ConfirmDialog
          verb="Shorten"
          question={`${label} for ${formatCount(shorter, 'day')}?`}
          onConfirm={() => onChange(shorter)}
          onClose={() => setShorter(undefined)}
        >
          What is older is deleted, and cannot be brought back. {warning}
          <WhatStays>
            Sessions that called in the last hour. The Past work report and what forecasts learnt from it, which age
            from the day of the analysis; the report loses the prompts of the sessions that go.
            {Boolean(stored?.modSessions) &&
              ' The saved outputs that a checkpoint of the mod names, for as long as its transcript lasts. Delete the session to remove those.'}
          </WhatStays>
          <IfDamagedCopies>
            A damaged database that was set aside stays whole, with older sessions in it, until that day is as long ago.
            Delete my data removes it now.
          </IfDamagedCopies>
        </ConfirmDialog>
      )}
    </Field>
  );
}
