import { type Leaving, wayOutOf } from '../../shared/quote.ts';
import type { Session } from '../../shared/api/sessions.ts';
import { formatCount, formatProject, formatTokens } from '../../shared/format.ts';
import { describePrice, heldSize, leavingOf, unitOfQuote } from '../../shared/report/leaving.ts';
import { SOURCE_DESCRIPTIONS } from '../../shared/settings.ts';
import { type Level, type Strategy } from '../../shared/strategies.ts';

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

/** Where projection has been switched off, and the next call has yet to pay for that. */
export function pendingResend(session: Session): Leaving | undefined {
  const way = wayOutOf(session.inForce.strategy);
  const leaving = way && leavingOf(session, way);
  return leaving?.effect === 'resends' ? leaving : undefined;
}

export function describePendingResend(session: Session): string | undefined {
  const leaving = pendingResend(session);
  if (!leaving) return undefined;
  const price = describePrice(leaving, unitOfQuote(session));
  return `The next call resends all ${formatTokens(session.heldTokens)} tokens${price ? `, for ${price}` : ''}. Switch back on before then to avoid that.`;
}

export function describePause(sessions: readonly Session[]): string {
  const staying = sessions.filter((session) => heldSize(session) === 'too-large').length;
  if (staying === 0) return 'Each session sends its whole history.';
  return `${formatCount(staying, 'session stays', 'sessions stay')} projected, being too large to resend. The others send their whole history.`;
}
