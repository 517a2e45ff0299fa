import { existsSync } from 'node:fs';
import { dataPaths } from '../install/data-folder.ts';
import { connectStandIn } from './database.ts';
import { type Db, type Store, withStore } from './store.ts';

export type Reader = Pick<Store, 'read'>;

/** A folder with no database reads as empty, and is not created by being looked at. */
export async function withReader<T>(dataDir: string, work: (reader: Reader) => T | Promise<T>): Promise<T> {
  if (existsSync(dataPaths(dataDir).database)) return withStore(dataDir, work);
  const empty = connectStandIn();
  try {
    return await work({ read: (query) => query(empty) });
  } finally {
    empty.close();
  }
}

export function readOnce<T>(dataDir: string, query: (db: Db) => T): Promise<T> {
  return withReader(dataDir, (reader) => reader.read(query));
}
