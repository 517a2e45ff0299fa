import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { claudeConfigDir, type Environment } from '../locations.ts';
import { subagentsFolder, TRANSCRIPT_SUFFIX, whyUnreadable } from './read.ts';

export interface TranscriptFile {
  path: string;
  bytes: number;
  createdAt: number;
}

export interface FoundTranscripts {
  /** Oldest first, so that a session comes before its forks. */
  files: TranscriptFile[];
  skipped: { path: string; reason: string }[];
}

/** Each named file with its subagents', and every `.jsonl` or `.jsonl.gz` under each folder. None comes twice. */
export async function findTranscripts(paths: readonly string[]): Promise<FoundTranscripts> {
  const found: FoundTranscripts = { files: [], skipped: [] };
  const visited = new Set<string>();

  async function visit(path: string, named: boolean): Promise<void> {
    const wanted = named || TRANSCRIPT_SUFFIX.test(path);
    try {
      const [real, stats] = await Promise.all([realpath(path), stat(path)]);
      if (visited.has(real) || !(wanted || stats.isDirectory())) return;
      visited.add(real);
      if (stats.isFile()) found.files.push({ path, bytes: stats.size, createdAt: stats.birthtimeMs || stats.mtimeMs });
      else if (!stats.isDirectory()) found.skipped.push({ path, reason: 'it is not a regular file' });
      else for (const name of (await readdir(path)).sort()) await visit(join(path, name), false);
    } catch (error) {
      found.skipped.push({ path, reason: whyUnreadable(error) });
    }
  }

  for (const path of paths) {
    await visit(path, true);
    if (TRANSCRIPT_SUFFIX.test(path) && existsSync(subagentsFolder(path))) await visit(subagentsFolder(path), false);
  }
  found.files.sort((a, b) => a.createdAt - b.createdAt);
  return found;
}

/** Where Claude Code keeps this user's transcripts. */
export function ownTranscripts(env: Environment): string {
  return join(claudeConfigDir(env), 'projects');
}
