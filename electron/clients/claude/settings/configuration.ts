// A Claude Code configuration folder, as the editor of users' files sees it.
import type { ClientId } from '../../../../shared/clients.ts';
import { UserError } from '../../../base/user-error.ts';
import { jsonFormat } from '../../../edits/json/format.ts';
import type { Layer } from '../../../edits/layers.ts';
import { type Configuration, readLayers } from '../../../edits/record.ts';
import { CONNECTION, type Connection, connectionSchema } from './notes.ts';
import { releasedRecords } from './released.ts';

export const CLIENT: ClientId = 'claude';

export function configurationOf(configDir: string): Configuration {
  return { folder: configDir, formatOf: () => jsonFormat, released: releasedRecords(configDir) };
}

export function connectionIn(layers: readonly Layer[]): Connection | undefined {
  return connectionSchema.safeParse(layers.findLast(({ id }) => id === CONNECTION)?.note).data;
}

/** Undefined, too, where the record cannot be read. The status and every edit then say so. */
export function readConnection(configDir: string): Connection | undefined {
  try {
    return connectionIn(readLayers(configurationOf(configDir)));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
