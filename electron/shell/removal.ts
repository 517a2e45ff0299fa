import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, shell } from 'electron';
import { APP_ID } from '../install/installation.ts';
import { dataPaths } from '../install/data-folder.ts';
import { appCommandLink, unlinkCommand } from './command-link.ts';

/** `plateau uninstall` deletes the data just after it has stopped the service. */
const DELETION_WITHIN_MS = 1500;

const KEPT_BY_MACOS = [
  `Preferences/${APP_ID}.plist`,
  `Caches/${APP_ID}`,
  `Saved Application State/${APP_ID}.savedState`,
];

/** An uninstall, from the menu, the window or the command, leaves the app to remove what only it knows of. */
export async function removeTracesIfUninstalled(dataDir: string): Promise<void> {
  await sleep(DELETION_WITHIN_MS);
  if (!app.isPackaged || fs.existsSync(dataPaths(dataDir).database)) return;
  app.setLoginItemSettings({ openAtLogin: false });
  for (const name of KEPT_BY_MACOS) {
    fs.rmSync(path.join(app.getPath('home'), 'Library', name), { recursive: true, force: true });
  }
  await unlinkCommand(appCommandLink());
  // Chromium may have written to its profile since, and so brought the folder back.
  fs.rmSync(dataPaths(dataDir).profile, { recursive: true, force: true });
  if (fs.existsSync(dataDir) && fs.readdirSync(dataDir).length === 0) fs.rmdirSync(dataDir);
  // It is not put in the Trash, since sessions that are still running are served from it.
  shell.showItemInFolder(path.resolve(app.getPath('exe'), '../../..'));
}
