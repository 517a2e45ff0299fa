import fs from 'node:fs';
import type { Disconnection } from '../../../../shared/api/connection.ts';
import type { Write } from '../../../edits/editor.ts';
import { notedFolders } from '../../../edits/folders.ts';
import { decodeBytes, digestOf, type LayeredFile, withoutLayer } from '../../../edits/layers.ts';
import { editFiles, readLayered } from '../../../edits/record.ts';
import { sameBytes } from '../../../edits/user-file.ts';
import type { ClientContext, Removal } from '../../interfaces/connector.ts';
import { withoutTrust } from '../settings/hook-trust.ts';
import { CLIENT, CONNECTION, configurationOf, readConnection, routes } from '../settings/configuration.ts';
import { type ConnectedFiles, readConnected } from '../settings/connected.ts';
import { editSettings } from '../settings/edit.ts';
import { codexFiles, codexHome } from '../settings/locations.ts';
import { editedVariables } from '../settings/variables.ts';
import { openSessions } from './open-sessions.ts';

export function disconnect({ env, dataDir }: ClientContext): Promise<Disconnection> {
  const home = codexHome(env);
  return editSettings(home, (write) => removeConnection(home, dataDir, write));
}

/** A folder that Plateau never edited is not opened, so whatever is wrong in it cannot stop an uninstall. */
export async function removeAll(context: ClientContext): Promise<Removal> {
  const removal: Removal = { disconnections: [], adviceUndone: [] };
  for (const home of editedHomes(context)) {
    await editSettings(home, async (write) => {
      removal.adviceUndone.push(...undoAdvice(home, write));
      const disconnection = await removeConnection(home, context.dataDir, write);
      if (disconnection.outcome !== 'not-connected') removal.disconnections.push(disconnection);
    });
  }
  return removal;
}

/** The home folders that this data folder's Plateau may have edited. A user has one for each account. */
export function editedHomes({ env, dataDir }: ClientContext): string[] {
  const noted = [...notedFolders(dataDir, CLIENT), ...(routes.read(dataDir)?.configDirs ?? [])];
  const inUse = [codexHome(env)].filter((home) =>
    [...Object.values(editFiles(home)), codexFiles(home).folder].some((file) => fs.existsSync(file)),
  );
  return [...new Set([...inUse, ...noted])].filter(
    (home) => fs.existsSync(home) && (readConnection(home)?.dataDir ?? dataDir) === dataDir,
  );
}

/** Every layer but the connection's is a piece of advice. */
function undoAdvice(home: string, write: Write): string[] {
  const config = readLayered(configurationOf(home), codexFiles(home).config);
  const advice = config.layers.map(({ id }) => id).filter((id) => id !== CONNECTION);
  if (advice.length === 0) return [];
  write(config, advice.reduce(withoutLayer, config));
  return [config.path];
}

async function removeConnection(home: string, dataDir: string, write: Write): Promise<Disconnection> {
  const runningClients = await openSessions(readConnection(home)?.dataDir ?? dataDir);
  const files = readConnected(home, dataDir);
  const { config, hooks, connection } = files;
  const original = connection ? originalConfig(home, files) : config;
  // The address goes first: without it Codex works, whatever becomes of the hook.
  write(config, original);
  for (const file of [editedVariables(home) ?? [], hooks].flat()) write(file, withoutLayer(file, CONNECTION));
  await routes.leave(connection?.dataDir ?? dataDir, home);
  const done = { client: CLIENT, settingsPath: config.path };
  if (!connection) return { ...done, outcome: 'not-connected', runningClients: 0 };
  const outcome = digestOf(original.bytes) === connection.settingsBefore ? 'restored' : 'entries-removed';
  return { ...done, outcome, runningClients };
}

function originalConfig(home: string, { config, hooks, connection }: ConnectedFiles): LayeredFile {
  const bytes = bytesWithoutTrust(home, config, hooks);
  const original = withoutLayer({ ...config, bytes }, CONNECTION);
  // A file that connecting made goes again, also where it has held Codex's note of trust in the meantime.
  const wasMissing = connection?.settingsBefore === digestOf(undefined);
  if (wasMissing && linesOf(original.bytes) === '') return { ...original, bytes: undefined };
  const layer = config.layers.at(-1);
  if (sameBytes(bytes, config.bytes) || layer?.id !== CONNECTION || layer.after === null) return original;
  // As it noted its trust, Codex also rewrote the file's BOM and line breaks. Those were no edit of the user's.
  const before = decodeBytes(layer.before);
  return linesOf(original.bytes) === linesOf(before) ? { ...original, bytes: before } : original;
}

/** A hooks.json that is not valid must not keep the address in config.toml. */
function bytesWithoutTrust(home: string, config: LayeredFile, hooks: LayeredFile): Buffer | undefined {
  try {
    return withoutTrust(home, config, hooks);
  } catch {
    return config.bytes;
  }
}

function linesOf(bytes: Buffer | undefined): string {
  return (bytes?.toString() ?? '').replace(/[\r\n]+/g, '\n').trim();
}
