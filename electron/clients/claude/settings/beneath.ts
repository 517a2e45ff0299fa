// Edits settings as if Plateau were not connected, so that an edit and the connection can be undone in either order.
import { userSettingsFile } from '../locations.ts';
import { addEntries } from './entries.ts';
import { decodeSettings, readSettingsFile, type SettingsFile, withPlace, writeSettingsFile } from './file.ts';
import { applyUpdate, readRecord, withoutPlateau } from './record.ts';

export interface OpenSettings {
  settings: SettingsFile;
  write(this: void, bytes: Buffer | undefined): void;
}

export function openBeneathConnection(configDir: string, file: string): OpenSettings {
  const current = readSettingsFile(file);
  const record = file === userSettingsFile(configDir) ? readRecord(configDir) : undefined;
  const beneath = withoutPlateau(configDir, current, record);
  // The user may have tuned the connection's entries, which writing them afresh would lose.
  if (!record || !beneath.exact) return { settings: current, write: (bytes) => writeSettingsFile(current, bytes) };
  return {
    settings: beneath,
    write(bytes) {
      const original = decodeSettings(file, bytes);
      const { text, edit } = withPlace(file, () => addEntries(original.text, record.edit.entries));
      applyUpdate(configDir, { current, original, text, record: { ...record, edit } });
    },
  };
}
