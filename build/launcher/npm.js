import { spawn } from 'node:child_process';
import path from 'node:path';
import { SetupError } from './report.js';

/**
 * Runs an npm install command on the running Node, and tells whether it succeeded.
 * @param {string[]} args
 * @param {string} cwd
 * @returns {Promise<boolean>}
 */
export function npm(args, cwd) {
  // An install from git runs the build inside `npm install --global`, whose settings would be inherited.
  const local = ['--global=false', '--location=project', '--dry-run=false'];
  const quiet = [
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-update-notifier',
    '--no-progress',
    '--loglevel=error',
  ];
  const env = { ...process.env, PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter) };
  const child = spawn('npm', [...args, ...local, ...quiet], { cwd, env, stdio: ['ignore', 2, 2] });
  return new Promise((resolve, reject) => {
    child.on('exit', (status) => resolve(status === 0));
    child.on('error', (error) =>
      reject(new SetupError(`npm could not be started (${error.message}). Is it installed?`)),
    );
  });
}
