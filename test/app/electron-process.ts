// Plays Electron's part: loads the built main bundle against the stand-in, then acts as the user when the test asks.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { registerHooks } from 'node:module';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { builtPath } from '../../electron/install/installation.ts';
import { desktop } from './stand-in/desktop.ts';
import { app, BrowserWindow, powerMonitor, type Tray } from './stand-in/electron.ts';

const STAND_IN = new URL('./stand-in/electron.ts', import.meta.url).href;
registerHooks({
  resolve: (name, context, next) => (name === 'electron' ? { url: STAND_IN, shortCircuit: true } : next(name, context)),
});

type Kind = 'popover' | 'dashboard';
const tray = () => desktop.tray as Tray;
const windowOf = (kind: Kind) =>
  BrowserWindow.getAllWindows().find(({ options }) => (options.type === 'panel') === (kind === 'popover'));
const stateOf = (window?: BrowserWindow) =>
  window && { ...window.state, webPreferences: { ...window.options.webPreferences, session: undefined } };

/** The icon's menu, or the one that a link in the popover brings. The user is slow enough for garbage to be collected. */
async function openMenu(link?: string) {
  desktop.menu = undefined;
  if (link) user.openLink('popover', link);
  else tray().emit('right-click', {});
  await nextTurn();
  gc();
  return desktop.menu.deref().items.flatMap((item: any) => [item, ...(item.submenu ?? [])]);
}

const user = {
  look: () => ({
    tray: desktop.tray && { ...tray().look, image: path.basename(tray().look.image) },
    popover: stateOf(windowOf('popover')),
    dashboard: stateOf(windowOf('dashboard')),
    windows: desktop.windows.size,
    notifications: desktop.notifications.map((notification: any) => notification.options),
    isAwake: desktop.napBlockers.size > 0,
  }),
  clickIcon: () => void tray().emit('click', {}),
  async blurThenClickIcon(heldMs = 0) {
    tray().emit('mouse-down', {});
    windowOf('popover')!.emit('blur');
    await new Promise((resolve) => setTimeout(resolve, heldMs));
    user.clickIcon();
  },
  menu: async (link?: string) =>
    Object.fromEntries(
      (await openMenu(link)).flatMap(({ label, checked }) => (label ? [[label, checked ?? null]] : [])),
    ),
  async choose(label: string, link?: string) {
    const item = (await openMenu(link)).find((candidate) => candidate.label === label);
    if (item.role === 'quit') app.quit!();
    else item.click();
  },
  inPage: (kind: Kind, event: string, ...args: unknown[]) => void windowOf(kind)!.webContents.emit(event, {}, ...args),
  openLink: (kind: Kind, url: string) => windowOf(kind)!.webContents.onWindowOpen({ url } as any).action,
  navigate: (kind: Kind, url: string) => desktop.emitCancellable(windowOf(kind)!.webContents, 'will-navigate', { url }),
  close: (kind: Kind) => windowOf(kind)!.close(),
  clickNotification: () => void desktop.notifications.at(-1)!.emit('click'),
  openAgain: (event: 'second-instance' | 'activate') => void app.emit(event),
  power: (event: string) => void powerMonitor.emit(event),
  /** What the process wakes for while it is left alone, and the processor time that it takes. */
  async workWithin(ms: number) {
    const waited = Promise.withResolvers<void>();
    const ownTimer = setTimeout(() => waited.resolve(), ms);
    const work: string[] = [];
    const hook = createHook({
      before() {
        const cause = executionAsyncResource();
        if (cause !== ownTimer && !(cause instanceof Promise)) work.push(cause.constructor.name);
      },
    }).enable();
    const cpu = process.cpuUsage();
    await waited.promise;
    hook.disable();
    const { user, system } = process.cpuUsage(cpu);
    return { work, cpuMs: (user + system) / 1000 };
  },
};
export type User = typeof user;

process.on('message', ({ action, args }: any) => {
  void Promise.resolve((user as any)[action](...args)).then((result) => process.send!({ result }));
});
process.on('disconnect', () => process.exit(1));
desktop.onLastWindowClosed = () => {
  if (!app.emit('window-all-closed')) app.quit!();
};

await import(pathToFileURL(builtPath('main.js')).href);
// As in Electron, the app becomes ready only once its module has been evaluated.
desktop.isReady = true;
desktop.ready.resolve();
