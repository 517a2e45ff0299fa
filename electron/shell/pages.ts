// Windows that show the UI. A page gets what it would get in a browser and no more: no preload, no IPC, no Node.
import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme, session, shell } from 'electron';
import { type ControlAddress, pageUrl } from '../../shared/api/client.ts';
import { linkTarget } from './links.ts';

/** With no `persist:` before it, the session lives in memory, and no page's content is cached on disk. */
const PARTITION = 'plateau';
/** For the Copy buttons. */
const GRANTED_PERMISSION = 'clipboard-sanitized-write';
/** The page's own, so that nothing flashes before it paints. */
const BACKGROUND = { light: '#f6f6f7', dark: '#1b1b1e' };

export interface Page {
  window: BrowserWindow;
  load(this: void, view?: string): void;
}

export type OpenPage = (options: BrowserWindowConstructorOptions, showMenu?: () => void) => Page;

export function createPageOpener(address: ControlAddress, openDashboard: (view?: string) => void): OpenPage {
  const pageSession = session.fromPartition(PARTITION);
  pageSession.setPermissionCheckHandler((_contents, permission) => permission === GRANTED_PERMISSION);
  pageSession.setPermissionRequestHandler((_contents, permission, answer) => answer(permission === GRANTED_PERMISSION));

  function follow(link: string, showMenu?: () => void): void {
    const target = linkTarget(link, address.url);
    if (target.to === 'dashboard') openDashboard(target.view);
    if (target.to === 'menu') showMenu?.();
    if (target.to === 'browser') shell.openExternal(link).catch(console.error);
  }

  return (options, showMenu) => {
    const window = new BrowserWindow({
      ...options,
      show: false,
      backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
      webPreferences: {
        session: pageSession,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    const { webContents } = window;
    webContents.setWindowOpenHandler(({ url }) => {
      follow(url, showMenu);
      return { action: 'deny' };
    });
    // The UI moves between screens by its fragment, which is no navigation.
    webContents.on('will-navigate', (event) => {
      event.preventDefault();
      follow(event.url, showMenu);
    });
    // Each load is cut short by the next, which is no fault, and the page reports a service that is down by itself.
    return { window, load: (view) => void window.loadURL(pageUrl(address, view)).catch(() => {}) };
  };
}
