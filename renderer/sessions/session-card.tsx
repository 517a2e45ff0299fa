import { Badge } from '../kit/feedback.tsx';
import { CLIENT_NAMES } from '../../shared/clients.ts';
import { useHasSeveralClients } from '../overview/context.tsx';
import { CacheLeft } from './cache.tsx';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { billOf, describeWouldSave } from '../../shared/report/bill.ts';
import { formatCount, formatModel, formatProject, formatTokens, isUnpriced } from '../../shared/format.ts';
import { SessionNotices } from './session-notices.tsx';
import { linkTo, sessionView } from '../app/navigation.ts';
import { scaleOfSessions, TwoBars } from '../kit/bars.tsx';
import { describeTokensSaved, savingOf } from '../overview/wording.ts';
import { SessionControls } from './choices.tsx';
import './session-card.css';
import { titleOf } from './wording.ts';

export function SessionCards({ sessions }: { sessions: readonly Session[] }): ReactNode {
  const scale = scaleOfSessions(sessions);
  return sessions.map((session) => <SessionCard key={session.id} session={session} scale={scale} />);
}

interface CardProps {
  session: Session;
  /** The tokens of a full bar. */
  scale: number;
}

function SessionCard({ session, scale }: CardProps): ReactNode {
  const project = formatProject(session.project);
  return (
    <article className="card session-card" aria-label={`${project}: ${titleOf(session)}`}>
      <a className="session-card-link" draggable={false} {...linkTo(sessionView(session.id))}>
        <div className="row">
          <h2 className="grow truncate" title={session.project ?? undefined}>
            {project} {useHasSeveralClients() && <Badge>{CLIENT_NAMES[session.client].shortName}</Badge>}
          </h2>
          <SessionSaving session={session} />
        </div>
        <p className="truncate" title={titleOf(session)}>
          {titleOf(session)}
        </p>
      </a>
      <SessionDetails session={session} scale={scale}>
        <span>{describeTokensSaved(session.savedTokens)}</span>
        <CacheLeft session={session} />
      </SessionDetails>
      <footer>
        <SessionControls session={session} />
      </footer>
    </article>
  );
}

/** What a card shows, and a row of the popover once it is opened. The children are further facts. */
export function SessionDetails({ session, scale, children }: CardProps & { children?: ReactNode }): ReactNode {
  const { name } = CLIENT_NAMES[session.client];
  return (
    <>
      <p className="facts muted small numeric">
        <span>{formatModel(session.model)}</span>
        <span>{formatCount(session.calls, 'call')}</span>
        {children}
      </p>
      <TwoBars
        baseline={session.baselineContextTokens}
        projected={session.contextTokens}
        max={scale}
        format={formatTokens}
      />
      {session.baselineCompacted && (
        <p className="muted small">
          Direct assumes that {name} would have compacted sooner. It holds {formatTokens(session.heldTokens)}.
        </p>
      )}
      <SessionNotices session={session} />
    </>
  );
}

function SessionSaving({ session }: { session: Session }): ReactNode {
  if (isUnpriced(session)) return null;
  const bill = billOf(session);
  const { word, lead, unit, tone } = savingOf(bill);
  if (session.inForce.strategy === 'observe' && tone === undefined) {
    return <span className="muted numeric">Auto {describeWouldSave(bill)}</span>;
  }
  return (
    <span className="muted">
      <strong className={`numeric ${tone ?? ''}`}>
        {word} {lead}
      </strong>{' '}
      <span className="small">{unit}</span>
    </span>
  );
}
