import type { Session } from '../../../shared/api/sessions.ts';
import { CLIENT_IDS, type ClientId } from '../../../shared/clients.ts';
import { WAYS_OUT, wayOutOf } from '../../../shared/quote.ts';
import type { Strategy } from '../../../shared/strategies.ts';
import { CHEAP_WAY_OUT, describeLeaving } from '../../../shared/report/leaving.ts';
import { formatCount } from '../../../shared/format.ts';
import { MOD_FILES_WARNING } from '../../../shared/ways-in.ts';
import { sessionsNeedingFiles } from '../../store/saved-files.ts';
import { StorageError } from '../../store/problems.ts';
import { readOnce } from '../../store/reader.ts';
import { openSessions } from '../../store/sessions.ts';
import { plainText } from './table.ts';

export async function warnOfModFiles(dataDir: string): Promise<void> {
  const named = sessionsNeedingFiles(dataDir);
  if (named.size > 0) console.error(`${MOD_FILES_WARNING} That concerns ${formatCount(named.size, 'session')}.`);
}

/** Those that may well make another call. Leaving must work whatever state the data is in, so a fault gives none. */
export function readOpenSessions(dataDir: string, serveStrategy: Strategy | null = null): Promise<Session[]> {
  return readOnce(dataDir, (db) => openSessions(db, { now: Date.now(), serveStrategy })).catch((error: unknown) => {
    if (error instanceof StorageError) return [];
    throw error;
  });
}

/** What the sessions pay for the strategy that they now run under, where that sends their history again. */
export function describeSwitchedOff(sessions: readonly Session[]): string[] {
  const lines = WAYS_OUT.flatMap((way) => {
    const leaving = sessions.filter(({ inForce }) => wayOutOf(inForce.strategy) === way);
    return describeLeaving(leaving, way);
  });
  return lines.length > 0 ? [...lines, CHEAP_WAY_OUT] : [];
}

/** Names, on standard error, the sessions that would pay to go direct. False where none would. */
export async function warnOfLeaving(dataDir: string, clients: readonly ClientId[] = CLIENT_IDS): Promise<boolean> {
  const sessions = (await readOpenSessions(dataDir)).filter(({ client }) => clients.includes(client));
  const lines = describeLeaving(sessions).map((line) => `  ${plainText(line)}`);
  if (lines.length > 0) console.error(['Without Plateau:', ...lines, CHEAP_WAY_OUT].join('\n'));
  return lines.length > 0;
}
