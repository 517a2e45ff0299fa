// What the mod's way in has to remember beside a conversation's state.
import { existsSync } from 'node:fs';
import type { Db } from './store.ts';

/** The client's transcript of a session whose history holds a checkpoint. */
export const TRANSCRIPT_NOTE = 'mod-transcript';

/** The sessions whose saved files a transcript still names. */
export function sessionsNamedByTranscripts(db: Db): Set<string> {
  const rows = db
    .prepare<{ id: string; path: string }>('SELECT session_id AS id, data AS path FROM notes WHERE name = ?')
    .all(TRANSCRIPT_NOTE);
  return new Set(rows.filter(({ path }) => existsSync(path)).map(({ id }) => id));
}
