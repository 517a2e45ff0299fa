// What the menus' items do.
import type { WayOut } from '../../shared/quote.ts';
import { app } from 'electron';
import type { Caller } from '../../shared/api/client.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { dataApi, settingsApi } from '../../shared/api/settings.ts';
import { askAboutLeaving } from '../../shared/report/leaving.ts';
import type { Settings } from '../../shared/settings.ts';
import { MOD_FILES_WARNING } from '../../shared/ways-in.ts';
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

  /** A paragraph on the sessions that would resend their history, if there are any. */
  async function priceOfLeaving(way: WayOut): Promise<string[]> {
    const overview = await api.call(overviewApi.get).catch(() => undefined);
    const lines = overview ? askAboutLeaving([...overview.live, ...overview.resting], way) : [];
    return lines.length > 0 ? [lines.join('\n').replaceAll('`', '')] : [];
  }

  async function changeSettings(change: Partial<Settings>): Promise<void> {
    const [detail] = change.paused ? await priceOfLeaving('off') : [];
    if (detail && !(await dialogs.confirm({ message: 'Pause Plateau?', detail, action: 'Pause' }))) return;
    await api.call(settingsApi.update, change);
  }

  async function uninstall(): Promise<void> {
    const stored = await api.call(dataApi.summary).catch(() => undefined);
    const warnings = [...(await priceOfLeaving('direct')), ...(stored?.modSessions ? [MOD_FILES_WARNING] : [])];
    const isAgreed = await dialogs.confirm({
      message: 'Uninstall Plateau?',
      detail:
        `This restores your agent’s settings, deletes Plateau’s data in ${dataDir}, removes the login item and the ` +
        'plateau command, and quits. Running sessions go on working. You can then drag the app to the Trash.' +
        warnings.map((text) => `\n\n${text}`).join(''),
      action: 'Uninstall',
    });
    // This stops the service, and the app then removes its own traces as it does after `plateau uninstall`.
    if (isAgreed) await api.call(connectionApi.uninstall);
  }

  return {
    openDashboard,
    changeSettings: (change) => dialogs.attempt('That did not change', () => changeSettings(change)),
    setLaunchAtLogin: (wanted) =>
      dialogs.attempt('Launch at Login did not change', () => setLaunchAtLogin(wanted, dialogs)),
    setCommandLink: (wanted) => dialogs.attempt('The plateau command did not change', () => setCommandLink(wanted)),
    uninstall: () => dialogs.attempt('Plateau was not uninstalled', uninstall),
  };
}
