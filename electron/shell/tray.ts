import path from 'node:path';
import { type MenuItemConstructorOptions, type Rectangle, Tray } from 'electron';
import { copiedFolder } from '../install/installation.ts';
import { buildPopUpMenu } from './pop-up-menu.ts';
import { imageName } from './tray-image.ts';
import type { TrayLook } from './tray-look.ts';

/** macOS keeps the icon where the user dragged it for as long as this stays the same. */
const TRAY_GUID = '7c0f5d0e-52b4-4c3a-9d57-3b1f6a8e24c9';

export interface TrayIcon {
  show(look: TrayLook): void;
  bounds(this: void): Rectangle;
  destroy(): void;
}

interface TrayHandlers {
  onPress(this: void): void;
  onClick(this: void): void;
  menu(this: void): MenuItemConstructorOptions[];
}

export function createTray({ onPress, onClick, menu }: TrayHandlers): TrayIcon {
  let shown: TrayLook = { state: 'idle', image: imageName('idle'), title: '', summary: '' };
  const tray = new Tray(fileOf(shown.image), TRAY_GUID);
  // setContextMenu would take the left click as well.
  const popUpMenu = (): void => tray.popUpContextMenu(buildPopUpMenu(menu()));
  // Without this, the second of two quick clicks is swallowed.
  tray.setIgnoreDoubleClickEvents(true);
  tray.on('click', ({ ctrlKey }) => (ctrlKey ? popUpMenu() : onClick()));
  tray.on('mouse-down', onPress);
  tray.on('right-click', popUpMenu);
  return {
    show(look) {
      // Each of these makes macOS lay the menu bar out again.
      if (look.image !== shown.image) tray.setImage(fileOf(look.image));
      if (look.title !== shown.title) tray.setTitle(look.title, { fontType: 'monospacedDigit' });
      if (look.summary !== shown.summary) tray.setToolTip(look.summary);
      shown = look;
    },
    bounds: () => tray.getBounds(),
    destroy: () => tray.destroy(),
  };
}

/** macOS finds the @2x file by itself. */
function fileOf(image: string): string {
  return path.join(copiedFolder('tray'), `${image}.png`);
}
