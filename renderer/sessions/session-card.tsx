import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { billOf, billsOf, describeCosts, describeWouldSave } from '../../shared/report/bill.ts';
import { formatCount, formatModel, formatProject, formatTokens, isUnpriced } from '../../shared/format.ts';
import { SessionNotices } from './session-notices.tsx';
import { linkTo, sessionView } from '../app/navigation.ts';
import { scaleFor, TwoBars } from '../kit/bars.tsx';
import { describeTokensSaved, savingOf } from '../overview/wording.ts';
import { SessionControls } from './choices.tsx';
import './session-card.css';
import { describeInForce, titleOf } from './wording.ts';

/** Their bars share one scale, so that sessions can be compared by eye. */
export function SessionCards({ sessions }: { sessions: readonly Session[] }): ReactNode {
  const scale = scaleFor(Math.max(0, ...sessions.flatMap((each) => [each.baselineContextTokens, each.contextTokens])));
  return sessions.map((session) => <SessionCard key={session.id} session={session} scale={scale} />);
}

function SessionCard({ session, scale }: { session: Session; scale: number }): ReactNode {
  const project = formatProject(session.project);
  const facts = [
    formatModel(session.model),
    formatCount(session.calls, 'call'),
    describeCosts(billsOf(session)),
    describeTokensSaved(session.savedTokens),
  ];
  // The last call may have run under another strategy than the next will.
  const why = describeInForce(session) + (session.decision ? ` Last call: ${session.decision.detail}` : '');
  return (
    <article className="card session-card" aria-label={`${project}: ${titleOf(session)}`}>
      <a className="session-card-link" draggable={false} {...linkTo(sessionView(session.id))}>
        <div className="row">
          <h2 className="grow truncate" title={session.project ?? undefined}>
            {project}
          </h2>
          <SessionSaving session={session} />
        </div>
        <p className="truncate" title={titleOf(session)}>
          {titleOf(session)}
        </p>
        <p className="muted small numeric">{facts.filter(Boolean).join(' · ')}</p>
      </a>
      <TwoBars
        baseline={session.baselineContextTokens}
        projected={session.contextTokens}
        max={scale}
        format={formatTokens}
      />
      {session.baselineCompacted && (
        <p className="muted small">
          Direct assumes that Claude Code would have compacted sooner. It holds {formatTokens(session.heldTokens)}.
        </p>
      )}
      <SessionNotices session={session} />
      <p className="session-card-why muted small" title={why}>
        {why}
      </p>
      <footer>
        <SessionControls session={session} />
      </footer>
    </article>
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
    <strong className={`numeric ${tone ?? 'muted'}`}>
      {word} {lead}
      {unit && ` ${unit}`}
    </strong>
  );
}
