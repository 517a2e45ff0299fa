import { Disclosure } from '../kit/disclosure.tsx';
import type { ReactNode } from 'react';
import { formatAgo, formatProject } from '../../shared/format.ts';
import { describeResume } from '../../shared/report/leaving.ts';
import { linkTo, sessionView } from '../app/navigation.ts';
import { useNow } from '../app/time.ts';
import { Field } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { useOverview } from '../overview/context.tsx';
import { titleOf } from './wording.ts';

/** What going back to a large session will cost, before the user does. */
export function RestingSessions({ folded = false }: { folded?: boolean }): ReactNode {
  const now = useNow();
  const sessions = useOverview().resting.filter((session) => describeResume(session, now));
  if (sessions.length === 0) return null;
  const rows = sessions.map((session) => (
    <Field
      key={session.id}
      label={<a {...linkTo(sessionView(session.id))}>{titleOf(session).slice(0, 80)}</a>}
      note={`${formatProject(session.project)}, ${formatAgo(session.lastAt, now)}. ${describeResume(session, now)}`}
    />
  ));
  return folded ? (
    <Disclosure label={`If you go back to ${sessions.length === 1 ? 'an earlier session' : 'earlier sessions'}`}>
      {rows}
    </Disclosure>
  ) : (
    <Card title="If you go back" flush>
      {rows}
    </Card>
  );
}
