import { type ReactNode, useState } from 'react';
import { type PromptForecast, predictionApi } from '../../shared/api/prediction.ts';
import { formatCount } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { Button } from '../kit/controls.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { RangeBar } from './range-bar.tsx';

const PROMPTS_AT_FIRST = 5;

/** Each prompt's forecast, beside what then happened. Nothing for a session that has none. */
export function SessionForecast({ sessionId }: { sessionId: string }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const prompts = useQuery(predictionApi.session, { sessionId }, ['forecasts']).data?.toReversed() ?? [];
  const [latest] = prompts;
  if (!latest) return null;
  const shown = showsAll ? prompts : prompts.slice(0, PROMPTS_AT_FIRST);
  const showAll = <Button onClick={() => setShowsAll(true)}>Show all {formatCount(prompts.length)}</Button>;
  return (
    <Card title="Forecast" note={headline(latest)} actions={shown.length < prompts.length && showAll} flush>
      <Table label="Forecast and outcome by prompt" columns={columnsFor(shown)} rows={shown} rowKey={(_, row) => row} />
    </Card>
  );
}

function headline({ position, expected, calls, state, revised, checkpoints }: PromptForecast): string {
  const forecast = `Prompt ${formatCount(position)}. About ${formatCount(expected.p50, 'call')} expected: ${checkpoints > 0 ? 'projecting' : 'no checkpoint made'}.`;
  if (state === 'running' && revised !== null) {
    return `${forecast} ${formatCount(calls)} so far; prompts that get this far average ${formatCount(revised)}.`;
  }
  return `${forecast} It took ${formatCount(calls)}.`;
}

function columnsFor(prompts: readonly PromptForecast[]): Column<PromptForecast>[] {
  const most = prompts.reduce((largest, { expected, calls }) => Math.max(largest, expected.p90, calls), 0);
  return [
    { header: 'Prompt', cell: ({ position }) => formatCount(position) },
    { header: 'Expected', cell: ({ expected }) => <Expected {...expected} />, numeric: true },
    { header: 'Calls', cell: ({ calls }) => formatCount(calls), numeric: true },
    {
      header: 'Against the range',
      cell: ({ expected, calls }) => <RangeBar range={expected} mark={calls} most={most} />,
      wide: true,
    },
    { header: 'Checkpoints', cell: ({ checkpoints }) => formatCount(checkpoints), numeric: true },
    { header: 'Outcome', cell: (prompt) => <Outcome {...prompt} /> },
  ];
}

function Expected({ p10, p50, p90 }: PromptForecast['expected']): ReactNode {
  return (
    <>
      {formatCount(p50)}{' '}
      <span className="muted">
        ({formatCount(p10)}–{formatCount(p90)})
      </span>
    </>
  );
}

function Outcome({ state, calls, expected }: PromptForecast): ReactNode {
  if (state === 'running') return <Badge tone="info">Not finished</Badge>;
  if (state === 'interrupted') return <Badge>Interrupted</Badge>;
  if (calls > expected.p90) return <Badge tone="warning">Longer</Badge>;
  return calls < expected.p10 ? <Badge tone="warning">Shorter</Badge> : <Badge tone="good">In range</Badge>;
}
