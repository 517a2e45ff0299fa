import { DEFAULT_SETTINGS, type Settings, settingsSchema } from '../../shared/settings.ts';
import type { Db } from './store.ts';

/** Only what the user has set is stored, so a later release can improve a default. */
export function readSettings(db: Db): Settings {
  const settings = { ...DEFAULT_SETTINGS };
  const stored = db.prepare<{ name: string; value: string }>(
    'SELECT name, value FROM settings WHERE json_valid(value)',
  );
  for (const { name, value } of stored.all()) {
    // A name or a value that only another release knows leaves the default in force.
    if (!Object.hasOwn(settings, name)) continue;
    const checked = settingsSchema.shape[name as keyof Settings].safeParse(JSON.parse(value));
    if (checked.success) Object.assign(settings, { [name]: checked.data });
  }
  return settings;
}

export function updateSettings(db: Db, changes: Partial<Settings>): Settings {
  const write = db.prepare('INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)');
  for (const [name, value] of Object.entries(changes)) if (value !== undefined) write.run(name, JSON.stringify(value));
  return readSettings(db);
}
