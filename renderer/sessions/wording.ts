import type { Session } from '../../shared/api/sessions.ts';
import { formatProject, formatUsd } from '../../shared/format.ts';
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
export function describeSwitch({ inForce, restoreUsd }: Pick<Session, 'inForce' | 'restoreUsd'>): string {
  if (!projects(inForce.strategy)) {
    return restoreUsd
      ? `The next call resends the history: about ${formatUsd(restoreUsd)}`
      : 'Sending the full history';
  }
  if (restoreUsd === null) return 'Off resends the full history once';
  return restoreUsd > 0 ? `Off resends the history: about ${formatUsd(restoreUsd)}` : 'Switching off is free for now';
}
