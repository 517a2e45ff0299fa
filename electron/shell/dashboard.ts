import { app, type BrowserWindow } from 'electron';
import type { OpenPage, Page } from './pages.ts';

/** Gives the function that shows the one dashboard window. With no view, an open window stays on its screen. */
export function createDashboard(openPage: OpenPage): (view?: string) => BrowserWindow {
  let page: Page | undefined;

  function open(): Page {
    const opened = openPage({ title: 'Plateau', width: 1080, height: 760, minWidth: 760, minHeight: 520 });
    // A closed window is let go, because its renderer is most of the app's memory.
    opened.window.on('closed', () => (page = undefined));
    opened.window.webContents.on('render-process-gone', () => opened.window.destroy());
    return opened;
  }

  return (view) => {
    const isNew = !page;
    page ??= open();
    if (isNew || view) page.load(view);
    if (page.window.isMinimized()) page.window.restore();
    page.window.show();
    // An app with no Dock icon does not come forward by itself.
    app.focus({ steal: true });
    return page.window;
  };
}
