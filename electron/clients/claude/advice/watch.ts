// Notices what would change the advice: an edit to the settings, by anyone, and a transcript that grows.
import { watchFolder } from '../../common/watch-folder.ts';
import fs from 'node:fs';
import path from 'node:path';
import { editFiles } from '../../../edits/record.ts';
import type { Adviser } from '../../interfaces/adviser.ts';
import { claudeConfigDir, userSettingsFile } from '../locations.ts';
import { ownTranscripts } from '../transcripts/index.ts';

export const watch: Adviser['watch'] = (env, onChange) => {
  const [configDir, transcripts] = [claudeConfigDir(env), ownTranscripts(env)];
  // The record of edits also changes with advice for a project.
  const settings = [userSettingsFile(configDir), editFiles(configDir).record];
  const watchers = [
    watchFolder(configDir, (file) => {
      if (settings.includes(file)) onChange('settings');
      else if (file === transcripts) onChange('work');
    }),
    // Not the folders of subagents, which are many: each subagent ends with a write to its session's own file.
    ...[transcripts, ...foldersIn(transcripts)].map((folder) => watchFolder(folder, () => onChange('work'))),
  ];
  return () => watchers.forEach((watcher) => watcher?.close());
};

function foldersIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}
