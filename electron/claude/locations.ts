// Where Claude Code keeps its settings, and where Plateau keeps what it needs to undo its edit of them.
import os from 'node:os';
import path from 'node:path';

export type Environment = Record<string, string | undefined>;

export interface SettingsLevel {
  name: 'managed' | 'local' | 'project' | 'user';
  file: string;
}

const MANAGED_DIR = process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

export function claudeConfigDir(env: Environment): string {
  return path.resolve(env.CLAUDE_CONFIG_DIR || path.join(env.HOME || os.homedir(), '.claude'));
}

export function userSettingsFile(configDir: string): string {
  return path.join(configDir, 'settings.json');
}

/** The settings files that a client started in `cwd` reads, strongest first. All outrank its environment. */
export function settingsLevels(env: Environment, cwd: string): SettingsLevel[] {
  const user = userSettingsFile(claudeConfigDir(env));
  const above: SettingsLevel[] = [
    { name: 'managed', file: path.join(MANAGED_DIR, 'managed-settings.json') },
    { name: 'local', file: path.join(cwd, '.claude', 'settings.local.json') },
    { name: 'project', file: path.join(cwd, '.claude', 'settings.json') },
  ];
  // In the home folder, the project's file is the user's.
  return [...above.filter(({ file }) => file !== user), { name: 'user', file: user }];
}

/**
 * Beside the settings and not in the data folder: leaving must work after that folder is deleted,
 * and the backup may hold a key, which the data folder never does.
 */
export function connectionFiles(configDir: string): Record<'folder' | 'record' | 'backup' | 'hook', string> {
  const folder = path.join(configDir, 'plateau');
  return {
    folder,
    record: path.join(folder, 'connection.json'),
    backup: path.join(folder, 'settings.backup.json'),
    hook: path.join(folder, 'hook.sh'),
  };
}
