// Where Claude Code keeps its settings, and where Plateau keeps what it needs to undo its edit of them.
import os from 'node:os';
import path from 'node:path';

export type Environment = Record<string, string | undefined>;

export function claudeConfigDir(env: Environment): string {
  return path.resolve(env.CLAUDE_CONFIG_DIR || path.join(env.HOME || os.homedir(), '.claude'));
}

export function userSettingsFile(configDir: string): string {
  return path.join(configDir, 'settings.json');
}

export interface ConnectionFiles {
  folder: string;
  record: string;
  /** The settings before connecting. Missing if there were none. */
  backup: string;
  /** The settings as connecting left them, which tells whether they have been edited since. */
  written: string;
  hook: string;
  /** One file for each client that is being watched, named by its process id. */
  clients: string;
}

/**
 * Beside the settings and not in the data folder: leaving must work after that folder is deleted,
 * and the backup may hold a key, which the data folder never does.
 */
export function connectionFiles(configDir: string): ConnectionFiles {
  const folder = path.join(configDir, 'plateau');
  return {
    folder,
    record: path.join(folder, 'connection.json'),
    backup: path.join(folder, 'settings.backup.json'),
    written: path.join(folder, 'settings.written.json'),
    hook: path.join(folder, 'hook.sh'),
    clients: path.join(folder, 'clients'),
  };
}
