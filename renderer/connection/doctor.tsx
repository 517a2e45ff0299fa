import { useMutation } from '@tanstack/react-query';
import { Stethoscope } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Check, connectionApi } from '../../shared/api/connection.ts';
import { CLIENT_NAMES, type ClientId } from '../../shared/clients.ts';
import { client } from '../api/link.ts';
import { Button, Field } from '../kit/controls.tsx';
import { Badge, type Tone } from '../kit/feedback.tsx';
import { Card } from '../kit/layout.tsx';
import { Prose } from '../kit/prose.tsx';

const CHECK_NAMES: Record<Check['id'], string> = {
  port: 'Port',
  settings: 'Settings',
  overrides: 'Overrides',
  hook: 'Hook',
  upstream: 'Upstream',
  database: 'Database',
  client: 'Version',
  mod: 'Mod',
};

const VERDICTS: Record<Check['status'], { label: string; tone: Tone }> = {
  ok: { label: 'OK', tone: 'good' },
  warning: { label: 'Warning', tone: 'warning' },
  failed: { label: 'Failed', tone: 'danger' },
};

/** It runs only when asked, because one check contacts the upstream. */
export function Doctor(): ReactNode {
  const doctor = useMutation({ mutationFn: () => client.call(connectionApi.doctor) });
  const isOfSeveral = new Set(doctor.data?.checks.map((check) => check.client)).size > 1;
  const nameOf = (of: ClientId, id: Check['id']): string =>
    isOfSeveral ? `${CLIENT_NAMES[of].name}: ${CHECK_NAMES[id].toLowerCase()}` : CHECK_NAMES[id];
  const run = (
    <Button icon={Stethoscope} disabled={doctor.isPending} onClick={() => doctor.mutate()}>
      {doctor.isPending ? 'Checking…' : 'Run checks'}
    </Button>
  );
  return (
    <Card flush>
      <Field label="Doctor" note="Checks each link from your agent to the API, and gives a fix for what is wrong.">
        {run}
      </Field>
      <div aria-live="polite">
        {doctor.error && (
          <Field
            label={
              <span className="bad">
                <Prose text={doctor.error.message} />
              </span>
            }
          />
        )}
        {doctor.data?.checks.map(({ client: of, id, status, finding, fix }, index) => (
          <Field
            key={`${id} ${index}`}
            label={
              <>
                <strong>{nameOf(of, id)}.</strong> <Prose text={finding} />
              </>
            }
            note={fix && <Prose text={`Fix: ${fix}`} />}
          >
            <Badge tone={VERDICTS[status].tone}>{VERDICTS[status].label}</Badge>
          </Field>
        ))}
      </div>
    </Card>
  );
}
