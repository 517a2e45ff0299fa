// Finds a session's transcript. Claude Code lets the project's agents read the folder that has the transcript's name.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { namesIn } from '../../../base/files.ts';
import { notedFolders } from '../../../edits/folders.ts';
import { claudeConfigDir, type Environment } from '../locations.ts';
import { CLIENT } from './configuration.ts';

/** Every call asks, and a search looks into each project. A transcript can also appear late, or move to a worktree's folder. */
const SEARCH_AGAIN_MS = 5000;

export function createTranscriptFinder(env: Environment, dataDir: string): (sessionId: string) => string | undefined {
  const found = new LRUCache<string, { file: string | undefined; at: number }>({ max: 500 });
  function search(sessionId: string): string | undefined {
    return [claudeConfigDir(env), ...notedFolders(dataDir, CLIENT)]
      .map((configDir) => path.join(configDir, 'projects'))
      .flatMap((root) => namesIn(root).map((project) => path.join(root, project, `${sessionId}.jsonl`)))
      .find((file) => existsSync(file));
  }
  return (sessionId) => {
    // The id comes from a request's header, and must not be able to name another folder.
    if (!/^[\w-]{1,100}$/.test(sessionId)) return undefined;
    const known = found.get(sessionId);
    if (known && (known.file ? existsSync(known.file) : performance.now() - known.at < SEARCH_AGAIN_MS))
      return known.file;
    const file = search(sessionId);
    found.set(sessionId, { file, at: performance.now() });
    return file;
  };
}
