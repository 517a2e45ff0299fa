import { CapOffer } from './cap-offer.tsx';
import { type ReactNode, useState } from 'react';
import { type CapsView, capsApi } from '../../shared/api/caps.ts';
import { projectsApi } from '../../shared/api/settings.ts';
import { hasCap } from '../../shared/caps.ts';
import { formatProject } from '../../shared/format.ts';
import { TrialCard } from '../advice/trial-card.tsx';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, CopyButton, Field, Select } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { CapFields } from './cap-fields.tsx';
import { CapSavings } from './cap-savings.tsx';

const ALL_PROJECTS = '';

export function CapsSettings(): ReactNode {
  const query = useQuery(capsApi.get, undefined, ['settings', 'trial']);
  return <Loaded query={query}>{(view) => <Caps view={view} />}</Loaded>;
}

function Caps({ view }: { view: CapsView }): ReactNode {
  const [project, setProject] = useState(ALL_PROJECTS);
  const known = useQuery(projectsApi.list, undefined, ['settings']).data ?? [];
  const withOwn = view.projects.map((each) => each.project);
  const folders = [...new Set([...withOwn, ...known.map((each) => each.project), project])].filter(Boolean).sort();
  const isAmbiguous = (folder: string): boolean =>
    folders.some((other) => other !== folder && formatProject(other) === formatProject(folder));
  const options = folders.map((folder) => ({
    value: folder,
    label: `${isAmbiguous(folder) ? folder : formatProject(folder)}${withOwn.includes(folder) ? ' (has its own)' : ''}`,
  }));
  const scope = (
    <Select
      label="Caps for"
      value={project}
      options={[{ value: ALL_PROJECTS, label: 'All projects' }, ...options]}
      onChange={setProject}
    />
  );
  return (
    <>
      <CapOffer />
      <CarrierNotice isAnySet={hasCap(view.user) || view.projects.some(({ caps }) => hasCap(caps))} />
      <Card
        title="Caps"
        note="Ceilings for Claude Code, from the next prompt. In a session, /plateau-uncap lifts them."
        actions={scope}
        flush
      >
        <CapFields view={view} project={project || undefined} />
        {view.notes.length > 0 && <Field label={<span className="muted">{view.notes.join(' ')}</span>} />}
      </Card>
      {view.savings.length > 0 && (
        <Card title="In the last week" flush>
          <CapSavings savings={view.savings} />
        </Card>
      )}
      <TrialCard />
    </>
  );
}

function CarrierNotice({ isAnySet }: { isAnySet: boolean }): ReactNode {
  const carrier = useQuery(capsApi.carrier, undefined, ['connection', 'settings']).data;
  if (!carrier?.explanation || (!isAnySet && carrier.state !== 'blocked')) return null;
  const { state, explanation, ownSettings } = carrier;
  const action =
    state === 'needs-mod' ? (
      <Button variant="primary" onClick={() => act(capsApi.loadMod)}>
        Load the mod
      </Button>
    ) : (
      ownSettings && <CopyButton text={ownSettings} label="Copy these settings" />
    );
  return (
    <>
      <Notice tone="warning" title={isAnySet ? 'The caps do not hold.' : undefined} action={action}>
        {explanation}
      </Notice>
      {ownSettings && (
        <Card>
          <pre>{ownSettings}</pre>
        </Card>
      )}
    </>
  );
}
