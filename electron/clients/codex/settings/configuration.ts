// A Codex home folder, as the editor of users' files sees it.
import path from 'node:path';
import { z } from 'zod';
import type { ClientId } from '../../../../shared/clients.ts';
import { UserError } from '../../../base/user-error.ts';
import type { Format } from '../../../edits/format.ts';
import { linesFormat } from '../../../edits/lines-format.ts';
import { jsonFormat } from '../../../edits/json/format.ts';
import type { Layer } from '../../../edits/layers.ts';
import { type Configuration, readLayers } from '../../../edits/record.ts';
import { tomlFormat } from '../../../edits/toml/format.ts';
import { Routes } from '../../common/routes.ts';

export const CLIENT: ClientId = 'codex';

/** The id of the layer that connecting lays on each file. All carry the same note. */
export const CONNECTION = 'connection';

const connectionSchema = z.object({
  dataDir: z.string(),
  port: z.number(),
  /** The base URL that Plateau forwards to. Null for OpenAI's own, which depends on the login. */
  gateway: z.string().nullable(),
  connectedAt: z.number().nullable(),
  /** A digest of `config.toml` before the user first connected. Null if that is not known. */
  settingsBefore: z.string().nullable(),
});
export type Connection = z.infer<typeof connectionSchema>;

const FORMATS: Record<string, Format> = { '.toml': tomlFormat, '.json': jsonFormat };

export function configurationOf(home: string): Configuration {
  return { folder: home, formatOf: (file) => FORMATS[path.extname(file)] ?? linesFormat };
}

export function connectionIn(layers: readonly Layer[]): Connection | undefined {
  return connectionSchema.safeParse(layers.findLast(({ id }) => id === CONNECTION)?.note).data;
}

/** Undefined, too, where the record cannot be read. The status and every edit then say so. */
export function readConnection(home: string): Connection | undefined {
  try {
    return connectionIn(readLayers(configurationOf(home)));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export const routes = new Routes(CLIENT, (dataDir, home) => {
  const connection = readConnection(home);
  return connection?.dataDir === dataDir ? connection : undefined;
});
