import { DEFAULT_CLIENT } from '../../shared/clients.ts';
import { LEVEL_DESCRIPTIONS } from '../../shared/levels.ts';
import type { ReactNode } from 'react';
import { type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { STRATEGY_DESCRIPTIONS } from '../../shared/strategies.ts';
import { act } from '../api/act.ts';
import { hrefTo } from '../app/navigation.ts';
import { Field } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { LevelSelect, SessionControls } from '../sessions/choices.tsx';
import { describeLevel } from '../sessions/level-figures.ts';
import { describeInForce, LEVEL_NAMES } from '../sessions/wording.ts';

export function Steering({ session }: { session: Session }): ReactNode {
  const { id: sessionId, inForce, choice } = session;
  const note = (
    <>
      {describeInForce(session)} {STRATEGY_DESCRIPTIONS[inForce.strategy]}. Choices for a project, and the default, are
      in <a href={hrefTo('/settings')}>Settings</a>.
    </>
  );
  // The levels were measured on one client's sessions, and those figures do not carry over to another's.
  const levelNote =
    session.client === DEFAULT_CLIENT
      ? describeLevel(inForce.level, session.currency)
      : LEVEL_DESCRIPTIONS[inForce.level];
  return (
    <Card title="Strategy" note={note} flush>
      <Field label={<SessionControls session={session} />} />
      {inForce.strategy === 'auto' && (
        <Field label={`Level: ${LEVEL_NAMES[inForce.level]}`} note={levelNote}>
          <LevelSelect
            label="Level in this session"
            value={choice.level}
            inheritLabel={`Default (${LEVEL_NAMES[session.inherited.level]})`}
            onChange={(level) => act(sessionsApi.choose, { sessionId, level })}
          />
        </Field>
      )}
    </Card>
  );
}
