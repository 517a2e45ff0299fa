import type { ReactNode } from 'react';
import {
  type AdviceReport,
  type BreakGroup,
  type CacheBreak,
  describeBreaks,
  formatShare,
} from '../../shared/api/advice.ts';
import { formatCount, formatProject, formatTokens } from '../../shared/format.ts';
import { hrefTo, sessionView } from '../app/navigation.ts';
import { formatMoment, useNow } from '../app/time.ts';
import { Disclosure } from '../kit/disclosure.tsx';
import { Card } from '../kit/layout.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { portionColumns, type Unit, useFirstRows } from './portions.tsx';

export function CacheBreaks({ report }: { report: AdviceReport }): ReactNode {
  const { cacheBreaks, calls } = report;
  if (calls === 0) return null;
  return (
    <Card title="What broke the cache" note={describeBreaks(cacheBreaks)}>
      <div>
        {cacheBreaks.map((group, index) => (
          <Cause key={group.cause} group={group} unit={report} isOpen={index === 0} />
        ))}
      </div>
    </Card>
  );
}

function Cause({ group, unit, isOpen }: { group: BreakGroup; unit: Unit; isOpen: boolean }): ReactNode {
  const { label, fix, share, breaks } = group;
  const now = useNow();
  const [rows, more] = useFirstRows(breaks);
  const columns: Column<CacheBreak>[] = [
    { header: 'When', cell: ({ at }) => formatMoment(at, now) },
    { header: 'Session', wide: true, cell: (row) => <SessionOf {...row} /> },
    { header: 'Tokens', numeric: true, cell: ({ tokens }) => formatTokens(tokens) },
    ...portionColumns(unit),
  ];
  return (
    <Disclosure label={label} aside={`${formatCount(breaks.length, 'break')}, ${formatShare(share)}`} open={isOpen}>
      <div className="break-cause">
        <p>{fix}</p>
        <Table label={label} columns={columns} rows={rows} rowKey={(_, index) => index} />
        {more && <div>{more}</div>}
      </div>
    </Disclosure>
  );
}

function SessionOf({ sessionId, project, inLedger, inSubagent, detail }: CacheBreak): ReactNode {
  const name = `${formatProject(project)}, ${sessionId.slice(0, 8)}${inSubagent ? ', subagent' : ''}`;
  return (
    <span className="wrap">
      {inLedger ? <a href={hrefTo(sessionView(sessionId))}>{name}</a> : <span title={sessionId}>{name}</span>}
      {detail && <span className="muted">: {detail}</span>}
    </span>
  );
}
