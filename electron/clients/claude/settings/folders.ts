// The configuration folders that a data folder's Plateau may have edited. A user has one for each account.
import fs from 'node:fs';
import path from 'node:path';
import { guardedFolders, isGuarded } from '../../../base/guarded-folders.ts';
import { notedFolders } from '../../../edits/folders.ts';
import { claudeConfigDir, type Environment } from '../locations.ts';
import { CLIENT, readConnection } from './configuration.ts';
import { routes } from './route.ts';

/** The one in use comes first. */
export function knownConfigDirs(env: Environment, dataDir: string): string[] {
  const noted = [...notedFolders(dataDir, CLIENT), ...(routes.read(dataDir)?.configDirs ?? [])];
  const unnoted = neighbours(env).filter((folder) => readConnection(folder)?.dataDir === dataDir);
  return [...new Set([claudeConfigDir(env), ...[...noted, ...unnoted].filter((folder) => fs.existsSync(folder))])];
}

/** 0.2.0 kept no list of the folders that load the mod. People keep theirs side by side, mostly in their home folder. */
function neighbours(env: Environment): string[] {
  const guarded = guardedFolders(env);
  const parents = [env, { HOME: env.HOME }].map((each) => path.dirname(claudeConfigDir(each)));
  return [...new Set(parents)]
    .flatMap(entriesOf)
    .filter((folder) => !isGuarded(folder, guarded) && fs.existsSync(path.join(folder, 'plateau')));
}

function entriesOf(parent: string): string[] {
  try {
    return fs.readdirSync(parent).map((name) => path.join(parent, name));
  } catch {
    return [];
  }
}
