import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { dataPaths } from '../install/data-folder.ts';
import { allSavedFolders } from '../store/saved-files.ts';
import { namesIn } from '../base/files.ts';

/** The size of the database, of its logs and damaged copies, and of the saved outputs. */
export async function storedBytes(dataDir: string): Promise<number> {
  const saved = allSavedFolders(dataDir).flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  let bytes = 0;
  for (const path of [...(await databaseFiles(dataDir)), ...saved]) {
    const entry = await stat(path).catch(() => undefined);
    if (entry?.isFile()) bytes += entry.size;
  }
  return bytes;
}

async function databaseFiles(dataDir: string): Promise<string[]> {
  const start = basename(dataPaths(dataDir).database);
  const names = await readdir(dataDir).catch(() => []);
  return names.filter((name) => name.startsWith(start)).map((name) => join(dataDir, name));
}
