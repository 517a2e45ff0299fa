import type { EventEmitter } from 'node:events';
import fs from 'node:fs';
import type { LoginItemSettings, Menu, MessageBoxOptions } from 'electron';

/** How the system answers. A test gives its own as JSON in STAND_IN_SYSTEM. */
const system = {
  isPackaged: true,
  isFirstInstance: true,
  exe: '/Applications/Plateau.app/Contents/MacOS/Plateau',
  proxy: 'DIRECT',
  loginItemAnswer: 'enabled' as LoginItemSettings['status'],
  /** The button that the user presses wherever it is offered. Otherwise they cancel. */
  presses: '',
};

export const desktop = {
  system: Object.assign(system, JSON.parse(process.env.STAND_IN_SYSTEM ?? '{}') as object),
  ready: Promise.withResolvers<void>(),
  isReady: false,
  loginItem: 'not-registered' as LoginItemSettings['status'],
  tray: undefined as EventEmitter | undefined,
  /** The menu on screen. As in Electron, showing it does not keep it alive. */
  menu: undefined as WeakRef<Menu> | undefined,
  windows: new Set<EventEmitter>(),
  notifications: [] as EventEmitter[],
  napBlockers: new Set<number>(),
  onLastWindowClosed: (): void => {},

  /** Prints something that the app did to the system. Unbuffered, as the app may exit next. */
  did(action: string): true {
    fs.writeSync(1, `${action}\n`);
    return true;
  },

  answer({ message, detail, buttons = [], cancelId = 0 }: MessageBoxOptions): number {
    desktop.did(`box ${message}: ${detail}`);
    return buttons.includes(system.presses) ? buttons.indexOf(system.presses) : cancelId;
  },

  /** Tells whether a listener cancelled the event. */
  emitCancellable(emitter: EventEmitter, name: string, details: object = {}): boolean {
    let isCancelled = false;
    emitter.emit(name, { ...details, preventDefault: () => (isCancelled = true) });
    return isCancelled;
  },
};

export function requireReady(name: string): void {
  if (!desktop.isReady) throw new Error(`Cannot use ${name} before app is ready`);
}
