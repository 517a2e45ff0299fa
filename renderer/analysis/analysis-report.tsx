import { CLIENT_NAMES, type ClientId } from '../../shared/clients.ts';
import { byClient, commonCurrency, waysIn } from '../../shared/report/past-work.ts';
import { overSpan, pastCostColumn } from '../../shared/report/columns.ts';
import { Method } from '../kit/disclosure.tsx';
import { type ReactNode, useState } from 'react';
import {
  type Analysis,
  type Report,
  type AnalyzedStrategy,
  analysisApi,
  type Figures,
  SPENDING_LABELS,
} from '../../shared/api/analysis.ts';
import { type Bill, billUnder, formatAmount } from '../../shared/report/bill.ts';
import {
  formatCost,
  formatCount,
  formatPercent,
  formatProject,
  formatUsd,
  isUnpriced,
  localDay,
} from '../../shared/format.ts';
import { STRATEGY_DESCRIPTIONS } from '../../shared/strategies.ts';
import { act } from '../api/act.ts';
import { hrefTo } from '../app/navigation.ts';
import { formatDay } from '../app/time.ts';
import { Breakdown } from '../kit/bars.tsx';
import { Button, LinkButton, Segmented } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card, Stat, Stats } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { columnsOfBills, SavedStat } from '../overview/totals.tsx';
import { ProjectName } from '../sessions/project-name.tsx';
import { STRATEGY_NAMES, titleOf } from '../sessions/wording.ts';

const ROWS_AT_A_TIME = 10;

export function AnalysisReport({ analysis: whole, prompts, seeded, folder, madeAt }: Report): ReactNode {
  const [chosen, choose] = useState<ClientId>();
  const parts = byClient(whole);
  const analysis = parts.find(({ client }) => client === chosen) ?? parts[0];
  const clients = parts.map(({ client }) => ({ value: client, label: CLIENT_NAMES[client].name }));
  const addConstant = (
    <Button
      title={STRATEGY_DESCRIPTIONS.constant}
      onClick={() => act(analysisApi.start, { folder, withConstant: true, currency: commonCurrency(whole) })}
    >
      Compare Constant too
    </Button>
  );
  const { total, sessions, projects, unpricedModels } = analysis;
  const { amounts } = total;
  const onPlan = analysis.currency === 'plan';
  const format = onPlan ? (amount: number): string => formatPercent(amount / (amounts.cost || 1)) : formatUsd;
  const shares = SPENDING_LABELS.map(([part, label], place) => ({
    label,
    value: amounts.spending[part],
    color: `var(--series-${place + 1})`,
  }));
  return (
    <>
      {parts.length > 1 && <Segmented label="Client" value={analysis.client} options={clients} onChange={choose} />}
      <Answer analysis={analysis} />
      <Method>
        <p>{analysis.note}</p>
        {onPlan && (
          <p>A plan does not bill by the token. At list prices these sessions would be {formatCost(total)}.</p>
        )}
        <p>
          Made on {formatDay(localDay(madeAt))}, from {folder}.
        </p>
      </Method>
      {unpricedModels.length > 0 && (
        <Notice
          tone="warning"
          title={`No price for ${unpricedModels.join(', ')}.`}
          action={<LinkButton href={hrefTo('/settings/prices')}>Add a price</LinkButton>}
        >
          Those calls are left out of every figure. Add a price, then analyze again.
        </Notice>
      )}
      {!isUnpriced(total) && (
        <div className="columns">
          <Card
            title={onPlan ? 'Where the plan went' : 'Where the money went'}
            note={amounts.subagents > 0 && `Subagents spent ${format(amounts.subagents)} of it.`}
          >
            <Breakdown shares={shares} format={format} />
          </Card>
          <Card
            title="Estimated saving by strategy"
            actions={!analysis.strategies.includes('constant') && addConstant}
            flush
          >
            <Table
              label="Estimated saving by strategy"
              columns={strategyColumns(analysis)}
              rows={waysIn(analysis)}
              rowKey={String}
            />
          </Card>
        </div>
      )}
      {prompts > 0 && <Seeding prompts={prompts} seeded={seeded} />}
      <Ranking title="By project" rows={projects} columns={[...PROJECT_COLUMNS, ...figureColumns(analysis)]} />
      <Ranking title="By session" rows={sessions} columns={[...SESSION_COLUMNS, ...figureColumns(analysis)]} />
      <Unread {...analysis} />
    </>
  );
}

