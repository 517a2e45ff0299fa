// The user's other mods. The client asks them in the order in which they are listed, and the first to answer a
// compaction decides what becomes of the history.
import fs from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { dataPaths } from '../../../install/data-folder.ts';

const MOST_FILES = 200;
const HOOKS_COMPACTION = /\(\s*['"`](session\.compact|session\.\*|\*)['"`]/;

/** Asked on every call, and a mod's source seldom changes. */
const hooksCompaction = new LRUCache<string, boolean>({ max: 100, ttl: 60_000, memoMethod: readsAsHookingCompaction });

/** The folder of a mod that comes before Plateau's in this list, and may answer a compaction. */
export function rivalIn(modFolders: string | undefined, dataDir: string): string | undefined {
  const folders = (modFolders ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder));
  const place = folders.indexOf(dataPaths(dataDir).mod);
  return folders.slice(0, Math.max(0, place)).find((folder) => hooksCompaction.memo(folder));
}

/** The client takes only an event's name that is spelt out, so the source tells. */
function readsAsHookingCompaction(folder: string): boolean {
  try {
    const sources = fs.globSync('hooks/**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}', { cwd: folder }).slice(0, MOST_FILES);
    return sources.some((name) => HOOKS_COMPACTION.test(fs.readFileSync(join(folder, name), 'utf8')));
  } catch {
    return false;
  }
}
