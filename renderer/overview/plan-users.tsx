import { type ReactNode, useState } from 'react';
import { type PlanUser, planApi } from '../../shared/api/plan.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { formatModel, formatPercent, formatProject } from '../../shared/format.ts';
import { meterTitle, readLast } from '../../shared/meters.ts';
import { formatPoints } from '../../shared/plan.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo, sessionView } from '../app/navigation.ts';
import { Segmented, Select } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { titleOf } from '../sessions/wording.ts';
import { useOverview } from './context.tsx';
import { accountLabel } from './meters.tsx';

export function PlanUsers(): ReactNode {
  const { accounts } = useOverview();
  // It starts at the account in use, and then stays put while others are used.
  const [accountId, setAccountId] = useState(readLast(accounts)?.id);
  const [meterId, setMeterId] = useState('');
  const account = accounts.find(({ id }) => id === accountId) ?? accounts[0];
  const meters = account?.meters ?? [];
  const meter = (meters.find(({ id }) => id === meterId) ?? meters[0])?.id ?? '';
  const users = useQuery(planApi.users, { account: account?.id, meter }, ['calls']).data ?? [];
  const accountOptions = accounts.map((each) => ({ value: each.id, label: accountLabel(each, accounts) }));
  const meterOptions = meters.map((each) => ({ value: each.id, label: meterTitle(each) }));
  const columns: Column<PlanUser>[] = [
    { header: 'Session or subagent', wide: true, cell: (user) => <Who {...user} /> },
    // One unit: a share of the limit, or until its size is learnt a share of what is listed.
    users.some(({ points }) => points !== null)
      ? { header: 'Used', unit: 'of the limit', numeric: true, cell: ({ points }) => formatPoints(points ?? 0) }
      : { header: 'Share', numeric: true, cell: ({ share }) => formatPercent(share) },
  ];
  return (
    <Card
      title="What is using the limit"
      note="Since it last reset. Use that did not go through Plateau is not listed."
      actions={
        <>
          {accounts.length > 1 && (
            <Select label="Account" value={account?.id ?? ''} options={accountOptions} onChange={setAccountId} />
          )}
          <Segmented label="Limit" value={meter} options={meterOptions} onChange={setMeterId} />
        </>
      }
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
