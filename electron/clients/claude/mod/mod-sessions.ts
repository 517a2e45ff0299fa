// Which sessions of the mod the service listens to. A session cannot be made to unload the mod, so after a disconnect
// it is the service that stops.
import { realPathOf } from '../../../base/files.ts';
import { configDirOfTranscript } from '../locations.ts';
import type { Who } from './plugin/hooks/protocol.ts';
import { CLIENT, readConnection } from '../settings/configuration.ts';
import { notedFolders } from '../../../edits/folders.ts';

/** A session of `plateau run` needs no connection. */
export function isDisconnected(dataDir: string, { runId, transcriptPath }: Who): boolean {
  const configDir = configDirOfTranscript(transcriptPath);
  return runId === undefined && configDir !== undefined && hasLeftMod(dataDir, configDir);
}

/** False, too, for a folder that Plateau never edited, where the user must have loaded the mod by hand. */
export function hasLeftMod(dataDir: string, configDir: string): boolean {
  const connection = readConnection(configDir);
  if (connection?.mod && realPathOf(connection.dataDir) === realPathOf(dataDir)) return false;
  return notedFolders(dataDir, CLIENT).map(realPathOf).includes(realPathOf(configDir));
}
