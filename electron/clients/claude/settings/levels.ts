// Every place from which a Claude Code client takes settings, in the client's own order.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { namesIn } from '../../../base/files.ts';
import { checkoutOf } from '../../../base/repository.ts';
import { isRecord } from '../../../core/history/wire.ts';
import { claudeConfigDir, type Environment, userSettingsFile } from '../locations.ts';
import { readSettingsText } from './file.ts';

export interface SettingsLevel {
  name: 'managed' | 'local' | 'project' | 'user' | 'global';
  file: string;
}

/** How a client is started. */
export interface Launch {
  env: Environment;
  cwd: string;
  /** What its `--setting-sources` names. */
  sources?: readonly string[];
}

export interface ManagedPlaces {
  folder: string;
  /** Where a Mac keeps the profiles that an organisation installs. */
  preferences?: string;
}

const MANAGED: ManagedPlaces =
  process.platform === 'darwin'
    ? { folder: '/Library/Application Support/ClaudeCode', preferences: '/Library/Managed Preferences' }
    : { folder: '/etc/claude-code' };

/** Strongest first. All outrank the client's environment. */
export function settingsLevels({ env, cwd, sources }: Launch, managed = MANAGED): SettingsLevel[] {
  const home = env.HOME || os.homedir();
  const user = userSettingsFile(claudeConfigDir(env));
  const level = (name: SettingsLevel['name'], ...files: string[]): SettingsLevel[] =>
    files.map((file) => ({ name, file }));
  const optional = [
    ...level('local', ...localFolders(cwd, home).map((folder) => path.join(folder, '.claude', 'settings.local.json'))),
    // In the home folder, the project's file is the user's.
    ...level('project', path.join(cwd, '.claude', 'settings.json')).filter(({ file }) => file !== user),
    ...level('user', user),
    ...level('global', path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json')),
  ];
  const isWanted = ({ name }: SettingsLevel): boolean => name === 'global' || (sources?.includes(name) ?? true);
  return [...level('managed', ...managedFiles(managed)), ...optional.filter(isWanted)];
}

/** The client, too, passes over a file that it cannot read. */
export function readLevel(level: SettingsLevel): Record<string, unknown> {
  try {
    const settings: unknown = JSON.parse(levelText(level));
    return isRecord(settings) ? settings : {};
  } catch {
    return {};
  }
}

/** Throws where the file cannot be used. */
export function levelText({ name, file }: SettingsLevel): string {
  if (!fs.existsSync(file)) return '{}';
  // The client's own state, which grows far larger than any settings.
  if (name === 'global') return fs.readFileSync(file, 'utf8');
  if (!file.endsWith('.plist')) return readSettingsText(file);
  return execFileSync('/usr/bin/plutil', ['-convert', 'json', '-o', '-', file], { encoding: 'utf8', timeout: 5000 });
}

function managedFiles({ folder, preferences }: ManagedPlaces): string[] {
  const profiles = preferences ? [path.join(preferences, os.userInfo().username), preferences] : [];
  const dropIns = path.join(folder, 'managed-settings.d');
  const names = readableNames(dropIns).filter((name) => name.endsWith('.json') && !name.startsWith('.'));
  const lastFirst = names.toSorted().toReversed();
  return [
    ...profiles.map((place) => path.join(place, 'com.anthropic.claudecode.plist')),
    ...lastFirst.map((name) => path.join(dropIns, name)),
    path.join(folder, 'managed-settings.json'),
  ];
}

function readableNames(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch {
    return [];
  }
}

/** One local file serves a whole repository and its worktrees, unless that is the home folder or someone else's. */
function localFolders(cwd: string, home: string): string[] {
  const root = checkoutOf(cwd)?.main;
  if (!root || root === cwd || (fs.existsSync(home) && root === fs.realpathSync(home))) return [cwd];
  const isOwn = ['.', '.git', '.claude'].every((name) => {
    const stats = fs.lstatSync(path.join(root, name), { throwIfNoEntry: false });
    return !stats || stats.uid === process.getuid?.();
  });
  return isOwn ? [root, cwd] : [cwd];
}
