import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { incidentsApi, type StoredIncident } from '../../shared/api/overview.ts';
import { formatCount } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo, sessionView } from '../app/navigation.ts';
import { formatMoment, useNow } from '../app/time.ts';
import { Button, Field, LinkButton } from '../kit/controls.tsx';
import { Badge, Empty } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { Prose } from '../kit/prose.tsx';

const KIND_NAMES: Record<StoredIncident['kind'], string> = {
  'internal-error': 'Fault in Plateau',
  'checkpoint-refused': 'Checkpoint refused',
  'checkpoint-lost': 'Checkpoints lost',
  'thinking-refused': 'Thinking refused',
  storage: 'Storage',
  upstream: 'Upstream',
  limit: 'Limit reached',
  mod: 'Mod',
};

export function IncidentsPage(): ReactNode {
  const query = useQuery(incidentsApi.list, undefined, ['incidents']);
  const now = useNow();
  const dismissAll = query.data?.some(({ dismissed }) => !dismissed) && (
    <Button onClick={() => act(incidentsApi.dismiss, {})}>Dismiss all</Button>
  );
  return (
    <Page title="Incidents" subtitle="What went wrong, and what you can do about it" actions={dismissAll}>
      <Loaded query={query}>
        {(incidents) => (
          <Card flush>
            {incidents.length === 0 && (
              <Empty icon={ShieldCheck} title="Nothing has gone wrong">
                A refused checkpoint, an unreachable API or trouble with storage would be listed here.
              </Empty>
            )}
            {incidents.map((incident) => (
              <IncidentRow key={incident.id} incident={incident} now={now} />
            ))}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

function IncidentRow({ incident, now }: { incident: StoredIncident; now: number }): ReactNode {
  const { id, kind, message, at, count, dismissed, cleared, sessionId } = incident;
  const since = kind === 'mod' ? 'a checkpoint has worked since' : 'calls are getting through again';
  const label = (
    <>
      <p className="row">
        <Badge tone={dismissed ? undefined : 'warning'}>{KIND_NAMES[kind]}</Badge>
        <span className="muted small">
          {formatMoment(at, now)}
          {count > 1 && ` · ${formatCount(count, 'time')}`}
          {dismissed && (cleared ? ` · over: ${since}` : ' · dismissed')}
        </span>
      </p>
      <p>
        <Prose text={message} />
      </p>
    </>
  );
  return (
    <Field label={<div className="stack tight">{label}</div>}>
      {sessionId && <LinkButton href={hrefTo(sessionView(sessionId))}>Show session</LinkButton>}
      {!dismissed && <Button onClick={() => act(incidentsApi.dismiss, { id })}>Dismiss</Button>}
    </Field>
  );
}
