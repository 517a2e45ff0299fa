// Every place from which Codex takes the settings that decide where its calls go. It ignores those in a project's file.
import path from 'node:path';
import { decodeToml, valueNamed } from '../../../edits/toml/text.ts';
import { readBytes } from '../../../edits/user-file.ts';
import { codexFiles } from './locations.ts';

export const BASE_URL = 'openai_base_url';

const SYSTEM_FOLDER = '/etc/codex';

export interface Level {
  name: 'managed' | 'flag' | 'profile' | 'user' | 'system';
  /** For a message: a file, or a flag. */
  place: string;
  /** Of a top-level key. Throws a UserError where the file cannot be used. */
  valueOf(key: string): unknown;
}

export interface Setting {
  level: Level;
  value: string;
}

export function fileLevel(name: Level['name'], file: string, bytes = readBytes(file)): Level {
  return { name, place: file, valueOf: (key) => valueNamed(decodeToml({ path: file, bytes }), key) };
}

/** Strongest first. `ofLaunch` are those that a command line adds, and `user` stands in for the user's file. */
export function settingsLevels(
  home: string,
  {
    ofLaunch = [],
    user,
    systemFolder = SYSTEM_FOLDER,
  }: { ofLaunch?: Level[]; user?: Level; systemFolder?: string } = {},
): Level[] {
  return [
    fileLevel('managed', path.join(systemFolder, 'managed_config.toml')),
    ...ofLaunch,
    user ?? fileLevel('user', codexFiles(home).config),
    fileLevel('system', path.join(systemFolder, 'config.toml')),
  ];
}

/** The strongest level's. An empty string hides the weaker ones, and means the default. */
export function settingOf(levels: readonly Level[], key: string): Setting | undefined {
  const level = levels.find((each) => typeof each.valueOf(key) === 'string');
  const value = level && String(level.valueOf(key));
  return level && value ? { level, value } : undefined;
}
