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

/** Names, on standard error, the sessions that would pay to send their whole history. False where none would. */
export async function warnOfLeaving(dataDir: string, { staying = false } = {}): Promise<boolean> {
  const view = { now: Date.now(), serveStrategy: null };
  const sessions = await readOnce(dataDir, (db) => openSessions(db, view)).catch((error: unknown) => {
    // Leaving must work whatever state the data is in.
    if (error instanceof StorageError) return [];
    throw error;
  });
  const lines = describeLeaving(sessions, staying).map((line) => `  ${plainText(line)}`);
  if (lines.length > 0) console.error(['Without projection:', ...lines, CHEAP_WAY_OUT].join('\n'));
  return lines.length > 0;
}
