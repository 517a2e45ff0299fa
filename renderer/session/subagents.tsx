import type { ReactNode } from 'react';
import type { Conversation } from '../../shared/api/sessions.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { formatModel } from '../../shared/format.ts';
import { hrefTo, sessionView } from '../app/navigation.ts';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { totalsColumns } from '../overview/totals.tsx';
import { titleOf } from '../sessions/wording.ts';

interface SubagentsProps {
  sessionId: string;
  conversations: readonly Conversation[];
}

export function Subagents({ sessionId, conversations }: SubagentsProps): ReactNode {
  const subagents = conversations.filter(({ id }) => id !== MAIN_CONVERSATION);
  if (subagents.length === 0) return null;
  const columns: Column<Conversation>[] = [
    {
      header: 'Task',
      wide: true,
      cell: (each) => (
        <>
          <a className="row-link" href={hrefTo(sessionView(sessionId, 'decisions'), { agent: each.id })}>
            {titleOf(each, 'Subagent')}
          </a>
          <div className="muted small truncate">
            {each.agentType ?? 'Subagent'} · {formatModel(each.model)}
          </div>
        </>
      ),
    },
    ...totalsColumns(subagents),
  ];
  return (
    <Card title="Subagents" note="Each has a context of its own. The session’s totals include them." flush>
      <Table label="Subagents" columns={columns} rows={subagents} rowKey={({ id }) => id} />
    </Card>
  );
}
