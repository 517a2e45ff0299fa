import { Download, FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { experimentApi } from '../../shared/api/experiment.ts';
import { describeDesign } from '../../shared/experiment-wording.ts';
import type { Manifest, Report } from '../../shared/experiment.ts';
import { act, showFailure } from '../api/act.ts';
import { saveFile } from '../api/download.ts';
import { client } from '../api/link.ts';
import { useQuery } from '../api/use-query.ts';
import { commandLine } from '../app/command-line.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Button, CopyButton, Field, Select } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { useOverview } from '../overview/context.tsx';
import { ReportView } from './report-view.tsx';

const WAYS_TO_START = [
  { flags: ['--mock'], note: 'Tries it all on a scripted model. It needs no key and costs nothing.' },
  { flags: ['--dry-run'], note: 'Lists the tasks, and says what a live run is likely to cost.' },
  { flags: ['--max-usd', '5'], note: 'Runs it live, with the key in ANTHROPIC_API_KEY, and stops before $5.' },
];

export function ExperimentPage(): ReactNode {
  const list = useQuery(experimentApi.list, undefined, ['experiment']);
  const [chosenId, choose] = useState<string>();
  const chosen = list.data?.find(({ id }) => id === chosenId) ?? list.data?.[0];
  const options = (list.data ?? []).map((manifest) => ({ value: manifest.id, label: labelOf(manifest) }));
  return (
    <Page
      title="Experiment"
      subtitle={
        chosen ? describeDesign(chosen.design) : 'Does an agent still solve its task with projection, and for how much?'
      }
      actions={chosen && <Select label="Experiment" value={chosen.id} options={options} onChange={choose} />}
    >
      <Loaded query={list}>{() => (chosen ? <StoredReport key={chosen.id} id={chosen.id} /> : <HowToStart />)}</Loaded>
    </Page>
  );
}

function labelOf({ id, design }: Manifest): string {
  return design.source === 'mock' ? `${id} (mock)` : id;
}

function saveJson(report: Report): void {
  saveFile(
    `plateau-experiment-${report.id}.json`,
    new Blob([JSON.stringify(report, null, 2)], { type: 'application/json' }),
  );
}

function saveHtml(id: string): void {
  const save = (html: string): void =>
    saveFile(`plateau-experiment-${id}.html`, new Blob([html], { type: 'text/html' }));
  client.call(experimentApi.html, { id }).then(save, showFailure);
}

function StoredReport({ id }: { id: string }): ReactNode {
  const query = useQuery(experimentApi.report, { id }, ['experiment']);
  return (
    <Loaded query={query}>
      {(report) => (
        <>
          <ReportView report={report} />
          <div className="row">
            <Button icon={Download} onClick={() => saveHtml(id)}>
              Save as a web page
            </Button>
            <Button icon={Download} onClick={() => saveJson(report)}>
              Save as JSON
            </Button>
            <Confirm
              verb="Delete"
              question="Delete this experiment?"
              onConfirm={() => act(experimentApi.remove, { id })}
            >
              Its runs and its report go for good.
            </Confirm>
          </div>
        </>
      )}
    </Loaded>
  );
}

function HowToStart(): ReactNode {
  const { status } = useOverview();
  const commands = WAYS_TO_START.map(({ flags, note }) => ({
    command: commandLine(status, 'experiment', ...flags),
    note,
  }));
  return (
    <>
      <Card>
        <Empty icon={FlaskConical} title="No experiment has been run yet">
          It gives an agent the same tasks with its full history and with projection, and compares passes, calls and
          dollars. Start one in a terminal, and its results appear here.
        </Empty>
      </Card>
      <Card flush>
        {commands.map(({ command, note }) => (
          <Field key={command} label={<code>{command}</code>} note={note}>
            <CopyButton text={command} />
          </Field>
        ))}
      </Card>
    </>
  );
}
