// The user's two files, with the connection that they hold.
import type { Entry } from '../../../edits/format.ts';
import type { LayeredFile } from '../../../edits/layers.ts';
import { readLayered } from '../../../edits/record.ts';
import { DEFAULT_CODEX_PORT } from '../../../install/addresses.ts';
import { CONNECTION, type Connection, configurationOf, connectionIn, routes } from './configuration.ts';
import { hookEntry, urlEntry } from './entries.ts';
import { codexFiles } from './locations.ts';

export interface ConnectedFiles {
  config: LayeredFile;
  hooks: LayeredFile;
  connection: Connection | undefined;
}

export function holds(file: LayeredFile, entry: Entry): boolean {
  return file.format.find(file, [entry]).length > 0;
}

/** Where the record was deleted, or only the settings came from another computer, this holds the best guess at it. */
export function readConnected(home: string, dataDir: string): ConnectedFiles {
  const config = readLayered(configurationOf(home), codexFiles(home).config);
  const hooks = readLayered(configurationOf(home), codexFiles(home).hooks);
  const connection = connectionIn([...hooks.layers, ...config.layers]);
  if (connection) return { config, hooks, connection };

  const { port = DEFAULT_CODEX_PORT, gateway = null } = routes.read(dataDir) ?? {};
  const url = { ...urlEntry(port), replaced: gateway ? JSON.stringify(gateway) : undefined };
  const hasHook = Boolean(hooks.bytes?.includes('plateau')) && holds(hooks, hookEntry(home));
  if (!hasHook && !holds(config, url)) return { config, hooks, connection };
  const note: Connection = { dataDir, port, gateway, connectedAt: null, settingsBefore: null };
  const guessed = (file: LayeredFile, entry: Entry, created: string[][]): LayeredFile => {
    const layer = { id: CONNECTION, note, edit: { entries: [entry], created }, before: null, after: null };
    return { ...file, layers: [...file.layers, layer] };
  };
  return {
    config: guessed(config, url, []),
    hooks: hasHook ? guessed(hooks, hookEntry(home), [['hooks', 'SessionStart']]) : hooks,
    connection: note,
  };
}
