import { homedir } from 'node:os';
import path from 'node:path';
import { isWithin } from './files.ts';

const GUARDED_AT_HOME = ['Desktop', 'Documents', 'Downloads', 'Library/Mobile Documents', 'Library/CloudStorage'];

/** Looking into one of these has macOS ask the user, in this program's name. */
export function guardedFolders(env: NodeJS.ProcessEnv, platform = process.platform): string[] {
  if (platform !== 'darwin') return [];
  return ['/Volumes', ...GUARDED_AT_HOME.map((folder) => path.join(env.HOME ?? homedir(), folder))];
}

export function isGuarded(file: string, guarded: readonly string[]): boolean {
  return guarded.some((folder) => isWithin(folder.toLowerCase(), file.toLowerCase()));
}
