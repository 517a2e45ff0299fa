import { EventEmitter } from 'node:events';
import type * as Electron from 'electron';
import { desktop, requireReady } from './desktop.ts';

type OpenHandler = Parameters<Electron.WebContents['setWindowOpenHandler']>[0];
type ContentsMembers = 'setWindowOpenHandler' | 'isDevToolsOpened' | 'executeJavaScript';

class WebContents extends EventEmitter implements Pick<Electron.WebContents, ContentsMembers> {
  onWindowOpen: OpenHandler = () => ({ action: 'allow' });

  setWindowOpenHandler(handler: OpenHandler): void {
    this.onWindowOpen = handler;
  }
  isDevToolsOpened(): boolean {
    return false;
  }
  /** The only script that the app runs waits for the page to lose focus. */
  executeJavaScript(): Promise<void> {
    return new Promise((resolve) => this.once('page-blur', resolve));
  }
}

type Placing = 'setBounds' | 'setVisibleOnAllWorkspaces' | 'isMinimized' | 'restore';
type WindowMembers = Placing | 'loadURL' | 'show' | 'hide' | 'isVisible' | 'close' | 'destroy' | 'isDestroyed';

export class BrowserWindow extends EventEmitter implements Pick<Electron.BrowserWindow, WindowMembers> {
  static getAllWindows(): BrowserWindow[] {
    return [...desktop.windows] as BrowserWindow[];
  }

  readonly webContents = new WebContents();
  readonly options: Electron.BrowserWindowConstructorOptions;
  readonly state = { url: '', visible: false, bounds: {} as Partial<Electron.Rectangle> };

  constructor(...[options = {}]: ConstructorParameters<typeof Electron.BrowserWindow>) {
    super();
    requireReady('BrowserWindow');
    this.options = options;
    desktop.windows.add(this);
  }

  async loadURL(url: string): Promise<void> {
    this.#change({ url });
  }
  show(): void {
    this.#change({ visible: true });
  }
  hide(): void {
    this.#change({ visible: false });
  }
  isVisible(): boolean {
    this.#change({});
    return this.state.visible;
  }
  setBounds(bounds: Partial<Electron.Rectangle>): void {
    this.#change({ bounds });
  }
  setVisibleOnAllWorkspaces(): void {}
  isMinimized(): boolean {
    return false;
  }
  restore(): void {}
  close(): void {
    if (!desktop.emitCancellable(this, 'close')) this.destroy();
  }
  destroy(): void {
    desktop.windows.delete(this);
    this.emit('closed');
    if (desktop.windows.size === 0) desktop.onLastWindowClosed();
  }
  isDestroyed(): boolean {
    return !desktop.windows.has(this);
  }

  #change(state: Partial<BrowserWindow['state']>): void {
    if (this.isDestroyed()) throw new Error('Object has been destroyed');
    Object.assign(this.state, state);
  }
}
