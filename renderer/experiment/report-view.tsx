// The one view of a report, in the app and in the HTML file. It must import nothing that talks to the service.
import { type ReactNode, useRef, useState } from 'react';
import {
  describeProgress,
  formatInterval,
  formatPasses,
  formatRatio,
  formatRunUsd,
} from '../../shared/experiment-wording.ts';
import { ALL_TIERS, type Report, type TotalRow } from '../../shared/experiment.ts';
import { Notice } from '../kit/feedback.tsx';
import { Card, Stat, Stats } from '../kit/layout.tsx';
import { BreakEven } from './break-even.tsx';
import { pairsIn } from './pairs.ts';
import { Replay } from './replay.tsx';
import { TasksTable, TotalsTable } from './tables.tsx';
import './report.css';

export function ReportView({ report }: { report: Report }): ReactNode {
  const { warning, totals, tasks, runs, plannedRuns } = report;
  const pairs = pairsIn(runs);
  const [pairKey, choosePair] = useState<string>();
  const longest = pairs.toSorted((a, b) => b.baseline.calls - a.baseline.calls)[0];
  const pair = pairs.find(({ key }) => key === pairKey) ?? longest;
  const replay = useRef<HTMLDivElement>(null);
  const overall = totals.filter(({ tier }) => tier === ALL_TIERS);

  function show(key: string): void {
    choosePair(key);
    replay.current?.focus({ preventScroll: true });
    replay.current?.scrollIntoView({ block: 'start' });
  }

  return (
    <>
      {warning && <Notice tone="warning" title={warning} />}
      {runs.length < plannedRuns && (
        <Notice title={`${describeProgress(report)}.`}>
          If it has stopped, the same command resumes it. Totals count only what every arm has finished.
        </Notice>
      )}
      {overall.length > 0 && (
        <Stats>
          {overall.map((row) => (
            <Headline key={row.arm} row={row} />
          ))}
        </Stats>
      )}
      {totals.length > 0 && (
        <Card
          flush
          title="Totals by tier"
          note="Ratios are to full history, with 95% intervals. Raw input counts every token alike; dollars count the cache. Failed runs are included. The post’s figures cover the same tasks and repeats, and are left out where it did not run them all."
        >
          <TotalsTable rows={totals} />
        </Card>
      )}
      {pair && (
        <>
          <BreakEven report={report} />
          <div ref={replay} tabIndex={-1} className="replay">
            <Replay pair={pair} pairs={pairs} onChoose={choosePair} />
          </div>
        </>
      )}
      {tasks.length > 0 && (
        <Card flush title="Each task" note="The mean over its repeats. Choose a projecting arm to replay it.">
          <TasksTable rows={tasks} pairs={pairs} onShow={show} />
        </Card>
      )}
      <p className="muted small">
        {describeProgress(report)}. {report.publishedCredit}
      </p>
    </>
  );
}

function Headline({ row }: { row: TotalRow }): ReactNode {
  const { arm, measures, ratios } = row;
  const passes = `${formatPasses(row)} passed`;
  if (!ratios) return <Stat label={`Dollars, ${arm}`} value={formatRunUsd(measures.costUsd)} note={passes} />;
  const { value, interval } = ratios.costUsd;
  // A colour claims a difference, so it needs an interval that leaves out 1.
  const tone = interval && (interval[1] < 1 ? 'good' : interval[0] > 1 ? 'bad' : null);
  const note = [formatInterval(ratios.costUsd), passes].filter(Boolean).join(' · ');
  return <Stat label={`Dollars, ${arm}`} value={formatRatio(value)} tone={tone ?? undefined} note={note} />;
}
