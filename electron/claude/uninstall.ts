import fs from 'node:fs';
import path from 'node:path';
import type { Disconnection, Uninstallation } from '../../shared/api/connection.ts';
import { stopService } from '../service/detached.ts';
import { dataPaths } from '../service/paths.ts';
import { UserError } from '../service/user-error.ts';
import { restoreSettings } from './disconnect.ts';
import { claudeConfigDir } from './locations.ts';
import { readRecord } from './record.ts';
import { readRoute, routeFile } from './route.ts';
import type { Surroundings } from './routing.ts';

/** Beside those in `dataPaths`. */
const OWN_FOLDERS = ['app', 'runtime', 'experiments'];

/** Restores all connected settings, ends the service and deletes the data. If settings are unreadable, the data stays. */
export async function uninstall({ env, dataDir }: Surroundings): Promise<Uninstallation> {
  const connectedTo = readRecord(claudeConfigDir(env))?.dataDir ?? dataDir;
  if (connectedTo !== dataDir) {
    throw new UserError(`Claude Code is connected to the Plateau in ${connectedTo}. Name that folder with --data-dir.`);
  }
  const configDirs = [...new Set([claudeConfigDir(env), ...(readRoute(dataDir)?.configDirs ?? [])])];
  const ours = configDirs.filter((configDir) => (readRecord(configDir)?.dataDir ?? dataDir) === dataDir);
  const disconnections: Disconnection[] = [];
  for (const configDir of ours) disconnections.push(await restoreSettings(configDir, dataDir));
  await stopService(dataDir);
  return { disconnections, ...removeData(dataDir) };
}

/** `--data-dir` may name a folder that holds other things, so only what Plateau writes is deleted. */
function removeData(dataDir: string): Pick<Uninstallation, 'removed' | 'kept'> {
  if (!fs.existsSync(dataDir)) return { removed: [], kept: [] };
  const { saved, ...files } = dataPaths(dataDir);
  const stems = [...Object.values(files), routeFile(dataDir)];
  const found = fs.readdirSync(dataDir).map((name) => path.join(dataDir, name));
  // Folders with such common names are ours only where Plateau has been.
  const wasUsed = path.basename(dataDir) === '.plateau' || found.some((file) => stems.includes(file));
  const folders = wasUsed ? [saved, ...OWN_FOLDERS.map((name) => path.join(dataDir, name))] : [];
  const isOurs = (file: string): boolean =>
    folders.includes(file) || stems.some((stem) => file === stem || /^[-.]/.test(file.split(stem)[1] ?? ''));

  const removed = found.filter(isOurs);
  const kept = found.filter((file) => !isOurs(file) && path.basename(file) !== '.DS_Store');
  for (const file of removed) fs.rmSync(file, { recursive: true, force: true, maxRetries: 3 });
  if (kept.length > 0) return { removed, kept };
  fs.rmSync(dataDir, { recursive: true, force: true });
  return { removed: [dataDir], kept };
}
