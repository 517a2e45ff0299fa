// Opens a link that holds a secret. Every user of a machine can read any program's arguments, so it is never one of those.
import { spawn } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { dataPaths } from '../../install/data-folder.ts';
import { replaceFile } from '../../base/files.ts';

/** With no browser running, `xdg-open` becomes one and does not return. One that has not failed by then has worked. */
const FAILS_WITHIN_MS = 2000;

/** False where there is no browser to open, as over SSH. `url` must be percent-encoded. */
export async function openInBrowser(url: string, dataDir: string, platform = process.platform): Promise<boolean> {
  // A page on disk would not do on a Mac, where many developers' editors open those.
  if (platform === 'darwin') return launch('osascript', [], `open location "${url}"\n`);
  const { linkPage } = dataPaths(dataDir);
  try {
    const redirect = `<meta http-equiv="refresh" content="0; url=${url}">`;
    replaceFile(linkPage, `<!doctype html>\n<title>Plateau</title>\n${redirect}\n<a href="${url}">Open Plateau</a>\n`);
  } catch {
    return false;
  }
  return launch('xdg-open', [pathToFileURL(linkPage).href]);
}

function launch(program: string, args: string[], input = ''): Promise<boolean> {
  const opener = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  opener.stdin.on('error', () => {}).end(input);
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
