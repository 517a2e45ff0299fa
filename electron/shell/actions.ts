// What the menus' items do.
import { app } from 'electron';
import type { Caller } from '../../shared/api/client.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { appCommandLink, commandLinkState, linkCommand, unlinkCommand } from './command-link.ts';
import type { Dialogs } from './dialogs.ts';
import { loginItemState, setLaunchAtLogin } from './login-item.ts';
import type { MenuActions, MenuState } from './menus.ts';

interface ActionParts {
  api: Caller;
  dialogs: Dialogs;
  dataDir: string;
  openDashboard(this: void, view?: string): void;
}

/** Read each time the menu opens, because the user can change both outside the app. */
export function installedState(): MenuState['installed'] {
  if (!app.isPackaged) return undefined;
  return { loginItem: loginItemState(), commandLink: commandLinkState(appCommandLink()) };
}

export function createActions({ api, dialogs, dataDir, openDashboard }: ActionParts): MenuActions {
  async function setCommandLink(wanted: boolean): Promise<void> {
    const place = appCommandLink();
    if (!wanted) return unlinkCommand(place);
    if (!(await linkCommand(place))) return;
    await dialogs.inform('The plateau command is installed', `It is ${place.link}. Try “plateau doctor”.`);
  }

  async function uninstall(): Promise<void> {
    const isAgreed = await dialogs.confirm({
      message: 'Uninstall Plateau?',
      detail:
        `This restores Claude Code’s settings, deletes Plateau’s data in ${dataDir}, removes the login item and the ` +
        'plateau command, and quits. Running sessions go on working. You can then drag the app to the Trash.',
      action: 'Uninstall',
    });
    // This stops the service, and the app then removes its own traces as it does after `plateau uninstall`.
    if (isAgreed) await api.call(connectionApi.uninstall);
  }

  return {
    openDashboard,
    changeSettings: (change) => dialogs.attempt('That did not change', () => api.call(settingsApi.update, change)),
    setLaunchAtLogin: (wanted) =>
      dialogs.attempt('Launch at Login did not change', () => setLaunchAtLogin(wanted, dialogs)),
    setCommandLink: (wanted) => dialogs.attempt('The plateau command did not change', () => setCommandLink(wanted)),
    uninstall: () => dialogs.attempt('Plateau was not uninstalled', uninstall),
  };
}
