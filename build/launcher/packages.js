// Installs packages at the lock file's versions. The tests' clients and tools are over a gigabyte, and a command needs a
// twentieth of that, so a job can ask for some packages only.
import fs from 'node:fs';
import path from 'node:path';
import { withLock } from './lock.js';
import { directPackages, missingFolders, neededFolders, readLocked } from './locked.js';
import { npm } from './npm.js';
import { ROOT, STATE } from './paths.js';
import { SetupError, step } from './report.js';

/** @typedef {import('./locked.js').Locked} Locked */

/**
 * Installs the packages in `names` with what they depend on, or else all of them, unless they are there.
 * @param {string[]} [names]
 */
export async function ensurePackages(names) {
  const locked = readLocked(ROOT);
  const folders = neededFolders(locked, names);
  if (missingFolders(ROOT, locked, folders).length === 0) return;
  await withLock(path.join(STATE, 'packages.lock'), async () => {
    const missing = missingFolders(ROOT, locked, folders);
    if (missing.length === 0) return;
    await (names ? installSome(locked, names, missing) : install(ROOT, missing));
  });
}

/**
 * npm installs all of a project or nothing. So a smaller project with the same lock file is installed in a scratch
 * folder, and what is missing is moved over from there.
 * @param {Locked} locked
 * @param {string[]} names
 * @param {string[]} missing
 */
async function installSome(locked, names, missing) {
  const scratch = path.join(STATE, 'packages');
  const wanted = Object.entries(directPackages(locked)).filter(([name]) => names.includes(name));
  fs.rmSync(scratch, { recursive: true, force: true });
  fs.mkdirSync(scratch);
  try {
    fs.writeFileSync(path.join(scratch, 'package.json'), JSON.stringify({ dependencies: Object.fromEntries(wanted) }));
    for (const file of ['package-lock.json', '.npmrc'].filter((name) => fs.existsSync(path.join(ROOT, name)))) {
      fs.copyFileSync(path.join(ROOT, file), path.join(scratch, file));
    }
    await install(scratch, missing);
    // A package inside another has moved with it by the time that its own turn comes.
    for (const folder of missing.toSorted()) {
      const [from, to] = [path.join(scratch, folder), path.join(ROOT, folder)];
      if (!fs.existsSync(from)) continue;
      fs.rmSync(to, { recursive: true, force: true });
      fs.mkdirSync(path.dirname(to), { recursive: true });
      fs.renameSync(from, to);
    }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/**
 * @param {string} project
 * @param {string[]} missing
 */
async function install(project, missing) {
  const arrived = () => missing.filter((folder) => fs.existsSync(path.join(project, folder, 'package.json'))).length;
  // Not `npm ci`, which would empty node_modules, and with it the Node that is running.
  const args = ['install', '--no-save', '--include=dev', '--include=optional', '--prefix', project];
  const succeeded = await step(
    `Installing ${missing.length} ${missing.length === 1 ? 'package' : 'packages'}`,
    () => npm(args, project),
    () => `${arrived()} of ${missing.length}`,
  );
  if (!succeeded) throw new SetupError('npm could not install the packages. Its message is above.');
}
