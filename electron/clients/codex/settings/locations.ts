// Where Codex keeps its settings, and where Plateau keeps the files that go with a connection.
import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../../interfaces/connector.ts';

export function codexHome(env: Environment): string {
  return path.resolve(env.CODEX_HOME || path.join(env.HOME || os.homedir(), '.codex'));
}

export interface CodexFiles {
  config: string;
  hooks: string;
  /** The variables that Codex sets for itself as it starts. */
  variables: string;
  login: string;
  /** Plateau's. It is not in the data folder, since leaving must work after that is deleted. */
  folder: string;
  script: string;
  /** One file for each Codex that is being watched, named by its process id. */
  watchers: string;
  /** `config` without the connection. Missing if there would be none. */
  backup: string;
}

export function codexFiles(home: string): CodexFiles {
  const folder = path.join(home, 'plateau');
  return {
    config: path.join(home, 'config.toml'),
    hooks: path.join(home, 'hooks.json'),
    variables: path.join(home, '.env'),
    login: path.join(home, 'auth.json'),
    folder,
    script: path.join(folder, 'hook.sh'),
    watchers: path.join(folder, 'watchers'),
    backup: path.join(folder, 'config.backup.toml'),
  };
}
