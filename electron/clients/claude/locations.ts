// Where Claude Code keeps its settings, and where Plateau keeps the files that go with a connection.
import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../interfaces/connector.ts';

export type { Environment };

/** The variable that lists the folders of a user's mods. */
export const MOD_FOLDERS = 'CLAUDE_CODE_PLUGIN_DIRS';

export function claudeConfigDir(env: Environment): string {
  return path.resolve(env.CLAUDE_CONFIG_DIR || path.join(env.HOME || os.homedir(), '.claude'));
}

export function userSettingsFile(configDir: string): string {
  return path.join(configDir, 'settings.json');
}

/** The user's own settings, or with a project that project's personal ones, which are not checked in. */
export function settingsFileOf(configDir: string, project: string | null): string {
  return project === null ? userSettingsFile(configDir) : path.join(project, '.claude', 'settings.local.json');
}

/** The configuration folder that keeps a session's transcript. */
export function configDirOfTranscript(transcript: string): string | undefined {
  return /^(.+)\/projects\/[^/]+\/[^/]+\.jsonl$/.exec(transcript)?.[1];
}

export interface ConnectionFiles {
  folder: string;
  /** The settings without the connection. Missing if there would be none. */
  backup: string;
  /** The settings as Plateau last saw them, which tells the hook whether they have been edited since. */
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
    backup: path.join(folder, 'settings.backup.json'),
    written: path.join(folder, 'settings.written.json'),
    hook: path.join(folder, 'hook.sh'),
    clients: path.join(folder, 'clients'),
  };
}
