import { type ReactNode, useState } from 'react';
import { type PlanUser, planApi } from '../../shared/api/plan.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { formatModel, formatPercent, formatProject } from '../../shared/format.ts';
import { METER_NAMES, METERS, type MeterName } from '../../shared/report/pace.ts';
import { formatPoints } from '../../shared/plan.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo, sessionView } from '../app/navigation.ts';
import { Segmented } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { titleOf } from '../sessions/wording.ts';
import { useOverview } from './context.tsx';

const METER_OPTIONS = METER_NAMES.map((value) => ({ value, label: METERS[value].label }));

export function PlanUsers(): ReactNode {
  const [meter, setMeter] = useState<MeterName>('fiveHour');
  const limit = useOverview().today.plan[meter === 'fiveHour' ? 'fiveHourLimit' : 'weeklyLimit'];
  const users = useQuery(planApi.users, { meter }, ['calls']).data ?? [];
  const columns: Column<PlanUser>[] = [
    { header: 'Session or subagent', wide: true, cell: (user) => <Who {...user} /> },
    ...(limit
      ? [{ header: 'Of the limit', numeric: true, cell: ({ use }: PlanUser) => formatPoints(use, limit) }]
      : []),
    { header: 'Share', numeric: true, cell: ({ share }) => formatPercent(share) },
  ];
  return (
    <Card
      title="What is using the limit"
      note="Since it last reset. Use that did not go through Plateau is not listed."
      actions={<Segmented label="Limit" value={meter} options={METER_OPTIONS} onChange={setMeter} />}
      flush
    >
      <Table
        label="What is using the limit"
        columns={columns}
        rows={users}
        rowKey={(user) => user.sessionId + user.conversationId}
      />
    </Card>
  );
}

function Who(user: PlanUser): ReactNode {
  const isMain = user.conversationId === MAIN_CONVERSATION;
  return (
    <>
      <a className="row-link" href={hrefTo(sessionView(user.sessionId), { agent: isMain ? '' : user.conversationId })}>
        {titleOf(user)}
      </a>
      <div className="muted small truncate">
        {[formatProject(user.project), !isMain && (user.agentType ?? 'Subagent'), formatModel(user.model)]
          .filter(Boolean)
          .join(' · ')}
      </div>
    </>
  );
}
