import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import { useLink } from '../api/link.ts';
import { linkTo } from '../app/navigation.ts';
import { LinkButton } from '../kit/controls.tsx';
import { Notice } from '../kit/feedback.tsx';
import { commandLine } from '../app/command-line.ts';
import { describePause } from '../sessions/wording.ts';
import { useOverview } from './context.tsx';
import { useOpenSessions } from './leaving.tsx';

export function DemoNotice(): ReactNode {
  const { demo } = useOverview().status;
  return demo && <Notice title="Demo.">Sample sessions against a mock API. Nothing is billed.</Notice>;
}

/** What holds for every figure on screen: whether it is current, and being stored. */
export function ServiceAlerts(): ReactNode {
  const { status } = useOverview();
  const offline = useLink((link) => link.state === 'offline');
  return (
    <>
      {offline && (
        <Notice tone="warning" title="Plateau is not answering.">
          These figures may be out of date. Open the app, or run <code>{commandLine(status, 'open')}</code>. This page
          then catches up by itself.
        </Notice>
      )}
      {status.trouble && <Notice tone="danger">{status.trouble}</Notice>}
    </>
  );
}

/** What the user may want to act on. */
export function ActionAlerts(): ReactNode {
  const { paused, incidents, unpricedModels, status } = useOverview();
  const sessions = useOpenSessions();
  // Trouble that lasts already has its own alert.
  const latest = incidents.find(({ message }) => message !== status.trouble);
  return (
    <>
      {paused && <Notice title="Paused.">{describePause(sessions)}</Notice>}
      {latest && (
        <Notice
          tone="warning"
          title={`${formatCount(incidents.length, 'incident')}.`}
          action={<LinkButton {...linkTo('/incidents')}>Review</LinkButton>}
        >
          {latest.message}
        </Notice>
      )}
      {unpricedModels.length > 0 && (
        <Notice tone="warning" action={<LinkButton {...linkTo('/settings/prices')}>Add a price</LinkButton>}>
          Dollars leave out {unpricedModels.length === 1 ? unpricedModels[0] : `${unpricedModels.length} models`}, for
          which no price is known.
        </Notice>
      )}
    </>
  );
}
