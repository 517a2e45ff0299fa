import { type ReactNode, useState } from 'react';
import { type AdviceReport, adviceApi, formatShare, type UseBreakdown } from '../../shared/api/advice.ts';
import { formatCount, formatTokens, localDay } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { setParameters, useParameter } from '../app/navigation.ts';
import { formatDay } from '../app/time.ts';
import { onFirstClick } from '../kit/clicks.ts';
import { Button, Field, Select } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { nameAmong } from '../sessions/wording.ts';
import { AdviceCard } from './advice-card.tsx';
import { TrialCard } from './trial-card.tsx';

const FIRST_ITEMS = 8;
const PORTION: Column<{ share: number; amount: string }>[] = [
  { header: 'Amount', numeric: true, cell: ({ amount }) => <span className="muted">{amount}</span> },
  { header: 'Share', numeric: true, cell: ({ share }) => formatShare(share) },
];

export function AdvicePage(): ReactNode {
  const project = useParameter('project') || null;
  const query = useQuery(adviceApi.report, { project }, ['advice', 'settings']);
  const folders = query.data?.projects ?? [];
  const options = [
    { value: '', label: 'All projects' },
    ...folders.map((value) => ({ value, label: nameAmong(value, folders) })),
  ];
  const scope = (
    <Select
      label="Project"
      value={project ?? ''}
      options={options}
      onChange={(value) => setParameters({ project: value })}
    />
  );
  return (
    <Page
      title="Advice"
      subtitle="The savings that projection cannot reach, worked out on your own recent work"
      actions={scope}
    >
      <Loaded query={query}>{(report) => <Report report={report} project={project} />}</Loaded>
      <TrialCard />
    </Page>
  );
}

function Report({ report, project }: { report: AdviceReport; project: string | null }): ReactNode {
  const { advice, applied, verdict, basis, breakdown, skipped } = report;
  return (
    <>
      <Notice tone={advice.length > 0 ? 'good' : 'info'} title={verdict}>
        {basis +
          (skipped.length > 0
            ? ` ${formatCount(skipped.length, 'transcript')} could not be read; \`plateau advise\` says why.`
            : '')}
      </Notice>
      {advice.map((piece) => (
        <AdviceCard key={piece.id} advice={piece} project={project} />
      ))}
      {applied.length > 0 && (
        <Card title="Applied" note="What each change has really done" flush>
          {applied.map(({ id, title, at, settingsPath, effect, project: folder }) => (
            <Field
              key={id + settingsPath}
              label={title}
              note={`${effect} Applied on ${formatDay(localDay(at))}, in ${settingsPath}.`}
            >
              <Button
                aria-label={`Undo: ${title}`}
                onClick={onFirstClick(() => act(adviceApi.undo, { id, project: folder }))}
              >
                Undo
              </Button>
            </Field>
          ))}
        </Card>
      )}
      {breakdown.parts.length > 0 && <WhereItGoes {...breakdown} />}
    </>
  );
}

function WhereItGoes({ parts, preamble }: UseBreakdown): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const more = !showsAll && preamble.length > FIRST_ITEMS && (
    <Button onClick={() => setShowsAll(true)}>Show all {formatCount(preamble.length)}</Button>
  );
  const itemColumns: Column<UseBreakdown['preamble'][number]>[] = [
    {
      header: 'Item',
      wide: true,
      cell: ({ kind, name }) => (
        <span className="wrap">
          {kind}: {name}
        </span>
      ),
    },
    { header: 'Tokens', numeric: true, cell: ({ tokens }) => formatTokens(tokens) },
    ...PORTION,
  ];
  return (
    <>
      <Card title="Where it goes" flush>
        <Table
          label="Where it goes"
          columns={[{ header: 'Part', wide: true, cell: ({ label }) => label }, ...PORTION]}
          rows={parts}
          rowKey={({ id }) => id}
        />
      </Card>
      {preamble.length > 0 && (
        <Card
          title="In the preamble"
          note="Every call carries these before the first word of the work."
          actions={more}
          flush
        >
          <Table
            label="In the preamble"
            columns={itemColumns}
            rows={showsAll ? preamble : preamble.slice(0, FIRST_ITEMS)}
            rowKey={({ kind, name }) => kind + name}
          />
        </Card>
      )}
    </>
  );
}
