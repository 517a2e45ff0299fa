// Where this copy of Plateau lives: a checkout run from source, a build, an npm install or the packaged app.
import path from 'node:path';

// This file and every bundle sit exactly one folder below the package's root.
const root = path.dirname(import.meta.dirname);
const isBundled = path.basename(import.meta.dirname) === 'dist';
const isPackagedApp = path.basename(root) === 'app.asar';

/** Folders that ship beside the bundles: the name under dist/, and the source that the build copies. */
export const COPIED_FOLDERS = { tasks: 'electron/experiment/tasks' } as const;

/** A product of the build, such as `renderer`. */
export function builtPath(...parts: string[]): string {
  return path.join(root, 'dist', ...parts);
}

/** A copied folder, as a real path that other programs can read too. */
export function copiedFolder(name: keyof typeof COPIED_FOLDERS): string {
  if (isPackagedApp) return path.join(`${root}.unpacked`, 'dist', name);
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
