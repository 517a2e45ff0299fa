import {
  type BrowserWindow,
  type BrowserWindowConstructorOptions,
  type MenuItemConstructorOptions,
  type Rectangle,
  screen,
} from 'electron';
import type { OpenPage } from './pages.ts';
import { anchorOf, placePopover } from './placement.ts';
import { buildPopUpMenu } from './pop-up-menu.ts';

const SIZE = { width: 400, height: 600 };
/** Under the footer's last button, wherever the pointer is: the keyboard opens it too. */
const MENU_PLACE = { x: SIZE.width - 36, y: SIZE.height };
/** Pressing the icon blurs the open popover. A press this close to a blur meant "close", however long it is held. */
const SAME_CLICK_MS = 250;
/** A panel does not always report its own blur, but its page does. */
const PAGE_BLUR = "new Promise((resolve) => addEventListener('blur', () => resolve(), { once: true }))";

export interface Popover {
  press(this: void): void;
  toggle(icon: Rectangle): void;
  hide(): void;
}

/** Loaded once and kept hidden, so that a click only has to show it. */
export function createPopover(openPage: OpenPage, menu: () => MenuItemConstructorOptions[]): Popover {
  let window = open();
  let blurredAt = Number.NEGATIVE_INFINITY;
  let pressedAt: number | undefined;

  function open(): BrowserWindow {
    const showMenu = (): void => buildPopUpMenu(menu()).popup({ window, ...MENU_PLACE });
    const options: BrowserWindowConstructorOptions = {
      ...SIZE,
      type: 'panel',
      frame: false,
      resizable: false,
      movable: false,
      minimizable: false,
      maximizable: false,
      fullscreenable: false,
      skipTaskbar: true,
      alwaysOnTop: true,
      hiddenInMissionControl: true,
      // Otherwise a window that was never shown counts as visible, and its page refreshes unseen.
      paintWhenInitiallyHidden: false,
    };
    const page = openPage(options, showMenu);
    // Without the last option, this call would give the app a Dock icon.
    page.window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
    page.window.on('blur', hideOnBlur);
    page.window.on('close', (event) => {
      event.preventDefault();
      page.window.hide();
    });
    page.window.webContents.on('before-input-event', (_event, { type, key, isComposing }) => {
      // While an input method is composing, Escape is its own.
      if (type === 'keyDown' && key === 'Escape' && !isComposing) page.window.hide();
    });
    // Made anew at the next click, not now, so that a page that keeps crashing cannot spin.
    page.window.webContents.on('render-process-gone', () => page.window.destroy());
    page.load('/popover');
    return page.window;
  }

  function isShowing(): boolean {
    return !window.isDestroyed() && window.isVisible();
  }

  function hideOnBlur(): void {
    if (!isShowing() || window.webContents.isDevToolsOpened()) return;
    blurredAt = performance.now();
    window.hide();
  }

  function show(icon: Rectangle): void {
    if (window.isDestroyed()) window = open();
    // Displays come and go, so the place is worked out each time.
    const { workArea } = screen.getDisplayNearestPoint(anchorOf(icon, screen.getCursorScreenPoint()));
    window.setBounds(placePopover(icon, workArea, SIZE));
    window.show();
    window.webContents.executeJavaScript(PAGE_BLUR).then(hideOnBlur, () => {});
  }

  return {
    press: () => void (pressedAt = performance.now()),
    toggle(icon) {
      const sinceBlur = (pressedAt ?? performance.now()) - blurredAt;
      pressedAt = undefined;
      if (isShowing()) window.hide();
      else if (sinceBlur > SAME_CLICK_MS) show(icon);
    },
    hide() {
      if (isShowing()) window.hide();
    },
  };
}
