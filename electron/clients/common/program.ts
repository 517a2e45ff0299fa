// A client's own program, as the user's PATH finds it.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { CLIENT_NAMES, type ClientId } from '../../../shared/clients.ts';
import { namesIn } from '../../base/files.ts';
import type { Environment } from '../interfaces/connector.ts';

/** npm puts a project's own packages first on the PATH of its scripts, and the user's client is not among them. */
export function withUsersPath(env: Environment): Environment {
  const folders = env.PATH?.split(delimiter);
  const own = folders?.filter((folder) => !env.npm_command || !folder.endsWith('node_modules/.bin'));
  return { ...env, PATH: own?.join(delimiter) };
}

/** An editor's extension brings a copy that is on no PATH, so files of the client's own count too. */
export function isInstalled(client: ClientId, env: Environment, configDir: string): boolean {
  const folders = withUsersPath(env).PATH?.split(delimiter) ?? [];
  if (folders.some((folder) => fs.existsSync(join(folder, CLIENT_NAMES[client].command)))) return true;
  try {
    return namesIn(configDir).some((name) => !name.startsWith('plateau'));
  } catch {
    // The folder is there, and connecting will say why it cannot be read.
    return true;
  }
}

export async function installedVersion(client: ClientId, env: Environment): Promise<string | undefined> {
  const options = { env: withUsersPath(env), timeout: 10_000 };
  const asked = promisify(execFile)(CLIENT_NAMES[client].command, ['--version'], options);
  return /\d+\.\d+\.\d+/.exec((await asked.catch(() => undefined))?.stdout ?? '')?.[0];
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}
