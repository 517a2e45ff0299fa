// SQLite zeroes a deleted row, but not the copies that it left behind when it moved that row between pages. Only writing
// the whole file anew removes those. That takes time, so the need for it is stored, and outlasts a postponement or a kill.
import { statSync } from 'node:fs';
import { dataPaths } from '../service/paths.ts';
import type { Db, Store } from './store.ts';

const QUICK_BYTES = 10_000_000;

export function oweRewrite(db: Db): void {
  db.prepare("INSERT OR IGNORE INTO chores VALUES ('rewrite')").run();
}

export function isRewriteOwed(db: Db): boolean {
  return db.prepare("SELECT 1 FROM chores WHERE name = 'rewrite'").get() !== undefined;
}

/** True where so little has to be copied that nobody would notice. */
export function isRewriteQuick(db: Db): boolean {
  const sql = `SELECT (page_count - freelist_count) * page_size AS bytes
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size`;
  return (db.prepare<{ bytes: number }>(sql).get()?.bytes ?? 0) < QUICK_BYTES;
}

/** False where another process is reading, which keeps the old pages on disk. */
export function rewriteDatabase(store: Store): boolean {
  // Through `read`, because it cannot run inside a transaction.
  store.read((db) => db.prepare('VACUUM').run());
  store.scrub();
  if (statSync(`${dataPaths(store.dataDir).database}-wal`, { throwIfNoEntry: false })?.size) return false;
  store.write((db) => db.prepare("DELETE FROM chores WHERE name = 'rewrite'").run());
  return true;
}
