// The configuration folders that this data folder's Plateau has edited, so that uninstalling finds them all.
// Each has a file of its own that never changes, so no two commands can lose each other's note.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { namesIn, readStored, writeStored } from '../base/files.ts';
import { dataPaths } from '../install/data-folder.ts';

const noteSchema = z.object({ version: z.literal(1), client: z.string(), folder: z.string() });

/** Call it before the edit, so that a kill cannot leave an edited folder with no note. */
export function noteFolder(dataDir: string, client: string, folder: string): void {
  const file = path.join(dataPaths(dataDir).configurations, `${hash('sha256', `${client} ${folder}`)}.json`);
  if (!fs.existsSync(file)) writeStored(file, { version: 1, client, folder });
}

export function notedFolders(dataDir: string, client: string): string[] {
  const { configurations } = dataPaths(dataDir);
  return namesIn(configurations)
    .flatMap((name) => readStored(path.join(configurations, name), noteSchema) ?? [])
    .filter((note) => note.client === client)
    .map(({ folder }) => folder);
}
