import { join } from 'node:path';
import type { Transcripts } from '../../interfaces/transcripts.ts';
import { claudeConfigDir, type Environment } from '../locations.ts';
import { ClaudeReader, subagentsFolder } from './reader.ts';

/** Where Claude Code keeps this user's transcripts. */
export function ownTranscripts(env: Environment): string {
  return join(claudeConfigDir(env), 'projects');
}

export const claudeTranscripts: Transcripts = {
  foldersOf: (env) => [ownTranscripts(env)],
  folderBeside: subagentsFolder,
  recognises: (record) => 'sessionId' in record,
  createReader: (path) => new ClaudeReader(path),
};
