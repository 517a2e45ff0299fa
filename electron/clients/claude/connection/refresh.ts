// When the service starts, Plateau may have been moved or updated since the user connected.
import type { ClientContext } from '../../interfaces/connector.ts';
import { refreshMod } from '../mod/install.ts';
import { CLIENT, readConnection } from '../settings/configuration.ts';
import { readConnected } from '../settings/connected.ts';
import { editSettings } from '../settings/edit.ts';
import { knownConfigDirs } from '../settings/folders.ts';
import { CONNECTION } from '../settings/notes.ts';
import { isRetired } from '../settings/released.ts';
import { noteFolder } from '../../../edits/folders.ts';
import { standingEntries, withLayer, withoutLayer } from '../../../edits/layers.ts';

/** Points the hooks and the mod at this copy of Plateau. One folder's fault does not keep the others waiting. */
export async function refreshConnections(
  { env, dataDir }: ClientContext,
  onFault: (error: unknown) => void,
): Promise<void> {
  try {
    const connected = knownConfigDirs(env, dataDir).filter((folder) => readConnection(folder)?.dataDir === dataDir);
    const edits = connected.map((configDir) => refreshSettings(configDir, dataDir).catch(onFault));
    try {
      refreshMod(dataDir);
    } finally {
      await Promise.all(edits);
    }
  } catch (error) {
    onFault(error);
  }
}

/** Takes out the entries that no connection has any more. Like any edit, it ends by writing the hook's files anew. */
function refreshSettings(configDir: string, dataDir: string): Promise<void> {
  return editSettings(configDir, (write) => {
    // The user may have left while this waited for the lock.
    if (readConnection(configDir)?.dataDir !== dataDir) return;
    noteFolder(dataDir, CLIENT, configDir);
    const { file, connection } = readConnected(configDir, dataDir);
    const standing = standingEntries(file, CONNECTION);
    if (!standing.some(isRetired)) return;
    const kept = standing.filter((entry) => !isRetired(entry));
    write(file, withLayer(withoutLayer(file, CONNECTION), { id: CONNECTION, note: connection }, kept));
  });
}
