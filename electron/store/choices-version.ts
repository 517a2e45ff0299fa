// Tells, in one quick query, whether a policy that was read before still holds.
import { randomUUID } from 'node:crypto';
import type Sqlite from 'better-sqlite3';

/** All that `readPolicy` reads. */
const WATCHED = [
  ...['settings', 'project_choices', 'pins', 'prices'].flatMap((table) =>
    ['INSERT', 'UPDATE', 'DELETE'].map((change) => `${change} ON main.${table}`),
  ),
  'INSERT ON main.sessions',
  'DELETE ON main.sessions',
  `UPDATE ON main.sessions
   WHEN (old.project, old.strategy, old.level) IS NOT (new.project, new.strategy, new.level)`,
];

/** SQLite's own count covers other connections only, so triggers that last as long as this one count its changes. */
export function watchChoices(sqlite: Sqlite.Database): () => string {
  const connectionId = randomUUID();
  let ownChanges = 0;
  sqlite.function('count_choice', () => ++ownChanges);
  WATCHED.forEach((change, index) =>
    sqlite.exec(`CREATE TEMP TRIGGER choice_${index} AFTER ${change} BEGIN SELECT count_choice(); END`),
  );
  const othersChanges = sqlite.prepare('PRAGMA data_version').pluck();
  return () => `${connectionId} ${ownChanges} ${String(othersChanges.get())}`;
}
