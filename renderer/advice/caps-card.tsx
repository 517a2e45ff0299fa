import type { ReactNode } from 'react';
import { type AdviceReport, formatShareRange } from '../../shared/api/advice.ts';
import { capsApi } from '../../shared/api/caps.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo } from '../app/navigation.ts';
import { onFirstClick } from '../kit/clicks.ts';
import { Button, Field, LinkButton } from '../kit/controls.tsx';
import { Method } from '../kit/disclosure.tsx';
import { Badge } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';

/** A cap is set from here only where the mod is loaded. Otherwise the settings say what it takes. */
export function CapsCard({ report, project }: { report: AdviceReport; project: string | null }): ReactNode {
  const isLoaded = useQuery(capsApi.carrier, undefined, ['connection']).data?.state === 'loaded';
  const { caps, capsAssume, advice } = report;
  const settings = <LinkButton href={hrefTo('/settings/caps')}>{isLoaded ? 'All caps' : 'Set up caps'}</LinkButton>;
  return (
    <Card title="Caps" note="A cap can hold always, or only while a limit is running out." actions={settings} flush>
      {caps.map(({ name, value, title, savedRange, evidence }) => (
        <Field key={name} label={title} note={evidence}>
          <Badge tone="good">Saves {formatShareRange(savedRange)}</Badge>
          {isLoaded && (
            <Button
              aria-label={`Set: ${title}`}
              onClick={onFirstClick(() => act(capsApi.set, { project: project ?? undefined, [name]: value }))}
            >
              Set
            </Button>
          )}
        </Field>
      ))}
      <div className="card-body">
        <Method label="What this assumes">
          <p>{capsAssume}</p>
          {advice.length > 0 && <p>These savings may overlap with those of the changes above.</p>}
        </Method>
      </div>
    </Card>
  );
}
