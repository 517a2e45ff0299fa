// Every change to Claude Code's settings is made here, so that the hook's files always agree with them.
import { UserError } from '../../../base/user-error.ts';
import { editConfiguration, type Write } from '../../../edits/editor.ts';
import { readLayered, readLayers } from '../../../edits/record.ts';
import { removeConnectionFiles, writeConnectionFiles } from './connection-files.ts';
import { userSettingsFile } from '../locations.ts';
import { configurationOf, connectionIn } from './configuration.ts';

export interface Folders {
  configDir: string;
  dataDir: string;
}

export function editSettings<T>(configDir: string, work: (write: Write) => T | Promise<T>): Promise<T> {
  return editConfiguration(configurationOf(configDir), async (write) => {
    try {
      return await work((from, to) => {
        // Also before the write, so that a kill cannot leave a hook with no script.
        writeConnectionFiles(configDir, to, false);
        write(from, to);
      });
    } finally {
      updateConnectionFiles(configDir);
    }
  });
}

function updateConnectionFiles(configDir: string): void {
  const [configuration, settings] = [configurationOf(configDir), userSettingsFile(configDir)];
  const layers = readLayers(configuration);
  if (!connectionIn(layers)) return removeConnectionFiles(configDir);
  const isAll = layers.every(({ path }) => path === settings);
  try {
    writeConnectionFiles(configDir, readLayered(configuration, settings), isAll);
  } catch (error) {
    // Settings that are not valid just now must not fail a change to a project's. The hook leaves such settings alone.
    if (!(error instanceof UserError)) throw error;
  }
}
