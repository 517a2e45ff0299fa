import { ArrowUpRight } from 'lucide-react';
import { type MouseEvent, type ReactNode, useId, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Session } from '../../shared/api/sessions.ts';
import { CLIENT_NAMES } from '../../shared/clients.ts';
import { formatProject, formatTokens } from '../../shared/format.ts';
import { type Bill, billOf, billsOf, describeCosts, describeWouldSave } from '../../shared/report/bill.ts';
import { heldSize } from '../../shared/report/leaving.ts';
import { linkTo, sessionView } from '../app/navigation.ts';
import { scaleOfSessions, SmallBars } from '../kit/bars.tsx';
import { onFirstClick } from '../kit/clicks.ts';
import { LinkButton } from '../kit/controls.tsx';
import { useHasSeveralClients } from '../overview/context.tsx';
import { savingOf } from '../overview/wording.ts';
import { CacheLeft } from '../sessions/cache.tsx';
import { ProjectionSwitch, SessionStrategy } from '../sessions/choices.tsx';
import { SessionDetails } from '../sessions/session-card.tsx';
import { pendingResend, STRATEGY_NAMES, titleOf } from '../sessions/wording.ts';
import { savingColumn, shortTask } from './row-words.ts';
import './session-rows.css';

/** What is running? A session that is alone has room to start open. */
export function SessionRows({ sessions }: { sessions: readonly Session[] }): ReactNode {
  const [opened, setOpened] = useState<Record<string, boolean>>({});
  const isOpen = ({ id }: Session): boolean => opened[id] ?? sessions.length === 1;
  const saving = savingColumn(sessions);
  const scale = scaleOfSessions(sessions);
  return (
    <section className="session-rows" aria-label="Live sessions">
      <header className="row muted small">
        <h2 className="grow">{sessions.length} live</h2>
        <span>{saving.title}</span>
      </header>
      {sessions.map((session) => (
        <SessionRow
          key={session.id}
          session={session}
          shownTask={shortTask(titleOf(session), sessions.length)}
          bill={saving.billOf(session)}
          scale={scale}
          isOpen={isOpen(session)}
          onToggle={() => setOpened({ ...opened, [session.id]: !isOpen(session) })}
        />
      ))}
    </section>
  );
}

interface RowProps {
  session: Session;
  shownTask: string;
  bill: Bill;
  scale: number;
  isOpen: boolean;
  onToggle: () => void;
}

function SessionRow({ session, shownTask, bill, scale, isOpen, onToggle }: RowProps): ReactNode {
  const detailsId = useId();
  const [project, task] = [formatProject(session.project), titleOf(session)];
  const { word, lead, tone } = savingOf(bill);
  const toggle = ({ currentTarget }: MouseEvent): void => {
    flushSync(onToggle);
    // A row near the bottom would open out of sight.
    currentTarget.closest('article')?.scrollIntoView({ block: 'nearest' });
  };
  return (
    <article className="session-row" aria-label={`${project}: ${task}`}>
      <div className="row">
        <button type="button" aria-expanded={isOpen} aria-controls={detailsId} onClick={onFirstClick(toggle)}>
          <span className="session-row-name truncate">
            <strong className="truncate">{project}</strong> <span className="muted truncate">{shownTask}</span>
          </span>
          <strong className={`session-row-saved numeric ${tone ?? 'muted'}`}>
            {word === 'Lost' ? `−${lead}` : lead}
          </strong>
          <RowState session={session} bill={bill} scale={scale} />
          <span className="session-row-saved muted small numeric">{formatTokens(session.savedTokens)} tokens</span>
        </button>
        <ProjectionSwitch session={session} small />
      </div>
      <div id={detailsId} hidden={!isOpen}>
        {isOpen && <RowDetails session={session} scale={scale} />}
      </div>
    </article>
  );
}

function RowState({ session, bill, scale }: Pick<RowProps, 'session' | 'bill' | 'scale'>): ReactNode {
  const { inForce, client } = session;
  const namesClient = useHasSeveralClients();
  return (
    <span className="session-row-state muted small">
      <SmallBars baseline={session.baselineContextTokens} projected={session.contextTokens} max={scale} />
      <span className="facts truncate">
        {namesClient && <span>{CLIENT_NAMES[client].shortName}</span>}
        <span>{inForce.source === 'paused' ? 'Paused' : STRATEGY_NAMES[inForce.strategy]}</span>
        <NextStep session={session} bill={bill} />
      </span>
    </span>
  );
}

/** A warning where there is something to do, which the opened row explains. Otherwise the cache's time. */
function NextStep({ session, bill }: Pick<RowProps, 'session' | 'bill'>): ReactNode {
  if (session.failure) return <span className="bad">call failed</span>;
  if (pendingResend(session)) return <span className="warned">will resend all</span>;
  if (heldSize(session) !== 'fits') return <span className="warned">needs /compact</span>;
  return <CacheLeft session={session} pricedIn={bill.limits} />;
}

function RowDetails({ session, scale }: Pick<RowProps, 'session' | 'scale'>): ReactNode {
  const [task, cost] = [titleOf(session), describeCosts(billsOf(session))];
  return (
    <div className="session-row-details">
      <p className="session-row-task">{task}</p>
      <SessionDetails session={session} scale={scale}>
        {cost && <span>{session.currency === 'plan' ? `used ${cost}` : cost}</span>}
      </SessionDetails>
      {session.inForce.strategy === 'observe' && (
        <p className="muted small">Auto {describeWouldSave(billOf(session))}.</p>
      )}
      <div className="row">
        <SessionStrategy session={session} />
        <span className="grow" />
        <LinkButton icon={ArrowUpRight} {...linkTo(sessionView(session.id))}>
          Open session
        </LinkButton>
      </div>
    </div>
  );
}
