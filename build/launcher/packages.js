import fs from 'node:fs';
import path from 'node:path';
import { withLock } from './lock.js';
import { npm } from './npm.js';
import { ROOT, STATE } from './paths.js';
import { SetupError, say } from './report.js';

/** @typedef {{ version?: string, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }} LockEntry */

/** Installs the lock file's packages, unless they are all there. */
export async function ensurePackages() {
  if (missingPackages(ROOT).length === 0) return;
  await withLock(path.join(STATE, 'packages.lock'), () => {
    if (missingPackages(ROOT).length === 0) return;
    say('Installing packages.');
    // Not `npm ci`, which would empty node_modules, and with it the Node that is running.
    if (npm(['install', '--no-save', '--include=dev', '--include=optional'], ROOT)) return;
    throw new SetupError('npm could not install the packages. Its message is above.');
  });
}

/**
 * The packages that this machine needs and lacks. That includes tools' native binaries, which are optional, and which
 * npm leaves out without a word when it runs on an old Node.
 * @param {string} root
 */
export function missingPackages(root) {
  /** @type {Record<string, LockEntry>} */
  const locked = readJson(path.join(root, 'package-lock.json')).packages;
  return Object.entries(locked)
    .filter(([folder, entry]) => folder !== '' && isNeeded(entry))
    .filter(([folder, entry]) => installedVersion(path.join(root, folder)) !== entry.version)
    .map(([folder]) => folder);
}

/** @param {LockEntry} entry */
function isNeeded({ optional, os, cpu, libc }) {
  if (!optional) return true;
  if (!os?.includes(process.platform) || !cpu?.includes(process.arch)) return false;
  return !libc || libc.includes(fs.existsSync('/etc/alpine-release') ? 'musl' : 'glibc');
}

/** @param {string} folder */
function installedVersion(folder) {
  const manifest = path.join(folder, 'package.json');
  return fs.existsSync(manifest) ? readJson(manifest).version : undefined;
}

/** @param {string} file */
function readJson(file) {
  return JSON.parse(fs.readFileSync(file, 'utf8'));
}