function Answer({ analysis }: { analysis: Analysis }): ReactNode {
  const { total, sessions } = analysis;
  const bill = overSpan(billUnder('auto', total, analysis), 'days');
  const used = formatAmount(total.amounts.cost, bill);
  return (
    <Stats>
      <SavedStat bill={bill} label={(word) => `Would have ${word.toLowerCase()}`} />
      {bill.currency === 'list' ? (
        <Stat label="These sessions cost" value={formatCost(total)} note="at list prices" />
      ) : (
        used && <Stat label="These sessions used" value={used} />
      )}
      <Stat label="Sessions" value={formatCount(sessions.length)} note={formatCount(total.calls, 'call')} />
    </Stats>
  );
}

function Seeding({ prompts, seeded }: Pick<Report, 'prompts' | 'seeded'>): ReactNode {
  if (seeded === null) {
    const teach = <Button onClick={() => act(analysisApi.seed)}>Teach the predictor</Button>;
    return (
      <Notice action={teach}>
        Forecasts can learn from {formatCount(prompts, 'prompt')} in these sessions. Plateau would store counts and
        hashes of words, and no text.
      </Notice>
    );
  }
  return (
    <Notice tone="good" action={<LinkButton href={hrefTo('/calibration')}>See its accuracy</LinkButton>}>
      {seeded > 0
        ? `The predictor has learnt from ${formatCount(seeded, 'prompt')}.`
        : 'The predictor knew these prompts already.'}
    </Notice>
  );
}

function Ranking<Row>({
  title,
  rows,
  columns,
}: {
  title: string;
  rows: readonly Row[];
  columns: Column<Row>[];
}): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const isCut = shown < rows.length;
  return (
    <Card
      title={title}
      note={isCut && `The first ${formatCount(shown)} of ${formatCount(rows.length)}`}
      actions={isCut && <Button onClick={() => setShown(shown * 4)}>Show more</Button>}
      flush
    >
      <Table label={title} columns={columns} rows={rows.slice(0, shown)} rowKey={(_, row) => row} />
    </Card>
  );
}

function Unread({ skipped, warnings }: Analysis): ReactNode {
  const rows = [...skipped.map((file) => ({ ...file, reason: `Skipped: ${file.reason}` })), ...warnings];
  const columns: Column<(typeof rows)[number]>[] = [
    {
      header: 'File and reason',
      wide: true,
      cell: ({ path, reason }) => (
        <span className="analysis-file">
          {path} <span className="muted">{reason}</span>
        </span>
      ),
    },
  ];
  return rows.length > 0 && <Ranking title="Not read in full" rows={rows} columns={columns} />;
}

function strategyColumns(analysis: Analysis): Column<AnalyzedStrategy | 'mod'>[] {
  return [
    {
      header: 'Strategy',
      wide: true,
      cell: (way) =>
        way === 'mod' ? 'Auto, through the mod' : <span title={STRATEGY_DESCRIPTIONS[way]}>{STRATEGY_NAMES[way]}</span>,
    },
    ...savedColumns(analysis, (way: AnalyzedStrategy | 'mod') => billUnder(way, analysis.total, analysis)),
  ];
}

/** What each row would have saved. Every row has the units of the whole. */
function savedColumns<Row>(analysis: Analysis, billOf: (row: Row) => Bill): Column<Row>[] {
  return columnsOfBills([billUnder('auto', analysis.total, analysis)], (row: Row) => [billOf(row)], 'days').slice(-2);
}

function figureColumns(analysis: Analysis): Column<Figures>[] {
  const { title, unit, cell } = pastCostColumn(analysis);
  return [
    { header: 'Calls', numeric: true, cell: ({ calls }) => formatCount(calls) },
    { header: title, unit, numeric: true, cell },
    ...savedColumns(analysis, (figures: Figures) => billUnder('auto', figures, analysis)),
  ];
}

const PROJECT_COLUMNS: Column<Analysis['projects'][number]>[] = [
  {
    header: 'Project',
    wide: true,
    cell: ({ project }) => <ProjectName project={project} />,
  },
  { header: 'Sessions', numeric: true, cell: ({ sessions }) => formatCount(sessions) },
];

const SESSION_COLUMNS: Column<Analysis['sessions'][number]>[] = [
  {
    header: 'Session',
    wide: true,
    cell: (session) => (
      <div title={session.id}>
        <div className="truncate">{titleOf(session, session.id)}</div>
        <div className="muted small truncate">
          {session.startedAt > 0 && `${formatDay(localDay(session.startedAt))} · `}
          {formatProject(session.project)}
        </div>
      </div>
    ),
  },
];
