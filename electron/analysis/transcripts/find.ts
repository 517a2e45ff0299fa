import type { Environment } from '../../clients/interfaces/connector.ts';
import { existsSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type ClientId, DEFAULT_CLIENT } from '../../../shared/clients.ts';
import { TRANSCRIPT_SUFFIX } from '../../clients/interfaces/transcripts.ts';
import { ALL_CLIENTS, CLIENTS } from '../../clients/registry.ts';
import { whyUnreadable } from './lines.ts';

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

/** Each named file with its subagents', and every transcript under each folder. None comes twice. */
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
    if (!TRANSCRIPT_SUFFIX.test(path)) continue;
    const beside = ALL_CLIENTS.flatMap(({ transcripts }) => transcripts.folderBeside?.(path) ?? []);
    for (const folder of beside.filter(existsSync)) await visit(folder, false);
  }
  found.files.sort((a, b) => a.createdAt - b.createdAt);
  return found;
}

/** The folders in which this user's clients, or one of them, have transcripts. */
export function ownFolders(env: Environment, client?: ClientId): string[] {
  return ALL_CLIENTS.filter(({ id }) => id === (client ?? id))
    .flatMap(({ transcripts }) => transcripts.foldersOf(env))
    .filter(existsSync);
}

/** Never none: where there is no work yet, an error can then say where it was looked for. */
export function foldersToAnalyze(env: Environment, client?: ClientId): string[] {
  const folders = ownFolders(env, client);
  if (folders.length > 0) return folders;
  const found = ALL_CLIENTS.find(({ connector }) => connector.presence({ env, cwd: process.cwd() }).found);
  return CLIENTS[client ?? found?.id ?? DEFAULT_CLIENT].transcripts.foldersOf(env).slice(0, 1);
}
