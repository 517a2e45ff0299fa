import { undoAllAdvice } from '../settings/applied.ts';
import { knownConfigDirs } from '../settings/folders.ts';
import type { Removal } from '../../interfaces/connector.ts';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Disconnection } from '../../../../shared/api/connection.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { runningClients } from '../hook/running-clients.ts';
import { RELOAD_SECONDS } from '../hook/script.ts';
import { claudeConfigDir } from '../locations.ts';
import { CLIENT, readConnection } from '../settings/configuration.ts';
import { holds, readConnected } from '../settings/connected.ts';
import { editSettings, type Folders } from '../settings/edit.ts';
import { CONNECTION } from '../settings/notes.ts';
import { urlEntry } from '../settings/plan.ts';
import { wantsStatusLine } from '../settings/proposal.ts';
import { routes } from '../settings/route.ts';
import type { ClientContext } from '../settings/routing.ts';
import type { Write } from '../../../edits/editor.ts';
import { noteFolder } from '../../../edits/folders.ts';
import { digestOf, withLayer, withoutLayer } from '../../../edits/layers.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { findService } from '../../../instance/discovery.ts';
import { askUpstream } from '../../../instance/service-upstream.ts';

export function disconnect({ env, dataDir }: ClientContext): Promise<Disconnection> {
  const configDir = claudeConfigDir(env);
  const folders = { configDir, dataDir: readConnection(configDir)?.dataDir ?? dataDir };
  return editSettings(configDir, (write) => removeConnection(folders, write));
}

export async function removeAll({ env, dataDir }: ClientContext): Promise<Removal> {
  const ours = knownConfigDirs(env, dataDir).filter((each) => (readConnection(each)?.dataDir ?? dataDir) === dataDir);
  const removal: Removal = { disconnections: [], adviceUndone: [] };
  for (const configDir of ours) {
    await editSettings(configDir, async (write) => {
      removal.adviceUndone.push(...undoAllAdvice(configDir, write));
      const disconnection = await removeConnection({ configDir, dataDir }, write);
      const isInUse = configDir === claudeConfigDir(env);
      if (isInUse || disconnection.outcome !== 'not-connected') removal.disconnections.push(disconnection);
    });
  }
  return removal;
}

/** The mod's own files stay until uninstalling, since other folders and open sessions may load them. */
async function removeConnection(folders: Folders, write: Write): Promise<Disconnection> {
  const { configDir, dataDir } = folders;
  await handBack(folders, write);
  const { file, connection } = readConnected(configDir, dataDir);
  const original = withoutLayer(file, CONNECTION);
  write(file, original);
  await routes.leave(connection?.dataDir ?? dataDir, configDir);
  if (!connection) return { client: CLIENT, settingsPath: file.path, outcome: 'not-connected', runningClients: 0 };
  // The note tells the service to stop listening to this folder's open sessions. 0.2.0 made none when it connected.
  if (fs.existsSync(dataPaths(connection.dataDir).mod)) noteFolder(connection.dataDir, CLIENT, configDir);
  const outcome = digestOf(original.bytes) === connection.settingsBefore ? 'restored' : 'entries-removed';
  return { client: CLIENT, settingsPath: file.path, outcome, runningClients: runningClients(configDir).length };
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
