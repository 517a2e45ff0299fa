// The user's settings, with the connection that they hold.
import { isDeepStrictEqual } from 'node:util';
import { loopbackUrl } from '../../../base/loopback.ts';
import type { Entry, UserFile } from '../../../edits/format.ts';
import { jsonFormat } from '../../../edits/json/format.ts';
import type { Layer, LayeredFile } from '../../../edits/layers.ts';
import { readLayered } from '../../../edits/record.ts';
import { DEFAULT_PORT } from '../../../install/addresses.ts';
import { userSettingsFile } from '../locations.ts';
import { configurationOf, connectionIn } from './configuration.ts';
import { CONNECTION, type Connection } from './notes.ts';
import { guardEntry, hookEntry, modEntry, statusLineEntry, urlEntry } from './plan.ts';
import { retiredEntries } from './released.ts';
import { routes } from './route.ts';

export interface ConnectedSettings {
  file: LayeredFile;
  connection: Connection | undefined;
}

/** Where the record was deleted but our entries are still in the settings, this holds the best guess at it. */
export function readConnected(configDir: string, dataDir: string): ConnectedSettings {
  const stored = readLayered(configurationOf(configDir), userSettingsFile(configDir));
  const guessed = connectionIn(stored.layers) ? [] : guessLayer(stored, configDir, dataDir);
  const file = { ...stored, layers: [...stored.layers, ...guessed] };
  return { file, connection: connectionIn(file.layers) };
}

export function holds(file: UserFile, entry: Entry): boolean {
  return jsonFormat.find(file, [entry]).length > 0;
}

function guessLayer(file: UserFile, configDir: string, dataDir: string): Layer[] {
  const [hasProxy, mod] = [holds(file, hookEntry(configDir)), holds(file, modEntry(dataDir, {}))];
  if (!hasProxy && !mod) return [];
  const { port = DEFAULT_PORT, gateway = null } = routes.read(dataDir) ?? {};
  const url = { ...urlEntry(loopbackUrl(port)), replaced: gateway ? JSON.stringify(gateway) : undefined };
  const ofProxy = hasProxy ? [url, hookEntry(configDir), guardEntry(configDir), statusLineEntry(configDir)] : [];
  const entries = jsonFormat.find(file, [...ofProxy, modEntry(dataDir, {}), ...retiredEntries(dataDir)]);
  const created = entries
    .flatMap(({ kind, path }) => (kind === 'item' ? [path.slice(0, 1), path] : [path.slice(0, -1)]))
    .filter((path, index, all) => path.length > 0 && all.findIndex((each) => isDeepStrictEqual(each, path)) === index);
  const note: Connection = {
    dataDir,
    proxy: hasProxy ? { port, gateway, wasDirect: !gateway } : null,
    mod,
    statusLine: !hasProxy || holds(file, statusLineEntry(configDir)),
    connectedAt: null,
    settingsBefore: null,
  };
  return [{ id: CONNECTION, note, edit: { entries, created }, before: null, after: null }];
}
