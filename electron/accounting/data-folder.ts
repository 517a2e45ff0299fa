import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { dataPaths } from '../install/data-folder.ts';
import { allSavedFolders, savedFolder } from '../store/memory.ts';

/** The size of the database, of its logs and damaged copies, and of the saved outputs. */
export async function storedBytes(dataDir: string): Promise<number> {
  const { saved } = dataPaths(dataDir);
  const savedNames = await readdir(saved, { recursive: true }).catch(() => []);
  let bytes = 0;
  for (const path of [...(await databaseFiles(dataDir, '')), ...savedNames.map((name) => join(saved, name))]) {
    const entry = await stat(path).catch(() => undefined);
    if (entry?.isFile()) bytes += entry.size;
  }
  return bytes;
}

/** A damaged database is set aside whole, and so still holds what was in it. */
export async function removeDamagedDatabases(dataDir: string): Promise<void> {
  for (const path of await databaseFiles(dataDir, '.damaged-')) await rm(path, { force: true });
}

/** Saved outputs lose their session when the database is deleted or set aside. They then go by their own age. */
export async function removeOwnerlessSaved(dataDir: string, sessionIds: string[], olderThan: number): Promise<void> {
  const owned = new Set(sessionIds.map((sessionId) => savedFolder(dataDir, sessionId)));
  for (const folder of allSavedFolders(dataDir)) {
    const entry = owned.has(folder) ? undefined : await stat(folder).catch(() => undefined);
    if (entry && entry.mtimeMs < olderThan) await rm(folder, { recursive: true, force: true });
  }
}

async function databaseFiles(dataDir: string, suffix: string): Promise<string[]> {
  const start = basename(dataPaths(dataDir).database) + suffix;
  const names = await readdir(dataDir).catch(() => []);
  return names.filter((name) => name.startsWith(start)).map((name) => join(dataDir, name));
}
