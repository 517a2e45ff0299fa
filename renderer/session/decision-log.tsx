import { capsApi } from '../../shared/api/caps.ts';
import { useQuery } from '../api/use-query.ts';
import { ScrollText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatMoment, useNow } from '../app/time.ts';
import { Button } from '../kit/controls.tsx';
import { Badge, Empty, type Tone } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Prose } from '../kit/prose.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { type LogEntry, type LogKind, logOf, type NumberedCall } from './timeline.ts';

const KINDS: Record<LogKind, { label: string; tone?: Tone }> = {
  cut: { label: 'Checkpoint', tone: 'good' },
  hold: { label: 'Held' },
  restore: { label: 'Restored', tone: 'info' },
  pass: { label: 'Passed on' },
  refetch: { label: 'Refetch', tone: 'warning' },
  'cache-miss': { label: 'Cache miss', tone: 'warning' },
  capped: { label: 'Capped', tone: 'info' },
  'not-capped': { label: 'Not capped' },
  failure: { label: 'Failed', tone: 'danger' },
};

const STEP = 100;

export function DecisionLog({ sessionId, calls }: { sessionId: string; calls: readonly NumberedCall[] }): ReactNode {
  const turns = useQuery(capsApi.session, { sessionId }, ['calls']).data?.turns ?? [];
  const [shown, setShown] = useState(STEP);
  const now = useNow();
  const entries = logOf(
    calls,
    turns.filter(({ conversationId }) => conversationId === calls[0]?.conversationId),
  );
  const columns: Column<LogEntry>[] = [
    { header: 'Call', numeric: true, cell: ({ from, to }) => (from === to ? from : `${from}–${to}`) },
    { header: 'What', cell: ({ kind }) => <Badge tone={KINDS[kind].tone}>{KINDS[kind].label}</Badge> },
    {
      header: 'Why',
      wide: true,
      cell: ({ text }) => (
        <span className="wrap">
          <Prose text={text} />
        </span>
      ),
    },
    { header: 'When', numeric: true, cell: ({ at }) => <span className="muted">{formatMoment(at, now)}</span> },
  ];
  return (
    <>
      <Card flush>
        {entries.length === 0 ? (
          <Empty icon={ScrollText} title="No decisions yet" />
        ) : (
          <Table
            label="Decisions"
            columns={columns}
            rows={entries.slice(0, shown)}
            rowKey={({ kind, from }) => `${kind} ${from}`}
          />
        )}
      </Card>
      {entries.length > shown && <Button onClick={() => setShown(shown + STEP)}>Show earlier decisions</Button>}
    </>
  );
}
