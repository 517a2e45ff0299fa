import { spawn } from 'node:child_process';

/** With no browser running, `xdg-open` becomes one and does not return. One that has not failed by then has worked. */
const FAILS_WITHIN_MS = 2000;

/** False where there is no browser to open, as over SSH. */
export function openInBrowser(url: string): Promise<boolean> {
  const opener = spawn(process.platform === 'darwin' ? 'open' : 'xdg-open', [url], { stdio: 'ignore', detached: true });
  opener.unref();
  return new Promise((resolve) => {
    const patience = setTimeout(resolve, FAILS_WITHIN_MS, true);
    const settle = (opened: boolean): void => {
      clearTimeout(patience);
      resolve(opened);
    };
    opener.on('error', () => settle(false)).on('exit', (code) => settle(code === 0));
  });
}
