import type { ReactNode } from 'react';
import { capsApi } from '../../shared/api/caps.ts';
import type { Session } from '../../shared/api/sessions.ts';
import type { Lift } from '../../shared/caps.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo } from '../app/navigation.ts';
import { Field, type Option, Select } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { CapSavings } from './cap-savings.tsx';

const LIFT_OPTIONS: Option<Lift | ''>[] = [
  { value: '', label: 'In force' },
  { value: 'next-prompt', label: 'Lifted for the next prompt' },
  { value: 'session', label: 'Lifted for this session' },
];

/** Nothing where no cap is set for the session, and none has lowered a turn of it. */
export function SessionCaps({ session: { id: sessionId, live } }: { session: Session }): ReactNode {
  const caps = useQuery(capsApi.session, { sessionId }, ['calls', 'settings']).data;
  const inForce = live && caps?.inForce;
  if (!caps || (!inForce && caps.savings.length === 0)) return null;
  const note = (
    <>
      Decisions lists each turn that they changed. They are set in <a href={hrefTo('/settings/caps')}>Settings</a>.
    </>
  );
  return (
    <Card title="Caps" note={note} flush>
      {inForce && (
        <Field
          label={inForce.charAt(0).toUpperCase() + inForce.slice(1)}
          note={!caps.hasMod && 'They do not hold here: this session runs without the mod. Resume it to load the mod.'}
        >
          {caps.hasMod && (
            <Select
              label="Caps in this session"
              value={caps.lift ?? ''}
              options={LIFT_OPTIONS}
              onChange={(lift) => act(capsApi.lift, { sessionId, lift: lift || null })}
            />
          )}
        </Field>
      )}
      <CapSavings savings={caps.savings} />
    </Card>
  );
}
