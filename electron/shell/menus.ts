import type { MenuItemConstructorOptions } from 'electron';
import { type Settings, TRAY_TITLES } from '../../shared/settings.ts';
import type { CommandLinkState } from './command-link.ts';
import type { LoginItemState } from './login-item.ts';
import type { Snapshot } from './snapshot.ts';
import { trayLook } from './tray-look.ts';

export interface MenuActions {
  openDashboard(this: void, view?: string): void;
  changeSettings(this: void, change: Partial<Settings>): void;
  setLaunchAtLogin(this: void, wanted: boolean): void;
  setCommandLink(this: void, wanted: boolean): void;
  uninstall(this: void): void;
}

export interface MenuState {
  snapshot: Snapshot | undefined;
  /** Absent when run from a checkout, where there is no app to open at login or to link to. */
  installed?: { loginItem: LoginItemState; commandLink: CommandLinkState };
}

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };
const QUIT: Item = { label: 'Quit Plateau', role: 'quit' };
const TITLE_LABELS = { none: 'Icon Only', limit: 'Limit or Cost', saving: 'Today’s Saving', context: 'Context Size' };

export function trayMenu({ snapshot, installed }: MenuState, actions: MenuActions): Item[] {
  const settings = snapshot?.settings;
  return [
    { label: trayLook(snapshot).summary, enabled: false },
    SEPARATOR,
    { label: 'Open Dashboard', click: () => actions.openDashboard() },
    settingsItem(actions),
    SEPARATOR,
    {
      label: 'Pause Plateau',
      type: 'checkbox',
      enabled: settings !== undefined,
      checked: settings?.paused ?? false,
      click: () => actions.changeSettings({ paused: !settings?.paused }),
    },
    {
      label: 'Show in Menu Bar',
      enabled: settings !== undefined,
      submenu: TRAY_TITLES.map((trayTitle) => ({
        label: TITLE_LABELS[trayTitle],
        type: 'radio',
        checked: settings?.trayTitle === trayTitle,
        click: () => actions.changeSettings({ trayTitle }),
      })),
    },
    ...(installed ? installedItems(installed, actions) : []),
    SEPARATOR,
    { label: 'About Plateau', role: 'about' },
    { label: 'Uninstall Plateau…', click: () => actions.uninstall() },
    QUIT,
  ];
}

/** What only the app can do, for a user who never thinks to right-click the icon. */
export function popoverMenu(installed: MenuState['installed'], actions: MenuActions): Item[] {
  return [...(installed ? [...installedItems(installed, actions), SEPARATOR] : []), QUIT];
}

/** An app with no Dock icon shows no menu bar, but its shortcuts come from here: with no Edit menu, paste is dead. */
export function applicationMenu(actions: Pick<MenuActions, 'openDashboard'>): Item[] {
  return [
    { label: 'Plateau', submenu: [settingsItem(actions), SEPARATOR, QUIT] },
    { role: 'editMenu' },
    { label: 'View', submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }] },
    { label: 'Window', submenu: [{ role: 'close' }, { role: 'minimize' }] },
  ];
}

function settingsItem({ openDashboard }: Pick<MenuActions, 'openDashboard'>): Item {
  return { label: 'Settings…', accelerator: 'CommandOrControl+,', click: () => openDashboard('/settings') };
}

function installedItems({ loginItem, commandLink }: NonNullable<MenuState['installed']>, actions: MenuActions): Item[] {
  return [
    {
      label: loginItem === 'awaiting-approval' ? 'Launch at Login (Needs Approval)' : 'Launch at Login',
      type: 'checkbox',
      checked: loginItem === 'on',
      click: () => actions.setLaunchAtLogin(loginItem !== 'on'),
    },
    {
      label: commandLink === 'ours' ? 'Remove the “plateau” Command…' : 'Install the “plateau” Command…',
      click: () => actions.setCommandLink(commandLink !== 'ours'),
    },
  ];
}
