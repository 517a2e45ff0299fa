import { type ReactNode, useEffect, useRef } from 'react';
import { type AnalysisStatus, analysisApi, type FiguresSoFar } from '../../shared/api/analysis.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { CLIENT_NAMES, type ClientId } from '../../shared/clients.ts';
import { formatCount, formatPercent, formatUsd } from '../../shared/format.ts';
import { billUnder, lacksPrice } from '../../shared/report/bill.ts';
import { overSpan } from '../../shared/report/columns.ts';
import { byClient } from '../../shared/report/past-work.ts';
import type { WayIn } from '../../shared/ways-in.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo } from '../app/navigation.ts';
import { TwoBars } from '../kit/bars.tsx';
import { Button, LinkButton } from '../kit/controls.tsx';
import { Progress } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { useOverview } from '../overview/context.tsx';
import { savingOf } from '../overview/wording.ts';

const TITLE = 'On your past sessions';
const HOW = 'An estimate, from the transcripts on this computer. Nothing is sent anywhere.';

function figuresIn({ run, report }: AnalysisStatus): FiguresSoFar[] {
  if (run.state === 'running') return run.progress.soFar ?? [];
  return report ? byClient(report.analysis).map((part) => ({ ...part, sessions: part.sessions.length })) : [];
}

/** What Plateau would have saved this user, by the way in that they are about to choose. It grows as it is worked out. */
export function OwnFigure({ ways }: { ways: Partial<Record<ClientId, WayIn>> }): ReactNode {
  const { demo } = useOverview().status;
  const status = useQuery(analysisApi.status, undefined, ['analysis', 'settings']).data;
  const isNew = useQuery(settingsApi.get, undefined, []).data?.onboarded === false;
  const start = (): void => act(analysisApi.start, {});
  // By itself only on the first run, so that a report that the user has deleted does not come back unasked.
  const isDue = isNew && !demo && status?.run.state === 'idle' && !status.report;
  const hasStarted = useRef(false);
  useEffect(() => {
    if (isDue && !hasStarted.current) start();
    hasStarted.current ||= isDue;
  }, [isDue]);
  if (!status) return null;

  const { run, report } = status;
  const figures = figuresIn(status);
  if (run.state !== 'running' && !report) {
    const action =
      run.state === 'failed' ? (
        <LinkButton href={hrefTo('/analysis')}>Choose a folder</LinkButton>
      ) : (
        <Button onClick={start}>Work it out</Button>
      );
    return (
      <Card title={TITLE} actions={action}>
        <p className="muted">
          {run.state === 'failed'
            ? `There is no figure to show yet. ${run.message.split('\n')[0]}`
            : 'Plateau can tell what it would have saved you, from the transcripts on this computer.'}
        </p>
      </Card>
    );
  }
  const details = run.state !== 'running' && <LinkButton href={hrefTo('/analysis')}>See the details</LinkButton>;
  return (
    <Card title={TITLE} note={HOW} actions={details}>
      {figures.map((each) => (
        <Figure key={each.client} figures={each} via={ways[each.client] ?? 'proxy'} />
      ))}
      {run.state === 'running' && (
        <div className="row">
          <div className="grow">
            <Progress label="Transcripts read" value={run.progress.share} />
          </div>
          <span className="muted small numeric">
            {run.progress.totalFiles > 0
              ? `So far: ${formatCount(run.progress.files)} of ${formatCount(run.progress.totalFiles, 'file')}`
              : 'Looking for transcripts'}
          </span>
        </div>
      )}
    </Card>
  );
}

function Figure({ figures, via }: { figures: FiguresSoFar; via: WayIn }): ReactNode {
  const { client, takesMod, sessions, total } = figures;
  const bill = overSpan(billUnder(via === 'mod' && takesMod ? 'mod' : 'auto', total, figures), 'days');
  const { word, lead, unit, tone } = savingOf(bill);
  const which = formatCount(sessions, `${CLIENT_NAMES[client].name} session`);
  if (lacksPrice(bill)) return <p className="muted">Plateau knows no price for the models of your {which}.</p>;
  const format = (amount: number): string =>
    bill.currency === 'list' ? formatUsd(amount) : formatPercent(amount / bill.baseline);
  return (
    <div className="welcome-figure">
      <div>
        <div>
          <span className={`stat-value ${tone ?? ''}`}>{lead}</span>
          {unit && ` ${unit}`} would have been {word.toLowerCase()}
        </div>
        <div className="muted small">
          On {which}
          {takesMod && `, through the ${via}`}
        </div>
      </div>
      <TwoBars
        baseline={bill.baseline}
        projected={bill.cost}
        max={Math.max(bill.baseline, bill.cost)}
        format={format}
      />
    </div>
  );
}
