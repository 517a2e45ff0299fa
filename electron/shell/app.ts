// The running app: the service, and the icon and windows around it.
import { app, BrowserWindow, Menu } from 'electron';
import { createClient } from '../../shared/api/client.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { keepHeapSmall } from '../base/heap.ts';
import { VERSION } from '../install/version.ts';
import { createActions, installedState } from './actions.ts';
import { createDashboard } from './dashboard.ts';
import { createDialogs } from './dialogs.ts';
import { handBack, hostService } from './host.ts';
import { isInLastingPlace, type LaunchOptions } from './launch.ts';
import { applicationMenu, popoverMenu, trayMenu } from './menus.ts';
import { createNotifier } from './notifier.ts';
import { createPageOpener } from './pages.ts';
import { createPopover } from './popover.ts';
import { onWake } from './power.ts';
import { manageQuitting } from './quitting.ts';
import { removeTracesIfUninstalled } from './removal.ts';
import { type Snapshot, watchSnapshots } from './snapshot.ts';
import { createTray } from './tray.ts';
import { trayLook } from './tray-look.ts';
import { controlAddress } from '../instance/discovery.ts';

export async function runApp(options: LaunchOptions): Promise<void> {
  // The packaged app has LSUIElement for this. Run from a checkout it has not.
  if (process.platform === 'darwin') app.setActivationPolicy('accessory');
  // With no listener, closing the last window would quit.
  app.on('window-all-closed', () => {});
  if (!isInLastingPlace()) return;

  const service = await hostService(options);
  keepHeapSmall();
  const address = controlAddress(service);
  const api = createClient(address);
  let snapshot: Snapshot | undefined;
  let hasVanished = false;

  const openPage = createPageOpener(address, openDashboard);
  const popover = createPopover(openPage, () => popoverMenu(installedState(), actions));
  const showDashboard = createDashboard(openPage);
  const dialogs = createDialogs(openDashboard);
  const actions = createActions({ api, dialogs, openDashboard, dataDir: options.dataDir });
  const notify = createNotifier(openDashboard, api);
  const tray = createTray({
    onPress: popover.press,
    onClick: () => popover.toggle(tray.bounds()),
    menu: () => trayMenu({ snapshot, installed: installedState() }, actions),
  });
  const watch = watchSnapshots(service, api, (latest) => {
    snapshot = latest;
    tray.show(trayLook(latest));
    if (latest) notify(latest);
  });

  function openDashboard(view?: string): BrowserWindow {
    popover.hide();
    return showDashboard(view);
  }

  // macOS can hide the icon, so opening the app again must always lead to a window.
  function onOpenedAgain(): void {
    if (!hasVanished) return void openDashboard();
    // It has quit, and is only finishing its streams. It comes back when they end.
    app.off('second-instance', onOpenedAgain).off('activate', onOpenedAgain).relaunch();
  }

  function vanish(): void {
    if (hasVanished) return;
    hasVanished = true;
    watch.stop();
    tray.destroy();
    for (const window of BrowserWindow.getAllWindows()) window.destroy();
  }

  // Run from a checkout, the panel would otherwise show Electron's name and version.
  app.setAboutPanelOptions({
    applicationName: 'Plateau',
    applicationVersion: VERSION,
    version: '',
    copyright: 'MIT licence',
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(applicationMenu(actions)));
  app.on('second-instance', onOpenedAgain).on('activate', onOpenedAgain);
  onWake(service, watch.refresh);
  manageQuitting({
    service,
    dialogs,
    vanish,
    handBack: () => handBack(service, options),
    afterOutsideStop: () => removeTracesIfUninstalled(options.dataDir),
  });

  // With its database out of order the app must still run, for the calls still go through.
  const settings = await api.call(settingsApi.get).catch(() => undefined);
  if (settings?.onboarded === false && !app.getLoginItemSettings().wasOpenedAtLogin) openDashboard('/welcome');
}
