import fs from 'node:fs';
import path from 'node:path';
import type { Disconnection, Uninstallation } from '../../../shared/api/connection.ts';
import { experimentsFolder, refuseIfRunning, removeExperiments } from '../../store/experiments.ts';
import { stopService } from '../../instance/detached.ts';
import { dataPaths, isOwnPath } from '../../install/data-folder.ts';
import { UserError } from '../../base/user-error.ts';
import { deleteSavedFiles } from '../../store/saved-files.ts';
import { removeConnection } from './disconnect.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { undoAllAdvice } from '../../clients/claude/settings/applied.ts';
import { readConnection } from '../../clients/claude/settings/configuration.ts';
import { editSettings } from '../../clients/claude/settings/edit.ts';
import { knownConfigDirs } from '../../clients/claude/settings/folders.ts';
import type { ClientContext } from '../../clients/claude/settings/routing.ts';

const FINDER_FILE = '.DS_Store';

/** Restores all the settings that it edited, ends the service and deletes the data. If settings are unreadable, the data stays. */
export async function uninstall({ env, dataDir }: ClientContext): Promise<Uninstallation> {
  const connectedTo = readConnection(claudeConfigDir(env))?.dataDir ?? dataDir;
  if (connectedTo !== dataDir) {
    throw new UserError(`Claude Code is connected to the Plateau in ${connectedTo}. Name that folder with --data-dir.`);
  }
  refuseIfRunning(dataDir);
  const ours = knownConfigDirs(env, dataDir).filter((each) => (readConnection(each)?.dataDir ?? dataDir) === dataDir);
  const [disconnections, adviceUndone]: [Disconnection[], string[]] = [[], []];
  for (const configDir of ours) {
    await editSettings(configDir, async (write) => {
      adviceUndone.push(...undoAllAdvice(configDir, write));
      const disconnection = await removeConnection({ configDir, dataDir }, write);
      const isInUse = configDir === claudeConfigDir(env);
      if (isInUse || disconnection.outcome !== 'not-connected') disconnections.push(disconnection);
    });
  }
  await stopService(dataDir);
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
