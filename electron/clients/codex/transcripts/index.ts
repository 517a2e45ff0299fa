// Codex's rollouts: one file for each thread, of lines that each hold a time, a type and a payload.
import { join } from 'node:path';
import { isRecord } from '../../../core/history/wire.ts';
import type { Transcripts } from '../../interfaces/transcripts.ts';
import { codexHome } from '../settings/locations.ts';
import { RolloutReader } from './reader.ts';

export const codexTranscripts: Transcripts = {
  foldersOf: (env) => [join(codexHome(env), 'sessions'), join(codexHome(env), 'archived_sessions')],
  recognises: (record) => isRecord(record.payload),
  createReader: (path) => new RolloutReader(path),
};
