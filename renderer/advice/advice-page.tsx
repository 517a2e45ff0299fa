import { type ReactNode } from 'react';
import { type AdviceReport, adviceApi } from '../../shared/api/advice.ts';
import { CLIENT_NAMES, clientIdSchema } from '../../shared/clients.ts';
import { formatCount, localDay } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { setParameters, useParameter } from '../app/navigation.ts';
import { formatDay } from '../app/time.ts';
import { onFirstClick } from '../kit/clicks.ts';
import { Button, Field, Select } from '../kit/controls.tsx';
import { Method } from '../kit/disclosure.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { nameAmong } from '../sessions/wording.ts';
import { AdviceCard } from './advice-card.tsx';
import { CacheBreaks } from './cache-breaks.tsx';
import { CapsCard } from './caps-card.tsx';
import { TrialCard } from './trial-card.tsx';
import { Costliest, Preamble, WhereItGoes } from './where-it-goes.tsx';
import './advice.css';

export function AdvicePage(): ReactNode {
  const project = useParameter('project') || null;
  const client = clientIdSchema.safeParse(useParameter('client')).data;
  const query = useQuery(adviceApi.report, { project, client }, ['advice', 'settings']);
  const folders = query.data?.projects ?? [];
  const options = [
    { value: '', label: 'All projects' },
    ...folders.map((value) => ({ value, label: nameAmong(value, folders) })),
  ];
  const clients = (query.data?.clients ?? []).map((value) => ({ value, label: CLIENT_NAMES[value].name }));
  const scope = (
    <>
      {query.data && clients.length > 1 && (
        <Select
          label="Client"
          value={client ?? query.data.client}
          options={clients}
          onChange={(value) => setParameters({ client: value })}
        />
      )}
      <Select
        label="Project"
        value={project ?? ''}
        options={options}
        onChange={(value) => setParameters({ project: value, client: client ?? '' })}
      />
    </>
  );
  return (
    <Page title="Advice" actions={scope}>
      <Loaded query={query}>{(report) => <Report report={report} project={project} />}</Loaded>
      <TrialCard />
    </Page>
  );
}

function Report({ report, project }: { report: AdviceReport; project: string | null }): ReactNode {
  const { advice, applied, verdict, basis, skipped } = report;
  return (
    <>
      <div className="stack tight">
        <p className="advice-verdict">{verdict}</p>
        <Method>
          <p>{basis}</p>
          <p>Each saving is a share of that use, priced on the very calls that the change would have moved.</p>
        </Method>
      </div>
      {skipped.length > 0 && (
        <Notice tone="warning">
          {`${formatCount(skipped.length, 'transcript')} could not be read; \`plateau advise\` says why.`}
        </Notice>
      )}
      {advice.map((piece) => (
        <AdviceCard key={piece.id} advice={piece} project={project} />
      ))}
      {report.caps.length > 0 && <CapsCard report={report} project={project} />}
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
      <WhereItGoes report={report} />
      <CacheBreaks report={report} />
      <Costliest report={report} />
      <Preamble report={report} />
    </>
  );
}
