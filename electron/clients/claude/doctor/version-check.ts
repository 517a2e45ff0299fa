import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';
import { promisify } from 'node:util';
import type { Environment } from '../locations.ts';
import { ok, type Verdict, warning } from './verdict.ts';

/** Newest first: what a client older than each version lacks. */
const CLIENT_MILESTONES = [
  { version: '2.1.285', lack: 'it may fall to a 200K window unless [1m] follows the model name' },
  { version: '2.1.273', lack: 'it sends no hints, so Plateau must guess which calls are side calls' },
];

export async function clientVersion(env: Environment): Promise<string | undefined> {
  // npm puts a project's own packages first on the PATH of its scripts, and the user's client is not among them.
  const PATH = env.PATH?.split(delimiter)
    .filter((folder) => !env.npm_command || !folder.endsWith('node_modules/.bin'))
    .join(delimiter);
  const asked = promisify(execFile)('claude', ['--version'], { env: { ...env, PATH }, timeout: 10_000 });
  return /\d+\.\d+\.\d+/.exec((await asked.catch(() => undefined))?.stdout ?? '')?.[0];
}

export function checkClient(version: string | undefined): Verdict {
  if (!version) return warning('`claude --version` gave no version.', 'Install Claude Code, or put it on the PATH.');
  const lacks = CLIENT_MILESTONES.filter(
    (milestone) => version.localeCompare(milestone.version, 'en', { numeric: true }) < 0,
  );
  if (lacks.length === 0) return ok(`Claude Code ${version}.`);
  return warning(
    `Claude Code ${version} is old: ${lacks.map(({ lack }) => lack).join(', and ')}.`,
    'Run `claude update`.',
  );
}
