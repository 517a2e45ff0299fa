import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Disconnection } from '../../../shared/api/connection.ts';
import { loopbackUrl } from '../../base/loopback.ts';
import { runningClients } from '../../clients/claude/hook/running-clients.ts';
import { RELOAD_SECONDS } from '../../clients/claude/hook/script.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { CLIENT, readConnection } from '../../clients/claude/settings/configuration.ts';
import { holds, readConnected } from '../../clients/claude/settings/connected.ts';
import { editSettings, type Folders } from '../../clients/claude/settings/edit.ts';
import { CONNECTION } from '../../clients/claude/settings/notes.ts';
import { urlEntry } from '../../clients/claude/settings/plan.ts';
import { wantsStatusLine } from '../../clients/claude/settings/proposal.ts';
import { followConnection, isRouted, readRoute } from '../../clients/claude/settings/route.ts';
import type { ClientContext } from '../../clients/claude/settings/routing.ts';
import type { Write } from '../../edits/editor.ts';
import { notedFolders, noteFolder } from '../../edits/folders.ts';
import { digestOf, withLayer, withoutLayer } from '../../edits/layers.ts';
import { whileLocked } from '../../edits/lock.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { stopService } from '../../instance/detached.ts';
import { findService } from '../../instance/discovery.ts';
import { askUpstream } from '../../instance/service-upstream.ts';

/** Restores the settings, and lets a service that ran only for them end. */
export async function disconnect({ env, dataDir }: ClientContext): Promise<Disconnection> {
  const configDir = claudeConfigDir(env);
  const connectedTo = readConnection(configDir)?.dataDir ?? dataDir;
  const disconnection = await restoreSettings({ configDir, dataDir: connectedTo });
  // A client that is suspended, or amid its retries, misses the hand-back. The service waits for it, then ends by itself.
  if (disconnection.outcome !== 'not-connected' && disconnection.runningClients === 0)
    await releaseService(connectedTo);
  return disconnection;
}

export function restoreSettings(folders: Folders): Promise<Disconnection> {
  return editSettings(folders.configDir, (write) => removeConnection(folders, write));
}

/** The mod's own files stay until uninstalling, since other folders and open sessions may load them. */
export async function removeConnection(folders: Folders, write: Write): Promise<Disconnection> {
  const { configDir, dataDir } = folders;
  await handBack(folders, write);
  const { file, connection } = readConnected(configDir, dataDir);
  const original = withoutLayer(file, CONNECTION);
  write(file, original);
  await leaveRoute(connection?.dataDir ?? dataDir, configDir);
  if (!connection) return { settingsPath: file.path, outcome: 'not-connected', runningClients: 0 };
  // The note tells the service to stop listening to this folder's open sessions. 0.2.0 made none when it connected.
  if (fs.existsSync(dataPaths(connection.dataDir).mod)) noteFolder(connection.dataDir, CLIENT, configDir);
  const outcome = digestOf(original.bytes) === connection.settingsBefore ? 'restored' : 'entries-removed';
  return { settingsPath: file.path, outcome, runningClients: runningClients(configDir).length };
}

export async function leaveRoute(dataDir: string, configDir: string): Promise<void> {
  if (!readRoute(dataDir)?.configDirs.includes(configDir)) return;
  await whileLocked(dataPaths(dataDir).connectLock, () => followConnection(dataDir, configDir));
}

/** Stops a background service that no settings need any more. The app and `plateau serve` run on. */
export async function releaseService(dataDir: string): Promise<void> {
  const service = await findService(dataDir);
  const loadsMod = notedFolders(dataDir, CLIENT).some((folder) => readConnection(folder)?.mod);
  if (service?.detached && !isRouted(dataDir) && !loadsMod) await stopService(dataDir);
}

/** A running client keeps its last URL when the key is removed, so it is first given the direct one. */
export async function handBack({ configDir, dataDir }: Folders, write: Write): Promise<void> {
  const { connection } = readConnected(configDir, dataDir);
  if (!connection?.proxy || runningClients(configDir).length === 0) return;
  const service = await findService(connection.dataDir);
  const directUrl = (service && (await askUpstream(service)))?.url ?? connection.proxy.gateway ?? DEFAULT_UPSTREAM;
  const settings = readConnected(configDir, dataDir);
  const { file } = settings;
  // Where the user has changed or removed the URL, that stands.
  if (!holds(file, urlEntry(loopbackUrl(connection.proxy.port)))) return;
  // Recorded as a connection, so that a command which is interrupted here can be run again.
  const label = { id: CONNECTION, note: { ...connection, statusLine: wantsStatusLine(settings) } };
  write(file, withLayer(withoutLayer(file, CONNECTION), label, [urlEntry(directUrl)]));
  await sleep(RELOAD_SECONDS * 1000);
}
