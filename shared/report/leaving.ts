// Behind Plateau the client keeps its whole history. These say what sending that again would cost.
import type { Session } from '../api/sessions.ts';
import { billOf, describeAmount } from './bill.ts';
import { formatProject, formatTokens } from '../format.ts';

export const CHEAP_WAY_OUT = 'To avoid that, use `/compact` or `/clear` there first.';

/** Shares of what the API takes: from the first a user is warned, and past the second the history is not sent. */
const WINDOW_SHARE = { near: 0.65, past: 0.88 };

/** What the next call would add, in the session's currency. Null where its model has no price. */
export function restoreCostOf(session: Session): number | null {
  return session.currency === 'plan' ? session.restoreUse : session.restoreUsd;
}

export function describeRestoreCost(session: Session, cost = restoreCostOf(session)): string | undefined {
  return cost ? describeAmount(cost, billOf(session)) : undefined;
}

export function isProjected(session: Session): boolean {
  return session.restoreUsd !== 0 && session.heldTokens > session.contextTokens;
}

/** How the held history stands to the most that the API takes. */
export function heldSize(session: Session): 'fits' | 'near-limit' | 'too-large' {
  if (!isProjected(session)) return 'fits';
  const share = session.heldTokens / (session.windowTokens ?? Infinity);
  if (share > WINDOW_SHARE.past || session.decision?.reason === 'too-large-to-restore') return 'too-large';
  return share > WINDOW_SHARE.near ? 'near-limit' : 'fits';
}

export function warnOfSize(session: Session): string | undefined {
  const size = heldSize(session);
  if (size === 'fits') return undefined;
  const state = size === 'too-large' ? 'is too large' : 'will soon be too large';
  return `The history that Claude Code holds ${state} to send without Plateau. \`/compact\` makes it small again.`;
}

/** `staying` is true where Plateau still carries the calls, and so keeps a history projected that would not fit. */
export function describeLeaving(sessions: readonly Session[], staying = false): string[] {
  return sessions.filter(isProjected).map((session) => {
    const held = `${formatProject(session.project)} (${session.id.slice(0, 8)}) holds ${formatTokens(session.heldTokens)} tokens`;
    if (heldSize(session) === 'too-large')
      return `${held}, more than the API takes, ${staying ? 'so it stays projected' : 'so its next call would be refused'}.`;
    const cost = describeRestoreCost(session);
    return `${held}, and its next call resends them${cost ? ` for about ${cost}` : ''}.`;
  });
}

/** For a session whose cache has expired, and whose size makes that matter. */
export function describeResume(session: Session, now: number): string | undefined {
  const { resume } = session;
  if (!resume || now < resume.coldAt || session.heldTokens < LARGE_SESSION_TOKENS) return undefined;
  const [cost, direct] = [resume.cost, resume.directCost].map((amount) => describeAmount(amount, billOf(session)));
  return `Its cache has expired. The next call costs about ${cost}${cost === direct ? '' : `, against ${direct} without Plateau`}.`;
}

export const LARGE_SESSION_TOKENS = 50_000;
