// Finds and runs other programs for the npm scripts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT } from './launcher/paths.js';

export function findOnPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/** Runs a program in the project's root, on this terminal, and gives its exit status as a shell would. */
export async function run(file: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<number> {
  const child = spawn(file, args, { cwd: ROOT, stdio: 'inherit', env: { ...process.env, ...env } });
  // On a terminal, Ctrl-C reaches the child by itself.
  const forward = (signal: NodeJS.Signals): boolean =>
    (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal);
  process.on('SIGINT', forward).on('SIGTERM', forward);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + os.constants.signals[signal];
  } finally {
    process.off('SIGINT', forward).off('SIGTERM', forward);
  }
}

/** Runs the command of an installed package. */
export function runTool(name: string, args: string[], env?: NodeJS.ProcessEnv): Promise<number> {
  const bin = path.join(ROOT, 'node_modules', '.bin');
  return run(path.join(bin, name), args, { PATH: [bin, process.env.PATH].join(path.delimiter), ...env });
}

/** Installs a Debian package where that needs no password, and tells whether it did. */
export async function aptInstall(name: string): Promise<boolean> {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return false;
  // One unreachable source fails the update, yet the package may be in another.
  await run('apt-get', ['update', '-qq']);
  const args = ['install', '-qq', '--yes', '--no-install-recommends', '-o', 'Dpkg::Use-Pty=0', name];
  return (await run('apt-get', args, { DEBIAN_FRONTEND: 'noninteractive' })) === 0;
}
