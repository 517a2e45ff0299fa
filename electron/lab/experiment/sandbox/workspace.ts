// The throwaway folder of one run, and the only ways in which this process touches what the agent has left in it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { quote } from 'shell-quote';
import { nodeCommand } from '../../../install/installation.ts';
import { isWithin } from '../../../base/files.ts';

/** By path, with forward slashes. */
export type Files = ReadonlyMap<string, Buffer>;

export interface Workspace {
  /** The agent may write to these three, and to nothing else. */
  project: string;
  home: string;
  temporary: string;
  /** Holds `node`, and whatever else the run needs to read. */
  bin: string;
  /** For the run's own service. */
  dataDir: string;
  /** Built from nothing, so it holds no credential. */
  env: Record<string, string>;
  remove(this: void): void;
}

const MAX_FILE_BYTES = 256 * 1024;
const { O_RDONLY, O_WRONLY, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
/** macOS's O_NOFOLLOW_ANY, which Node does not name, refuses a link anywhere in the path. */
const NO_LINKS = process.platform === 'darwin' ? 0x2000_0000 : O_NOFOLLOW;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of files) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    // A copy keeps no mode, so a script is known by its first line.
    fs.writeFileSync(path.join(folder, name), content, {
      mode: content.toString('latin1', 0, 2) === '#!' ? 0o755 : 0o644,
    });
  }
}

export function createWorkspace(files: Files): Workspace {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'plateau-')));
  const make = (name: string): string => {
    fs.mkdirSync(path.join(root, name));
    return path.join(root, name);
  };
  const [project, home, temporary, bin] = [make('project'), make('home'), make('tmp'), make('bin')];
  writeFiles(project, files);
  writeFiles(bin, new Map([['node', Buffer.from(`#!/bin/sh\nexec ${quote(nodeCommand())} "$@"\n`)]]));
  return {
    project,
    home,
    temporary,
    bin,
    dataDir: path.join(root, 'data'),
    env: { PATH: `${bin}:/usr/bin:/bin:/usr/local/bin`, HOME: home, TMPDIR: temporary, LANG: 'C.UTF-8', NO_COLOR: '1' },
    remove: () => removeFolder(root),
  };
}

/** Also where the agent has taken away permissions. */
export function removeFolder(folder: string): void {
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    spawnSync('/bin/chmod', ['-R', 'u+rwx', folder]);
    remove();
  }
}

/** Follows links as far as the path exists. */
function realPathOf(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : path.join(realPathOf(path.dirname(file)), path.basename(file));
}

/** The real path of `name`, which must lie in one of the folders. A relative name starts from the first. */
export function confine(folders: readonly [string, ...string[]], name: string): string {
  const real = realPathOf(path.resolve(folders[0], name));
  if (!folders.some((folder) => isWithin(folder, real))) throw new Error(`${name} is outside the project`);
  return real;
}

/**
 * Opens a real path. `confine` cannot see through a dangling link, or one that a running command has made since, and
 * opening a pipe would never return.
 */
function withPlainFile<T>(file: string, flags: number, use: (descriptor: number, bytes: number) => T): T {
  const descriptor = fs.openSync(file, flags | NO_LINKS | O_NONBLOCK);
  try {
    const entry = fs.fstatSync(descriptor);
    const opened = process.platform === 'linux' ? fs.readlinkSync(`/proc/self/fd/${descriptor}`) : file;
    if (!entry.isFile() || opened !== file) throw new Error(`${file} is not a plain file`);
    return use(descriptor, entry.size);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function readConfined(folders: readonly [string, ...string[]], name: string): string {
  return withPlainFile(confine(folders, name), O_RDONLY, (descriptor, bytes) => {
    if (bytes > MAX_FILE_BYTES)
      throw new Error(`${name} is over ${MAX_FILE_BYTES / 1024} KB: read parts of it with a command`);
    return fs.readFileSync(descriptor, 'utf8');
  });
}

export function writeConfined(folder: string, name: string, text: string): void {
  const file = confine([folder], name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  withPlainFile(file, O_WRONLY | O_CREAT, (descriptor) => {
    fs.ftruncateSync(descriptor);
    fs.writeFileSync(descriptor, text);
  });
}
