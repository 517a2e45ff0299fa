import type { Session } from '../../shared/api/sessions.ts';
import { formatCount, formatProject, formatTokens } from '../../shared/format.ts';
import { describePrice, heldSize, leavingOf, unitOfQuote, wayOfSwitch } from '../../shared/report/leaving.ts';
import { SOURCE_DESCRIPTIONS } from '../../shared/settings.ts';
import { type Level, projects, type Strategy } from '../../shared/strategies.ts';

export const STRATEGY_NAMES: Record<Strategy, string> = {
  auto: 'Auto',
  project: 'Project',
  constant: 'Constant',
  compress: 'Compress',
  observe: 'Observe',
  off: 'Off',
};

export const LEVEL_NAMES: Record<Level, string> = {
  careful: 'Careful',
  balanced: 'Balanced',
  aggressive: 'Aggressive',
};

export function titleOf({ firstPrompt }: { firstPrompt: string | null }, fallback = 'Untitled session'): string {
  return firstPrompt?.trim() || fallback;
}

/** A project's name, or its whole path where another has the same name. */
export function nameAmong(project: string, all: readonly string[]): string {
  const name = formatProject(project);
  return all.some((other) => other !== project && formatProject(other) === name) ? project : name;
}

/** The strategy in force, and where it was chosen. */
export function describeInForce({ inForce: { strategy, source } }: Pick<Session, 'inForce'>): string {
  return `${STRATEGY_NAMES[strategy]}: ${SOURCE_DESCRIPTIONS[source]}.`;
}

/** What moving the projection switch would cost, or what having moved it still will. */
export function describeSwitch(session: Session): string {
  const isOn = projects(session.inForce.strategy);
  if (session.via === 'mod')
    return isOn ? 'Through the mod. Off undoes no checkpoint' : 'The mod makes no new checkpoint';
  const leaving = leavingOf(session, wayOfSwitch(session));
  if (!leaving) return isOn ? 'Switching off is free for now' : 'Sending the full history';
  const held = formatTokens(session.heldTokens);
  if (leaving.effect === 'too-large') return `The ${held} that it holds is too large to resend, so it stays projected`;
  const price = describePrice(leaving, unitOfQuote(session));
  return `${isOn ? 'Off' : 'The next call'} resends the history, ${held}${price ? `: ${price}` : ''}. /compact first is cheaper`;
}

export function describePause(sessions: readonly Session[]): string {
  const staying = sessions.filter((session) => heldSize(session) === 'too-large').length;
  if (staying === 0) return 'Each session sends the history that Claude Code holds.';
  return `${formatCount(staying, 'session stays', 'sessions stay')} projected, being too large to resend. The others send their full history.`;
}
