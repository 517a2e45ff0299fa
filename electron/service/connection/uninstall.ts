import fs from 'node:fs';
import path from 'node:path';
import type { Disconnection, Uninstallation } from '../../../shared/api/connection.ts';
import { experimentsFolder, refuseIfRunning, removeExperiments } from '../../store/experiments.ts';
import { startDetached, stopService } from '../../instance/detached.ts';
import { dataPaths, isOwnPath } from '../../install/data-folder.ts';
import { UserError } from '../../base/user-error.ts';
import { deleteSavedFiles } from '../../store/saved-files.ts';
import { CLIENT_NAMES } from '../../../shared/clients.ts';
import type { ClientContext } from '../../clients/interfaces/connector.ts';
import { ALL_CLIENTS } from '../../clients/registry.ts';
import { usersClients, wouldStrandSessions } from './connections.ts';

const FINDER_FILE = '.DS_Store';

/** Restores all the settings that it edited, ends the service and deletes the data. If settings are unreadable, the data stays. */
export async function uninstall(context: ClientContext): Promise<Uninstallation> {
  const { env, dataDir } = context;
  for (const { id, connector } of ALL_CLIENTS) {
    const connectedTo = connector.connectedTo(env) ?? dataDir;
    if (connectedTo === dataDir) continue;
    const { name } = CLIENT_NAMES[id];
    throw new UserError(`${name} is connected to the Plateau in ${connectedTo}. Name that folder with --data-dir.`);
  }
  refuseIfRunning(dataDir);
  const shown = usersClients(context);
  const [disconnections, adviceUndone]: [Disconnection[], string[]] = [[], []];
  for (const { id, connector } of ALL_CLIENTS) {
    const removal = await connector.removeAll(context);
    disconnections.push(
      ...removal.disconnections.filter(({ outcome }) => outcome !== 'not-connected' || shown.includes(id)),
    );
    adviceUndone.push(...removal.adviceUndone);
  }
  // A service that only passes calls on outlives the data, and ends by itself once those sessions have gone quiet.
  if (await wouldStrandSessions(dataDir)) await startDetached({ dataDir, env, takeOver: true, passThrough: true });
  else await stopService(dataDir);
  return { disconnections, adviceUndone, ...removeData(dataDir) };
}

/** `--data-dir` may name a folder that holds other things, so only what Plateau writes is deleted. */
function removeData(dataDir: string): Pick<Uninstallation, 'removed' | 'kept'> {
  if (!fs.existsSync(dataDir)) return { removed: [], kept: [] };
  const { saved } = dataPaths(dataDir);
  const isOwnFile = (file: string): boolean => file !== saved && isOwnPath(dataDir, file);
  const found = fs.readdirSync(dataDir).map((name) => path.join(dataDir, name));
  const folders = [saved, experimentsFolder(dataDir)];
  const ownFolders: string[] = [];
  if (path.basename(dataDir) === '.plateau') {
    deleteSavedFiles(dataDir);
    ownFolders.push(...folders, path.join(dataDir, 'runtime'));
  } else if (found.some(isOwnFile)) {
    // The user may have folders with such common names, and Plateau's entries then lie among theirs.
    deleteSavedFiles(dataDir);
    removeExperiments(dataDir);
    ownFolders.push(...folders.filter(isEmptyFolder));
  }
  const isOurs = (file: string): boolean => ownFolders.includes(file) || isOwnFile(file);

  const removed = found.filter(isOurs);
  const kept = found.filter((file) => !isOurs(file) && path.basename(file) !== FINDER_FILE);
  for (const file of removed) fs.rmSync(file, { recursive: true, force: true, maxRetries: 3 });
  if (kept.length > 0) return { removed, kept };
  fs.rmSync(dataDir, { recursive: true, force: true });
  return { removed: [dataDir], kept };
}

function isEmptyFolder(folder: string): boolean {
  const isFolder = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ?? false;
  return isFolder && fs.readdirSync(folder).every((name) => name === FINDER_FILE);
}
