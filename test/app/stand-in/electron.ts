// What tests load in place of `electron`. Each member is checked against Electron's own type definitions, and each
// refuses what the real one refuses. `desktop` is the other side: what a user would see, and the system's answers.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import type * as Electron from 'electron';
import { desktop, requireReady } from './desktop.ts';

export { BrowserWindow } from './window.ts';

type Some<T> = Partial<Omit<T, keyof EventEmitter>>;
const emitterWith = <T>(members: Some<T>): EventEmitter & Some<T> => Object.assign(new EventEmitter(), members);

export const app = emitterWith<Electron.App>({
  isPackaged: desktop.system.isPackaged,
  whenReady: () => desktop.ready.promise,
  getPath: (name) => (name === 'exe' ? desktop.system.exe : (process.env.HOME ?? '')),
  setPath: (_name, folder) => fs.accessSync(folder),
  requestSingleInstanceLock: () => desktop.system.isFirstInstance,
  setActivationPolicy: () => {},
  setAboutPanelOptions: () => {},
  focus: () => {},
  moveToApplicationsFolder: () => desktop.did('move to Applications'),
  relaunch: () => desktop.did('relaunch'),
  resolveProxy: async () => desktop.system.proxy,
  getLoginItemSettings: () => ({
    openAtLogin: desktop.loginItem === 'enabled',
    status: desktop.loginItem,
    wasOpenedAtLogin: false,
    executableWillLaunchAtLogin: false,
    launchItems: [],
  }),
  setLoginItemSettings: ({ openAtLogin }) => {
    desktop.loginItem = openAtLogin ? desktop.system.loginItemAnswer : 'not-registered';
    desktop.did(`login item ${desktop.loginItem}`);
  },
  quit: () => {
    if (!desktop.emitCancellable(app, 'before-quit')) process.exit(0);
  },
  exit: (code) => process.exit(code),
});

export const powerMonitor = emitterWith<Electron.PowerMonitor>({});
export const nativeTheme = emitterWith<Electron.NativeTheme>({ shouldUseDarkColors: false });

let lastBlocker = 0;
export const powerSaveBlocker: Some<Electron.PowerSaveBlocker> = {
  start: () => {
    desktop.napBlockers.add(++lastBlocker);
    return lastBlocker;
  },
  stop: (id) => desktop.napBlockers.delete(id),
};

export const screen: Some<Electron.Screen> = {
  getCursorScreenPoint: () => ({ x: 0, y: 0 }),
  getDisplayNearestPoint: () => ({ workArea: { x: 0, y: 25, width: 1440, height: 875 } }) as Electron.Display,
};

export const shell: Some<Electron.Shell> = {
  openExternal: async (url) => void desktop.did(`open ${url}`),
  showItemInFolder: (file) => desktop.did(`reveal ${file}`),
};

export const dialog: Some<Electron.Dialog> = {
  showErrorBox: (title, content) => desktop.did(`error ${title}: ${content}`),
  showMessageBoxSync: (first: unknown) => desktop.answer(first as Electron.MessageBoxOptions),
  showMessageBox: async (_parent: unknown, options?: Electron.MessageBoxOptions) => {
    if (!options) throw new Error('On macOS a message box with no parent window blocks the process.');
    return { response: desktop.answer(options), checkboxChecked: false };
  },
};

const pageSession: Some<Electron.Session> = {
  setPermissionCheckHandler: () => {},
  setPermissionRequestHandler: () => {},
};
export const session: Some<typeof Electron.session> = {
  fromPartition: () => {
    requireReady('session');
    return pageSession as Electron.Session;
  },
};

export const Menu: Some<typeof Electron.Menu> = {
  buildFromTemplate: (items) => {
    const menu = { items, popup: () => void (desktop.menu = new WeakRef(menu)) } as unknown as Electron.Menu;
    return menu;
  },
  setApplicationMenu: (menu) => desktop.did(`shortcuts ${menu?.items.map((item) => item.role ?? item.label).join()}`),
};

type Bounds = Electron.Rectangle;
type TrayMembers = 'setImage' | 'setTitle' | 'setToolTip' | 'setIgnoreDoubleClickEvents' | 'popUpContextMenu';

export class Tray extends EventEmitter implements Pick<Electron.Tray, TrayMembers | 'getBounds' | 'destroy'> {
  readonly look = { image: '', title: '', toolTip: '' };

  constructor(...[image]: ConstructorParameters<typeof Electron.Tray>) {
    super();
    requireReady('Tray');
    desktop.tray = this;
    this.setImage(image);
  }

  setImage(image: string | Electron.NativeImage): void {
    const file = typeof image === 'string' ? image : '';
    for (const size of [file, file.replace('.png', '@2x.png')]) fs.accessSync(size);
    this.#change({ image: file });
  }
  setTitle(title: string): void {
    this.#change({ title });
  }
  setToolTip(toolTip: string): void {
    this.#change({ toolTip });
  }
  setIgnoreDoubleClickEvents(): void {}
  popUpContextMenu(menu?: Electron.Menu): void {
    menu?.popup();
  }
  getBounds(): Bounds {
    return { x: 985, y: 0, width: 30, height: 24 };
  }
  destroy(): void {
    desktop.tray = undefined;
  }

  #change(look: Partial<Tray['look']>): void {
    if (desktop.tray !== this) throw new Error('Tray is destroyed');
    Object.assign(this.look, look);
  }
}

export class Notification extends EventEmitter implements Pick<Electron.Notification, 'show'> {
  static isSupported: typeof Electron.Notification.isSupported = () => true;
  readonly options: Electron.NotificationConstructorOptions | undefined;

  constructor(...[options]: ConstructorParameters<typeof Electron.Notification>) {
    super();
    this.options = options;
  }

  show(): void {
    desktop.notifications.push(this);
  }
}
