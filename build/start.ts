// `npm start`: the app where Electron can run, and otherwise the same service with its UI in a browser.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { findService } from '../electron/instance/discovery.ts';
import { resolveDataDir } from '../electron/install/data-folder.ts';
import { EXIT_CODES } from '../electron/base/user-error.ts';
import { ensurePackages } from './launcher/packages.js';
import { DIST, ROOT } from './launcher/paths.js';
import { say } from './launcher/report.js';
import { run } from './programs.ts';

const ELECTRON = path.join(ROOT, 'node_modules', 'electron');

const BROWSER_FLAG = '--browser';

const IN_A_BROWSER = `Plateau is serving its UI to a browser, in place of the menu-bar app, which needs Electron and a Mac.
In this checkout, \`plateau\` is \`node build/plateau.js\`. To send a session through it, in another terminal:

  node ${path.join(ROOT, 'build', 'plateau.js')} run
`;

export async function start(args: string[]): Promise<number> {
  const electron = args.includes(BROWSER_FLAG) ? undefined : await findElectron();
  if (!electron) return serveToBrowser(args.filter((arg) => arg !== BROWSER_FLAG));
  console.log('Plateau is starting in the menu bar. Ctrl-C quits it.');
  // Some editors' terminals set this, and it would start Electron as a bare Node.
  return run(electron, [ROOT, ...args], { ELECTRON_RUN_AS_NODE: undefined });
}

/** Its binary is a separate download, which is worth making only on a Mac. */
async function findElectron(): Promise<string | undefined> {
  const isMac = process.platform === 'darwin';
  if (isMac && !installedElectron()) {
    await ensurePackages(['electron']);
    say('Downloading Electron, once.');
    await run(process.execPath, [path.join(ELECTRON, 'install.js')]);
  }
  return isMac || process.env.DISPLAY || process.env.WAYLAND_DISPLAY ? installedElectron() : undefined;
}

/** Read by hand, because importing `electron` would start the download. */
function installedElectron(): string | undefined {
  const pointer = path.join(ELECTRON, 'path.txt');
  const binary = fs.existsSync(pointer) ? path.join(ELECTRON, 'dist', fs.readFileSync(pointer, 'utf8')) : undefined;
  return binary && fs.existsSync(binary) ? binary : undefined;
}

async function serveToBrowser(args: string[]): Promise<number> {
  const plateau = (...words: string[]): Promise<number> => run(process.execPath, [path.join(DIST, 'cli.js'), ...words]);
  const chosen = parseArgs({ args, options: { 'data-dir': { type: 'string' } }, strict: false }).values['data-dir'];
  const dataDir = resolveDataDir(typeof chosen === 'string' ? chosen : undefined);
  console.log(IN_A_BROWSER);

  let hasEnded = false;
  const served = plateau('serve', ...args).finally(() => (hasEnded = true));
  while (!hasEnded && !(await findService(dataDir))) await sleep(100);
  if (await findService(dataDir))
    await plateau('open', '--data-dir', dataDir, ...(process.stdout.isTTY ? [] : ['--print']));
  const status = await served;
  // The UI of a service that was running already is what was asked for, too.
  return status === EXIT_CODES.alreadyRunning ? 0 : status;
}
