import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import {
  type Difference,
  formatDifference,
  OUTCOMES,
  TRIAL_DESCRIPTION,
  type TrialSummary,
  trialApi,
} from '../../shared/api/trial.ts';
import { formatCount, localDay } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { saveFile } from '../api/download.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, Field, Switch } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';

const COLUMNS: Column<Difference>[] = [
  { header: 'For each prompt', wide: true, cell: ({ id }) => OUTCOMES[id].label },
  { header: 'With checkpoints', numeric: true, cell: (each) => formatDifference(each, each.value) },
  {
    header: '95% interval',
    numeric: true,
    cell: (each) => `${formatDifference(each, each.low)} to ${formatDifference(each, each.high)}`,
  },
];

export function TrialCard(): ReactNode {
  const query = useQuery(trialApi.summary, undefined, ['trial', 'settings']);
  return <Loaded query={query}>{(summary) => <Trial summary={summary} />}</Loaded>;
}

function Trial({ summary }: { summary: TrialSummary }): ReactNode {
  const { isOn, prompts, sessions, differences, verdict, trialCost, isHarmful } = summary;
  const save = (): void =>
    saveFile(`plateau-trial-${localDay(Date.now())}.json`, new Blob([JSON.stringify(summary, null, 2)]));
  const onOff = (
    <Switch label="Run the trial" checked={isOn} onChange={(trial) => act(settingsApi.update, { trial })} />
  );
  const counts = `${formatCount(prompts.made, 'prompt')} had a checkpoint and ${formatCount(prompts.withheld)} had none, in ${formatCount(sessions, 'session')}.`;
  return (
    <Card title="Proof on your own work" note={TRIAL_DESCRIPTION} actions={onOff} flush>
      {differences.length > 0 && (
        <Table label="With checkpoints, against without" columns={COLUMNS} rows={differences} rowKey={({ id }) => id} />
      )}
      {(isOn || sessions > 0) && (
        <Field
          label={<span className={isHarmful ? 'bad' : undefined}>{verdict}</span>}
          note={`${counts} Withholding has cost about ${trialCost}.`}
        >
          {isHarmful && (
            <Button onClick={() => act(settingsApi.update, { level: 'careful' })}>Use the careful level</Button>
          )}
          <Button
            icon={Download}
            title="Counts and ratios only, with no content"
            disabled={sessions === 0}
            onClick={save}
          >
            Export
          </Button>
        </Field>
      )}
    </Card>
  );
}
