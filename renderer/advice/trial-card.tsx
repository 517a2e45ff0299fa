import { hrefTo } from '../app/navigation.ts';
import { Download } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { settingsApi } from '../../shared/api/settings.ts';
import {
  type Difference,
  describeCapGroups,
  describeCheckpointGroups,
  formatDifference,
  formatInterval,
  OUTCOMES,
  TRIAL_DESCRIPTION,
  type TrialSummary,
  trialApi,
} from '../../shared/api/trial.ts';
import { localDay } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { saveFile } from '../api/download.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, Field, LinkButton, Switch } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';

function Differences({ rows, header }: { rows: Difference[]; header: string }): ReactNode {
  const columns: Column<Difference>[] = [
    { header: 'For each prompt', wide: true, cell: ({ id }) => OUTCOMES[id].label },
    { header, numeric: true, cell: (each) => formatDifference(each, each.value) },
    { header: '95% interval', numeric: true, cell: formatInterval },
  ];
  if (rows.length === 0) return null;
  return <Table label={`${header}, against without`} columns={columns} rows={rows} rowKey={({ id }) => id} />;
}

function Verdict({ verdict, isHarmful }: Pick<TrialSummary, 'verdict' | 'isHarmful'>): ReactNode {
  return <span className={isHarmful ? 'bad' : undefined}>{verdict}</span>;
}

export function TrialCard(): ReactNode {
  const query = useQuery(trialApi.summary, undefined, ['trial', 'settings']);
  return <Loaded query={query}>{(summary) => <Trial summary={summary} />}</Loaded>;
}

function Trial({ summary }: { summary: TrialSummary }): ReactNode {
  const { isOn, sessions, differences, isHarmful, caps } = summary;
  const save = (): void =>
    saveFile(`plateau-trial-${localDay(Date.now())}.json`, new Blob([JSON.stringify(summary, null, 2)]));
  const actions = (
    <>
      {sessions + caps.length > 0 && (
        <Button icon={Download} title="Counts and ratios only, with no content" onClick={save}>
          Export
        </Button>
      )}
      <Switch label="Run the trial" checked={isOn} onChange={(trial) => act(settingsApi.update, { trial })} />
    </>
  );
  return (
    <Card title="Proof on your own work" note={TRIAL_DESCRIPTION} actions={actions} flush>
      {isOn && sessions + caps.length === 0 && (
        <Field
          label="No prompt has entered yet."
          note="Results, and their export, appear after the first in which a checkpoint or a cap was due."
        />
      )}
      {sessions > 0 && (
        <>
          <Field label={<Verdict {...summary} />} note={describeCheckpointGroups(summary)}>
            {isHarmful && (
              <Button onClick={() => act(settingsApi.update, { level: 'careful' })}>Use the careful level</Button>
            )}
          </Field>
          <Differences rows={differences} header="With checkpoints" />
        </>
      )}
      {caps.map((each) => (
        <Fragment key={each.caps}>
          <Field label={<Verdict {...each} />} note={describeCapGroups(each)}>
            {each.isHarmful && <LinkButton href={hrefTo('/settings/caps')}>Change the caps</LinkButton>}
          </Field>
          <Differences rows={each.differences} header="With caps" />
        </Fragment>
      ))}
    </Card>
  );
}
