import { overSpan } from '../../shared/report/columns.ts';
import { ChartColumn, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXPORT_FORMATS, type Grouping, type HistoryRow, historyApi } from '../../shared/api/history.ts';
import { billsOf, type Unit } from '../../shared/report/bill.ts';
import { formatModel, formatTokens } from '../../shared/format.ts';
import { download } from '../api/download.ts';
import { useQuery } from '../api/use-query.ts';
import { setParameters, useParameter } from '../app/navigation.ts';
import { formatDay } from '../app/time.ts';
import { Button, type Option, Segmented, Select } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { useOverview } from '../overview/context.tsx';
import { totalsColumns, TotalsBreakdowns, TotalsStats } from '../overview/totals.tsx';
import { ProjectName } from '../sessions/project-name.tsx';
import { daysBefore, everyDay } from './days.ts';
import { DaysChart } from './days-chart.tsx';

const PERIODS: Option<string>[] = [
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
  { value: '90', label: 'Last 90 days' },
  { value: 'all', label: 'All time' },
];

const GROUPS: Option<Grouping>[] = [
  { value: 'day', label: 'Day' },
  { value: 'project', label: 'Project' },
  { value: 'model', label: 'Model' },
];

const NAME_COLUMNS: Record<Grouping, Column<HistoryRow>> = {
  day: { header: 'Day', wide: true, cell: ({ key }) => formatDay(key) },
  model: { header: 'Model', wide: true, cell: ({ key }) => <span title={key}>{formatModel(key)}</span> },
  project: {
    header: 'Project',
    wide: true,
    cell: ({ key }) => <ProjectName project={key} />,
  },
};

/** From the address, so that it outlasts a reload. */
function useChoice<Value extends string>(name: string, options: Option<Value>[]): Value | undefined {
  const chosen = useParameter(name);
  return options.find(({ value }) => value === chosen)?.value;
}

export function HistoryPage(): ReactNode {
  const today = useOverview().day;
  const period = useChoice('period', PERIODS) ?? '30';
  const by = useChoice('by', GROUPS) ?? 'day';
  const setPeriod = (value: string): void => setParameters({ period: value, by });
  const setBy = (value: Grouping): void => setParameters({ period, by: value });
  const from = period === 'all' ? undefined : daysBefore(today, Number(period) - 1);
  const query = useQuery(historyApi.get, { by: 'day', from }, ['calls']);
  const exports = EXPORT_FORMATS.map((format) => (
    <Button key={format} icon={Download} onClick={() => download({ by, format, from })}>
      <span className="visually-hidden">Export</span> {format.toUpperCase()}
    </Button>
  ));
  return (
    <Page
      title="History"
      subtitle="What your sessions cost, and what Plateau saved"
      actions={<Select label="Period" value={period} options={PERIODS} onChange={setPeriod} />}
    >
      <Loaded query={query}>
        {({ rows, totals }) =>
          rows.length === 0 ? (
            <Card>
              <Empty icon={ChartColumn} title="No calls in this period">
                Costs and savings build up here by day, project and model.
              </Empty>
            </Card>
          ) : (
            <>
              <TotalsStats totals={totals} span="days" />
              {billsOf(totals)
                .filter(({ cost }) => cost > 0)
                .map((bill) => overSpan(bill, 'days'))
                .map((bill, place) => (
                  <Card
                    key={bill.currency}
                    title={
                      place === 0
                        ? 'Day by day'
                        : `${bill.currency === 'plan' ? 'Plan use' : 'Billed calls'}, day by day`
                    }
                    note={unitNote(bill)}
                  >
                    <DaysChart days={everyDay(rows, from, today)} unit={bill} />
                  </Card>
                ))}
              <TotalsBreakdowns totals={totals} />
              <div className="row">
                <Segmented label="Group by" value={by} options={GROUPS} onChange={setBy} />
                <span className="grow" />
                {exports}
              </div>
              <Card flush>
                {by === 'day' ? <Rows by={by} rows={rows.toReversed()} /> : <Grouped key={by} by={by} from={from} />}
              </Card>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function unitNote({ currency, limits: [limit] }: Unit): string {
  if (currency === 'list') return 'Billed dollars';
  return limit ? `Shares of the ${limit.name} limit` : 'Plan use. The scale appears once the limit’s size is learnt.';
}

function Grouped({ by, from }: { by: Grouping; from: string | undefined }): ReactNode {
  const query = useQuery(historyApi.get, { by, from, joinSnapshots: true }, ['calls']);
  return <Loaded query={query}>{({ rows }) => <Rows by={by} rows={rows} />}</Loaded>;
}

function Rows({ by, rows }: { by: Grouping; rows: readonly HistoryRow[] }): ReactNode {
  const columns: Column<HistoryRow>[] = [
    NAME_COLUMNS[by],
    { header: 'Tokens saved', numeric: true, cell: ({ savedTokens }) => formatTokens(savedTokens) },
    ...totalsColumns(rows, 'days'),
  ];
  return <Table label={`History by ${by}`} columns={columns} rows={rows} rowKey={({ key }) => key} />;
}
