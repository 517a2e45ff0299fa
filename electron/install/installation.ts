// Where this copy of Plateau lives: a checkout run from source, a build, an npm install or the packaged app.
import fs from 'node:fs';
import path from 'node:path';

// Every bundle sits one folder below the package's root, and this source two.
const isBundled = path.basename(import.meta.dirname) === 'dist';
const root = path.resolve(import.meta.dirname, isBundled ? '..' : '../..');
const isPackagedApp = path.basename(root) === 'app.asar';

/** The app's bundle identifier, under which macOS keeps its preferences and its login item. */
export const APP_ID = 'app.plateau.menubar';

/** Worker threads and processes: the bundle's name under dist/, and its source. */
export const WORKERS = {
  'analysis-process': 'electron/analysis/process.ts',
  'analysis-worker': 'electron/analysis/worker.ts',
  'store-worker': 'electron/store/worker.ts',
} as const;

/** Folders that ship beside the bundles: the name under dist/, and the source that the build copies. */
export const COPIED_FOLDERS = {
  tasks: 'experiment-tasks',
  tray: 'build/icons/tray',
  mod: 'electron/clients/claude/mod/plugin',
} as const;

/** A product of the build, such as `renderer`. */
export function builtPath(...parts: string[]): string {
  return path.join(root, 'dist', ...parts);
}

/** The file that a worker runs. */
export function workerPath(name: keyof typeof WORKERS): string {
  return isBundled ? builtPath(`${name}.js`) : path.join(root, WORKERS[name]);
}

/** A copied folder, as a real path that other programs can read too. */
export function copiedFolder(name: keyof typeof COPIED_FOLDERS): string {
  if (isPackagedApp) return path.join(path.dirname(root), name);
  return isBundled ? builtPath(name) : path.join(root, COPIED_FOLDERS[name]);
}

/** The arguments that start a Node runtime. Electron's binary is one when asked, so a Mac needs no other. */
export function nodeCommand(): [string, ...string[]] {
  return process.versions.electron ? ['/usr/bin/env', 'ELECTRON_RUN_AS_NODE=1', process.execPath] : [process.execPath];
}

/** The arguments that start the `plateau` command with no PATH. The last is a file that goes when Plateau goes. */
export function cliCommand(): [string, ...string[]] {
  if (isPackagedApp) return [path.join(path.dirname(root), 'bin', 'plateau')];
  return [...nodeCommand(), isBundled ? builtPath('cli.js') : path.join(root, 'electron', 'cli.ts')];
}

/** What a user types to start this copy: its bare name only where that is what their PATH finds. */
export function typedCommand(env: NodeJS.ProcessEnv): string[] {
  const entry = isPackagedApp ? cliCommand()[0] : path.join(root, 'build', 'plateau.js');
  // npm adds folders to the PATH of its scripts, which a terminal will not have.
  const folders = (env.PATH ?? '').split(path.delimiter).filter((folder) => !folder.includes('node_modules/.bin'));
  const found = folders.map((folder) => path.join(folder, 'plateau')).find((file) => fs.existsSync(file));
  if (found && fs.existsSync(entry) && fs.realpathSync(found) === fs.realpathSync(entry)) return ['plateau'];
  return isPackagedApp ? [entry] : ['node', entry];
}
