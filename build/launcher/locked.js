// Reads package-lock.json: which packages a job needs, and which of those are not installed.
import fs from 'node:fs';
import path from 'node:path';

/**
 * @typedef {Record<string, string>} Ranges
 * @typedef {object} LockEntry
 * @property {string} [version]
 * @property {boolean} [optional]
 * @property {string[]} [os]
 * @property {string[]} [cpu]
 * @property {string[]} [libc]
 * @property {Ranges} [dependencies]
 * @property {Ranges} [devDependencies]
 * @property {Ranges} [optionalDependencies]
 * @property {Ranges} [peerDependencies]
 * @property {Record<string, { optional?: boolean }>} [peerDependenciesMeta]
 * @typedef {Record<string, LockEntry>} Locked each package by its folder. The project itself is under ''
 */

/**
 * @param {string} root
 * @returns {Locked}
 */
export function readLocked(root) {
  return readJson(path.join(root, 'package-lock.json')).packages;
}

/**
 * The packages that package.json names, with their versions.
 * @param {Locked} locked
 * @returns {Ranges}
 */
export function directPackages(locked) {
  return { ...locked['']?.dependencies, ...locked['']?.devDependencies };
}

/**
 * The folders of the packages that this machine needs: all of them, or those in `names` and what they depend on. That
 * includes tools' native binaries, which are optional, and which npm leaves out without a word on an old Node.
 * @param {Locked} locked
 * @param {string[]} [names]
 */
export function neededFolders(locked, names) {
  const folders = new Set(names?.map((name) => `node_modules/${name}`) ?? Object.keys(locked));
  // A set's loop also visits what is added to it on the way.
  for (const folder of folders) {
    for (const name of dependenciesOf(locked[folder] ?? {})) folders.add(resolve(locked, folder, name));
  }
  return [...folders].filter((folder) => folder !== '' && isForThisMachine(locked[folder] ?? {}));
}

/**
 * Those of `folders` that are absent under `root`, or at another version.
 * @param {string} root
 * @param {Locked} locked
 * @param {string[]} folders
 */
export function missingFolders(root, locked, folders) {
  return folders.filter((folder) => installedVersion(path.join(root, folder)) !== locked[folder]?.version);
}

/** @param {LockEntry} entry */
function dependenciesOf({ dependencies, optionalDependencies, peerDependencies = {}, peerDependenciesMeta }) {
  const peers = Object.keys(peerDependencies).filter((name) => !peerDependenciesMeta?.[name]?.optional);
  return [...Object.keys({ ...dependencies, ...optionalDependencies }), ...peers];
}

/**
 * The folder in which Node finds `name` from the package in `folder`: the nearest one, going up. '' if there is none.
 * @param {Locked} locked
 * @param {string} folder
 * @param {string} name
 * @returns {string}
 */
function resolve(locked, folder, name) {
  const candidate = path.posix.join(folder, 'node_modules', name);
  if (candidate in locked) return candidate;
  return folder && resolve(locked, folder.slice(0, Math.max(0, folder.lastIndexOf('/node_modules/'))), name);
}

/** @param {LockEntry} entry */
function isForThisMachine({ optional, os, cpu, libc }) {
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
