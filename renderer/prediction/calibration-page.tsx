import { Target } from 'lucide-react';
import type { ReactNode } from 'react';
import { Area, Line } from 'recharts';
import { type Accuracy, type Calibration, predictionApi } from '../../shared/api/prediction.ts';
import { formatCount, formatPercent } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo } from '../app/navigation.ts';
import { Chart, STILL } from '../kit/chart.tsx';
import { LinkButton } from '../kit/controls.tsx';
import { Empty, Notice } from '../kit/feedback.tsx';
import { Card, Page, Stat, Stats } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { ProjectName } from '../sessions/project-name.tsx';
import { ForecastPanel } from './forecast-panel.tsx';

/** With fewer, a share can be off by more than fifteen points by chance alone. */
const ENOUGH_PROMPTS = 40;
const MOST_PROJECTS = 10;
const BAND = 'color-mix(in srgb, var(--series-1) 22%, transparent)';

interface Row {
  name: ReactNode;
  accuracy: Accuracy;
}

export function CalibrationPage(): ReactNode {
  const query = useQuery(predictionApi.calibration, undefined, ['forecasts']);
  return (
    <Page title="Forecasts" subtitle="How well Plateau has foreseen the calls that your prompts take">
      <Card title="Forecast a task">
        <ForecastPanel takesFocus={false} />
      </Card>
      <Loaded query={query}>{(calibration) => <Report {...calibration} />}</Loaded>
    </Page>
  );
}

function Report({ adapted, shipped, published, seeded, groups, projects }: Calibration): ReactNode {
  const comparison = [
    { name: 'Adapted to you', accuracy: adapted },
    { name: 'As shipped, on your prompts', accuracy: shipped },
    { name: 'As shipped, in the typical public repository', accuracy: published },
  ].flatMap(({ name, accuracy }) => (accuracy ? { name: <span className="wrap">{name}</span>, accuracy } : []));
  const byProject = projects
    .slice(0, MOST_PROJECTS)
    .map(({ project, accuracy }) => ({ name: <ProjectName project={project} />, accuracy }));
  return (
    <>
      {adapted ? <Headline accuracy={adapted} seeded={seeded} /> : <NothingYet />}
      {groups.length > 1 && <Groups groups={groups} />}
      <Card title="Accuracy" note="Each forecast was made before its outcome was known." flush>
        <Table label="Accuracy" columns={columns('Forecast')} rows={comparison} rowKey={(_, row) => row} />
      </Card>
      {byProject.length > 1 && (
        <Card
          title="By project"
          note={projects.length > MOST_PROJECTS && `The ${MOST_PROJECTS} with the most prompts`}
          flush
        >
          <Table label="Accuracy by project" columns={columns('Project')} rows={byProject} rowKey={(_, row) => row} />
        </Card>
      )}
    </>
  );
}

function NothingYet(): ReactNode {
  const action = <LinkButton href={hrefTo('/analysis')}>Learn from past sessions</LinkButton>;
  return (
    <Card>
      <Empty icon={Target} title="No finished prompts yet" action={action}>
        Each prompt that goes through Plateau gets a forecast, and the predictor learns from how it turns out.
      </Empty>
    </Card>
  );
}

function Headline({ accuracy, seeded }: { accuracy: Accuracy; seeded: number }): ReactNode {
  const { prompts, inRange, withinTwofold } = accuracy;
  return (
    <>
      <Stats>
        <Stat
          label="Finished prompts"
          value={formatCount(prompts)}
          note={seeded > 0 && `${formatCount(seeded)} from transcripts`}
        />
        <Stat label="Inside the range" value={formatPercent(inRange)} note="80% is right: more means too wide" />
        <Stat label="Within a factor of two" value={formatPercent(withinTwofold)} note="of the single best guess" />
      </Stats>
      {prompts < ENOUGH_PROMPTS && (
        <Notice>These shares will swing until about {ENOUGH_PROMPTS} prompts have finished.</Notice>
      )}
    </>
  );
}

function Groups({ groups }: Pick<Calibration, 'groups'>): ReactNode {
  const rows = groups.map((group) => ({
    ...group,
    median: group.actual.p50,
    spread: [group.actual.p10, group.actual.p90],
  }));
  return (
    <Card
      title="Forecast against outcome"
      note="Prompts grouped by the calls forecast. Where it is calibrated, the two lines meet."
    >
      <Chart
        label="Median calls forecast and taken, for each group of prompts"
        rows={rows}
        x={{ dataKey: 'label', padding: { left: 32, right: 32 } }}
        y={{ allowDecimals: false }}
        legend={[
          { label: 'Forecast', mark: 'var(--baseline)' },
          { label: 'Calls taken, median', mark: 'var(--series-1)' },
          { label: 'Eight in ten', mark: BAND },
        ]}
        tooltip={({ prompts, expected, actual }) =>
          `${formatCount(prompts, 'prompt')}: ${expected} forecast, ${actual.p50} taken (${actual.p10}–${actual.p90})`
        }
      >
        <Area {...STILL} dataKey="spread" stroke="none" fill={BAND} fillOpacity={1} activeDot={false} />
        <Line
          {...STILL}
          dataKey="expected"
          stroke="var(--baseline)"
          strokeWidth={2}
          strokeDasharray="5 4"
          dot={false}
        />
        <Line {...STILL} dataKey="median" stroke="var(--series-1)" strokeWidth={2} dot={{ fill: 'var(--series-1)' }} />
      </Chart>
    </Card>
  );
}

function columns(first: string): Column<Row>[] {
  return [
    { header: first, cell: ({ name }) => name, wide: true },
    { header: 'Prompts', cell: ({ accuracy }) => formatCount(accuracy.prompts), numeric: true },
    { header: 'Inside the range', cell: ({ accuracy }) => formatPercent(accuracy.inRange), numeric: true },
    { header: 'Within 2×', cell: ({ accuracy }) => formatPercent(accuracy.withinTwofold), numeric: true },
    { header: 'Variation explained', cell: ({ accuracy }) => explained(accuracy), numeric: true },
  ];
}

function explained({ r2, prompts }: Accuracy): string {
  return r2 === null || prompts < ENOUGH_PROMPTS ? 'too few' : formatPercent(r2);
}
