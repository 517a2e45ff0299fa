import type { WayOut } from '../../shared/quote.ts';
import type { ReactNode } from 'react';
import type { Session } from '../../shared/api/sessions.ts';
import { askAboutLeaving } from '../../shared/report/leaving.ts';
import { Prose } from '../kit/prose.tsx';
import { useOverview } from './context.tsx';

/** Those that may well make another call. */
export function useOpenSessions(): Session[] {
  const { live, resting } = useOverview();
  return [...live, ...resting];
}

/** For a dialog's text: what the sessions would pay to send their whole history. */
export function PriceOfLeaving({ sessions, way }: { sessions: readonly Session[]; way?: WayOut }): ReactNode {
  return askAboutLeaving(sessions, way).map((line) => (
    <span key={line} className="paragraph">
      <Prose text={line} />
    </span>
  ));
}
