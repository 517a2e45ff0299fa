import { spawnSync } from 'node:child_process';
import path from 'node:path';

/**
 * Runs an npm install command on the running Node, and tells whether it succeeded.
 * @param {string[]} args
 * @param {string} cwd
 */
export function npm(args, cwd) {
  // An install from git runs the build inside `npm install --global`, whose settings would be inherited.
  const local = ['--global=false', '--location=project', '--dry-run=false'];
  const quiet = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];
  const env = { ...process.env, PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter) };
  return spawnSync('npm', [...args, ...local, ...quiet], { cwd, env, stdio: ['ignore', 2, 2] }).status === 0;
}
